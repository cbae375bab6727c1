import {
  attempt,
  type Call,
  code,
  decodeCursor,
  encodeCursor,
  type Failure,
  type IsoRange,
  type TimeRange,
} from "@faultline-mcp/core";
import { formatRange, HOUR, toError } from "@faultline-mcp/core/internal";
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

export function lastHours({ startedAt }: Call, hours: number): TimeRange {
  return {
    start: startedAt - Math.ceil(Math.min(hours * HOUR, LONGEST_WINDOW_MS)),
    end: startedAt,
  };
}

export function describeWindow({ project, range }: LangSmithWindow): string {
  return `in project ${code(project)}, started ${formatRange(range)}`;
}

/** A place in a list of runs. The range is pinned, so that new runs do not shift it. */
export interface Position {
  range: TimeRange;
  /** LangSmith's token for a page, and how many runs to pass over from there. */
  token?: string;
  skip: number;
}

const time = z.int().min(0).max(8e15);

export const fromTuple = z
  .tuple([time, time, z.int().min(0), z.string().optional()])
  .transform(([start, end, skip, token]): Position => ({ range: { start, end }, skip, token }));

export function toTuple({ range, skip, token }: Position): (number | string)[] {
  return [range.start, range.end, skip, ...(token ? [token] : [])];
}

export function firstPosition(call: Call, args: { hours_back: number; cursor?: string }): Position {
  if (args.cursor) return decodeCursor(args.cursor, fromTuple);
  return { range: lastHours(call, args.hours_back), skip: 0 };
}

export function encodePosition(position: Position): string {
  return encodeCursor(toTuple(position));
}

export function advance(cursor: string, count: number): string {
  const position = decodeCursor(cursor, fromTuple);
  return encodePosition({ ...position, skip: position.skip + count });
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
