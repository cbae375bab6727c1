import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { vi } from "vitest";
import type { StandInReply } from "../stand-in.ts";
import { handlingErrors } from "./judge.ts";
import { ENDLESS_TOKEN, fieldsMissedIn, type Loss, withEndlessToken, withLoss } from "./replies.ts";
import type { Baseline, Rig } from "./rig.ts";
import { injectFault, type Scope } from "./scopes.ts";
import { type FaultRow, OVER_THE_LIMIT } from "./table.ts";

/** Takes one tool through one fault, and lists what went wrong. */
export type FaultTest = (rig: Rig, baseline: Baseline, scope: Scope) => Promise<string[]>;

const NEVER_MET = "never met the fault";

export function tryRow(row: FaultRow, flags?: string[]): FaultTest {
  return async (rig, baseline, scope) => {
    const { intercept, affected } = injectFault(scope, row, (exchange) =>
      row.reply(rig.leakedSecrets(exchange), exchange.reply),
    );
    const problems = await rig.problemsOf(baseline, {
      intercept,
      flags,
      run: async (call) => handlingErrors(await call(), baseline.text, row),
    });
    return affected.length > 0 || scope.mayBeMissed ? problems : [NEVER_MET];
  };
}

const STALL: FaultRow = { name: "a stalled body", reply: () => "stall", kinds: ["timeout"] };

/** On a busy machine, a short deadline can pass without the fault's help. Longer ones decide. */
export const tryStall: FaultTest = async (...trial) => {
  let problems: string[] = [];
  for (const seconds of ["1", "4", "16"]) {
    problems = await tryRow(STALL, ["--timeout", seconds])(...trial);
    if (problems.length === 0) break;
  }
  return problems;
};

export const tryGzipBomb: FaultTest = (...trial) => {
  const body = gzipSync(Buffer.alloc(OVER_THE_LIMIT, " "), { level: 1 });
  const reply = (): StandInReply => ({ headers: { "content-encoding": "gzip" }, body });
  return tryRow({ name: "gzip", reply, kinds: ["upstream"], says: /64 MB/ })(...trial);
};

/** Removes every field, then puts back each that the server misses, until it accepts the reply. */
export function tryLoss(loss: Loss, untouched: string[] = []): FaultTest {
  const needed = new Set(untouched);
  const attempt: FaultTest = async (rig, baseline, scope) => {
    const spared = new Set(needed);
    const { intercept } = injectFault(scope, { only: "json" }, ({ reply }) => ({
      ...reply,
      json: withLoss(reply.json, loss, spared),
    }));
    let missed: string[] = [];
    const problems = await rig.problemsOf(baseline, {
      intercept,
      // A reply that was accepted may be kept. One that was refused may not.
      hasRecovered: (text) => !/\((?:upstream|authentication|internal)\)/.test(text),
      async run(call) {
        missed = fieldsMissedIn((await call()).text).filter((name) => !spared.has(name));
        return [];
      },
    });
    for (const name of missed) needed.add(name);
    return problems.length === 0 && missed.length > 0 ? attempt(rig, baseline, scope) : problems;
  };
  return attempt;
}

export const tryEndlessPages: FaultTest = (rig, baseline, scope) => {
  const firstPages = new Map<string, StandInReply>();
  const { intercept, affected } = injectFault(scope, { only: "json" }, ({ operation, reply }) => {
    // The stand-in refuses a token that it never issued.
    if ((reply.status ?? 200) === 200) firstPages.set(operation, reply);
    return withEndlessToken(firstPages.get(operation) ?? reply);
  });
  return rig.problemsOf(baseline, {
    intercept,
    async run(call) {
      await call();
      const followed = affected
        .map(({ url, body }) => `${url} ${body}`)
        .filter((request) => request.includes(ENDLESS_TOKEN));
      const repeats = followed.length - new Set(followed).size;
      return repeats > baseline.exchanges.length ? [`asked for a page again ${repeats} times`] : [];
    },
  });
};

/** Longer than the wait before a first retry. */
const QUIET_MS = 250;

/** A billed query that is being started is waited for, so that it can be stopped. */
const SEEN_THROUGH = /\.(?:Start|Stop)Query$/;

/** Every later request hangs too, so one that follows the cancellation is never abandoned. */
export const tryCancelling: FaultTest = (rig, baseline, scope) => {
  const controller = new AbortController();
  const { intercept, affected } = injectFault(scope, {}, (exchange) => {
    controller.abort();
    return SEEN_THROUGH.test(exchange.operation) ? exchange.reply : "hang";
  });
  const allAbandoned = (): boolean =>
    affected.every(
      ({ abandoned, headers }) => abandoned || SEEN_THROUGH.test(`${headers["x-amz-target"]}`),
    );
  return rig.problemsOf(baseline, {
    intercept,
    async run(call) {
      await call({ signal: controller.signal }).catch(() => undefined);
      if (affected.length === 0 && !scope.mayBeMissed) return [NEVER_MET];
      try {
        await vi.waitUntil(allAbandoned, 15_000);
        await delay(QUIET_MS);
        await vi.waitUntil(allAbandoned, 15_000);
        return [];
      } catch {
        return ["left a request open"];
      }
    },
  });
};
