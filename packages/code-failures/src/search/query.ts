import { type Line, linesOf } from "./lines.ts";
import { addTerms, dampen, isGenericTerm } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface QueryTerm {
  weight: number;
  rarity: number;
  isGeneric: boolean;
  /** Whether it looks like an error code: `23505`, `TS2345`. */
  isCode: boolean;
  /** Whether it is in the error message or, failing that, in the first line. */
  inHeadline: boolean;
  /** Whether the error is about it: a quoted name or file, or the code in `exit code 137`. */
  isSubject: boolean;
  /** Whether it is in the first line, the error message or the frame that failed. */
  isNearFailure: boolean;
  /** The terms of the index that count as this one. Empty when no note has it. */
  spellings: Spelling[];
}

interface Spelling {
  slot: number;
  /** 1 for the term itself, less for a completion or a correction. */
  likeness: number;
}

const FIRST_LINE_BOOST = 3;
const NEAR_LIKENESS = 0.7;
/** Spelling is corrected only up to this many terms. A longer query was pasted, so has no typos. */
const MOST_TYPED_TERMS = 16;
const LEAST_MESSAGE_WORDS = 5;

/** A quoted value with digits is left out, as it is more likely an id. */
const QUOTED_NAME = /(?<!\w)(['"`])(?:[^'"`\s]{0,200}[\\/])?([A-Za-z_.@-]{2,80})\1/g;
const LABELLED_CODE = /\b(?:code|status|http|errno|error|sqlstate)[ :=]{1,3}(\d{3,5})\b/gi;

export function parseQuery(text: string, vocabulary: Vocabulary, totalNotes: number): QueryTerm[] {
  const lines = linesOf(text);
  const terms = addTerms(new Map(), lines);
  const summary = lines.length > 1 && lines[0]?.kind === "text" ? lines.slice(0, 1) : [];
  addTerms(terms, summary, FIRST_LINE_BOOST);
  const headlines = headlinesOf(lines);
  const headline = addTerms(new Map(), headlines.map(withoutErrorClass));
  const subjects = addTerms(new Map(), headlines.slice(0, 1).map(subjectsOf));
  const failedFrame = lines.find(({ kind, weight }) => kind === "frame" && weight >= 1);
  const nearFailure = addTerms(new Map(), [
    ...summary,
    ...headlines,
    ...(failedFrame ? [failedFrame] : []),
  ]);
  const isTyped = terms.size <= MOST_TYPED_TERMS && lines.every(({ kind }) => kind !== "frame");

  return [...terms].map(([term, weight]) => {
    const isKnown = vocabulary.slotOf(term) !== undefined;
    const spellings = isKnown || !isTyped ? [term] : vocabulary.near(term);
    const likeliest = spellings[0] ?? term;
    return {
      weight: dampen(weight),
      rarity: vocabulary.rarity(likeliest, totalNotes),
      isGeneric: isGenericTerm(likeliest),
      isCode: /\d{3}/.test(term),
      inHeadline: headline.has(term),
      isSubject: subjects.has(term),
      isNearFailure: nearFailure.has(term),
      spellings: spellings.flatMap((spelling) => {
        const slot = vocabulary.slotOf(spelling);
        return slot === undefined ? [] : { slot, likeness: isKnown ? 1 : NEAR_LIKENESS };
      }),
    };
  });
}

function headlinesOf(lines: readonly Line[]): Line[] {
  const errors = lines.filter(({ kind }) => kind === "error");
  return errors.length > 0 ? errors : lines.filter(({ kind }) => kind === "text").slice(0, 1);
}

function subjectsOf(line: Line): Line {
  const matches = [...line.text.matchAll(QUOTED_NAME), ...line.text.matchAll(LABELLED_CODE)];
  return { ...line, text: matches.map((match) => match.at(-1)).join(" ") };
}

/** Drops a log prefix and the error's class from before a real sentence, as a note often does. */
function withoutErrorClass(line: Line): Line {
  const message = line.text.split(/(?:Error|Exception): /).at(-1) ?? "";
  return message.split(" ", LEAST_MESSAGE_WORDS).length < LEAST_MESSAGE_WORDS
    ? line
    : { ...line, text: message };
}
