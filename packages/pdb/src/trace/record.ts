import type { Call } from "@faultline-mcp/core";
import type { NewBreakpoint } from "../breakpoints.ts";
import type { ProgramOutput } from "../debugger.ts";
import { launch } from "../local/launch.ts";
import type { LocalDebugger } from "../local/local-debugger.ts";
import type { ProgramState, RecordedCall, TestId } from "../model.ts";
import type { Program } from "../project/program.ts";

const KEPT_CALLS = 50;
/** What the run leaves of the call's time, to fetch the unfinished calls and end the program. */
const KEPT_FOR_ENDING_MS = 2500;

export interface Recording {
  /** The failure, the exit, or `running` if the time ran out. */
  outcome: ProgramState;
  /** The last ones, latest first. Those that had not returned lead. */
  calls: RecordedCall[];
  total: number;
  output: ProgramOutput;
}

/** Runs a program up to its first failure, in a process of its own, and records one function. */
export async function record(
  call: Call,
  program: Program,
  { place, onlyTest, waitMs }: { place: NewBreakpoint; onlyTest?: TestId; waitMs: number },
): Promise<Recording> {
  const calls: RecordedCall[] = [];
  let total = 0;
  const onCall = (recorded: RecordedCall): void => {
    calls.unshift({ ...recorded, number: ++total });
    calls.splice(KEPT_CALLS);
  };
  const options = { breakpoints: [], stopOnEntry: false, onlyTest, recording: { place, onCall } };
  const run = await launch(call, program, options);
  try {
    run.closeInput();
    const outcome = await runToFailure(call, run, waitMs);
    const output = run.takeOutput();
    const unfinished = await run.unfinishedCalls();
    for (const each of unfinished) onCall(each);
    return { outcome, calls: [...calls], total, output };
  } finally {
    await run.end();
  }
}

/** A `breakpoint()` that was left in the code is passed over. */
async function runToFailure(call: Call, run: LocalDebugger, waitMs: number): Promise<ProgramState> {
  const margin = Math.min(KEPT_FOR_ENDING_MS, call.remainingMs() / 3);
  const deadline = performance.now() + Math.min(waitMs, call.remainingMs() - margin);
  for (;;) {
    const left = deadline - performance.now();
    const state = await run.settled(call, left);
    if (state.status !== "stopped" || state.stop.post_mortem) return state;
    if (left <= 0) return { status: "running" };
    await run.command(call, "c");
  }
}
