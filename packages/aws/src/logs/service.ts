import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

export type LogsOperation =
  | "DescribeLogGroups"
  | "FilterLogEvents"
  | "GetLogEvents"
  | "GetLogRecord"
  | "GetQueryResults"
  | "StartQuery"
  | "StopQuery";

export type LogsClient = AwsClient<LogsOperation>;

/** FilterLogEvents a second, where that is not 10. It decides how many groups one call can search. */
const FILTER_RATES: Record<string, number> = {
  "us-east-1": 25,
  "ap-northeast-3": 5,
  "ap-southeast-3": 5,
  "eu-central-1": 5,
};

export const cloudWatchLogs: AwsService<LogsOperation> = {
  name: "CloudWatch Logs",
  iamPrefix: "logs",
  // The rates of the smallest regions. A burst that is too much for one is throttled and retried.
  operations: {
    DescribeLogGroups: { concurrency: 5, perSecond: 10, burst: 25 },
    FilterLogEvents: { concurrency: 8, perSecond: 5, burst: 25 },
    GetLogEvents: { concurrency: 8, perSecond: 10, burst: 25 },
    GetLogRecord: { concurrency: 5, perSecond: 5, burst: 10 },
    GetQueryResults: { concurrency: 8, perSecond: 10, burst: 25 },
    StartQuery: { concurrency: 5, perSecond: 10, burst: 25 },
    StopQuery: { concurrency: 5, perSecond: 5, burst: 25 },
  },
  quotasIn: (region) => ({
    FilterLogEvents: { concurrency: 8, perSecond: FILTER_RATES[region] ?? 10, burst: 25 },
  }),
  billed: ["StartQuery"],
  listing: { operation: "DescribeLogGroups", input: { limit: 1 } },
  linkedListing: (account) => ({ includeLinkedAccounts: true, accountIdentifiers: [account] }),
  showsOwnAccount: (operation, input) =>
    operation === "DescribeLogGroups" && !("includeLinkedAccounts" in input),
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
