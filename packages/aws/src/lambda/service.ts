import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

export type LambdaOperation = "GetFunctionConfiguration" | "ListAliases" | "ListVersionsByFunction";

export type LambdaClient = AwsClient<LambdaOperation>;

// Lambda allows 15 requests a second across these reads, and deploys need some too.
const LISTS = { concurrency: 4, perSecond: 5, burst: 10 };

export const lambdaService: AwsService<LambdaOperation> = {
  name: "Lambda",
  iamPrefix: "lambda",
  operations: {
    GetFunctionConfiguration: { concurrency: 4, perSecond: 10, burst: 10 },
    ListAliases: LISTS,
    ListVersionsByFunction: LISTS,
  },
  // A function's own policy can let other accounts read it.
  showsOwnAccount: () => false,
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
