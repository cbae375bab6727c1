import { FaultlineError } from "@faultline-mcp/core";
import { isCommon } from "./words.ts";

/** All that is needed to write a search's JQL again. */
export interface Query {
  /** Clauses that must all hold. */
  filters: string[];
  /** The caller's own `ORDER BY …`, or nothing. */
  order: string;
  words: string[];
  level: Level;
}

/** A value for `=`, which stays one string whatever it holds. */
export function quoted(value: string): string {
  const oneLine = value
    .toWellFormed()
    .replace(/[\p{Cc}\u2028\u2029\ufdd0-\ufdef\ufffe\uffff]/gu, " ");
  return `"${oneLine.replace(/["\\]/g, "\\$&")}"`;
}

export function conditionOf({ filters, words, level }: Query): string {
  const matches = groupsAt(level, words).map((group) => `text ~ ${quoted(group.join(" "))}`);
  const text = matches.length > 1 ? [`(${matches.join(" OR ")})`] : matches;
  return [...filters, ...text].join(" AND ");
}

export function isByRelevance({ words, order }: Query): boolean {
  return words.length > 0 && !order;
}

export function jqlOf(query: Query): string {
  // Any ORDER BY would replace Jira's own ranking of a text search.
  if (isByRelevance(query)) return conditionOf(query);
  return `${conditionOf(query)} ${query.order || "ORDER BY updated DESC"}`;
}

interface RawJql {
  /** In parentheses, so that an OR inside cannot reach the other filters. */
  filter?: string;
  order: string;
  choosesProjects: boolean;
}

export function splitJql(jql: string): RawJql {
  const outline = withoutStrings(jql);
  const orderAt = /(?<![\w.-])order\s+by\b/i.exec(outline)?.index ?? jql.length;
  const condition = outline.slice(0, orderAt);
  if (!isBalanced(condition)) throw malformed("parentheses that do not pair up");
  return {
    filter: condition.trim() ? `(${jql.slice(0, orderAt).trim()})` : undefined,
    order: jql.slice(orderAt).trim(),
    choosesProjects: /\b(?:project|key|issuekey|issue)(?:\s*!?=|\s+(?:not\s+)?in\b)/i.test(
      condition,
    ),
  };
}

/** The same length of text, with each quoted or escaped character blanked. */
function withoutStrings(jql: string): string {
  let openQuote = "";
  const outline = jql.replace(/\\[\s\S]?|[\s\S]/g, (piece) => {
    if (piece === "\\") throw malformed("a backslash at its end");
    const wasQuoted = openQuote !== "";
    if (piece === openQuote) openQuote = "";
    else if (!wasQuoted && (piece === '"' || piece === "'")) openQuote = piece;
    return wasQuoted || openQuote || piece.length > 1 ? "#".repeat(piece.length) : piece;
  });
  if (openQuote) throw malformed(`a ${openQuote} that is never closed`);
  return outline;
}

function isBalanced(outline: string): boolean {
  let depth = 0;
  for (const [bracket] of outline.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

function malformed(problem: string): FaultlineError {
  return new FaultlineError(
    "invalid_input",
    `jql has ${problem}. Mend it, or give plain text as query, which needs no escaping.`,
  );
}

/** How many of the words a ticket must hold, from the strictest to the loosest. */
export const LEVELS = ["all", "all_but_one", "two", "one"] as const;

export type Level = (typeof LEVELS)[number];

const PAIRED_WORDS = 4;
const LONE_WORDS = 2;

/**
 * The groups of words of which a ticket must hold one whole, or none where the level adds nothing.
 * `words` has the most distinctive first.
 */
export function groupsAt(level: Level, words: readonly string[]): string[][] {
  if (level === "all") return words.length > 0 ? [[...words]] : [];
  return looserGroups(level, words).filter((group) => !group.every(isCommon));
}

function looserGroups(level: Exclude<Level, "all">, words: readonly string[]): string[][] {
  switch (level) {
    case "all_but_one":
      // Any word may be the one that varies, such as a customer's name.
      return words.length > 2 ? words.map((left) => words.filter((word) => word !== left)) : [];
    case "two":
      return words.length > 3 ? pairsOf(words.slice(0, PAIRED_WORDS)) : [];
    case "one":
      return words.length > 1 ? words.slice(0, LONE_WORDS).map((word) => [word]) : [];
  }
}

function pairsOf(words: readonly string[]): string[][] {
  return words.flatMap((first, index) => words.slice(index + 1).map((second) => [first, second]));
}
