import { type Call, code, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import * as z from "zod";
import type { LogEvent } from "../logs/events.ts";
import { type LogGroupRef, logGroupLabel } from "../logs/groups.ts";
import type { LogsClient } from "../logs/service.ts";
import type { ScanBudget, ScanEstimate } from "./budget.ts";
import { MAX_QUERY_ROWS, type QueryRow } from "./query.ts";
import { runQueryToEnd } from "./run.ts";

export interface InsightsEventQuery {
  group: LogGroupRef;
  /** Both ends are included, to the millisecond. */
  range: TimeRange;
  /** CWLI conditions that must all hold. `containsText` makes one from plain text. */
  conditions?: string[];
  stream?: string;
  streamPrefix?: string;
  newestFirst?: boolean;
  /** At most, and by default, `MAX_QUERY_ROWS`. */
  limit?: number;
}

export interface InsightsEvents {
  /** Each id is the event's `@ptr`. */
  events: LogEvent[];
  /** The limit was reached, so there may be more. */
  isCut: boolean;
  bytesScanned: number;
  estimate: ScanEstimate;
}

const INSIGHTS_TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?$/;

/** Epoch milliseconds, from a row's UTC time without a zone, or a record's digits. NaN otherwise. */
export function parseInsightsTime(text = ""): number {
  if (INSIGHTS_TIME.test(text)) return Date.parse(`${text.replace(" ", "T")}Z`);
  return /^\d{1,15}$/.test(text) ? Number(text) : Number.NaN;
}

/** Plain events by a billed query: the only way to read an Infrequent Access group. */
export async function readEventsByQuery(
  logs: LogsClient,
  call: Call,
  query: InsightsEventQuery,
  budget: ScanBudget,
): Promise<InsightsEvents> {
  const { group, range } = query;
  const limit = Math.min(query.limit ?? MAX_QUERY_ROWS, MAX_QUERY_ROWS);
  const asked = { groups: [group], range, text: eventQueryText(query), limit };
  const { rows, statistics, estimate } = await runQueryToEnd(logs, call, asked, budget);
  const events = rows.map((row) => toEvent(logs, group, row));
  return {
    events: events.filter(({ timestamp }) => timestamp >= range.start && timestamp <= range.end),
    isCut: rows.length >= limit,
    bytesScanned: statistics.bytesScanned ?? estimate.bytes,
    estimate,
  };
}

function eventQueryText(query: InsightsEventQuery): string {
  const { range, conditions = [], stream, streamPrefix, newestFirst } = query;
  const filters = [
    `toMillis(@timestamp) >= ${range.start} and toMillis(@timestamp) <= ${range.end}`,
    stream && `@logStream like /^${regexLiteral(stream)}$/`,
    streamPrefix && `@logStream like /^${regexLiteral(streamPrefix)}/`,
    ...conditions,
  ];
  return [
    "fields @timestamp, @logStream, @message",
    ...filters.filter(Boolean).map((condition) => `filter ${condition}`),
    `sort @timestamp ${newestFirst ? "desc" : "asc"}`,
  ].join("\n| ");
}

function toEvent(logs: LogsClient, group: LogGroupRef, row: QueryRow): LogEvent {
  const { "@ptr": id, "@logStream": stream = "", "@message": message = "" } = row;
  const timestamp = parseInsightsTime(row["@timestamp"]);
  if (id === undefined || Number.isNaN(timestamp)) {
    throw new FaultlineError(
      "upstream",
      `${logs.source} returned a row without a time or a pointer: ${code(Object.keys(row).join(", "))}.`,
    );
  }
  return { id, group: logGroupLabel(group), stream, timestamp, message };
}

const recordReply = z.object({ logRecord: z.record(z.string(), z.string()) });

/** The whole event that a row's `@ptr` points to. Reading it is free. */
export async function readRecord(
  logs: LogsClient,
  call: Call,
  pointer: string,
): Promise<LogEvent & { account?: string }> {
  const input = { logRecordPointer: pointer };
  const { logRecord } = await logs.send(call, "GetLogRecord", input, recordReply);
  // `@log` is the account and the name, with a colon between them.
  const [, account, name = "an unnamed log group"] =
    /^(?:(\d+):)?(.+)$/.exec(logRecord["@log"] ?? "") ?? [];
  return { ...toEvent(logs, { name }, { ...logRecord, "@ptr": pointer }), account };
}

/** A CWLI regular expression that matches this text and nothing else, without its slashes. */
function regexLiteral(text: string): string {
  // By code, so that no quote, pipe or hash is left for the query's parser to misread.
  return text.replace(/[^\w \u0080-\uffff-]/g, (character) =>
    "./\\()[]{}*+?^$".includes(character)
      ? `\\${character}`
      : `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** A CWLI condition: the message has this text, in this case. */
export function containsText(text: string): string {
  return `@message like /${regexLiteral(text) || "^"}/`;
}

const FILTER_TERM = /\s*([?-]?)("(?:[^"\\]|\\.)*"|%[^%\n]+%|[\w.]+)(?=\s|$)/gy;

/**
 * CWLI conditions that together mean the same as a filter pattern of terms and `%regex%`.
 * Undefined for any other pattern, such as a JSON one.
 */
export function filterPatternConditions(pattern: string): string[] | undefined {
  const matches = [...pattern.matchAll(FILTER_TERM)];
  if (matches.map(([whole]) => whole).join("") !== pattern.trimEnd()) return undefined;
  const terms = matches.map(([, sign, term = ""]) => ({ sign, condition: termCondition(term) }));
  // CloudWatch ignores optional terms when there are others.
  const required = terms.filter(({ sign }) => sign !== "?");
  if (required.length === 0 && terms.length > 0) {
    return [terms.map(({ condition }) => condition).join(" or ")];
  }
  return required.map(({ sign, condition }) => (sign === "-" ? `not (${condition})` : condition));
}

function termCondition(term: string): string {
  const inner = term.slice(1, -1);
  if (!term.startsWith("%")) {
    return containsText(term.startsWith('"') ? inner.replace(/\\(.)/g, "$1") : term);
  }
  // A slash, or a backslash at the end, would let the expression run into the query.
  const source = inner.replace(/\\.|[\\/]/g, (part) => (part.length === 1 ? `\\${part}` : part));
  return `@message like /${source}/`;
}
