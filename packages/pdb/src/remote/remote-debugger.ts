import { setTimeout as delay } from "node:timers/promises";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { sleep, untilAborted } from "@faultline-mcp/core/internal";
import type { CommandOutcome, Debugger, ExamineRequest, ProgramOutput } from "../debugger.ts";
import type { Breakpoint, Examined, ProgramState, Stop } from "../model.ts";
import { editBreakpoints, listBreakpoints, parseCommand } from "./commands.ts";
import { type Destination, dial, type Peer } from "./dial.ts";
import type { Dialect } from "./dialect.ts";
import type { PathMapping } from "./paths.ts";
import { ANSWER_MS, RemoteProgram } from "./remote-program.ts";

export interface RemoteOptions extends Destination {
  pathMap?: readonly PathMapping[] | undefined;
  breakpoints: readonly Breakpoint[];
}

/** Connects to a pdb that listens on a TCP socket. */
export async function connectRemote(call: Call, options: RemoteOptions): Promise<RemoteDebugger> {
  const peer = await dial(call, options);
  const program = new RemoteProgram(peer, options.pathMap ?? [], options.breakpoints);
  const remote = new RemoteDebugger(peer, program);
  if (call.signal.aborted) await remote.end();
  call.signal.throwIfAborted();
  return remote;
}

/** Time for a pdb to have read the last line that it was sent. */
const READ_MS = 500;

const EVALUATION_SECONDS = 10;

class RemoteDebugger implements Debugger {
  readonly #peer: Peer;
  readonly #program: RemoteProgram;
  #lastCommand = "";

  constructor(peer: Peer, program: RemoteProgram) {
    this.#peer = peer;
    this.#program = program;
  }

  get description(): string {
    const python = this.#program.python ? ` (Python ${this.#program.python})` : "";
    return `${this.#peer.isRpdb ? "rpdb" : "pdb"} at ${this.#peer.wire.address}${python}`;
  }

  get breakpoints(): readonly Breakpoint[] {
    return this.#program.breakpoints;
  }

  async settled(call: Call, waitMs: number): Promise<ProgramState> {
    const ms = Math.max(waitMs, this.#program.refresh());
    await this.#wait(Math.min(ms, call.remainingMs() - 100), call.signal);
    return this.#program.state;
  }

  async command(call: Call, text: string): Promise<CommandOutcome> {
    const line = text.trim() || this.#lastCommand;
    if (!line) throw new FaultlineError("invalid_input", "There is no command to repeat yet.");
    this.#lastCommand = line;
    const parts = line.split(";;").filter((part) => part.trim());
    const printed: string[] = [];
    let moved = false;
    for (const [index, part] of parts.entries()) {
      if (index > 0 && (await this.settled(call, ANSWER_MS)).status !== "stopped") {
        printed.push(`Not run, as the program is not stopped: ${parts.slice(index).join(";;")}`);
        break;
      }
      const outcome = await this.#run(call, part.trim());
      printed.push(outcome.printed.replace(/\n$/, ""));
      moved ||= outcome.moved;
    }
    return { printed: printed.filter(Boolean).join("\n"), moved };
  }

  examine(call: Call, request: ExamineRequest): Promise<Examined> {
    return this.#atStop(call, (dialect) => dialect.examine(request, secondsFor(call)));
  }

  async setBreakpoints(call: Call, breakpoints: readonly Breakpoint[]): Promise<void> {
    const program = this.#program;
    const { status } = await this.settled(call, 0);
    if (program.isOver || !program.dialect) {
      program.breakpoints = breakpoints;
      return;
    }
    const interrupted = status === "running" && (await this.#interrupt());
    try {
      await this.#atStop(call, (dialect) => program.setBreakpoints(dialect, breakpoints));
    } finally {
      if (interrupted) await this.#atStop(call, async () => program.resume("continue"));
    }
  }

  async pause(call: Call): Promise<void> {
    if ((await this.settled(call, 0)).status !== "running") return;
    if (!this.#peer.canPause) {
      const why = this.#peer.isRpdb
        ? "This rpdb cannot pause: it runs on Windows, was first entered outside the main thread, or the program handles SIGURG."
        : "A plain pdb reads its socket only at a stop, so it cannot be paused. rpdb can.";
      throw new FaultlineError("invalid_input", why);
    }
    this.#program.pause();
  }

  takeOutput(): ProgramOutput {
    return this.#peer.wire.takeOutput();
  }

  /** With `willReconnect`, rpdb holds its stop. Any other pdb has to go on. */
  async end({ willReconnect = false } = {}): Promise<void> {
    const program = this.#program;
    if (program.isOver) return;
    await this.#wait(program.state.status === "stopped" ? ANSWER_MS : 0);
    await this.#wait(program.refresh());
    // Tracing would go on slowing the program, and a step or a pause would stop with nobody there.
    const isTraced = program.breakpoints.length > 0 || program.owesStop;
    const interrupted = program.state.status === "running" && isTraced && (await this.#interrupt());
    const { dialect, state } = program;
    program.state = { status: "disconnected", reason: "We detached, and the program runs on." };
    if (dialect && state.status === "stopped") {
      const holds = willReconnect && this.#peer.isRpdb && !interrupted;
      void program.exchange(async () => {
        await dialect.detach();
        if (!holds) this.#peer.wire.send("continue");
      });
      await this.#wait(ANSWER_MS);
    } else if (!this.#peer.isRpdb) {
      const lastLine = dialect ? dialect.lastLine : "continue";
      if (lastLine) {
        // A text file on a socket drops what it has read ahead when it next writes, so this line
        // must not arrive together with the one that resumed the program.
        await delay(READ_MS);
        this.#peer.wire.send(lastLine);
      }
    } else if (program.owesStop) {
      this.#peer.wire.send("continue");
    }
    this.#peer.wire.release();
  }

  async #run(call: Call, text: string): Promise<CommandOutcome> {
    const command = parseCommand(text);
    if (command.kind === "quit") {
      await this.end();
      return { printed: "Detached instead of quitting, which would end the program.", moved: true };
    }
    const program = this.#program;
    return this.#atStop(call, async (dialect, { frame }) => {
      if (command.kind === "breakpoints") {
        const files = { current: frame.file, resolve: (path: string): string => path };
        await program.setBreakpoints(dialect, editBreakpoints(program.breakpoints, command, files));
        return { printed: listBreakpoints(program.breakpoints), moved: false };
      }
      if (command.kind === "resume") {
        program.resume(command.text);
        return { printed: "", moved: true };
      }
      const { printed, stop } = await dialect.command(command.text, secondsFor(call));
      const now = program.stoppedAt(stop).frame;
      const moved = now.index !== frame.index || now.line !== frame.line || now.file !== frame.file;
      return { printed: moved && /^> /.test(printed) ? "" : printed, moved };
    });
  }

  async #atStop<Result>(
    call: Call,
    work: (dialect: Dialect, stop: Stop) => Promise<Result>,
  ): Promise<Result> {
    const state = await this.settled(call, 0);
    const { dialect } = this.#program;
    if (state.status === "stopped" && dialect) {
      const result = this.#program.exchange(() => {
        // A call that ran beside this one may have resumed the program.
        const now = this.#program.state;
        call.signal.throwIfAborted();
        if (now.status !== "stopped") throw this.#notStopped(now);
        return work(dialect, now.stop);
      });
      return untilAborted(result, call.signal);
    }
    throw this.#notStopped(state);
  }

  #notStopped(state: ProgramState): FaultlineError {
    if (state.status === "disconnected") return new FaultlineError("invalid_input", state.reason);
    const advice = this.#peer.canPause
      ? "Call pause_debug first."
      : "This pdb listens only at a stop; get_debug_status waits for one.";
    const why = state.status === "exited" ? "has exited." : `is running. ${advice}`;
    return new FaultlineError("invalid_input", `The remote program ${why}`);
  }

  /** Whether the program is now stopped for that reason alone. */
  async #interrupt(): Promise<boolean> {
    if (!this.#peer.canPause) return false;
    this.#program.pause();
    await this.#wait(ANSWER_MS);
    const { state } = this.#program;
    return state.status === "stopped" && state.stop.reason === "pause";
  }

  async #wait(ms: number, signal?: AbortSignal): Promise<void> {
    if (ms <= 0) return;
    const done = new AbortController();
    const waited = Promise.race([this.#program.idle, sleep(ms, done.signal)]);
    await untilAborted(waited, signal).finally(() => done.abort());
  }
}

function secondsFor(call: Call): number {
  return Math.max(0.1, Math.min(EVALUATION_SECONDS, call.remainingMs() / 1000 - 1));
}
