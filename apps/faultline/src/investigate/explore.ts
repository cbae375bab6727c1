import { setTimeout as delay } from "node:timers/promises";
import { describeClue } from "@faultline-mcp/clues";
import type { Call } from "@faultline-mcp/core";
import { abbreviate, formatDuration } from "@faultline-mcp/core";
import { Names } from "./names.ts";
import type { OpenQuery } from "./query.ts";
import type { Reading, Sources } from "./sources.ts";
import { type Source, showsTrouble } from "./tree.ts";
import { isForPrecedents } from "./unchecked.ts";
import { MAX_CALLS, MAX_SEARCHES, type Visit, Walk } from "./walk.ts";

/** Shares of the call's time: for all the reading, and for any one service. */
const TOTAL_SHARE = 0.8;
const BRANCH_SHARE = 1 / 3;
/** For a search of a whole account. The rest is for following what it finds. */
const LONG_BRANCH_SHARE = 0.72;
const SHORTEST_CALL_MS = 20;
/** Once a failure is in hand, precedents get this long, or as long as the evidence took. */
const LEAST_GRACE_MS = 3000;

/** A reply may show that a call under way is not needed, so more may start than a walk counts. */
const MAX_STARTED = 2 * (MAX_CALLS + MAX_SEARCHES);

/** Starts each call as soon as a reply leads to it, and returns the walk once it wants no more. */
export async function explore(
  query: OpenQuery,
  sources: Sources,
  call: Call,
  onStep: (visit: Visit, number: number) => void,
): Promise<Walk> {
  const readings = new Map<string, Reading>();
  const started = new Map<string, Promise<unknown>>();
  const branchMs = call.remainingMs() * BRANCH_SHARE;
  const longBranchMs = call.remainingMs() * LONG_BRANCH_SHARE;
  const reserveMs = call.remainingMs() * (1 - TOTAL_SHARE);

  const begin = (visit: Visit): Promise<unknown> | undefined => {
    const key = keyOf(visit.source);
    if (started.has(key)) return started.get(key);
    const shareMs = visit.source.takesLong ? longBranchMs : branchMs;
    const timeoutMs = Math.min(shareMs, call.remainingMs() - reserveMs);
    if (timeoutMs < SHORTEST_CALL_MS || started.size === MAX_STARTED) return undefined;
    onStep(visit, started.size + 1);
    call.progress(`Following ${abbreviate(describeClue(visit.step.clue), 120)}`);
    const reading = sources.read(visit.source, call.signal, timeoutMs);
    started.set(
      key,
      reading.then((result) => readings.set(key, result)),
    );
    return started.get(key);
  };

  const names = new Names(sources.knowingNames, call);
  let grace: Promise<Reading> | undefined;
  for (;;) {
    call.signal.throwIfAborted();
    const start = query.current();
    const walk = new Walk(start, sources, names, (source) => readings.get(keyOf(source)));
    const awaited = walk.wanted.flatMap((visit) => begin(visit) ?? []);
    const answer = query.nextAnswer();
    const answers = [...(answer ? [answer] : []), ...names.awaited];
    awaited.push(...answers);
    if (awaited.length === 0) return walk;
    grace =
      answers.length === 0 && wantsOnlyPrecedents(walk) ? (grace ?? startGrace(call)) : undefined;
    const tooLate = await Promise.race([
      Promise.race(awaited).then(() => undefined),
      ...(grace ? [grace] : []),
    ]);
    if (tooLate)
      return new Walk(start, sources, names, (source) => readings.get(keyOf(source)) ?? tooLate);
  }
}

function wantsOnlyPrecedents({ nodes, wanted }: Walk): boolean {
  return nodes.some(({ finding }) => showsTrouble(finding)) && wanted.every(isForPrecedents);
}

/** Waits, and then stands for the reading of each search that is still under way. */
function startGrace({ startedAt }: Call): Promise<Reading> {
  const ms = Math.max(LEAST_GRACE_MS, Date.now() - startedAt);
  const message = `It had not answered ${formatDuration(ms)} after the evidence was in.`;
  return delay<Reading>(ms, { ok: false, failure: { kind: "timeout", message } }, { ref: false });
}

function keyOf({ call }: Source): string {
  return JSON.stringify(call);
}
