import type { ToolCall } from "@faultline-mcp/core";
import { formatTime } from "@faultline-mcp/core";
import { MASK_MARKER, SECOND } from "@faultline-mcp/core/internal";
import type { LogAnalysis, LogPattern } from "./result.ts";

const LONGEST_PHRASE = 80;
const SHORTEST_PHRASE = 4;

function search(result: LogAnalysis, args: ToolCall["arguments"]): ToolCall {
  const { log_group, region, profile } = result;
  const target = { region, ...(profile && { profile }) };
  return { tool: "search_logs", arguments: { log_group_names: [log_group], ...args, ...target } };
}

/** Finds a pattern's events by its longest fixed phrase, or else shows those around its example. */
export function searchForPattern(result: LogAnalysis, pattern: LogPattern): ToolCall {
  const text = fixedPhrase(pattern);
  if (!text) return searchForExample(result, pattern);
  const { start, end } = result.window.range;
  return search(result, { text, start_time: start, end_time: end, limit: 5, context_lines: 5 });
}

export function searchForExample(result: LogAnalysis, { example }: LogPattern): ToolCall {
  const time = Date.parse(example.timestamp);
  return search(result, {
    log_stream_name_prefix: example.log_stream,
    start_time: formatTime(time),
    end_time: formatTime(time + SECOND),
  });
}

/** A template is made from decoded fields, so only a part that the raw event has will be found. */
function fixedPhrase({ template, example }: LogPattern): string | undefined {
  const parts = template.replace(MASK_MARKER, "<*>").split(/<\*>|["\\]/);
  return [...parts, ...parts.flatMap((part) => part.split(/: |^HTTP \d+ \w+ /))]
    .map((part) => part.trim().slice(0, LONGEST_PHRASE).toWellFormed())
    .filter((part) => part.length >= SHORTEST_PHRASE && example.message.includes(part))
    .sort((a, b) => b.length - a.length)[0];
}
