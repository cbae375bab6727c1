import { type Call, FaultlineError } from "@faultline-mcp/core";
import { isErrorOfKind, SECOND } from "@faultline-mcp/core/internal";
import {
  type NewBreakpoint,
  type SourceFiles,
  withBreakpoints,
  withoutHits,
} from "./breakpoints.ts";
import type { Debugger } from "./debugger.ts";
import { LocalDebugger } from "./local/local-debugger.ts";
import type { Breakpoint, ProgramState, Stop, TestId } from "./model.ts";
import {
  type DebugReport,
  describeLoss,
  isStepWithin,
  type NewOutput,
  type SessionFacts,
  withChanges,
} from "./report.ts";
import { refuseLocalKinds, type Target } from "./targets.ts";

/** What a wait leaves of the call's time, for the reply. */
const KEPT_FOR_REPLY_MS = 300;

export interface SessionOptions {
  stopOnEntry: boolean;
  cavemanMode: boolean;
}

interface Restart {
  added?: readonly NewBreakpoint[];
  stopOnEntry?: boolean | undefined;
  args?: string | undefined;
  allTests?: boolean;
}

/** One target through its restarts, with its breakpoints. */
export class DebugSession {
  readonly id: number;
  target: Target;
  /** The last output that a result carried, for reading again where it was cut. */
  lastOutput: NewOutput = {};
  /** The last test to fail, until it passes. A restart runs only that. */
  failedTest: TestId | undefined;
  readonly #options: SessionOptions;
  #onlyTest: TestId | undefined;
  #debugger: Debugger;
  /** The table as it was edited after the program ended. */
  #edited: readonly Breakpoint[] | undefined;
  #lastStop: Stop | undefined;
  #changes: Promise<unknown> = Promise.resolve();

  constructor(id: number, target: Target, first: Debugger, options: SessionOptions) {
    this.id = id;
    this.target = target;
    this.#debugger = first;
    this.#options = options;
  }

  get debugger(): Debugger {
    return this.#debugger;
  }

  get facts(): SessionFacts {
    return {
      session_id: this.id,
      target: this.target.name,
      debugger: this.#debugger.description,
      cwd: this.target.cwd,
      only_test: this.#onlyTest?.id,
      caveman_mode: this.#options.cavemanMode || undefined,
    };
  }

  get breakpoints(): readonly Breakpoint[] {
    return this.#edited ?? this.#debugger.breakpoints;
  }

  /** Those set after the program ended, which no run has had yet. */
  get unusedBreakpoints(): Breakpoint[] {
    return this.breakpoints.filter((each) => !this.#debugger.breakpoints.includes(each));
  }

  get files(): SourceFiles {
    const { mainFile, resolveFile } = this.target;
    return { current: this.#lastStop?.frame.file ?? mainFile, resolve: resolveFile };
  }

  async isOver(call: Call): Promise<boolean> {
    return isOver(await this.#debugger.settled(call, 0));
  }

  /** Throws, with what to do, unless the program is at a stop. */
  async requireStop(call: Call): Promise<void> {
    const state = await this.#debugger.settled(call, 0);
    if (state.status === "stopped") return;
    throw new FaultlineError("invalid_input", describeLoss(state) + NOT_STOPPED[state.status]);
  }

  async requireAlive(call: Call): Promise<void> {
    const state = await this.#debugger.settled(call, 0);
    if (isOver(state)) throw new FaultlineError("invalid_input", NOT_STOPPED[state.status]);
  }

  settled(call: Call, waitSeconds: number): Promise<ProgramState> {
    const waitMs = Math.min(waitSeconds * SECOND, call.remainingMs() - KEPT_FOR_REPLY_MS);
    return this.#debugger.settled(call, Math.max(0, waitMs));
  }

  async report(call: Call, waitSeconds: number): Promise<DebugReport> {
    const state = await this.settled(call, waitSeconds);
    const report = { ...this.facts, ...state, ...this.takeOutput() };
    if (report.status === "exited") {
      if (report.exit_code === 0 && this.#onlyTest) this.failedTest = undefined;
      const unhit = this.#debugger.breakpoints.filter(({ hits, disabled }) => !hits && !disabled);
      return { ...report, unhit_breakpoints: unhit };
    }
    if (report.status !== "stopped") return report;
    const { reason, test } = report.stop;
    if (reason === "test_failure" && test && !test.collecting) {
      this.failedTest = { id: test.id, runner: test.runner };
    }
    const previous = this.#lastStop;
    this.#lastStop = report.stop;
    if (!previous || previous === report.stop || !isStepWithin(previous, report.stop))
      return report;
    return { ...report, stop: withChanges(report.stop, previous), same_frame: true };
  }

  takeOutput(): NewOutput {
    const { text, droppedChars } = this.#debugger.takeOutput();
    if (text === "") return {};
    this.lastOutput = { output: text, output_dropped_chars: droppedChars || undefined };
    return this.lastOutput;
  }

  editBreakpoints(call: Call, edit: (all: readonly Breakpoint[]) => Breakpoint[]): Promise<void> {
    return this.#inTurn(async () => {
      const isOver = await this.isOver(call);
      const edited = edit(this.breakpoints);
      if (!(this.#debugger instanceof LocalDebugger)) refuseLocalKinds(edited);
      if (!isOver) return this.#debugger.setBreakpoints(call, edited);
      const added = edited.filter((each) => !this.breakpoints.includes(each));
      if (added.length > 0) await this.target.check(call, added);
      this.#edited = edited;
    });
  }

  /** If the new run cannot start, the session stays, ended, with its breakpoints. */
  restart(call: Call, { added = [], stopOnEntry, args, allTests }: Restart): Promise<void> {
    return this.#inTurn(async () => {
      const breakpoints = withoutHits(withBreakpoints(this.breakpoints, added));
      const target = args === undefined ? this.target : this.target.withArguments(args);
      // A mistake in these should not cost the run that is open.
      if (added.length > 0) await this.target.check(call, breakpoints);
      this.#edited = this.breakpoints;
      await this.#debugger.end({ willReconnect: true });
      const atEntry = stopOnEntry ?? (added.length === 0 && this.#options.stopOnEntry);
      const onlyTest = allTests || args !== undefined ? undefined : this.failedTest;
      const options = { breakpoints, stopOnEntry: atEntry, onlyTest };
      this.#debugger = await target.open(call, options).catch(withRestartAdvice);
      this.#onlyTest = this.failedTest = onlyTest;
      this.target = target;
      this.#edited = undefined;
      this.#lastStop = undefined;
    });
  }

  end(): Promise<void> {
    return this.#inTurn(() => this.#debugger.end());
  }

  /** Clients make calls at once, and each of these reads the session before it changes it. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(change);
    this.#changes = done.catch(() => undefined);
    return done;
  }
}

/** An edit may have left a breakpoint on a line without code. */
function withRestartAdvice(error: unknown): never {
  if (!isErrorOfKind(error, "invalid_input", "not_found")) throw error;
  const advice = "Nothing was restarted. If a breakpoint is at fault, use clear_breakpoint first.";
  throw new FaultlineError(error.kind, `${error.message}\n${advice}`);
}

function isOver(
  state: ProgramState,
): state is ProgramState & { status: "exited" | "disconnected" } {
  return state.status === "exited" || state.status === "disconnected";
}

const NOT_STOPPED = {
  running: "The program is running. Stop it with pause_debug, or wait with get_debug_status.",
  waiting_for_input:
    "The program is waiting for input. Answer with send_program_input, or stop it with pause_debug.",
  exited: "The program has exited. restart_debug runs it again, with its breakpoints.",
  disconnected: "The debugger has disconnected. restart_debug connects again.",
};
