import { sumBy } from "es-toolkit";
import { constantCount, type Shape } from "./shape.ts";
import { tokenize, VARIABLE } from "./tokens.ts";
import {
  carriesMeaning,
  isQualifiedName,
  isStateWord,
  labelsMessage,
  NAME_LABEL,
  namesOutcome,
} from "./vocabulary.ts";

/** Distinct words in one place that show it to be a variable, when nothing else does. */
export const USUAL_EVIDENCE = 4;
/** The same for a place where messages usually differ, such as their first word. */
const STRONG_EVIDENCE = 12;
/** No program has this many different messages that are alike but for one word. */
const OVERWHELMING_EVIDENCE = 40;

/** What the text around a token says that it is. */
type Cue = "message" | "name" | "value" | "quoted" | "label" | "none";

export function cueAt({ line }: Shape, position: number): Cue {
  const tokens = tokenize(line);
  const [previous, token, next] = [-1, 0, 1].map((offset) => tokens[position + offset]);
  const before = line.slice(previous?.end, token?.start);
  const after = line.slice(token?.end, next?.start);
  const label = previous?.text ?? "";
  if (/^["']?\s*[=:]/.test(before) && labelsMessage(label)) return "message";
  if (/^(?:=|["']:|:$)/.test(before) && previous) return NAME_LABEL.test(label) ? "name" : "value";
  if (NAME_LABEL.test(label) && /^[\s:"']+$/.test(before)) return "name";
  if (/^\s*=|^["']:|^\(|^\.{2}/.test(after)) return "label";
  if (/["'`]$/.test(before) && /^["'`]/.test(after)) return "quoted";
  return after.startsWith(": ") && next?.text === VARIABLE ? "label" : "none";
}

/** Of shapes that differ only at `position`, those that are one message with a variable there. */
export function sameMessage(shapes: Shape[], position: number): Shape[] {
  const wordOf = (shape: Shape): string => shape.words[position] ?? "";
  const names = shapes.filter((shape) => !carriesMeaning(wordOf(shape)));
  const [first] = names;
  if (!first) return [];

  const cue = cueAt(first, position);
  const isProven = names.some(({ learnt }) => learnt?.has(position));
  // Among mostly telling words, the rest are telling words that we don't know.
  if (!isProven && names.length * 2 <= shapes.length) return [];
  if (!isProven && names.length < evidenceNeeded(names, position, cue)) return [];
  if (!isProven && names.length < USUAL_EVIDENCE && hasRareExceptions(names, position)) return [];
  if (cue === "message") return names;
  const variety = names.reduce(
    (sum, { learnt, variants }) => sum + (learnt?.has(position) ? variants : 1),
    0,
  );
  return shapes.filter((shape) => mayBeName(wordOf(shape), cue, variety));
}

/** Among enough names, a queue may well be called "billing", and a user "alfred" or "info". */
export function mayBeName(word: string, cue: Cue, names: number): boolean {
  if (!carriesMeaning(word)) return true;
  if (namesOutcome(word)) return false;
  if (isStateWord(word)) return cue === "name" && names >= STRONG_EVIDENCE;
  return word.endsWith("ing") || (cue === "name" && names >= 2) || names >= STRONG_EVIDENCE;
}

function evidenceNeeded(shapes: Shape[], position: number, cue: Cue): number {
  const words = shapes.map((shape) => shape.words[position] ?? "");
  const example = shapes[0]?.words ?? [];
  const context = constantCount(example.with(position, VARIABLE));
  const opensMessage = constantCount(example.slice(0, position)) === 0;
  if (context === 0) return Number.POSITIVE_INFINITY;
  if (cue === "message") return OVERWHELMING_EVIDENCE;
  if (cue === "name" || cue === "value") return 2;
  if (words.includes(VARIABLE) && context >= 2) {
    return context >= 4 || cue === "quoted" || words.every(isNameLike) ? 2 : 3;
  }
  if (context < 2 || cue === "label" || (opensMessage && context < 4)) return STRONG_EVIDENCE;
  if (words.every((word) => /^[A-Z_]+$/.test(word))) return STRONG_EVIDENCE;
  if (words.every((word) => /^(?:true|false|null)$/i.test(word))) return 2;
  if (context >= 4 && words.every(isQualifiedName)) return 2;
  if (cue === "quoted" || words.every(isNameLike)) return 3;
  return context < 3 ? USUAL_EVIDENCE + 2 : USUAL_EVIDENCE;
}

function isNameLike(word: string): boolean {
  return word === VARIABLE || /\w[./_-]\w|^null$/.test(word);
}

/** One usual word and a few rare ones: the rare ones are what a reader is looking for. */
function hasRareExceptions(shapes: Shape[], position: number): boolean {
  const total = sumBy(shapes, ({ lineCount }) => lineCount);
  const isUsual = ({ words, lineCount }: Shape): boolean =>
    words[position] !== VARIABLE && lineCount > total * 0.9;
  return total >= 50 && shapes.some(isUsual);
}
