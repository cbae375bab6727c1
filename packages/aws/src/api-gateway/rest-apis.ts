// A REST API's metrics go by its name, and its links, URL and CloudTrail events by its id.
import type { Clue } from "@faultline-mcp/clues";
import { type Call, paginate } from "@faultline-mcp/core";
import * as z from "zod";
import type { AwsClient } from "../client.ts";
import { PAGE_SIZE, type RestOperation } from "./services.ts";

const INVOKE_URL = /^https:\/\/([a-z\d]{10})\.execute-api\.([a-z\d-]+)\.amazonaws\.com\b/;

const restApi = z.object({ id: z.string(), name: z.string() });
const page = z
  .object({ items: z.array(restApi).default([]), position: z.string().optional() })
  .transform(({ items, position }) => ({ items, next: position }));

type RestApi = z.output<typeof restApi>;

export async function listRestApis(
  client: AwsClient<RestOperation>,
  call: Call,
): Promise<RestApi[]> {
  const pages = paginate(client.source, (position) =>
    client.send(call, "GetRestApis", { limit: PAGE_SIZE, position }, page),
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
