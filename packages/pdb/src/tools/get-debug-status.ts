import {
  again,
  type Blocks,
  bullets,
  type Continuation,
  defineTool,
  paragraph,
  passage,
  type ToolContext,
} from "@faultline-mcp/core";
import * as z from "zod";
import { outputLabel, renderIntroduction } from "../render/report.ts";
import {
  type DebugReport,
  errorClues,
  type NewOutput,
  type NoDebugSession,
  nextCalls,
  type SessionFacts,
} from "../report.ts";
import type { DebugSession } from "../session.ts";
import { NO_SESSION, type Sessions } from "../sessions.ts";
import { sessionId, waitSeconds } from "./inputs.ts";

type OtherSession = Pick<DebugReport, "session_id" | "target" | "status">;

export type DebugStatus =
  | (DebugReport & { other_sessions: OtherSession[] })
  | (SessionFacts & NewOutput & { status: "unchanged" })
  | NoDebugSession;

export const getDebugStatus = defineTool({
  name: "get_debug_status",
  description:
    "Python debugger: where the program is now, with all its locals, new output and the other open sessions. Give wait_seconds to wait for a running program to stop.",
  effect: "read",
  input: {
    wait_seconds: waitSeconds(0),
    output_offset: z
      .int()
      .min(0)
      .max(1_000_000)
      .optional()
      .describe("Read the last output again, from here."),
    session_id: sessionId,
  },
  async run(
    { wait_seconds, output_offset, session_id },
    context: ToolContext<Sessions>,
  ): Promise<DebugStatus> {
    const session = context.service.find(session_id);
    if (!session) return { status: "no_session" };
    if (output_offset !== undefined)
      return { ...session.facts, status: "unchanged", ...session.lastOutput };
    const summarize = async (other: DebugSession): Promise<OtherSession> => {
      const { status } = await other.debugger.settled(context, 0);
      return { session_id: other.id, target: other.target.name, status };
    };
    const others = context.service.listed.filter((each) => each !== session);
    const other_sessions = await Promise.all(others.map(summarize));
    return {
      ...(await session.report(context, wait_seconds)),
      same_frame: undefined,
      other_sessions,
    };
  },
  render(status, { output_offset: offset = 0 }): Blocks {
    if (status.status === "no_session") return paragraph(NO_SESSION);
    if (status.status === "unchanged") {
      if (!status.output) return paragraph("No result of this session has had output.");
      const resume = (output_offset: number): Continuation => again({ output_offset });
      return [outputLabel(status), passage(status.output, { offset, resume })];
    }
    const line = (other: OtherSession): string =>
      `Also open: session ${other.session_id}, ${other.target} (${other.status.replaceAll("_", " ")})`;
    return [renderIntroduction(status), bullets(status.other_sessions, { noun: "sessions", line })];
  },
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});
