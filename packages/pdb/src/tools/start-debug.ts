import { defineTool, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { parseBreakpoint } from "../breakpoints.ts";
import { resolveProgram } from "../project/program.ts";
import { renderIntroduction } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { localTarget } from "../targets.ts";
import { breakpointTexts, cavemanMode, waitSeconds } from "./inputs.ts";

export const startDebug = defineTool({
  name: "start_debug",
  description:
    "Python debugger: run a script, a module or pytest in the project's own environment, and return the first stop with its source, locals and stack. A script stops at entry, and pytest at its first failure. With breakpoints or stop_on_entry: false, one call goes to the breakpoint or the crash.",
  effect: "execute",
  input: {
    file_path: z.string().optional().describe("A script, a test file or a pytest id."),
    module: z.string().optional().describe("In place of a file, as for python -m."),
    use_pytest: z.boolean().default(false),
    args: z.string().default("").describe("Quoted as in a shell, but nothing is expanded."),
    breakpoints: breakpointTexts,
    stop_on_entry: z.boolean().optional(),
    cwd: z.string().optional().describe("Default: the project's root."),
    env: z
      .array(z.string())
      .max(200)
      .optional()
      .describe("Each NAME=value, or a NAME to pass on a withheld variable."),
    python: z.string().optional().describe("An interpreter, or an environment's folder."),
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
    const breakpoints = args.breakpoints.map((text) => parseBreakpoint(text, files));
    const report = await service.start(context, target, breakpoints, {
      stopOnEntry: args.stop_on_entry ?? (program.kind !== "pytest" && breakpoints.length === 0),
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
