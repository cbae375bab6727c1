import { type Call, paginate } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

/** The field of each listing's reply that holds its items. */
const LISTINGS = {
  ListAliases: "Aliases",
  ListEventSourceMappings: "EventSourceMappings",
  ListFunctionEventInvokeConfigs: "FunctionEventInvokeConfigs",
  ListFunctions: "Functions",
  ListVersionsByFunction: "Versions",
} as const;

export type LambdaOperation =
  | "GetAccountSettings"
  | "GetFunctionConcurrency"
  | "GetFunctionConfiguration"
  | "GetPolicy"
  | keyof typeof LISTINGS;

export type LambdaClient = AwsClient<LambdaOperation>;

// Lambda allows 15 requests a second across these reads, and deploys need some too.
const READS = { concurrency: 4, perSecond: 5, burst: 10 };
const PAGE_SIZE = 50;

export const lambdaService: AwsService<LambdaOperation> = {
  name: "Lambda",
  iamPrefix: "lambda",
  operations: {
    GetAccountSettings: READS,
    GetFunctionConcurrency: READS,
    GetFunctionConfiguration: { concurrency: 4, perSecond: 10, burst: 10 },
    GetPolicy: READS,
    ListAliases: READS,
    ListEventSourceMappings: READS,
    ListFunctionEventInvokeConfigs: READS,
    ListFunctions: READS,
    ListVersionsByFunction: READS,
  },
  mayBeBlank: ["GetFunctionConcurrency"],
  // A function's own policy can let other accounts read it, by a name that holds its account.
  showsOwnAccount: (_operation, input) => !/\d{12}:/.test(JSON.stringify(input)),
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};

/** The items on every page of a listing. */
export async function listLambdaItems<Item>(
  lambda: LambdaClient,
  call: Call,
  operation: keyof typeof LISTINGS,
  input: object,
  item: z.ZodType<Item>,
): Promise<Item[]> {
  const field = LISTINGS[operation];
  const page = z.preprocess(
    (reply) => (isRecord(reply) ? { items: reply[field], next: reply.NextMarker } : reply),
    z.object({ items: z.array(item), next: z.string().nullish() }),
  );
  const pages = paginate(lambda.source, (Marker) =>
    lambda.send(call, operation, { ...input, MaxItems: PAGE_SIZE, Marker }, page),
  );
  const items: Item[] = [];
  for await (const each of pages) items.push(...each.items);
  return items;
}
