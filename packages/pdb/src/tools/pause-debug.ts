import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { renderReport } from "../render/report.ts";
import { type DebugReport, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { processId, sessionId, waitSeconds } from "./inputs.ts";

export const pauseDebug = defineTool({
  name: "pause_debug",
  description:
    "Python debugger: interrupt a program that hangs in a loop, a sleep or a lock, and show where every thread, asyncio task and child process is. In a long C call it gives the stacks without stopping.",
  effect: "execute",
  input: {
    pid: processId.optional().describe("A child process."),
    wait_seconds: waitSeconds(2),
    session_id: sessionId,
  },
  async run(
    { pid, wait_seconds, session_id },
    context: ToolContext<Sessions>,
  ): Promise<DebugReport> {
    const session = context.service.get(session_id);
    const { status } = await session.debugger.settled(context, 0);
    if (status === "running" || status === "waiting_for_input" || (pid && status === "stopped"))
      await session.debugger.pause(context, pid);
    return session.report(context, wait_seconds);
  },
  render: renderReport,
  evidence: (result) => ({ calls: nextCalls(result) }),
});
