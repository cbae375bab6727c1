import {
  DescribeExecutionCommand,
  DescribeMapRunCommand,
  DescribeStateMachineCommand,
  DescribeStateMachineForExecutionCommand,
  GetExecutionHistoryCommand,
  ListExecutionsCommand,
  ListStateMachinesCommand,
  SFNClient,
  type SFNClientConfig,
} from "@aws-sdk/client-sfn";
import type { AwsSdk } from "@faultline-mcp/aws";
import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import type { SfnOperation } from "./connection.ts";

/**
 * Returns a successful reply's JSON as it was sent. The SDK's own reader refuses a whole history
 * over one timestamp in an emulator's format, and drops the details of event types newer than it.
 */
class PlainJsonClient extends SFNClient {
  constructor(config: SFNClientConfig) {
    super(config);
    const replies = new WeakMap<object, object>();
    this.middlewareStack.add(
      (next) => async (args) => {
        const result = await next(args);
        const { response } = result;
        const json = successfulJson(response);
        if (json && isRecord(response)) {
          replies.set(response, json);
          response.body = Buffer.from("{}");
        }
        return result;
      },
      { step: "deserialize", priority: "low" },
    );
    this.middlewareStack.add(
      (next) => async (args) => {
        const result = await next(args);
        if (isRecord(result.response)) Object.assign(result.output, replies.get(result.response));
        return result;
      },
      { step: "build" },
    );
  }
}

function successfulJson(response: unknown): object | undefined {
  if (!isRecord(response) || response.statusCode !== 200) return undefined;
  const json = Buffer.isBuffer(response.body) ? parseJson(response.body.toString()) : undefined;
  return isRecord(json) ? json : undefined;
}

export const sdk: AwsSdk<SfnOperation> = {
  Client: PlainJsonClient,
  commands: {
    DescribeExecution: DescribeExecutionCommand,
    DescribeMapRun: DescribeMapRunCommand,
    DescribeStateMachine: DescribeStateMachineCommand,
    DescribeStateMachineForExecution: DescribeStateMachineForExecutionCommand,
    GetExecutionHistory: GetExecutionHistoryCommand,
    ListExecutions: ListExecutionsCommand,
    ListStateMachines: ListStateMachinesCommand,
  },
};
