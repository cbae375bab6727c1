// A trace that is too large to read whole has its steps' payloads fetched when a tool needs them.

import { attempt, type Call, countOf, formatNumber } from "@faultline-mcp/core";
import { ReplyTooLarge } from "@faultline-mcp/core/internal";
import type { Step, Trace } from "@faultline-mcp/traces";
import { sumBy } from "es-toolkit";
import type { LangSmithApi } from "./api.ts";
import { type Run, toStep } from "./run.ts";

export interface PartlyRead {
  trace: Trace;
  /** The steps that have a placeholder for their inputs and outputs. */
  unread: string[];
}

const MB = 1024 * 1024;
/** For one call, and within what the cache keeps. */
const MOST_CHARS = 96 * MB;
const CHARS_PER_REQUEST = 16 * MB;
const MOST_RUNS_PER_REQUEST = 100;

/** Adds the payloads of the `wanted` steps, in their order, until the room or the time is used up. */
export async function withPayloads(
  call: Call,
  api: LangSmithApi,
  projectId: string,
  known: PartlyRead,
  wanted: readonly string[],
): Promise<PartlyRead & { problem?: string }> {
  const unread = new Set(known.unread);
  const queue = [...new Set(wanted)].filter((id) => unread.has(id));
  const fetched = new Map<string, Run>();
  let problem: string | undefined;
  const outcome = await attempt(async () => {
    for (let count = 1, total = 0; queue.length > 0 && total < MOST_CHARS; ) {
      const ids = queue.slice(0, count);
      const runs = await unlessTooLarge(
        api.runs.all(call, { projectIds: [projectId], ids, content: true }),
      );
      if (!runs && ids.length > 1) {
        count = Math.floor(ids.length / 2);
        continue;
      }
      queue.splice(0, ids.length);
      if (!runs) problem = `Step ${ids.join()} alone is over the limit of 64 MB.`;
      for (const run of runs ?? []) fetched.set(run.id, run);
      const size = sumBy(runs ?? [], (run) => JSON.stringify(run).length);
      const fitting = Math.ceil((ids.length * CHARS_PER_REQUEST) / (size || CHARS_PER_REQUEST));
      count = Math.min(fitting, 4 * ids.length, MOST_RUNS_PER_REQUEST);
      total += size;
      call.progress(`Read the content of ${countOf(fetched.size, "step")}`);
    }
  });
  if (!outcome.ok) problem = outcome.failure.message;
  if (fetched.size === 0) return { trace: known.trace, unread: known.unread, problem };
  const steps = known.trace.steps.map((step): Step => {
    const run = fetched.get(step.id);
    return run ? toStep(run, step.usage) : step;
  });
  return {
    trace: { ...known.trace, steps },
    unread: known.unread.filter((id) => !fetched.has(id)),
    problem,
  };
}

function unlessTooLarge<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error: unknown) => {
    if (!(error instanceof ReplyTooLarge)) throw error;
    return undefined;
  });
}

/** The trace, marked as incomplete if any of the steps that a result covers is unread. */
export function markUnread(
  { trace, unread, problem }: PartlyRead & { problem?: string },
  covered: readonly string[],
): Trace {
  const isUnread = new Set(unread);
  const missing = covered.filter((id) => isUnread.has(id)).length;
  if (missing === 0) return trace;
  const note = `The trace is very large, so the inputs and outputs of ${formatNumber(missing)} of these ${countOf(covered.length, "step")} were not read or checked. Give a step's id to open or search it.`;
  return { ...trace, incomplete: [trace.incomplete, note, problem].filter(Boolean).join(" ") };
}
