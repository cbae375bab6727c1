import { defineTool, FaultlineError, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { LocalDebugger } from "../local/local-debugger.ts";
import { renderReport } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { sessionId, waitSeconds } from "./inputs.ts";

export const sendProgramInput = defineTool({
  name: "send_program_input",
  description:
    "Python debugger: send a line to the program's stdin when it waits for input, and return the next stop. At a stop, the line is kept for the next read.",
  effect: "execute",
  input: {
    text: z.string().default("").describe("Empty is a blank line."),
    eof: z.boolean().default(false).describe("Close stdin, after the text if there is any."),
    wait_seconds: waitSeconds(),
    session_id: sessionId,
  },
  async run(
    { text, eof, wait_seconds, session_id },
    context: ToolContext<Sessions>,
  ): Promise<DebugReport> {
    const session = context.service.get(session_id);
    await session.requireAlive(context);
    const { debugger: program } = session;
    if (!(program instanceof LocalDebugger && session.target.program)) {
      throw new FaultlineError(
        "invalid_input",
        "A remote or attached program reads its own terminal, so input cannot be sent from here.",
      );
    }
    if (text !== "" || !eof) program.sendInput(text);
    if (eof) program.closeInput();
    return session.report(context, wait_seconds);
  },
  render: renderReport,
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});
