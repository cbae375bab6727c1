import { defineTool, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { requestedBreakpoints } from "../breakpoints.ts";
import { resolveProgram, runsTests } from "../project/program.ts";
import { renderIntroduction } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { localTarget } from "../targets.ts";
import { breakOn, breakpointTexts, cavemanMode, programInput, waitSeconds } from "./inputs.ts";

export const startDebug = defineTool({
  name: "start_debug",
  description:
    "Python debugger: run a script, a module or tests in the project's own environment, and return the first stop with its source, locals and stack. A script stops at entry, and tests at their first failure. With breakpoints or stop_on_entry: false, one call goes to the breakpoint or the crash.",
  effect: "execute",
  input: {
    file_path: programInput.file_path.describe("A script, a test file or a pytest id."),
    module: programInput.module.describe("In place of a file, as for python -m."),
    use_pytest: programInput.use_pytest,
    args: programInput.args.describe("Quoted as in a shell, but nothing is expanded."),
    cwd: programInput.cwd.describe("Default: the project's root."),
    env: programInput.env.describe("Each NAME=value, or a NAME to pass on a withheld variable."),
    python: programInput.python.describe("An interpreter, or an environment's folder."),
    breakpoints: breakpointTexts,
    break_on: breakOn,
    stop_on_entry: z.boolean().optional(),
    follow_children: z.boolean().default(true),
    wait_seconds: waitSeconds(),
    caveman_mode: cavemanMode,
  },
  async run(args, context: ToolContext<Sessions>): Promise<DebugReport> {
    const { service, signal } = context;
    const program = await resolveProgram(
      { ...args, python: args.python ?? service.python.chosen },
      service.python.variables(args.env),
      signal,
    );
    const target = localTarget(program);
    const files = { current: target.mainFile, resolve: target.resolveFile };
    const breakpoints = requestedBreakpoints(args, files);
    const report = await service.start(context, target, breakpoints, {
      stopOnEntry: args.stop_on_entry ?? (!runsTests(program) && breakpoints.length === 0),
      cavemanMode: args.caveman_mode,
      waitSeconds: args.wait_seconds,
    });
    return {
      ...report,
      ...(program.withheld.length > 0 && { withheld_variables: program.withheld }),
    };
  },
  render: renderIntroduction,
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});
