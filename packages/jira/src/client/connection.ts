import { type Call, HttpClient, type HttpResponse, jsonOf, parseReply } from "@faultline-mcp/core";
import type * as z from "zod";
import { callEndpoint, type Endpoint, type Request } from "./jira-js.ts";
import { inspectReply, isWebPage, loginPage } from "./refusals.ts";
import type { Deployment } from "./site.ts";

const CLOUD = [
  "GET /rest/api/3/myself",
  "GET /rest/api/3/field",
  "GET /rest/api/3/user/search",
  "GET /rest/api/3/issue/:key",
  "GET /rest/api/3/issue/:key/comment",
  "GET /rest/api/3/issue/:key/changelog",
  "GET /rest/api/3/attachment/content/:id",
  "POST /rest/api/3/search/jql",
  "POST /rest/api/3/search/approximate-count",
];

const DATA_CENTER = [
  "GET /rest/api/2/serverInfo",
  "GET /rest/api/2/myself",
  "GET /rest/api/2/field",
  "GET /rest/api/2/user/search",
  "GET /rest/api/2/issue/:key",
  "GET /rest/api/2/issue/:key/comment",
  "GET /secure/attachment/:id/:filename",
  "POST /rest/api/2/search",
];

/** One way to reach Jira: an address, a credential and the operations that may be sent. */
export class Connection {
  readonly deployment: Deployment;
  readonly isCloud: boolean;
  /** Names the service and its host in errors. */
  readonly source: string;
  readonly #http: HttpClient;

  constructor(deployment: Deployment, baseUrl: string, authorization: string) {
    this.deployment = deployment;
    this.isCloud = deployment !== "data-center";
    this.source = `Jira (${new URL(baseUrl).host})`;
    this.#http = new HttpClient({
      service: "Jira",
      baseUrl: new URL(baseUrl),
      headers: { authorization },
      operations: this.isCloud ? CLOUD : DATA_CENTER,
      quota: { concurrency: 6 },
      inspect: (reply) => inspectReply(this.source, reply),
    });
  }

  send(call: Call, { operation, ...input }: Request): Promise<HttpResponse> {
    // What Data Center shares with Cloud, it has under version 2.
    const own = this.isCloud ? operation : operation.replace("/api/3/", "/api/2/");
    return this.#http.send(call, own, input);
  }

  /** Sends a request, or has jira.js send one, and checks the reply. `path` fills `:name` segments. */
  async json<Reply>(
    call: Call,
    request: Request | Endpoint,
    schema: z.ZodType<Reply>,
    path?: Request["path"],
  ): Promise<Reply> {
    const send = async (request: Request): Promise<unknown> => {
      const reply = await this.send(call, { path, ...request });
      if (isWebPage(reply)) throw loginPage(this.source);
      return jsonOf(this.source, reply);
    };
    const sent = typeof request === "function" ? callEndpoint(request, send) : send(request);
    return parseReply(this.source, await sent, schema);
  }
}
