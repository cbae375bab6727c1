import {
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  ListDeadLetterSourceQueuesCommand,
  ListMessageMoveTasksCommand,
  ListQueuesCommand,
  SQSClient,
  type SQSClientConfig,
} from "@aws-sdk/client-sqs";
import type { AwsSdk } from "@faultline-mcp/aws";
import type { SqsOperation } from "./sqs.ts";

/** By default the SDK sends its signed request to whichever host a queue's URL names. */
class FixedEndpointClient extends SQSClient {
  constructor(config: SQSClientConfig) {
    super({ ...config, useQueueUrlAsEndpoint: false });
  }
}

export const sdk: AwsSdk<SqsOperation> = {
  Client: FixedEndpointClient,
  commands: {
    GetQueueAttributes: GetQueueAttributesCommand,
    GetQueueUrl: GetQueueUrlCommand,
    ListDeadLetterSourceQueues: ListDeadLetterSourceQueuesCommand,
    ListMessageMoveTasks: ListMessageMoveTasksCommand,
    ListQueues: ListQueuesCommand,
  },
};
