import { type Call, type HttpClient, paginate } from "@faultline-mcp/core";
import { hasStatus } from "@faultline-mcp/core/internal";
import type { RunPage, RunQuery } from "./query.ts";
import { queryRunsV1 } from "./v1.ts";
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
