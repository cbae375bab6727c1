import type { OperationInput } from "@faultline-mcp/core";
import type { Client, SendRequestOptions } from "jira.js/core";
import * as z from "zod";
import type * as endpoints from "./endpoints.ts";

export interface Request extends OperationInput {
  /** Such as `GET /rest/api/3/issue/:key`. */
  operation: string;
}

/**
 * Calls one of jira.js's endpoint functions. They put path arguments into the URL unencoded, so
 * pass a placeholder such as `:key`, which our HTTP client fills in from the request's `path`.
 */
export type Endpoint = (jira: typeof endpoints, client: Client) => Promise<unknown>;

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const commaSeparated = z.array(z.string()).transform((values) => values.join(","));
const querySchema = z.record(z.string(), z.union([scalar, commaSeparated]).optional());

/**
 * Runs an endpoint with `send` as its transport, since jira.js's own cannot be cancelled. The reply
 * is `unknown` and the caller checks it: jira.js's models describe Cloud, and not Data Center.
 */
export async function callEndpoint(
  endpoint: Endpoint,
  send: (request: Request) => Promise<unknown>,
): Promise<unknown> {
  return endpoint(await import("./endpoints.ts"), {
    sendRequest<Model>({
      method = "GET",
      url,
      searchParams = {},
      body,
    }: SendRequestOptions<Model>) {
      const query = querySchema.parse(searchParams);
      return send({ operation: `${method} ${url}`, query, json: body }) as Promise<Model>;
    },
  });
}
