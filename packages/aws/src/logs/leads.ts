import { type Clue, describeClue, findClues, UUID } from "@faultline-mcp/clues";
import type { Lead } from "@faultline-mcp/core";
import { groupBy, keyLines, parseRecord } from "@faultline-mcp/core/internal";

const LINES_BEFORE = 3;
const MOST_PER_KIND = 2;
const KINDS = ["trace", "execution"] as const;
/** Node and Python repeat the time and the request id on every line. */
const LAMBDA_STAMP = new RegExp(String.raw`^(\[\w+\]\t)?\d{4}-\S+\t${UUID}\t`);

/** A log, split at its error. */
export interface LogAroundError {
  /** Oldest first. */
  before: readonly string[];
  error: readonly string[];
  after: readonly string[];
}

/** The traces and executions that some lines name, the latest first. */
export function idsInLines(lines: readonly string[]): Clue[] {
  return lines
    .toReversed()
    .flatMap(findClues)
    .filter(({ kind }) => KINDS.some((wanted) => wanted === kind));
}

interface LeadOptions {
  /** How many of the lines before the error surely belong to the same work. By default, all. */
  nearLines?: number;
  /** What lines before these named, the latest first. */
  earlier?: readonly Clue[];
}

/** Of each kind, the id on the error or nearest before it is the lead. Any other is a guess. */
export function leadsInLog(
  log: LogAroundError,
  { nearLines, earlier = [] }: LeadOptions = {},
): Lead[] {
  const split = Math.max(log.before.length - (nearLines ?? Infinity), 0);
  const named = (clues: readonly Clue[], why: string, guess?: string): Lead[] =>
    clues.map((clue) => ({ clue, why, guess }));
  const isShared = nearLines !== undefined;
  const all = [
    ...named(idsInLines(log.error), "logged with the error"),
    ...named([...idsInLines(log.before.slice(split)), ...earlier], "logged before the failure"),
    ...named(idsInLines(log.before.slice(0, split)), "in the same log", "not near the error"),
    ...named(
      idsInLines(log.after.toReversed()),
      "logged after the failure",
      isShared ? "only in the same log as the error" : undefined,
    ),
  ];
  return KINDS.flatMap((kind) => nearestOf(all.filter(({ clue }) => clue.kind === kind)));
}

function nearestOf(leads: readonly Lead[]): Lead[] {
  const byId = groupBy(leads, ({ clue }) => describeClue(clue));
  const [nearest, ...others] = byId.map(([mention]) => mention);
  if (!nearest) return [];
  const guess = "another id was logged nearer to the failure";
  const runnersUp = others
    .slice(0, MOST_PER_KIND - 1)
    .map((lead) => ({ ...lead, guess, ...(!lead.guess && { outrankedBy: nearest.clue }) }));
  return [nearest, ...runnersUp];
}

/** The last few messages, each as one short line. */
export function lastKeyLines(messages: readonly string[]): string[] {
  return keyLines(messages.slice(-LINES_BEFORE).map(withoutPrefix));
}

function withoutPrefix(message: string): string {
  const { level, msg, message: text = msg } = parseRecord(message) ?? {};
  if (typeof text === "string") return typeof level === "string" ? `${level} ${text}` : text;
  return message.replace(LAMBDA_STAMP, "$1").replaceAll("\t", " ");
}
