import type { QueryTerm } from "./query.ts";

export type Confidence = "high" | "medium" | "low";

/** How fully a note holds a term, from 0 to 1. */
export type Presence = (term: QueryTerm) => number;

const FLOORS = { high: 0.72, medium: 0.45, low: 0.2 };
/** The most that a match can score when it rests on generic words or on distant frames. */
const WEAK_CEILING = 0.3;
/** The most for a note that resembles the query, yet lacks what would show that it is the same. */
const SIMILAR_CEILING = 0.7;
/** Up to this many terms, a few shared words give a large cosine. */
const MOST_TERMS_OF_SHORT_QUERY = 20;
const LEAST_HEADLINE_COVERAGE = 0.3;
const LEAST_NEAR_FAILURE_COVERAGE = 0.2;
const LONE_WORD_FACTOR = 0.5;
/** Two accounts of one failure seldom have a cosine over 0.6. */
const COSINE_SCALE = 1.6;
/** A message of few words proves little, so it is scored as if this many more were missing. */
const HEADLINE_DOUBT = 1.5;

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
  if (failsElsewhere) return Math.min(fit, WEAK_CEILING);

  const isShort = query.length <= MOST_TERMS_OF_SHORT_QUERY;
  const isOnlySimilar =
    distinctive.some((term) => term.isSubject && presence(term) === 0) ||
    (headline.length > 0 && headlineCoverage < LEAST_HEADLINE_COVERAGE) ||
    (isShort && Math.max(overall, headlineCoverage) < FLOORS.high);
  return isOnlySimilar ? Math.min(fit, SIMILAR_CEILING) : fit;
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

/** Undefined when the note does not fit at all. */
export function confidenceOf(fit: number): Confidence | undefined {
  return (["high", "medium", "low"] as const).find((level) => fit >= FLOORS[level]);
}
