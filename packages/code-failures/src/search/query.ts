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

/** How fully a note holds a term, from 0 to 1. */
export type Presence = (term: QueryTerm) => number;

const FIRST_LINE_BOOST = 3;
const NEAR_LIKENESS = 0.7;
/** Spelling is corrected only up to this many terms. A longer query was pasted, so has no typos. */
const MOST_TYPED_TERMS = 16;
const LEAST_MESSAGE_WORDS = 5;

/** The most that a match can score when it rests on generic words or on distant frames. */
const WEAK_CEILING = 0.3;
const LEAST_NEAR_FAILURE_COVERAGE = 0.2;
const LONE_WORD_FACTOR = 0.5;
/** Two accounts of one failure seldom have a cosine over 0.6. */
const COSINE_SCALE = 1.6;
/** A message of few words proves little, so it is scored as if this many more were missing. */
const HEADLINE_DOUBT = 1.5;

export function parseQuery(text: string, vocabulary: Vocabulary, totalNotes: number): QueryTerm[] {
  const lines = linesOf(text);
  const terms = addTerms(new Map(), lines);
  const summary = lines.length > 1 && lines[0]?.kind === "text" ? lines.slice(0, 1) : [];
  addTerms(terms, summary, FIRST_LINE_BOOST);
  const headlines = headlinesOf(lines);
  const headline = addTerms(new Map(), headlines.map(withoutErrorClass));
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

/** Drops a log prefix and the error's class from before a real sentence, as a note often does. */
function withoutErrorClass(line: Line): Line {
  const message = line.text.split(/(?:Error|Exception): /).at(-1) ?? "";
  return message.split(" ", LEAST_MESSAGE_WORDS).length < LEAST_MESSAGE_WORDS
    ? line
    : { ...line, text: message };
}

/**
 * How well a note accounts for a query, from 0 to 1. Unlike a rank it needs no other note to
 * compare with, and it falls with every distinctive word of the query that the note lacks.
 */
export function fitOf(query: readonly QueryTerm[], presence: Presence, cosine: number): number {
  const distinctive = query.filter((term) => !term.isGeneric);
  const shared = distinctive.filter((term) => presence(term) > 0);
  const overall = coverage(query, presence);
  if (shared.length === 0) return Math.min(overall, WEAK_CEILING);

  // A note may quote the message and none of the trace.
  const headline = distinctive.filter((term) => term.inHeadline);
  const headlineCoverage = coverage(headline, presence);
  const headlineTrust = headline.length / (headline.length + HEADLINE_DOUBT);
  const quoted = Math.max(overall, headlineCoverage * headlineTrust);
  const fit = Math.min(1, Math.max(quoted, cosine * COSINE_SCALE));

  const isLoneWord = query.length > 1 && shared.length === 1 && !shared[0]?.isCode;
  if (isLoneWord) return fit * LONE_WORD_FACTOR;
  // Two failures under one framework share dozens of frames, and nothing near the error.
  const nearFailure = distinctive.filter((term) => term.isNearFailure);
  const failsElsewhere =
    nearFailure.length > 0 && coverage(nearFailure, presence) < LEAST_NEAR_FAILURE_COVERAGE;
  return failsElsewhere ? Math.min(fit, WEAK_CEILING) : fit;
}

function coverage(terms: readonly QueryTerm[], presence: Presence): number {
  let found = 0;
  let total = 0;
  for (const term of terms) {
    const evidence = term.weight * term.rarity ** 2;
    found += evidence * presence(term);
    total += evidence;
  }
  return total === 0 ? 0 : found / total;
}
