import { type Call, labelRequests } from "../call/call.ts";
import { sleep } from "../call/deadline.ts";
import { FaultlineError } from "../errors.ts";
import { formatDuration } from "../text/format.ts";
import { formatTime } from "../time/range.ts";

const FIRST_WAIT_MS = 200;
const TRIES = 3;
// A quota refills by itself, so waiting longer pays.
const TRIES_WHEN_RATE_LIMITED = 6;

/** Tries again after errors that are marked with `retry`, for as long as the deadline allows. */
export async function withRetries<Result>(
  call: Call,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await labelRequests({ retry: tries - 1 }, work);
    } catch (error) {
      if (!(error instanceof FaultlineError) || !error.retry) throw error;
      const { afterMs = 0 } = error.retry;
      const backoffMs = FIRST_WAIT_MS * 2 ** (tries - 1) * (0.5 + Math.random() / 2);
      const waitMs = Math.max(afterMs, backoffMs);
      const limit = error.kind === "rate_limited" ? TRIES_WHEN_RATE_LIMITED : TRIES;
      if (tries >= limit || waitMs >= call.remainingMs()) throw givenUp(error, tries, afterMs);
      await sleep(waitMs, call.signal);
    }
  }
}

function givenUp(error: FaultlineError, tries: number, afterMs: number): FaultlineError {
  const until = Math.ceil((Date.now() + afterMs) / 1000) * 1000;
  const notes = [
    error.message,
    tries > 1 && `Tried ${tries} times.`,
    afterMs > 0 && `It asks for a wait of ${formatDuration(afterMs)}, until ${formatTime(until)}.`,
  ];
  return new FaultlineError(error.kind, notes.filter(Boolean).join(" "), {
    cause: error,
    status: error.status,
  });
}

const LONGEST_WAIT_MS = 366 * 24 * 3600 * 1000;

/** The wait that a `Retry-After` header asks for, in seconds or as a date. */
export function retryAfterMs(headers: Record<string, string>): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(0, ms), LONGEST_WAIT_MS);
}
