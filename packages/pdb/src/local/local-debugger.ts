import type { Socket } from "node:net";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { untilAborted } from "@faultline-mcp/core/internal";
import type {
  CommandOutcome,
  Debugger,
  ExamineRequest,
  ProgramOutput,
  RunOptions,
} from "../debugger.ts";
import type { Breakpoint, Ending, Examined, ProgramState, RecordedCall, Stop } from "../model.ts";
import { Engine, type EngineEvent } from "./engine.ts";
import type { Listener } from "./listener.ts";
import type { OutputBuffer } from "./output.ts";
import { engineResults, type Hello, type ProgramLaunch } from "./protocol.ts";
import { RunState } from "./run-state.ts";
import { SharedBreakpoints } from "./shared-breakpoints.ts";
import { dumpStacks } from "./stack-dump.ts";

const LONGEST_EVALUATION_MS = 10_000;
/** A process in a C call that holds the GIL answers only later, and must not hold up the rest. */
const ANSWER_MS = 1000;
const MAX_PROCESSES_SHOWN = 8;

/** The program's first process: one that we started, or one that we attached to. */
export interface Debuggee {
  readonly output: OutputBuffer;
  readonly exited: Promise<Ending>;
  /** Only a process that we started has these. */
  readonly stdin?: { readonly writable: boolean; write(text: string): void; end(): void };
  readonly dumpFile?: string;
  end(): Promise<void>;
}

/** One run of a program on this machine, with an engine in each of its Python processes. */
export class LocalDebugger implements Debugger {
  /** Settles once the first engine has taken or refused the program. */
  readonly launched: Promise<void>;
  readonly #debuggee: Debuggee;
  readonly #origin: string;
  readonly #options: RunOptions;
  readonly #program: ProgramLaunch;
  readonly #breakpoints: SharedBreakpoints;
  readonly #engines = new Set<Engine>();
  readonly #state = new RunState();
  readonly #finished: Promise<void>;
  #first: Engine | undefined;
  #lostPid: number | undefined;

  constructor(
    debuggee: Debuggee,
    listener: Listener,
    origin: string,
    options: RunOptions,
    program: ProgramLaunch = {},
  ) {
    this.#debuggee = debuggee;
    this.#origin = origin;
    this.#options = options;
    this.#program = program;
    this.#breakpoints = new SharedBreakpoints(options.breakpoints);
    this.launched = new Promise((resolve, reject) => {
      listener.onEngine = (socket, hello) =>
        void this.#welcome(socket, hello).then(resolve, reject);
    });
    this.#finished = debuggee.exited.then(async (ending) => {
      await readPendingData();
      listener.close();
      // An engine ends its process once its channel does, or leaves one that we attached to.
      await briefly(Promise.all([...this.#engines].map((engine) => engine.hangUp())));
      for (const engine of this.#engines) engine.close();
      this.#state.end(ending);
    });
  }

  get description(): string {
    return `Python${this.#first ? ` ${this.#first.version}` : ""} (${this.#origin})`;
  }

  get hasConnected(): boolean {
    return this.#first !== undefined;
  }

  get breakpoints(): readonly Breakpoint[] {
    return this.#breakpoints.all;
  }

  async settled(call: Call, waitMs: number): Promise<ProgramState> {
    await this.#state.settled(waitMs, call.signal);
    const { pausing } = this.#state;
    const file = this.#debuggee.dumpFile;
    // Only the first engine handles the signal. After an `exec`, it would kill the program.
    const canDump = pausing?.isOpen && pausing === this.#first && process.platform !== "win32";
    const threads =
      canDump && file ? await dumpStacks(call, { pid: pausing.pid, file }) : undefined;
    await readPendingData();
    const state = this.#state.current;
    if (state.status === "stopped") this.#lostPid = undefined;
    if (state.status !== "running") return state;
    return { ...state, threads, attaching: !this.#first || undefined, lost_pid: this.#lostPid };
  }

  async command(call: Call, text: string): Promise<CommandOutcome> {
    const engine = this.#stoppedEngine();
    const parameters = { text, timeout_ms: evaluationMs(call) };
    const reply = engine.request("command", parameters, engineResults.command, (result) => {
      if (result.resumed) this.#state.resume(engine, { isStepping: result.stepping });
      else if (result.stop) this.#state.stop(engine, this.#withPid(engine, result.stop));
    });
    const result = await this.#answer(call, reply);
    // A statement such as `os._exit(1)` gets no reply.
    if (!result) return { printed: "", moved: true };
    return { printed: result.printed, moved: result.resumed || result.moved, rest: result.rest };
  }

  async examine(call: Call, request: ExamineRequest): Promise<Examined> {
    const parameters = { ...request, timeout_ms: evaluationMs(call) };
    const reply = this.#stoppedEngine().request("examine", parameters, engineResults.examine);
    const examined = await this.#answer(call, reply);
    if (examined) return examined;
    throw new FaultlineError("upstream", "The program ended while the expression was evaluated.");
  }

  async setBreakpoints(call: Call, breakpoints: readonly Breakpoint[]): Promise<void> {
    const judge = this.#state.shown ?? this.#mainEngine();
    const reply = judge?.request("set_breakpoints", { breakpoints }, engineResults.set_breakpoints);
    if (reply) await this.#answer(call, reply);
    await this.#share(breakpoints, judge);
  }

  async pause(_call: Call, pid?: number): Promise<void> {
    const engine = pid === undefined ? this.#mainEngine() : this.#engineOf(pid);
    if (!engine) return;
    this.#release((stop, other) => stop.reason === "pause" && other !== engine);
    if (!this.#state.askToPause(engine)) return;
    // In a C call even the reply waits, so `settled` is left to tell what happened.
    engine.request("pause", {}, engineResults.pause).catch(() => undefined);
  }

  /** The recorded calls that have not returned, in every process. */
  async unfinishedCalls(): Promise<RecordedCall[]> {
    const replies = [...this.#engines].map((engine) =>
      briefly(engine.request("unfinished_calls", {}, engineResults.unfinished_calls)),
    );
    return (await Promise.all(replies)).flatMap((reply) => reply?.calls ?? []);
  }

  sendInput(text: string): void {
    const { stdin } = this.#debuggee;
    if (!stdin?.writable) {
      throw new FaultlineError(
        "invalid_input",
        "The program's stdin is closed. restart_debug opens a new one.",
      );
    }
    stdin.write(text.endsWith("\n") ? text : `${text}\n`);
    this.#state.waitForInput(undefined);
  }

  closeInput(): void {
    this.#debuggee.stdin?.end();
    this.#state.waitForInput(undefined);
  }

  takeOutput(): ProgramOutput {
    return this.#debuggee.output.take();
  }

  async end(): Promise<void> {
    await this.#debuggee.end();
    await this.#finished;
  }

  async #welcome(socket: Socket, hello: Hello): Promise<void> {
    const engine: Engine = new Engine(socket, hello, (event) => this.#hear(engine, event));
    this.#first ??= engine;
    this.#engines.add(engine);
    void engine.closed.then(() => {
      this.#engines.delete(engine);
      if (this.#state.shown === engine) this.#lostPid = engine.pid;
      this.#state.resume(engine);
    });
    const { stopOnEntry, onlyTest, recording } = this.#options;
    const launch = {
      ...this.#program,
      stop_on_entry: stopOnEntry,
      breakpoints: this.breakpoints,
      only_test: onlyTest,
      record: recording?.place,
    };
    await engine.request("launch", launch, engineResults.launch);
  }

  #hear(engine: Engine, message: EngineEvent): void {
    if (message.event === "stopped") void this.#stop(engine, this.#withPid(engine, message.stop));
    if (message.event === "breakpoints") {
      if (message.table) void this.#share(message.table, engine);
      this.#breakpoints.count(message.hits ?? []);
    }
    if (message.event === "call") this.#options.recording?.onCall(message.call);
    if (message.event === "output") this.#debuggee.output.add(message.text);
    // The last text and the end of the input may reach the program apart.
    if (message.event === "waiting_for_input" && this.#debuggee.stdin?.writable) {
      this.#state.waitForInput(message.prompt);
    }
    if (message.event === "running") this.#state.waitForInput(undefined);
  }

  /** A pause also says where the other processes are, as the one that hangs may be any of them. */
  async #stop(engine: Engine, stop: Stop): Promise<void> {
    const others = [...this.#engines].filter((each) => each !== engine);
    if (stop.reason !== "pause" || others.length === 0) return this.#state.stop(engine, stop);
    const places = others.map(async (other) => {
      const reply = await briefly(other.request("where", {}, engineResults.where));
      return { pid: other.pid, stack: reply?.stack ?? [] };
    });
    const processes = (await Promise.all(places))
      .filter(({ stack }) => stack.length === 0 || stack.some((at) => "file" in at && !at.library))
      .slice(0, MAX_PROCESSES_SHOWN);
    if (engine.isOpen) this.#state.stop(engine, { ...stop, processes });
  }

  /** Gives a table that one engine has accepted to all the others. */
  async #share(breakpoints: readonly Breakpoint[], holder: Engine | undefined): Promise<void> {
    this.#breakpoints.replace(breakpoints);
    const request = { breakpoints, checked: true };
    const replies = [...this.#engines]
      .filter((engine) => engine !== holder)
      .map((engine) => engine.request("set_breakpoints", request, engineResults.set_breakpoints));
    if (replies.length === 0) return;
    await briefly(Promise.all(replies));
    // Every worker of a pool may be waiting to show a breakpoint that has just been cleared.
    this.#release(
      ({ breakpoint: id }, engine) =>
        engine !== this.#state.shown &&
        engine !== holder &&
        !!id &&
        !this.#breakpoints.isEnabled(id),
    );
  }

  #release(isUnwanted: (stop: Stop, engine: Engine) => boolean): void {
    for (const [engine, stop] of [...this.#state.stops]) {
      if (!isUnwanted(stop, engine)) continue;
      engine.request("command", { text: "c" }, engineResults.command).catch(() => undefined);
      this.#state.resume(engine);
    }
  }

  #withPid({ pid }: Engine, stop: Stop): Stop {
    return pid === this.#first?.pid ? stop : { ...stop, pid };
  }

  /** That of the first process, which has a new one after an `exec`. */
  #mainEngine(): Engine | undefined {
    const all = [...this.#engines];
    return all.find(({ pid }) => pid === this.#first?.pid) ?? all[0];
  }

  #engineOf(pid: number): Engine {
    const all = [...this.#engines];
    const engine = all.find((each) => each.pid === pid);
    if (engine) return engine;
    const pids = all.map((each) => each.pid).join(", ") || "none";
    throw new FaultlineError("not_found", `The session has no process ${pid}. It has: ${pids}.`);
  }

  #stoppedEngine(): Engine {
    if (this.#state.shown) return this.#state.shown;
    throw new FaultlineError("invalid_input", "The program is no longer at a stop.");
  }

  #answer<Result>(call: Call, reply: Promise<Result>): Promise<Result> {
    return untilAborted(reply, call.signal).catch((error: unknown) => {
      if (!call.signal.aborted) throw error;
      throw new FaultlineError(
        "timeout",
        "The program did not answer: it is in a call that cannot be interrupted. " +
          "The request still stands. Try again later, or use restart_debug or end_debug.",
      );
    });
  }
}

function briefly<Result>(reply: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([reply.catch(() => undefined), delay(ANSWER_MS, undefined, { ref: false })]);
}

function evaluationMs(call: Call): number {
  return Math.ceil(Math.min(LONGEST_EVALUATION_MS, call.remainingMs() * 0.8));
}

/**
 * Output is written before the event that follows it, but on another pipe. Between two turns of the
 * event loop every pipe is polled.
 */
async function readPendingData(): Promise<void> {
  await nextTurn();
  await nextTurn();
}
