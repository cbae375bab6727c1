import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import type { LangSmithApi, Run, RunQuery } from "./client/index.ts";
import type { Position } from "./position.ts";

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
