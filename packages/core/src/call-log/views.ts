import { abbreviate, countOf, formatDuration, formatNumber, oneLine } from "../text/format.ts";
import { asText, describeError, type Entry } from "./read.ts";
import type { Review, ToolFigures, Warning } from "./review.ts";

/** One spelling to show a log. Each part returns the lines to print at that point. */
export interface View {
  entry?(entry: Entry): string[];
  warning?(warning: Warning): string[];
  end?(warnings: Warning[], review: Review): string[];
}

export interface ViewOptions {
  follow: boolean;
  summary: boolean;
  json: boolean;
}

export function viewFor(file: string, { follow, summary, json }: ViewOptions): View {
  if (json && follow) {
    return {
      entry: (entry) => [JSON.stringify(entry)],
      warning: (warning) => [JSON.stringify({ warning })],
    };
  }
  if (json) return summary ? jsonSummary(file) : jsonEvents(file);
  if (summary)
    return { end: (warnings, review) => [...table(review.figures()), "", ...tally(warnings)] };
  const entry = (each: Entry): string[] => [describeEntry(each)];
  if (follow) return { entry, warning: (warning) => [describeWarning(warning)] };
  return { entry, end: (warnings) => ["", ...tally(warnings), ...warnings.map(describeWarning)] };
}

function jsonSummary(file: string): View {
  return {
    end: (warnings, review) => [JSON.stringify({ file, tools: review.figures(), warnings })],
  };
}

function jsonEvents(file: string): View {
  const events: Entry[] = [];
  return {
    entry(entry): string[] {
      events.push(entry);
      return [];
    },
    end: (warnings) => [JSON.stringify({ file, events, warnings })],
  };
}

function describeWarning({ line, message }: Warning): string {
  return `Warning, line ${line}: ${message}`;
}

const NOUNS: Record<Warning["kind"], string> = {
  error: "error",
  empty_result: "empty result",
  repeated_call: "repeated call",
  unfinished_call: "unfinished call",
  torn_line: "torn line",
  log_full: "full log",
};

function tally(warnings: Warning[]): string[] {
  const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = warnings.filter((warning) => warning.kind === kind).length;
    return count > 0 ? countOf(count, noun) : [];
  });
  return [counts.length > 0 ? `Warnings: ${counts.join(", ")}.` : "No warnings."];
}

function table(tools: ToolFigures[]): string[] {
  if (tools.length === 0) return ["No calls."];
  const head = ["Tool", "Calls", "Errors", "p50 time", "p95 time", "p50 chars", "p95 chars"];
  const rows = [head, ...tools.map(cellsOf)];
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  "));
}

function cellsOf(figures: ToolFigures): string[] {
  const { tool, calls, errors, p50_ms, p95_ms, p50_output_chars, p95_output_chars } = figures;
  return [
    oneLine(tool),
    ...[calls, errors].map(formatNumber),
    ...[p50_ms, p95_ms].map((ms) => (ms === null ? "-" : formatDuration(ms))),
    ...[p50_output_chars, p95_output_chars].map((size) =>
      size === null ? "-" : formatNumber(size),
    ),
  ];
}

const MAX_LINE_CHARS = 300;

/** One line for a person: the time, the call, and what happened. */
function describeEntry(entry: Entry): string {
  const { timestamp, call_id, parent_call_id } = entry;
  const time = /T([\d:.]+)/.exec(timestamp)?.[1] ?? timestamp;
  const call = call_id && `[${call_id}${parent_call_id ? ` in ${parent_call_id}` : ""}]`;
  return abbreviate(words(time, call, whatHappened(entry)), MAX_LINE_CHARS);
}

function whatHappened(entry: Entry): string {
  const { timestamp: _time, call_id: _call, event, ...fields } = entry;
  const took = entry.duration_ms !== undefined && `in ${formatDuration(entry.duration_ms)}`;
  switch (event) {
    case "tool_call_start":
      return words("→", entry.tool, asText(entry.parameters));
    case "tool_call_finish":
      return `${words("←", entry.tool, took)}: ${outcomeOf(entry)}`;
    case "upstream_request": {
      const { method, host, path, operation, retry, status, error } = entry;
      const target = words(method, `${asText(host)}${asText(path)}`, operation);
      const again = Boolean(retry) && `(retry ${asText(retry)})`;
      return `${words(target, again, took)}: ${status ? asText(status) : describeError(error)}`;
    }
    case "reasoning_step":
      return words(`step ${asText(entry.step)}:`, entry.thought, "→", entry.action);
    default:
      return words(event, fields);
  }
}

function outcomeOf({ error, result_summary, output_chars }: Entry): string {
  if (error) return `ERROR ${describeError(error)}`;
  const { type, count } = result_summary ?? {};
  const found = type === "list" && count ? countOf(count, "item") : "ok";
  const size = output_chars === undefined ? "" : `, ${countOf(output_chars, "character")}`;
  return (count === 0 ? "EMPTY" : found) + size;
}

function words(...parts: unknown[]): string {
  return parts.filter(Boolean).map(asText).join(" ");
}
