import { untilAborted } from "@faultline-mcp/core/internal";
import type { ProgramState, Stop } from "../model.ts";
import type { Exit } from "./program-process.ts";

/** While one thread waits for input, another that was just resumed gets this long to stop. */
const RESUMED_BESIDE_A_READ_MS = 250;

/** What the engine's events add up to, and a way to wait for them. */
export class RunState {
  #exit: Exit | undefined;
  #stop: Stop | undefined;
  #prompt: string | undefined;
  /** The read was already waiting at the last stop. */
  #isOldPrompt = false;
  #isPausing = false;
  readonly #waiters = new Set<() => void>();

  get current(): ProgramState {
    if (this.#exit) return this.#exit;
    if (this.#stop) return { status: "stopped", stop: this.#stop };
    if (this.#prompt === undefined) return { status: "running" };
    return { status: "waiting_for_input", prompt: this.#prompt };
  }

  /** A pause was asked for, and the program has not stopped yet. */
  get isPausing(): boolean {
    return this.#isPausing && !this.#exit;
  }

  /** Whether there is anything to pause. */
  askToPause(): boolean {
    this.#isPausing = !this.#stop && !this.#exit;
    return this.#isPausing;
  }

  stop(stop: Stop): void {
    this.#stop = stop;
    this.#isPausing = false;
    this.#wake();
  }

  resume(): void {
    this.#stop = undefined;
    this.#isOldPrompt = this.#prompt !== undefined;
  }

  waitForInput(prompt: string | undefined): void {
    this.#prompt = prompt;
    this.#isOldPrompt = false;
    this.#wake();
  }

  exit(exit: Exit): void {
    this.#exit = exit;
    this.#wake();
  }

  async settled(waitMs: number, signal: AbortSignal): Promise<void> {
    if (this.#isSettled || waitMs <= 0) return;
    const isShort = this.#isOldPrompt && !this.#isPausing;
    let wake = (): void => undefined;
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const timer = setTimeout(wake, isShort ? Math.min(waitMs, RESUMED_BESIDE_A_READ_MS) : waitMs);
    this.#waiters.add(wake);
    await untilAborted(woken, signal).finally(() => {
      clearTimeout(timer);
      this.#waiters.delete(wake);
    });
  }

  get #isSettled(): boolean {
    if (this.#exit || this.#stop) return true;
    return this.#prompt !== undefined && !this.#isOldPrompt && !this.#isPausing;
  }

  #wake(): void {
    if (this.#isSettled) for (const wake of this.#waiters) wake();
  }
}
