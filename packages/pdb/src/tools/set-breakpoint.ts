import { defineTool, paragraph, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { isReplacedBy, resolveLocation, resolveWatch, withBreakpoints } from "../breakpoints.ts";
import type { Breakpoint } from "../model.ts";
import { describeBreakpoint } from "../render/breakpoints.ts";
import type { Sessions } from "../sessions.ts";
import { locationInput, sessionId } from "./inputs.ts";

export interface BreakpointSet {
  /** Absent while no debug session is open. */
  session_id?: number;
  cwd?: string | undefined;
  breakpoint: Breakpoint;
  /** No program is running, so it waits for the next one. */
  pending: boolean;
}

export const setBreakpoint = defineTool({
  name: "set_breakpoint",
  description:
    "Python debugger: stop at a line, a function or a change of value, in any thread or child process, or only log there. It can be set before start_debug or while the program runs, and survives restart_debug.",
  // A condition and a log message are code.
  effect: "execute",
  input: {
    ...locationInput,
    watch: z.string().optional().describe("Stop wherever this expression changes."),
    condition: z.string().optional().describe("A Python expression."),
    hit_count: z.int().min(1).max(1e12).optional().describe("Fire from this hit on."),
    log_message: z
      .string()
      .optional()
      .describe("Print this instead of stopping, with each {expression} filled in."),
    session_id: sessionId,
  },
  async run(args, context: ToolContext<Sessions>): Promise<BreakpointSet> {
    const { file_path: file, line_number: line, condition, hit_count, log_message } = args;
    const holder = context.service.holderOfBreakpoints(args.session_id);
    const given = { file, line, function: args.function };
    const where = args.watch
      ? resolveWatch(args.watch.trim(), given, holder.files)
      : resolveLocation(given, holder.files);
    const added = { ...where, condition, hit_count, log_message };
    let breakpoint: Breakpoint = { ...added, id: 0, hits: 0 };
    await holder.editBreakpoints(context, (all) => {
      const edited = withBreakpoints(all, [added]);
      breakpoint = edited.find((each) => isReplacedBy(each, added)) ?? breakpoint;
      return edited;
    });
    const { session_id, cwd } = holder.facts;
    return { session_id, cwd, breakpoint, pending: await holder.isOver(context) };
  },
  render: ({ breakpoint, cwd, pending }) =>
    paragraph(
      `Breakpoint ${breakpoint.id} set at ${describeBreakpoint(breakpoint, cwd)}.` +
        (pending ? " It applies from the next run." : ""),
    ),
});
