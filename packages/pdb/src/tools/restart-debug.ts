import { defineTool, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { parseBreakpoint } from "../breakpoints.ts";
import { renderIntroduction } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { breakpointTexts, sessionId, waitSeconds } from "./inputs.ts";

export const restartDebug = defineTool({
  name: "restart_debug",
  description:
    "Python debugger: run the program again from its current source, keeping every breakpoint; a remote session reconnects. After a test has failed, only it runs, unless all_tests: add breakpoints here to stop inside it.",
  effect: "execute",
  input: {
    breakpoints: breakpointTexts,
    args: z.string().optional().describe("New arguments for the program."),
    all_tests: z.boolean().default(false),
    stop_on_entry: z.boolean().optional(),
    wait_seconds: waitSeconds(),
    session_id: sessionId,
  },
  async run(args, context: ToolContext<Sessions>): Promise<DebugReport> {
    const session = context.service.get(args.session_id);
    const added = args.breakpoints.map((text) => parseBreakpoint(text, session.files));
    await session.restart(context, {
      added,
      stopOnEntry: args.stop_on_entry,
      args: args.args,
      allTests: args.all_tests,
    });
    return session.report(context, args.wait_seconds);
  },
  render: renderIntroduction,
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});
