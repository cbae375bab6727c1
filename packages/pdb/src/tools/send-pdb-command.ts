import {
  type Blocks,
  defineTool,
  type MaskingCall,
  paragraph,
  quote,
  type ToolContext,
} from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { CommandOutcome } from "../debugger.ts";
import { renderIntroduction, renderOutput, renderReport } from "../render/report.ts";
import {
  type DebugReport,
  errorClues,
  type NewOutput,
  nextCalls,
  type SessionFacts,
} from "../report.ts";
import type { DebugSession } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { type EndedSession, endSession, renderEnd } from "./end-debug.ts";
import { sessionId, waitSeconds } from "./inputs.ts";

const QUIT = /^(?:q|quit|exit)(?:\(\))?$/;
/** With any new arguments, but not a statement about a variable called `run`. */
const RESTART = /^(?:restart|run)(?: +(?![ =(]|[-+*/|&]=)(?<args>.+))?$/;
/** A lookup such as `p user.password`, which names the value that it prints. */
const LOOKUP = /^(?:pp? +|! *)?[\w.]+(?:[[(]["']\w+["'][\])][\w.]*)*$/;

interface Printed {
  /** What the command printed. */
  printed?: string | undefined;
}

/** `unchanged` is for a command that leaves the program at the same stop. */
export type CommandResult = Printed &
  (DebugReport | EndedSession | (SessionFacts & NewOutput & { status: "unchanged" }));

export const sendPdbCommand = defineTool({
  name: "send_pdb_command",
  description:
    "Python debugger: run a pdb command (n, s, c, r, until, jump, up, down, where, p, list, display, exceptions N, task NAME) or Python, even await, at the current stop. One that resumes returns the next stop, with the locals that changed and new output.",
  effect: "execute",
  input: {
    command: z.string().describe("Empty repeats the last."),
    wait_seconds: waitSeconds(),
    session_id: sessionId,
  },
  async run(args, context: ToolContext<Sessions>): Promise<CommandResult> {
    const session = context.service.get(args.session_id);
    const command = args.command.trim();
    if (QUIT.test(command)) return endSession(context, session);
    const restart = RESTART.exec(command);
    if (!restart) return runCommand(context, session, command, args.wait_seconds);
    await session.restart(context, { args: restart.groups?.args });
    return session.report(context, args.wait_seconds);
  },
  render(result, { command }): Blocks {
    if (result.status === "ended") return renderEnd(result);
    const printed = result.printed;
    if (result.status === "unchanged") {
      const isSilent = !printed?.trim() && !result.output?.trim();
      return [
        isSilent && paragraph("Done. It printed nothing."),
        quote(printed),
        renderOutput(result),
      ];
    }
    return RESTART.test(command.trim())
      ? renderIntroduction(result)
      : [renderReport(result), quote(printed)];
  },
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});

async function runCommand(
  call: MaskingCall,
  session: DebugSession,
  command: string,
  wait: number,
): Promise<CommandResult> {
  await session.requireStop(call);
  const { printed, moved, rest } = await session.debugger.command(call, command);
  if (rest) return runAtNextStop(call, session, { printed, rest }, wait);
  if (moved) return { ...(await session.report(call, wait)), printed: printed || undefined };
  const { status } = await session.debugger.settled(call, 0);
  const reply = { printed: maskedByName(call, command, printed) };
  if (status !== "stopped") return { ...(await session.report(call, wait)), ...reply };
  return { ...session.facts, status: "unchanged", ...reply, ...session.takeOutput() };
}

/** As in pdb, what follows a step in `n;;p x` runs at the stop that the step leads to. */
async function runAtNextStop(
  call: MaskingCall,
  session: DebugSession,
  earlier: { printed: string; rest: string },
  wait: number,
): Promise<CommandResult> {
  const texts = [earlier.printed];
  let rest: string | undefined = earlier.rest;
  while (rest && (await session.settled(call, wait)).status === "stopped") {
    const outcome: CommandOutcome = await session.debugger.command(call, rest).catch(asPrinted);
    texts.push(maskedByName(call, rest, outcome.printed));
    rest = outcome.rest;
  }
  if (rest) texts.push(`Not run, as the program is not stopped: ${rest}`);
  const printed = texts.filter(Boolean).join("\n") || undefined;
  return { ...(await session.report(call, rest ? 0 : wait)), printed };
}

/** The program has moved, and an error in place of the result would hide that. */
function asPrinted(error: unknown): CommandOutcome {
  if (!isErrorOfKind(error, "invalid_input", "not_found")) throw error;
  return { printed: `*** ${error.message}`, moved: true };
}

function maskedByName({ mask }: MaskingCall, command: string, printed: string): string {
  return LOOKUP.test(command.trim()) ? mask(printed, command.trim()) : printed;
}
