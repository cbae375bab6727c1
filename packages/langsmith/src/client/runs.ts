import { type Call, type HttpClient, paginate } from "@faultline-mcp/core";
import { hasStatus } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { allOf, atMost, commonFields, type RunPage, type RunQuery } from "./query.ts";
import { type Run, runReply } from "./run.ts";
import { readThroughSdk } from "./through-sdk.ts";
import { queryRunsV2 } from "./v2.ts";

/** How a server without v2 answers: a 200 is its web page for an unknown route. */
const NO_SUCH_ROUTE = [200, 404, 405, 501];
const GONE = 410;

/** Run queries, on whichever generation of the API the first one finds. */
export class Runs {
  generation: "v1" | "v2" | undefined;
  readonly #http: HttpClient;
  readonly #source: string;

  constructor(http: HttpClient, host: string) {
    this.#http = http;
    this.#source = `LangSmith (${host})`;
  }

  pages(call: Call, query: RunQuery, firstToken?: string): AsyncGenerator<RunPage, void> {
    return paginate(this.#source, (token) => this.page(call, query, token), firstToken);
  }

  async all(call: Call, query: RunQuery): Promise<Run[]> {
    const all: Run[] = [];
    for await (const { runs } of this.pages(call, query)) all.push(...runs);
    return all;
  }

  async page(call: Call, query: RunQuery, token?: string): Promise<RunPage> {
    if (this.generation === "v1") return queryRunsV1(this.#http, call, query, token);
    try {
      const page = await queryRunsV2(this.#http, call, query, token);
      this.generation = "v2";
      return page;
    } catch (error) {
      if (this.generation === "v2" || !hasStatus(error, ...NO_SUCH_ROUTE)) throw error;
      const page = await queryRunsV1(this.#http, call, query, token).catch((failure: unknown) => {
        // A server that has retired v1 does have v2, whose error is then the one that matters.
        throw hasStatus(failure, GONE) ? error : failure;
      });
      this.generation = "v1";
      return page;
    }
  }
}

const MAX_V1_PAGE = 100;

const v1PageReply = z.object({
  runs: z.array(runReply),
  cursors: z.object({ next: z.string().nullish() }).nullish(),
});

/** The API of self-hosted servers before 0.16. The SDK has no typed method for it. */
async function queryRunsV1(
  http: HttpClient,
  call: Call,
  query: RunQuery,
  token?: string,
): Promise<RunPage> {
  const { range, content, pageSize = MAX_V1_PAGE } = query;
  // The `end_time` parameter is about when runs ended, so it would drop unfinished ones.
  const untilEnd = range && atMost("start_time", new Date(range.end).toISOString());
  const body = {
    session: query.projectIds,
    start_time: range && new Date(range.start).toISOString(),
    id: query.ids,
    trace: query.traceId,
    is_root: query.isRoot,
    error: query.hasError,
    run_type: query.runType,
    filter: allOf(query.filter, untilEnd),
    tree_filter: query.treeFilter,
    select: [
      ...commonFields(content),
      "session_id",
      "parent_run_id",
      ...(content === true ? ["serialized"] : []),
    ],
    limit: Math.min(pageSize, MAX_V1_PAGE),
    cursor: token,
  };
  const { runs, cursors } = await readThroughSdk(
    http,
    call,
    (sdk) => sdk.post("/api/v1/runs/query", { body }),
    v1PageReply,
  );
  return { runs, token, next: cursors?.next ?? undefined };
}
