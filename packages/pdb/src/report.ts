import { type Clue, findErrors, shortenError } from "@faultline-mcp/clues";
import type { ToolCall } from "@faultline-mcp/core";
import type { Breakpoint, ProgramState, RecordedCall, Stop, Variable } from "./model.ts";

export interface SessionFacts {
  session_id: number;
  /** The script, the module, the tests or the address. */
  target: string;
  /** The interpreter with its environment, or the kind of remote pdb. */
  debugger: string;
  cwd?: string | undefined;
  /** This run is of the test that had failed, and no other. */
  only_test?: string | undefined;
  caveman_mode?: boolean | undefined;
}

/** What the program printed since the last result. */
export interface NewOutput {
  output?: string | undefined;
  /** The middle of a flood is not kept. */
  output_dropped_chars?: number | undefined;
}

/** Where a program is. Every tool that lets it run returns this. */
export type DebugReport = SessionFacts &
  ProgramState &
  NewOutput & {
    /** The step stayed in one frame, so its locals say how they changed. */
    same_frame?: boolean | undefined;
    /** At the start: the server's variables that the program did not get. */
    withheld_variables?: string[] | undefined;
    /** Once the program has exited. */
    unhit_breakpoints?: Breakpoint[] | undefined;
  };

/** What trace_call found. */
export interface CallTrace extends NewOutput, Pick<SessionFacts, "target" | "cwd" | "only_test"> {
  function: string;
  condition?: string | undefined;
  /** Without the calls that it made of itself. */
  total_calls: number;
  /** The last ones, latest first. */
  calls: RecordedCall[];
  /** The failure that ended the run, its exit, or `running` if `wait_seconds` ran out. */
  outcome: ProgramState;
  wait_seconds: number;
  /** If no file of the project defines the function: the nearest names that are defined. */
  defined_nearby?: string[] | undefined;
}

/** The other results of tools that usually give a report. */
type NoReport = { status: "no_session" | "ended" | "unchanged" };

export interface NoDebugSession {
  status: "no_session";
}

export function isStepWithin(previous: Stop, { reason, frame, thread, pid }: Stop): boolean {
  const { index, file, function: name } = previous.frame;
  const isSameFrame = frame.index === index && frame.file === file && frame.function === name;
  // What follows a return is another call, even of the same function.
  if (previous.reason === "return") return false;
  const isStep = reason === "step" || reason === "return";
  return isStep && isSameFrame && thread === previous.thread && pid === previous.pid;
}

/** A plain remote pdb cannot tell what changed, and a statement between two steps may hide it. */
export function withChanges(stop: Stop, previous: Stop): Stop {
  const before = new Map(previous.locals.map((each) => [each.name, each]));
  const changeOf = ({ name, value, length }: Variable): Variable["change"] => {
    const old = before.get(name);
    if (!old) return "new";
    return old.value === value && old.length === length ? undefined : "changed";
  };
  const locals = stop.locals.map((each) => ({ ...each, change: each.change ?? changeOf(each) }));
  return { ...stop, locals };
}

export function errorClues(report: DebugReport | NoReport): Clue[] {
  // A syntax error never gets as far as a stop.
  if (report.status === "exited" && report.exit_code !== 0) {
    return findErrors(report.output ?? "")
      .slice(-1)
      .map(shortenError);
  }
  if (report.status !== "stopped") return [];
  // A cause says more than the error that wraps it.
  return (report.stop.exceptions ?? [])
    .toReversed()
    .slice(0, 3)
    .map(({ type, message }) => {
      const [firstLine] = message.split("\n");
      return shortenError({ kind: "error", signature: firstLine ? `${type}: ${firstLine}` : type });
    });
}

export function nextCalls(report: DebugReport | NoReport): ToolCall[] {
  if (report.status !== "running") return [];
  const { session_id } = report;
  const wait = { tool: "get_debug_status", arguments: { session_id, wait_seconds: 10 } };
  return report.threads || report.attaching
    ? [wait]
    : [{ tool: "pause_debug", arguments: { session_id } }, wait];
}

/** A server such as gunicorn kills a worker that stays at a stop for too long. */
export function describeLoss(state: ProgramState): string {
  const pid = state.status === "running" && state.lost_pid;
  return pid
    ? `Process ${pid} ended while it was stopped. Its parent may have a time limit for it. `
    : "";
}
