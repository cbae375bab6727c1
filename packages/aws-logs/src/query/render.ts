import type { QueryRow } from "@faultline-mcp/aws";
import {
  describeScan,
  describeTarget,
  isUnderWay,
  parseInsightsTime,
} from "@faultline-mcp/aws/internal";
import { arnIn, type Clue } from "@faultline-mcp/clues";
import {
  type Block,
  type Blocks,
  countOf,
  formatNumber,
  formatTime,
  paragraph,
  partial,
  type ToolCall,
  table,
} from "@faultline-mcp/core";
import { formatBytes, formatRange } from "@faultline-mcp/core/internal";
import { nameGroups } from "../client/groups.ts";
import { cluesInEvents } from "../event.ts";
import type { InsightsResult } from "./result.ts";

interface Asked {
  offset?: number;
  query_string?: string;
}

const MAX_ROW_CHARS = 2000;
const MAX_ROWS_WITH_CLUES = 100;
/** What `pattern` adds for the console's charts: kilobytes a row. */
const BULKY = ["@tokens", "@visualization", "@logSamples"];

export function renderQuery(result: InsightsResult, asked: Asked): Blocks {
  const fields = [...new Set(result.results.flatMap(Object.keys))];
  const bulky = fields.includes("@pattern") ? fields.filter((name) => BULKY.includes(name)) : [];
  const showsPointer = fields.length === 1 || asked.query_string?.includes("@ptr");
  const shown = fields.filter((name) => (name === "@ptr" ? showsPointer : !bulky.includes(name)));
  const unfinished = unfinishedReason(result);
  return [
    paragraph(`${amount(result, asked.offset)} ${place(result)}. ${cost(result)}`),
    unfinished && partial(unfinished),
    result.limit_reached &&
      paragraph("The rows end at `limit`, so there may be more. Raise it, or count with stats."),
    result.estimate?.basis === "stored_size" &&
      paragraph(
        "AWS gave no estimate, so the cost guard used the groups' stored size, " +
          `${formatBytes(result.estimate.bytes)} (compressed).`,
      ),
    rowTable(result, shown, asked.offset ?? 0),
    bulky.length > 0 && paragraph(`Left out: ${bulky.join(", ")}. JSON output has them.`),
  ];
}

function amount({ total_rows: total, results, status }: InsightsResult, offset = 0): string {
  if (total === undefined) {
    const rows = results.length === 0 ? "no rows" : "provisional rows";
    return status === "Complete" ? "Some of the rows" : `Status ${status}, with ${rows}`;
  }
  if (total === 0) return "No rows";
  if (offset >= total) return `No more rows after the ${formatNumber(total)}`;
  return offset > 0
    ? `Row ${formatNumber(offset + 1)} onwards of ${formatNumber(total)}`
    : countOf(total, "row");
}

function place(result: InsightsResult): string {
  const { query_id: id, log_groups: groups = [], range } = result;
  const on = groups.length > 0 ? ` on ${nameGroups(groups)}` : "";
  return `from query ${id}${on} (${describeTarget(result)})${range ? `, ${formatRange(range)}` : ""}`;
}

function cost({ statistics, status }: InsightsResult): string {
  const { bytesScanned, recordsMatched: matched, recordsScanned: scanned } = statistics;
  if (bytesScanned === undefined) return "AWS did not say how much it scanned.";
  const events =
    matched === undefined || scanned === undefined
      ? ""
      : `; ${formatNumber(matched)} of ${countOf(scanned, "event")} matched`;
  return `Scanned ${describeScan(bytesScanned)}${isUnderWay({ status }) ? " so far" : ""}${events}.`;
}

function unfinishedReason(result: InsightsResult): string | undefined {
  const { partial: failure, stop_reason: reason } = result;
  if (result.status === "Cancelled") {
    return reason
      ? `The cost guard stopped the query: ${reason}. Rows and counts may be short. Shorten the time range or name fewer log groups.`
      : "The query was cancelled, so rows and counts may be short.";
  }
  if (!isUnderWay(result)) return failure && `The last rows could not be read. ${failure.message}`;
  return [
    "The query is still running, and is billed until it ends or is cancelled. Rows and counts will change.",
    reason && `The cost guard is trying to stop it: ${reason}.`,
    !reason &&
      result.stops_at_exit &&
      "It has no reliable estimate, so it is stopped when this process ends: at once after a call from a shell, where a longer --timeout lets it finish.",
    failure && failure.kind !== "timeout" && `Polling failed: ${failure.message}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function rowTable(result: InsightsResult, fields: string[], offset: number): Block {
  const { results: rows } = result;
  const cell = (name: string) => (row: QueryRow) => (Object.hasOwn(row, name) ? row[name] : "");
  // Only an event can be fetched whole, so other rows are not cut to make room.
  const areEvents = rows.every((row) => row["@ptr"]);
  return table(rows, {
    noun: "rows",
    fenced: true,
    columns: Object.fromEntries(fields.map((name) => [name, cell(name)])),
    resume: (_row, index) => queryCall("get_logs_insight_query_results", result, offset + index),
    ...(areEvents && { maxItemChars: MAX_ROW_CHARS, whole: (row) => recordCall(row, result) }),
  });
}

function queryCall(tool: string, result: InsightsResult, offset?: number): ToolCall {
  const { query_id, region, profile } = result;
  return { tool, arguments: { query_id, offset, region, profile } };
}

function recordCall(row: QueryRow, { region, profile }: InsightsResult): ToolCall {
  return {
    tool: "get_log_record",
    arguments: { log_record_pointer: row["@ptr"], region, profile },
  };
}

export function suggestForQuery(result: InsightsResult): ToolCall[] {
  const again = queryCall("get_logs_insight_query_results", result);
  if (isUnderWay(result)) return [again, queryCall("cancel_logs_insight_query", result)];
  if (result.partial) return [again];
  const [first] = result.results;
  return first?.["@ptr"] && !first["@message"] ? [recordCall(first, result)] : [];
}

export function cluesInRows(result: InsightsResult): Clue[] {
  const { results, log_groups: groups = [], region } = result;
  const events = results.slice(0, MAX_ROWS_WITH_CLUES).map(({ "@ptr": _pointer, ...row }) => {
    const time = parseInsightsTime(row["@timestamp"]);
    const onlyGroup = groups.length === 1 ? groups[0] : undefined;
    const [, account, name] = /^(?:(\d{12}):)?(.+)$/.exec(row["@log"] ?? "") ?? [];
    return {
      message: row["@message"] ?? row["@pattern"] ?? Object.values(row).join("\n"),
      log_group: arnIn({ region, account }, "logs", `log-group:${name}`) ?? name ?? onlyGroup ?? "",
      timestamp: Number.isNaN(time) ? undefined : formatTime(time),
    };
  });
  return cluesInEvents(events, result);
}
