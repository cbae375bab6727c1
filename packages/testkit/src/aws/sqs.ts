import * as z from "zod";
import { ACCOUNT, type AwsApi, type AwsCall, AwsRefusal, operation } from "./json-protocol.ts";

/** Under AWS's own names. Values are sent as strings. */
type Attributes = Record<string, string | number>;

export interface StoredQueue {
  name: string;
  url: string;
  arn: string;
  attributes: Attributes;
  /** As ListMessageMoveTasks gives them, newest first. */
  moves: object[];
}

const USUAL: Attributes = {
  ApproximateNumberOfMessages: 0,
  ApproximateNumberOfMessagesNotVisible: 0,
  ApproximateNumberOfMessagesDelayed: 0,
  VisibilityTimeout: 30,
  MessageRetentionPeriod: 345_600,
};

const QueueUrl = z.string();
const paging = {
  MaxResults: z.int().min(1).max(1000).optional(),
  NextToken: z.string().optional(),
};
const AttributeNames = z
  .array(z.enum(["All", "QueueArn", "RedrivePolicy", ...Object.keys(USUAL)]))
  .default([]);

/** SQS's reads. It has no ReceiveMessage. Serve it with `startLogsStandIn(new SqsApi())`. */
export class SqsApi implements AwsApi {
  readonly targetPrefix = "AmazonSQS";
  readonly iamPrefix = "sqs";
  readonly #queues = new Map<string, StoredQueue>();

  readonly operations = {
    GetQueueUrl: operation(z.strictObject({ QueueName: z.string() }), ({ QueueName }, call) => ({
      QueueUrl: this.#find(call, ({ name }) => name === QueueName).url,
    })),
    GetQueueAttributes: operation(z.strictObject({ QueueUrl, AttributeNames }), (input, call) => {
      const { attributes, arn } = this.#find(call, ({ url }) => url === input.QueueUrl);
      const asked = Object.entries({ ...attributes, QueueArn: arn })
        .filter(([name]) => input.AttributeNames.some((each) => each === name || each === "All"))
        .map(([name, value]) => [name, String(value)]);
      return asked.length > 0 ? { Attributes: Object.fromEntries(asked) } : {};
    }),
    ListQueues: operation(z.strictObject(paging), (input, call) => {
      const { urls, NextToken } = pageOf(this.#queuesOf(call), input);
      return urls.length > 0 ? { QueueUrls: urls, NextToken } : {};
    }),
    ListDeadLetterSourceQueues: operation(
      z.strictObject({ QueueUrl, ...paging }),
      (input, call) => {
        const { arn } = this.#find(call, ({ url }) => url === input.QueueUrl);
        const sources = this.#queuesOf(call).filter(({ attributes }) =>
          String(attributes.RedrivePolicy).includes(`"${arn}"`),
        );
        const { urls, NextToken } = pageOf(sources, input);
        return { queueUrls: urls, NextToken };
      },
    ),
    ListMessageMoveTasks: operation(z.strictObject({ SourceArn: z.string() }), (input, call) => ({
      Results: this.#find(call, ({ arn }) => arn === input.SourceArn).moves.slice(0, 1),
    })),
  };

  /** Adds a queue, or replaces it. */
  add(
    name: string,
    attributes: Attributes = {},
    region = "us-east-1",
    account = ACCOUNT,
  ): StoredQueue {
    const queue = {
      name,
      url: `https://sqs.${region}.amazonaws.com/${account}/${name}`,
      arn: `arn:aws:sqs:${region}:${account}:${name}`,
      attributes: { ...USUAL, ...attributes },
      moves: [],
    };
    this.#queues.set(queue.arn, queue);
    return queue;
  }

  #queuesOf({ region, account }: AwsCall): StoredQueue[] {
    return [...this.#queues.values()].filter(({ arn }) => arn.includes(`:${region}:${account}:`));
  }

  #find(call: AwsCall, matches: (queue: StoredQueue) => boolean): StoredQueue {
    const queue = this.#queuesOf(call).find(matches);
    if (queue) return queue;
    throw new AwsRefusal("QueueDoesNotExist", "The specified queue does not exist.");
  }
}

/** The attribute of a queue whose dead letters go to another. */
export function redriveTo(deadLetterTargetArn: string, maxReceiveCount = 5): Attributes {
  return { RedrivePolicy: JSON.stringify({ deadLetterTargetArn, maxReceiveCount }) };
}

/** As in AWS, there is a token only if `MaxResults` was set. */
function pageOf(
  queues: StoredQueue[],
  { MaxResults, NextToken = "0" }: { MaxResults?: number; NextToken?: string },
): { urls: string[]; NextToken?: string } {
  const end = Number(NextToken) + (MaxResults ?? 1000);
  const urls = queues.slice(Number(NextToken), end).map(({ url }) => url);
  return { urls, NextToken: MaxResults && end < queues.length ? String(end) : undefined };
}
