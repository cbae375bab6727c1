import {
  type ArgumentsOf,
  defineTool,
  FaultlineError,
  paragraph,
  type ToolContext,
} from "@faultline-mcp/core";
import * as z from "zod";
import { isSameLocation, resolveLocation } from "../breakpoints.ts";
import type { Breakpoint } from "../model.ts";
import { breakpointList, describeBreakpoint } from "../render/breakpoints.ts";
import type { BreakpointHolder, Sessions } from "../sessions.ts";
import { locationInput, sessionId } from "./inputs.ts";

export interface BreakpointsCleared {
  /** Absent while no debug session is open. */
  session_id?: number;
  cwd?: string | undefined;
  cleared: Breakpoint[];
}

const input = {
  ...locationInput,
  breakpoint_id: z.int().min(1).max(1_000_000).optional(),
  session_id: sessionId,
};

export const clearBreakpoint = defineTool({
  name: "clear_breakpoint",
  description:
    "Python debugger: remove a breakpoint that is no longer wanted, by its line, its function or its id.",
  effect: "execute",
  input,
  async run(args, context: ToolContext<Sessions>): Promise<BreakpointsCleared> {
    const holder = context.service.holderOfBreakpoints(args.session_id);
    const { session_id, cwd } = holder.facts;
    const isMeant = matcherOf(args, holder);
    const cleared = holder.breakpoints.filter(isMeant);
    if (cleared.length === 0) {
      const all = holder.breakpoints.map(
        (each) => `${each.id} at ${describeBreakpoint(each, cwd)}`,
      );
      throw new FaultlineError(
        "not_found",
        `There is no such breakpoint. Set now: ${all.join("; ") || "none"}.`,
      );
    }
    await holder.editBreakpoints(context, (all) => all.filter((each) => !isMeant(each)));
    return { session_id, cwd, cleared };
  },
  render: ({ cleared, cwd }) => [paragraph("Cleared:"), breakpointList(cleared, cwd)],
});

function matcherOf(
  args: ArgumentsOf<typeof input>,
  { files }: BreakpointHolder,
): (each: Breakpoint) => boolean {
  const { breakpoint_id, file_path: file, line_number: line, function: name } = args;
  if (breakpoint_id) return ({ id }) => id === breakpoint_id;
  if (name && !file && !line) return (each) => each.function === name;
  const meant = resolveLocation({ file, line, function: name }, files);
  return (each) => isSameLocation(each, meant);
}
