import { type Blocks, bullets, code, countOf } from "@faultline-mcp/core";
import type { Breakpoint } from "../model.ts";
import { formatLocation } from "./paths.ts";

export function describeBreakpoint(breakpoint: Breakpoint, cwd: string | undefined): string {
  const { file, line, function: name, condition, hit_count, log_message, hits } = breakpoint;
  const { exception, watch } = breakpoint;
  const subject = watch ? `a change of ${code(watch)}` : exception && describeException(exception);
  return [
    [subject, name && code(name), file && formatLocation({ file, line }, cwd)]
      .filter(Boolean)
      .join(" in "),
    condition && `if ${code(condition)}`,
    hit_count && `from hit ${hit_count} on`,
    log_message && `logs ${code(log_message)}`,
    breakpoint.temporary && "temporary",
    breakpoint.disabled && "disabled",
    hits > 0 && countOf(hits, "hit"),
  ]
    .filter(Boolean)
    .join(", ");
}

function describeException(name: string): string {
  return name === "escapes_project"
    ? "any exception that leaves the project's code"
    : `any ${code(name)}`;
}

export function breakpointList(
  breakpoints: readonly Breakpoint[],
  cwd: string | undefined,
): Blocks {
  return bullets(breakpoints, {
    noun: "breakpoints",
    line: (each) => `Breakpoint ${each.id}: ${describeBreakpoint(each, cwd)}`,
  });
}
