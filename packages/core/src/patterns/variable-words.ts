import { sumBy } from "es-toolkit";
import { constantCount, type Shape, tokenize, VARIABLE } from "./shape.ts";

/** A position with this many distinct words is a variable: `job a done` to `job d done`. */
export const VARIANTS_NEEDED = 4;
/** The same for a place where messages usually differ, such as their first word. */
const MANY_VARIANTS = 12;
/** No program has this many different messages that are alike but for one word. */
const TOO_MANY_FOR_MESSAGES = 40;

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
  // Beside `opened` and `closed`, an unknown word such as `shut` is no name either.
  if (!isProven && names.length * 2 <= shapes.length) return [];
  if (!isProven && names.length < variantsNeeded(names, position, cue)) return [];
  if (!isProven && names.length < VARIANTS_NEEDED && hasRareExceptions(names, position)) return [];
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
  if (isStateWord(word)) return cue === "name" && names >= MANY_VARIANTS;
  return word.endsWith("ing") || (cue === "name" && names >= 2) || names >= MANY_VARIANTS;
}

function variantsNeeded(shapes: Shape[], position: number, cue: Cue): number {
  const words = shapes.map((shape) => shape.words[position] ?? "");
  const example = shapes[0]?.words ?? [];
  const context = constantCount(example.with(position, VARIABLE));
  const opensMessage = constantCount(example.slice(0, position)) === 0;
  if (context === 0) return Number.POSITIVE_INFINITY;
  if (cue === "message") return TOO_MANY_FOR_MESSAGES;
  if (cue === "name" || cue === "value") return 2;
  if (words.includes(VARIABLE) && context >= 2) {
    return context >= 4 || cue === "quoted" || words.every(isNameLike) ? 2 : 3;
  }
  if (context < 2 || cue === "label" || (opensMessage && context < 4)) return MANY_VARIANTS;
  if (words.every((word) => /^[A-Z_]+$/.test(word))) return MANY_VARIANTS;
  if (words.every((word) => /^(?:true|false|null)$/i.test(word))) return 2;
  if (context >= 4 && words.every(isQualifiedName)) return 2;
  if (cue === "quoted" || words.every(isNameLike)) return 3;
  return context < 3 ? VARIANTS_NEEDED + 2 : VARIANTS_NEEDED;
}

function isNameLike(word: string): boolean {
  return word === VARIABLE || /\w[./_-]\w|^null$/.test(word);
}

/** `cache warm` 98 times and `cache cold` twice stay apart: the rare one is what a reader wants. */
function hasRareExceptions(shapes: Shape[], position: number): boolean {
  const total = sumBy(shapes, ({ lineCount }) => lineCount);
  const dominates = ({ words, lineCount }: Shape): boolean =>
    words[position] !== VARIABLE && lineCount > total * 0.9;
  return total >= 50 && shapes.some(dominates);
}

/** Words that tell English log messages apart, whatever wrote them. */
const STATES = `ok okay error errors err warn warning fatal critical severe panic info debug trace notice alert timeout
  not no never cannot unable invalid valid illegal unknown unexpected bad good up down on off in out
  start starts stop stops begin end done complete finish open close read write sent send receive
  add remove create delete update insert select get put post patch head options found lost hit miss
  enable disable allow deny accept reject grant revoke connect disconnect login logout lock unlock
  acquire release commit rollback abort retry crash exit kill ready busy idle active inactive alive
  dead healthy unhealthy online offline available unavailable reachable unreachable full empty high
  low normal to from before after`;

const STATE_WORDS = new Set(STATES.split(/\s+/));

const ERROR_TYPE =
  /(?:Error|Exception|Fault|Failure|Warning|Timeout|Denied)$|^(?:E[A-Z]{3,}|SIG[A-Z]+|ERR_\w+)$/;
const VERB_ENDING = /^(?:[a-z]{3,}(?:ed|ing)|error)$/i;
const LAST_PART = /(?:[A-Z]?[a-z]{1,32}|[A-Z]{1,32})$/;

/** An outcome or an error's type: never a variable, however many other words share its place. */
function namesOutcome(word: string): boolean {
  return ERROR_TYPE.test(word) || /fail|succe/i.test(word);
}

/** A plain word that usually tells two messages apart, such as `open` and `close`. */
function isStateWord(word: string): boolean {
  return STATE_WORDS.has(word.toLowerCase());
}

/** Whether another word in this one's place would most likely make it another message. */
export function carriesMeaning(word: string): boolean {
  // The end of `payment_declined` or `PaymentDeclined` says as much as a word of its own.
  return namesOutcome(word) || isStateWord(word) || VERB_ENDING.test(lastPartOf(word));
}

const MESSAGE_LABEL =
  /^(?:msg|message|event|error|err|exception|reason|cause|status|state|level|severity|action|method|operation|result|outcome|code|success|ok|healthy|ready|failed|succeeded)$/i;

/** Whether a label's value says what happened, as in `reason=…` and `exitStatus: …`. */
function labelsMessage(label: string): boolean {
  return MESSAGE_LABEL.test(lastPartOf(label)) && !/^[A-Z]\w*Error$/.test(label);
}

/** A dotted name or a relative path, which is seldom part of a sentence. */
export function isQualifiedName(word: string): boolean {
  return /\w[./]\.?\w{2}/.test(word);
}

function lastPartOf(word: string): string {
  return LAST_PART.exec(word.slice(-32))?.[0] ?? "";
}

/** Words that a name follows, as in `for user alice`. */
const NAME_LABEL =
  /^(?:user|username|account|customer|tenant|host|hostname|table|relation|column|database|queue|topic|bucket|package|module|namespace)$/i;
