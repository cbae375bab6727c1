import { apiGateway, listRestApis } from "@faultline-mcp/aws/internal";
import type { Resource } from "../resource.ts";
import type { History, Search } from "./source.ts";

/** Only the ids of the REST APIs that `name` or `name/stage` stands for. Their changes are in CloudTrail. */
export async function readRestApis(
  { aws, call, target }: Search,
  asked: Resource,
): Promise<History[]> {
  const apis = await listRestApis(await aws.clientFor(apiGateway, call, target, [asked]), call);
  return apis
    .filter(({ name }) => asked.name === name || asked.name.replace(/\/[^/]+$/, "") === name)
    .map(({ id }) => ({ resource: { service: "apigateway", name: id }, changes: [], roles: [] }));
}
