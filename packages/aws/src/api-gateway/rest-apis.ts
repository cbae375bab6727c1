// A REST API's metrics go by its name, and its links, URL and CloudTrail events by its id.
import type { Clue } from "@faultline-mcp/clues";
import { type Call, paginate } from "@faultline-mcp/core";
import * as z from "zod";
import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

const PAGE_SIZE = 500;
const INVOKE_URL = /^https:\/\/([a-z\d]{10})\.execute-api\.([a-z\d-]+)\.amazonaws\.com\b/;

/** IAM calls every read `apigateway:GET`. Ours is GetRestApis. */
export const apiGateway: AwsService<"GET"> = {
  name: "API Gateway",
  iamPrefix: "apigateway",
  operations: { GET: { concurrency: 2, perSecond: 5, burst: 10 } },
  mayBeBlank: ["GET"],
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};

const restApi = z.object({ id: z.string(), name: z.string() });
const page = z
  .object({ items: z.array(restApi).default([]), position: z.string().optional() })
  .transform(({ items, position }) => ({ items, next: position }));

type RestApi = z.output<typeof restApi>;

export async function listRestApis(client: AwsClient<"GET">, call: Call): Promise<RestApi[]> {
  const pages = paginate(client.source, (position) =>
    client.send(call, "GET", { limit: PAGE_SIZE, position }, page),
  );
  const apis: RestApi[] = [];
  for await (const { items } of pages) apis.push(...items);
  return apis;
}

/** The API that a URL calls. Its path may or may not start with a stage. */
export function apiInUrl(url: string): Clue[] {
  const [, name, region] = INVOKE_URL.exec(url) ?? [];
  return name ? [{ kind: "api_stage", name, region }] : [];
}
