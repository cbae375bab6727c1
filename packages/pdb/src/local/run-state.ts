import { untilAborted } from "@faultline-mcp/core/internal";
import type { Ending, ProgramState, Stop } from "../model.ts";
import type { Engine } from "./engine.ts";

/** While one thread waits for input, another that was just resumed gets this long to stop. */
const RESUMED_BESIDE_A_READ_MS = 250;
/** How long a step has to finish before another process's stop may be shown in its place. */
const STEP_PRIORITY_MS = 1000;

/** What the engines' events add up to, and a way to wait for them. */
export class RunState {
  #ending: Ending | undefined;
  /** Several processes may be stopped. One is shown, and the others wait in this order. */
  readonly #stops = new Map<Engine, Stop>();
  #shown: Engine | undefined;
  #stepping: { engine: Engine; timer: NodeJS.Timeout } | undefined;
  #prompt: string | undefined;
  /** The read was already waiting at the last stop. */
  #isOldPrompt = false;
  #pausing: Engine | undefined;
  readonly #waiters = new Set<() => void>();

  get current(): ProgramState {
    if (this.#ending) return this.#ending;
    const stop = this.#shown && this.#stops.get(this.#shown);
    if (stop && !this.#pausing) return { status: "stopped", stop };
    if (this.#prompt === undefined) return { status: "running" };
    return { status: "waiting_for_input", prompt: this.#prompt };
  }

  /** The process that commands go to. */
  get shown(): Engine | undefined {
    return this.#shown;
  }

  get stops(): ReadonlyMap<Engine, Stop> {
    return this.#stops;
  }

  /** The process that was asked to pause, and has not stopped yet. */
  get pausing(): Engine | undefined {
    return this.#ending ? undefined : this.#pausing;
  }

  /** Whether it has to be paused. If it is stopped already, it is shown. */
  askToPause(engine: Engine): boolean {
    this.#pausing = this.#stops.has(engine) || this.#ending ? undefined : engine;
    this.#shown = this.#pausing ? undefined : engine;
    return this.#pausing !== undefined;
  }

  stop(engine: Engine, stop: Stop): void {
    this.#stops.set(engine, stop);
    const awaited = this.#pausing ?? this.#stepping?.engine;
    if (awaited && awaited !== engine) return;
    this.#endWaiting();
    this.#shown ??= engine;
    this.#wake();
  }

  /** Also for a process that has ended. */
  resume(engine: Engine, { isStepping = false } = {}): void {
    this.#stops.delete(engine);
    if (engine === this.#pausing || engine === this.#stepping?.engine) this.#endWaiting();
    if (this.#shown === engine) {
      this.#shown = undefined;
      this.#isOldPrompt = this.#prompt !== undefined;
    }
    if (isStepping) {
      const giveUp = (): void => this.resume(engine);
      this.#stepping = { engine, timer: setTimeout(giveUp, STEP_PRIORITY_MS).unref() };
    }
    if (!this.#stepping && !this.#pausing) this.#shown ??= this.#stops.keys().next().value;
    this.#wake();
  }

  waitForInput(prompt: string | undefined): void {
    this.#prompt = prompt;
    this.#isOldPrompt = false;
    this.#wake();
  }

  end(ending: Ending): void {
    this.#ending ??= ending;
    this.#wake();
  }

  async settled(waitMs: number, signal: AbortSignal): Promise<void> {
    if (this.#isSettled || waitMs <= 0) return;
    const isShort = this.#isOldPrompt && !this.#pausing;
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
    if (this.#ending || this.#shown) return true;
    return this.#prompt !== undefined && !this.#isOldPrompt && !this.#pausing;
  }

  #endWaiting(): void {
    clearTimeout(this.#stepping?.timer);
    this.#stepping = undefined;
    this.#pausing = undefined;
  }

  #wake(): void {
    if (this.#isSettled) for (const wake of this.#waiters) wake();
  }
}
