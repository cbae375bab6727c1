import { setMaxListeners } from "node:events";
import { FaultlineError } from "../errors.ts";
import { formatDuration } from "../text/format.ts";
import { type Call, currentLog } from "./call.ts";

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

const LONGEST_GRACE_MS = 1000;

// Not a FaultlineError, so that `attempt` lets it through. Made once: stack traces are slow.
const STOPPED = new Error("The call has ended or was cancelled.");

/**
 * Runs work under one deadline. The work's signal aborts a little early, which leaves it time to
 * return what it has, or to throw an error that names what it was waiting for.
 */
export async function withDeadline<Result>(
  { timeoutMs, signal, onProgress }: CallOptions & { timeoutMs: number },
  work: (call: Call) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const graceMs = Math.min(LONGEST_GRACE_MS, timeoutMs / 5);
  const stopAt = performance.now() + timeoutMs - graceMs;
  const call: Call = {
    signal: controller.signal,
    startedAt: Date.now(),
    remainingMs: () => Math.max(0, stopAt - performance.now()),
    progress: (message) => onProgress?.(message),
    log: currentLog(),
  };

  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => {
      const error = timedOut(timeoutMs);
      timer = setTimeout(() => reject(error), graceMs);
      controller.abort(error);
    }, timeoutMs - graceMs);
  });
  try {
    return await untilAborted(Promise.race([work(call), expired]), signal);
  } finally {
    clearTimeout(timer);
    controller.abort(STOPPED);
  }
}

function timedOut(timeoutMs: number): FaultlineError {
  return new FaultlineError(
    "timeout",
    `The call reached its limit of ${formatDuration(timeoutMs)}. Ask for less, or raise --timeout.`,
  );
}

/** Stops waiting for work that others may share, without stopping the work. */
export function untilAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Waits, unless the signal aborts first. It then throws the signal's own reason. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
