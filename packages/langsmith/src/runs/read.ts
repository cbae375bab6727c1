import {
  attempt,
  type Call,
  code,
  type Failure,
  type IsoRange,
  type TimeRange,
} from "@faultline-mcp/core";
import {
  cursorRange,
  defineCursor,
  formatRange,
  HOUR,
  resolveWindow,
  toError,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { LangSmithApi } from "../client/api.ts";
import type { RunQuery } from "../client/query.ts";
import type { Run } from "../client/run.ts";
import { LONGEST_WINDOW_MS } from "../client/v2.ts";
import type { LangSmithOrigin } from "../service.ts";

/** Where and when a result looked. */
export interface LangSmithWindow extends LangSmithOrigin {
  project: string;
  range: IsoRange;
}

/** LangSmith refuses a longer window than it keeps traces for. */
export function lastHours(call: Call, hours: number): TimeRange {
  return resolveWindow(call, {}, { defaultSpanMs: Math.min(hours * HOUR, LONGEST_WINDOW_MS) });
}

export function describeWindow({ project, range }: LangSmithWindow): string {
  return `in project ${code(project)}, started ${formatRange(range)}`;
}

/** A position in a list of runs. The range is pinned, so that new runs do not shift it. */
export interface Position {
  range: TimeRange;
  /** LangSmith's token for a page, and how many runs to pass over from there. */
  token?: string;
  skip: number;
}

export const positionFields = {
  range: cursorRange,
  skip: z.int().min(0),
  token: z.string().optional(),
};
export const runsCursor = defineCursor(positionFields);

export function advance(cursor: string, count: number): string {
  return runsCursor.move(cursor, ({ skip }) => ({ skip: skip + count }));
}

export function firstPosition(call: Call, args: { hours_back: number; cursor?: string }): Position {
  if (args.cursor) return runsCursor.decode(args.cursor);
  return { range: lastHours(call, args.hours_back), skip: 0 };
}

interface RunsRead {
  runs: Run[];
  first: Position;
  next?: Position;
  /** Why the reading stopped early. */
  failure?: Failure;
}

/** Up to `limit` runs, over as many pages as that takes. A later page may fail alone. */
export async function readRuns(
  call: Call,
  api: LangSmithApi,
  query: RunQuery,
  { from, limit }: { from: Position; limit: number },
): Promise<RunsRead> {
  const { range } = from;
  const read: RunsRead = { runs: [], first: from, next: from };
  const pages = api.runs.pages(call, { ...query, range, pageSize: from.skip + limit }, from.token);
  const outcome = await attempt(async () => {
    let { skip } = from;
    for await (const { runs, token, next } of pages) {
      if (read.runs.length === 0) read.first = { range, token, skip };
      const end = skip + limit - read.runs.length;
      read.runs.push(...runs.slice(skip, end));
      skip = Math.max(0, skip - runs.length);
      const nextPage = next ? { range, token: next, skip } : undefined;
      read.next = end < runs.length ? { range, token, skip: end } : nextPage;
      if (read.runs.length === limit) break;
      if (next) call.progress(`Read ${read.runs.length} runs`);
    }
  });
  if (outcome.ok) return read;
  if (read.runs.length === 0) throw toError(outcome.failure);
  return { ...read, failure: outcome.failure };
}
