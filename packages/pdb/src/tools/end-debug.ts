import { type Blocks, defineTool, paragraph, type ToolContext } from "@faultline-mcp/core";
import { renderOutput } from "../render/report.ts";
import type { NewOutput, NoDebugSession, SessionFacts } from "../report.ts";
import type { DebugSession } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { sessionId } from "./inputs.ts";

export interface EndedSession extends SessionFacts, NewOutput {
  status: "ended";
  program: "killed" | "left_running" | "already_over";
  /** The ids of the sessions that are still open. The last is now the default. */
  open_sessions: number[];
}

export const endDebug = defineTool({
  name: "end_debug",
  description:
    "Python debugger: end a debug session when you are done. A program that start_debug ran is killed with its children. A remote or attached one is left running.",
  effect: "execute",
  input: { session_id: sessionId },
  async run(
    { session_id },
    context: ToolContext<Sessions>,
  ): Promise<EndedSession | NoDebugSession> {
    const session = context.service.find(session_id);
    return session ? endSession(context, session) : { status: "no_session" };
  },
  render: (result) =>
    result.status === "ended"
      ? renderEnd(result)
      : paragraph("No debug session is open, so none was ended."),
});

export async function endSession(
  context: ToolContext<Sessions>,
  session: DebugSession,
): Promise<EndedSession> {
  const fate = session.target.program ? "killed" : "left_running";
  const program = (await session.isOver(context)) ? "already_over" : fate;
  await context.service.end(session);
  const open_sessions = context.service.listed.map(({ id }) => id);
  return { ...session.facts, status: "ended", program, open_sessions, ...session.takeOutput() };
}

const FATES = {
  killed: " The program was killed.",
  left_running: " Detached, and the program was left running.",
  already_over: "",
};

export function renderEnd(ended: EndedSession): Blocks {
  const { session_id, target, program, open_sessions: open } = ended;
  const others = open.length > 0 ? ` Still open: ${open.join(", ")}.` : "";
  return [
    paragraph(`Ended session ${session_id} (${target}).${FATES[program]}${others}`),
    renderOutput(ended, { canReadAgain: false }),
  ];
}
