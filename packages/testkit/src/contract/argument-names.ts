import type { Tool } from "@faultline-mcp/core";

/** Each common argument, and the other names that an author might reach for, in any case style. */
const OTHER_SPELLINGS: Record<string, RegExp> = {
  start_time:
    /^(?:(?:start|from|begin)(?:time|date|at|timestamp)?|since|after|lookback|\w+back|\w+ago|timerange)$/,
  end_time: /^(?:(?:end|to)(?:time|date|at|timestamp)?|until|before)$/,
  limit: /^(?:limit|count|size|top[kn]?|max(?:results|items|rows|count)?|pagesize|perpage)$/,
  cursor: /^(?:cursor|page|marker|next(?:cursor|page)?|(?:next|page|nextpage|continuation)token)$/,
};

/** Released under these names, which follow their server's compatible tools. Add none. */
const RELEASED = new Set([
  "diagnose_step_function.hours_back",
  "summarize_langsmith_errors.hours_back",
  "summarize_langfuse_errors.from",
  "summarize_langfuse_errors.to",
  "get_langfuse_session.from",
  "search_trace_content.max_results",
]);

/** Each argument of a tool that means one of the common four, under another name. */
export function misspeltArguments({ name: tool, input }: Pick<Tool, "name" | "input">): string[] {
  return Object.keys(input).flatMap((name) => {
    const plain = name.replaceAll("_", "").toLowerCase();
    const [common = name] = Object.entries(OTHER_SPELLINGS).find(([, s]) => s.test(plain)) ?? [];
    const isRight = common === name || RELEASED.has(`${tool}.${name}`);
    return isRight ? [] : `${tool}: ${name} should be ${common}`;
  });
}
