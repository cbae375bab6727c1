import { type Call, currentLog } from "../call/call.ts";
import { untilAborted } from "../call/deadline.ts";

interface PendingRead<Value> {
  value: Promise<Value>;
  waiting: Set<Call>;
  controller: AbortController;
}

/** A value that is read once for all calls. The reading goes on while any of them waits for it. */
export class Once<Value> {
  readonly #read: (call: Call) => Promise<Value>;
  #known: { value: Value } | undefined;
  #pending: PendingRead<Value> | undefined;

  constructor(read: (call: Call) => Promise<Value>) {
    this.#read = read;
  }

  async get(call: Call): Promise<Value> {
    if (this.#known) return this.#known.value;
    this.#pending ??= this.#start(call);
    const pending = this.#pending;
    pending.waiting.add(call);
    try {
      this.#known = { value: await untilAborted(pending.value, call.signal) };
      return this.#known.value;
    } finally {
      pending.waiting.delete(call);
      if (pending.waiting.size === 0 && this.#pending === pending) {
        this.#pending = undefined;
        pending.controller.abort(call.signal.reason);
      }
    }
  }

  #start(first: Call): PendingRead<Value> {
    const controller = new AbortController();
    const waiting = new Set([first]);
    const value = this.#read({
      signal: controller.signal,
      startedAt: first.startedAt,
      log: currentLog(),
      remainingMs: () => Math.max(0, ...[...waiting].map((call) => call.remainingMs())),
      progress: () => undefined,
    });
    return { value, waiting, controller };
  }
}
