import { defineTool, FaultlineError, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { requestedBreakpoints } from "../breakpoints.ts";
import { inspectProcess, isPython } from "../local/running-process.ts";
import { projectRootOf } from "../project/files.ts";
import { findInterpreter } from "../project/interpreter.ts";
import { renderIntroduction } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { attachedTarget } from "../targets.ts";
import { breakOn, breakpointTexts, cavemanMode, processId, waitSeconds } from "./inputs.ts";

export const attachDebug = defineTool({
  name: "attach_debug",
  description:
    "Python debugger: pause a running Python 3.14+ process, or break in it. end_debug leaves it running.",
  effect: "execute",
  input: {
    pid: processId,
    breakpoints: breakpointTexts,
    break_on: breakOn,
    python: z.string().optional(),
    wait_seconds: waitSeconds(),
    caveman_mode: cavemanMode,
  },
  async run(args, context: ToolContext<Sessions>): Promise<DebugReport> {
    const { service, signal } = context;
    const running = inspectProcess(args.pid);
    if (!args.python && !isPython(running)) {
      throw new FaultlineError(
        "invalid_input",
        `Process ${args.pid} is not Python: it runs ${running.executable || "no program"}. If that embeds Python, give the interpreter as python.`,
      );
    }
    const cwd = running.cwd ?? process.cwd();
    const { env } = service.python.variables();
    const search = { root: projectRootOf(cwd), env, chosen: args.python ?? running.executable };
    const target = attachedTarget(args.pid, {
      interpreter: await findInterpreter(search, signal),
      cwd,
      env,
    });
    await requireUnattached(context, target.name);
    const files = { current: undefined, resolve: target.resolveFile };
    const breakpoints = requestedBreakpoints(args, files);
    return service.start(context, target, breakpoints, {
      stopOnEntry: breakpoints.length === 0,
      cavemanMode: args.caveman_mode,
      waitSeconds: args.wait_seconds,
    });
  },
  render: renderIntroduction,
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});

async function requireUnattached(context: ToolContext<Sessions>, name: string): Promise<void> {
  for (const session of context.service.listed) {
    if (session.target.name !== name || (await session.isOver(context))) continue;
    throw new FaultlineError(
      "invalid_input",
      `Session ${session.id} is attached to ${name} already.`,
    );
  }
}
