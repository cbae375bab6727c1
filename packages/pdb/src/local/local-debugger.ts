import { setImmediate as nextTurn } from "node:timers/promises";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { untilAborted } from "@faultline-mcp/core/internal";
import type { CommandOutcome, Debugger, ExamineRequest, ProgramOutput } from "../debugger.ts";
import type { Breakpoint, Examined, ProgramState } from "../model.ts";
import type { Greeting, Hello } from "./launch.ts";
import type { ProgramProcess } from "./program-process.ts";
import { Channel, type EngineEvent, engineResults, type Launch } from "./protocol.ts";
import { RunState } from "./run-state.ts";
import { dumpStacks } from "./stack-dump.ts";

const LONGEST_EVALUATION_MS = 10_000;

/** One run of a program that we started. */
export class LocalDebugger implements Debugger {
  readonly description: string;
  breakpoints: readonly Breakpoint[] = [];
  readonly #child: ProgramProcess;
  readonly #hello: Hello;
  readonly #channel: Channel;
  readonly #state = new RunState();
  readonly #finished: Promise<void>;

  constructor(child: ProgramProcess, { socket, hello }: Greeting, origin: string) {
    this.description = `Python ${hello.version} (${origin})`;
    this.#child = child;
    this.#hello = hello;
    this.#channel = new Channel(socket, (event) => this.#hear(event));
    void this.#channel.closed.then(() => this.#state.resume());
    this.#finished = child.exited.then(async (exit) => {
      await readPendingData();
      this.#channel.close();
      this.#state.exit(exit);
    });
  }

  async launch(call: Call, launch: Launch): Promise<void> {
    this.breakpoints = launch.breakpoints;
    await this.#answer(call, this.#channel.request("launch", launch, engineResults.launch));
  }

  async settled(call: Call, waitMs: number): Promise<ProgramState> {
    await this.#state.settled(waitMs, call.signal);
    const { pid, dump_signal: signal } = this.#hello;
    // Once the engine has gone, as after an `exec`, the signal would kill the program.
    const threads =
      this.#state.isPausing && this.#channel.isOpen && signal
        ? await dumpStacks(call, { pid, signal, file: this.#child.dumpFile })
        : undefined;
    await readPendingData();
    const state = this.#state.current;
    return state.status === "running" && threads ? { ...state, threads } : state;
  }

  async command(call: Call, text: string): Promise<CommandOutcome> {
    const parameters = { text, timeout_ms: evaluationMs(call) };
    const reply = this.#channel.request("command", parameters, engineResults.command, (result) => {
      if (result.resumed) this.#state.resume();
      else if (result.stop) this.#state.stop(result.stop);
    });
    const result = await this.#answer(call, reply);
    // A statement such as `os._exit(1)` gets no reply.
    if (!result) return { printed: "", moved: true };
    return { printed: result.printed, moved: result.resumed || result.moved, rest: result.rest };
  }

  async examine(call: Call, request: ExamineRequest): Promise<Examined> {
    const parameters = { ...request, timeout_ms: evaluationMs(call) };
    const reply = this.#channel.request("examine", parameters, engineResults.examine);
    const examined = await this.#answer(call, reply);
    if (examined) return examined;
    throw new FaultlineError("upstream", "The program ended while the expression was evaluated.");
  }

  async setBreakpoints(call: Call, breakpoints: readonly Breakpoint[]): Promise<void> {
    const before = this.breakpoints;
    const schema = engineResults.set_breakpoints;
    await this.#answer(call, this.#channel.request("set_breakpoints", { breakpoints }, schema));
    // The engine sends its own table, unless the program has just ended.
    if (this.breakpoints === before) this.breakpoints = breakpoints;
  }

  async pause(): Promise<void> {
    if (!this.#state.askToPause()) return;
    // In a C call even the reply waits, so `settled` is left to tell what happened.
    this.#channel.request("pause", {}, engineResults.pause).catch(() => undefined);
  }

  sendInput(text: string): void {
    if (!this.#child.takesInput) {
      throw new FaultlineError(
        "invalid_input",
        "The program's stdin is closed. restart_debug opens a new one.",
      );
    }
    this.#child.write(text.endsWith("\n") ? text : `${text}\n`);
    this.#state.waitForInput(undefined);
  }

  closeInput(): void {
    this.#child.closeInput();
    this.#state.waitForInput(undefined);
  }

  takeOutput(): ProgramOutput {
    return this.#child.output.take();
  }

  async end(): Promise<void> {
    await this.#child.kill();
    await this.#finished;
  }

  #hear(message: EngineEvent): void {
    if (message.event === "stopped") this.#state.stop(message.stop);
    if (message.event === "breakpoints") this.breakpoints = message.breakpoints;
    // The last text and the end of the input may reach the program apart.
    if (message.event === "waiting_for_input" && this.#child.takesInput) {
      this.#state.waitForInput(message.prompt);
    }
    if (message.event === "running") this.#state.waitForInput(undefined);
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
