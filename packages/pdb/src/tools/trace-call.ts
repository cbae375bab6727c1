import {
  type ArgumentsOf,
  defineTool,
  FaultlineError,
  type ToolContext,
} from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type NewBreakpoint, parseBreakpoint } from "../breakpoints.ts";
import type { ProgramState, TestId } from "../model.ts";
import { type Program, resolveProgram, splitArguments } from "../project/program.ts";
import { renderTrace } from "../render/trace.ts";
import type { CallTrace } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { localTarget, type Target } from "../targets.ts";
import { namesNear } from "../trace/definitions.ts";
import { record } from "../trace/record.ts";
import { withinLines } from "../trace/select.ts";
import { programInput, sessionId, waitSeconds } from "./inputs.ts";

const input = {
  function: z.string().describe("name, Class.method or file.py:name."),
  condition: z.string().optional().describe("Only calls whose arguments meet this."),
  ...programInput,
  all_tests: z.boolean().default(false),
  limit: z.int().min(1).max(50).default(5),
  max_lines: z.int().min(10).max(400).default(45),
  wait_seconds: waitSeconds(),
  session_id: sessionId,
};

export const traceCall = defineTool({
  name: "trace_call",
  description:
    "Python debugger: where a wrong value came from. Reruns the session's program or failed test, or one given as to start_debug, and returns the last calls of a function: arguments, each line with the locals it changed, and the result.",
  effect: "execute",
  input,
  async run(args, context: ToolContext<Sessions>): Promise<CallTrace> {
    const { program, onlyTest } = await whatToRun(args, context);
    const target = localTarget(program);
    const place = placeOf(args, target);
    const waitMs = args.wait_seconds * SECOND;
    const started = performance.now();
    const { outcome, calls, total, output } = await record(context, program, {
      place,
      onlyTest,
      waitMs,
    });
    const name = place.function ?? args.function;
    if (calls[0]?.condition_error && calls.every((each) => each.condition_error)) {
      throw invalid(
        `The condition raised ${calls[0].condition_error}. It sees the arguments of ${name}.`,
      );
    }
    return {
      function: name,
      condition: place.condition,
      target: target.name,
      cwd: program.cwd,
      only_test: onlyTest?.id,
      total_calls: total,
      calls: withinLines(calls.slice(0, args.limit), args.max_lines),
      defined_nearby: total === 0 ? await namesNear(name, program.root, context.signal) : undefined,
      outcome: withoutLocals(outcome),
      wait_seconds: Math.min(args.wait_seconds, Math.round((performance.now() - started) / SECOND)),
      output: output.text || undefined,
      output_dropped_chars: output.droppedChars || undefined,
    };
  },
  render: renderTrace,
});

async function whatToRun(
  args: ArgumentsOf<typeof input>,
  { service, signal }: ToolContext<Sessions>,
): Promise<{ program: Program; onlyTest?: TestId }> {
  if (args.file_path || args.module || args.use_pytest) {
    const request = { ...args, python: args.python ?? service.python.chosen };
    return { program: await resolveProgram(request, service.python.variables(args.env), signal) };
  }
  const session = service.find(args.session_id);
  const program = session?.target.program;
  if (!session || !program) {
    const problem = session ? `${session.target.name} cannot be run again` : "No session is open";
    throw invalid(`${problem}. Give file_path, module or use_pytest, to say what to run.`);
  }
  if (args.cwd || args.env || args.python) {
    throw invalid("cwd, env and python go with file_path, module or use_pytest.");
  }
  if (args.args) return { program: { ...program, args: splitArguments(args.args) } };
  return { program, onlyTest: args.all_tests ? undefined : session.failedTest };
}

function placeOf(args: ArgumentsOf<typeof input>, target: Target): NewBreakpoint {
  const files = { current: target.mainFile, resolve: target.resolveFile };
  const place = parseBreakpoint(args.function.trim().replace(/\(\)$/, ""), files);
  if (place.function) return { ...place, condition: args.condition ?? place.condition };
  throw invalid("function takes a name such as total, Cart.total or cart.py:total, not a line.");
}

/** The failure is there to say how the run ended. start_debug has its details. */
function withoutLocals(outcome: ProgramState): ProgramState {
  if (outcome.status !== "stopped") return outcome;
  return { ...outcome, stop: { ...outcome.stop, locals: [], source: [], more_locals: undefined } };
}

function invalid(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
