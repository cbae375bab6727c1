import type { Aws, AwsClient, AwsService, AwsTarget } from "@faultline-mcp/aws";
import type { AwsPlace } from "@faultline-mcp/clues";
import type { ToolContext } from "@faultline-mcp/core";
import { type Failure, FaultlineError } from "@faultline-mcp/core";
import { toFailure } from "@faultline-mcp/core/internal";

// The rates of the smallest regions. These are the only operations that can be sent.
const operations = {
  DescribeExecution: { concurrency: 25, perSecond: 10, burst: 250 },
  DescribeMapRun: { concurrency: 5, perSecond: 1, burst: 200 },
  DescribeStateMachine: { concurrency: 5, perSecond: 20, burst: 200 },
  DescribeStateMachineForExecution: { concurrency: 25, perSecond: 1, burst: 200 },
  GetExecutionHistory: { concurrency: 25, perSecond: 20, burst: 400 },
  ListExecutions: { concurrency: 5, perSecond: 2, burst: 100 },
  ListStateMachines: { concurrency: 5, perSecond: 5, burst: 100 },
};

export type SfnOperation = keyof typeof operations;

const stepFunctions: AwsService<SfnOperation> = {
  name: "Step Functions",
  iamPrefix: "states",
  operations,
  listing: { operation: "ListStateMachines", input: { maxResults: 1 } },
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};

/** The most that a list or a history gives at once. */
export const PAGE_SIZE = 1000;

/** One call's access to Step Functions in one account and region. */
export interface Connection {
  sfn: AwsClient<SfnOperation>;
  /** Also gives the clients of other services. */
  call: ToolContext<Aws>;
}

/** `place` is that of an ARN or a link, which wins over what is `given`. */
export async function connectTo(
  call: ToolContext<Aws>,
  given: Partial<AwsTarget>,
  place: AwsPlace = {},
): Promise<Connection> {
  return { sfn: await call.service.clientFor(stepFunctions, call, given, [place]), call };
}

/** AWS's refusals to decrypt with a state machine's customer managed key. */
const KEY_REFUSAL = /Kms(?:AccessDenied|InvalidState)Exception|kms:Decrypt/;

/** Reads with the data, or else without it where that is encrypted with a key that we cannot use. */
export async function withDataIfAllowed<Value>(
  read: (withData: boolean) => Promise<Value>,
): Promise<{ value: Value; dataFailure?: Failure }> {
  try {
    return { value: await read(true) };
  } catch (error) {
    if (!(error instanceof FaultlineError && KEY_REFUSAL.test(error.message))) throw error;
    return { value: await read(false), dataFailure: toFailure(error) };
  }
}

/** The input that makes a Describe operation leave out what is encrypted. */
export function includedData(withData: boolean): { includedData?: "METADATA_ONLY" } {
  return withData ? {} : { includedData: "METADATA_ONLY" };
}
