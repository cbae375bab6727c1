import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import type { XrayLoad } from "../../aws/xray.ts";
import type { Failure, Line, Runtime } from "./failures.ts";
import { asUuid, noise } from "./random.ts";

/** `handled` is an exception that was logged and answered with a 500. `absent` never arrived. */
type Outcome = "ok" | "threw" | "handled" | "timeout" | "out_of_memory" | "throttled" | "absent";

/** An invocation of a function, or a request to a service. */
export interface Call {
  start: number;
  ms: number;
  outcome: Outcome;
  failure?: Failure;
  lines: Line[];
  /** By default, one that its start gives. */
  id?: string;
}

export interface Traffic {
  name: string;
  runtime: Runtime;
  perMinute: number;
  usualMs: number;
}

type Effect = Partial<Call> | ((call: Call) => Partial<Call>);

/** Long enough to compare with the same hours of the day before. */
const LOGGED_MS = 30 * HOUR;

/** The calls of a function or service, made on demand. Its metrics and logs both come from them. */
export class Workload {
  readonly name: string;
  readonly runtime: Runtime;
  readonly #traffic: Traffic;
  readonly #seed: number;
  readonly #now: number;
  readonly #effects: { from: number; until: number; share: number; effect: Effect }[] = [];
  readonly #added: Call[] = [];
  readonly #byMinute = new Map<number, Call[]>();

  constructor(traffic: Traffic, seed: number, now: number) {
    this.name = traffic.name;
    this.runtime = traffic.runtime;
    this.#traffic = traffic;
    this.#seed = seed;
    this.#now = now;
  }

  /** Changes a share of the calls from a time on. A later effect overrides an earlier one. */
  affect(from: number, share: number, effect: Effect, until = Infinity): void {
    this.#effects.push({ from, until, share, effect });
    this.#byMinute.clear();
  }

  add(call: Partial<Call> & { start: number }): void {
    this.#added.push({ ms: this.#traffic.usualMs, outcome: "ok", lines: [], ...call });
    this.#byMinute.clear();
  }

  /** All that were attempted in the minute that starts then. */
  attemptsIn(minute: number): Call[] {
    const calls = this.#byMinute.get(minute) ?? this.#make(minute);
    this.#byMinute.set(minute, calls);
    return calls;
  }

  callsIn(minute: number): Call[] {
    return this.attemptsIn(minute).filter(({ outcome }) => !/throttled|absent/.test(outcome));
  }

  /** Those recent enough to have logs, oldest first. */
  logged(): Call[] {
    const minutes = Array.from({ length: LOGGED_MS / MINUTE }, (_, index) => index * MINUTE);
    return minutes.flatMap((offset) => this.callsIn(this.#now - LOGGED_MS + offset));
  }

  /** A metric that counts these outcomes. It has a gap where nothing was attempted. */
  count(...outcomes: Outcome[]): (minute: number) => number | undefined {
    return (minute) => {
      const attempts = this.attemptsIn(minute).filter(({ outcome }) => outcome !== "absent");
      if (attempts.length === 0) return undefined;
      return attempts.filter(({ outcome }) => outcomes.includes(outcome)).length;
    };
  }

  readonly total = (minute: number): number | undefined => this.callsIn(minute).length || undefined;

  readonly failed = this.count("threw", "handled", "timeout", "out_of_memory");

  readonly durations = (minute: number): number[] => this.callsIn(minute).map(({ ms }) => ms);

  readonly load = (time: number): XrayLoad => {
    const minute = time - (time % MINUTE);
    const all = this.durations(minute);
    const meanMs = all.reduce((sum, ms) => sum + ms, 0) / (all.length || 1);
    return { requests: all.length, meanMs, faults: this.failed(minute) };
  };

  idOf({ id, start }: Call): string {
    if (id) return id;
    const hex = [0, 1, 2, 3]
      .map((part) => Math.floor(noise(this.#seed, this.#now - start, part) * 2 ** 32))
      .map((word) => word.toString(16).padStart(8, "0"));
    return asUuid(hex.join(""));
  }

  #make(minute: number): Call[] {
    // Draws go by age, so that a seed gives the same account at any time of day.
    const age = this.#now - minute;
    if (age <= 0) return [];
    const draw = (...numbers: number[]): number => noise(this.#seed, age / MINUTE, ...numbers);
    const { perMinute, usualMs } = this.#traffic;
    const cycle = 1 + 0.35 * Math.sin(2 * Math.PI * (age / DAY + noise(this.#seed)));
    const length = Math.floor(perMinute * cycle * (0.8 + 0.4 * draw(-1)) + draw(-2));
    const usual = Array.from({ length }, (_, index) => {
      const start = minute + Math.floor(((index + draw(index, 0)) * MINUTE) / length);
      const ms = Math.round(usualMs * (0.7 + 0.4 * draw(index, 1) + draw(index, 2) ** 8));
      const call: Call = { start, ms, outcome: "ok", lines: [] };
      for (const [number, { from, until, share, effect }] of this.#effects.entries()) {
        if (start < from || start >= until || draw(index, 3, number) >= share) continue;
        Object.assign(call, typeof effect === "function" ? effect(call) : effect);
      }
      return call;
    });
    return [...usual, ...this.#added.filter(({ start }) => start - (start % MINUTE) === minute)];
  }
}
