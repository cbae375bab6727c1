import type { AwsClient, AwsService } from "@faultline-mcp/aws";
import { type AwsPlace, findClues } from "@faultline-mcp/clues";
import { type Call, code, FaultlineError, formatTime, paginate } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** ReceiveMessage is left out on purpose: it hides a message, and can dead-letter it. */
export type SqsOperation =
  | "GetQueueAttributes"
  | "GetQueueUrl"
  | "ListDeadLetterSourceQueues"
  | "ListMessageMoveTasks"
  | "ListQueues";

export type SqsClient = AwsClient<SqsOperation>;

const READS = { concurrency: 8, perSecond: 20, burst: 20 };
const PAGE_SIZE = 1000;

const queueUrl = z.object({ QueueUrl: z.string() });

export const sqsService: AwsService<SqsOperation> = {
  name: "SQS",
  iamPrefix: "sqs",
  operations: {
    GetQueueAttributes: READS,
    GetQueueUrl: READS,
    ListDeadLetterSourceQueues: READS,
    ListMessageMoveTasks: READS,
    ListQueues: READS,
  },
  accountIn: (reply) => /\/(\d{12})\//.exec(queueUrl.safeParse(reply).data?.QueueUrl ?? "")?.[1],
  mayBeBlank: ["ListMessageMoveTasks", "ListQueues"],
  loadSdk: async () => (await import("./sqs-sdk.ts")).sdk,
};

export interface QueueSettings {
  name: string;
  arn: string;
  /** Messages now, as SQS estimates them. */
  visible: number;
  in_flight: number;
  delayed: number;
  visibility_timeout_s: number;
  retention_s: number;
  /** Where a message goes after `max_receive_count` receives. */
  redrive?: { dead_letter_queue: string; max_receive_count: number };
}

/** A redrive of a dead-letter queue's messages. */
export interface MessageMove {
  status: string;
  started_at: string;
  moved: number;
  failure_reason?: string;
}

const NAME = /^[\w-]{1,80}(?:\.fifo)?$/;
/** An emulator's queue URL has a host of its own, which tells no region. */
const PATH_OF_URL = /^\/(\d{12})\/([^/]+)$/;

export function parseQueue(text: string): AwsPlace & { name: string } {
  const given = text.trim();
  if (NAME.test(given)) return { name: given };
  const clue = findClues(given).find((found) => found.kind === "queue");
  if (clue) return clue;
  const path = URL.canParse(given) ? new URL(given).pathname : "";
  const [, account, name = ""] = PATH_OF_URL.exec(path) ?? [];
  if (NAME.test(name)) return { name, account };
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not an SQS queue's name, URL, ARN or console link.`,
  );
}

/** The name at the end of a queue's URL or ARN. */
export function queueName(urlOrArn: string): string {
  return urlOrArn.split(/[/:]/).at(-1) ?? urlOrArn;
}

const count = z.string().regex(/^\d+$/).transform(Number);
const redrivePolicy = z.object({
  deadLetterTargetArn: z.string(),
  maxReceiveCount: z.union([z.number(), count]),
});
const attributes = z.object({
  QueueArn: z.string(),
  ApproximateNumberOfMessages: count,
  ApproximateNumberOfMessagesNotVisible: count,
  ApproximateNumberOfMessagesDelayed: count,
  VisibilityTimeout: count,
  MessageRetentionPeriod: count,
  RedrivePolicy: z.string().transform(parseJson).pipe(redrivePolicy).optional(),
});

/** Only in the caller's own account, whose metrics and functions are read beside it. */
export async function findQueueUrl(sqs: SqsClient, call: Call, QueueName: string): Promise<string> {
  return (await sqs.send(call, "GetQueueUrl", { QueueName }, queueUrl)).QueueUrl;
}

export async function readQueue(
  sqs: SqsClient,
  call: Call,
  QueueUrl: string,
): Promise<QueueSettings> {
  const input = { QueueUrl, AttributeNames: Object.keys(attributes.shape) };
  const reply = z.object({ Attributes: attributes });
  const { Attributes: read } = await sqs.send(call, "GetQueueAttributes", input, reply);
  return {
    name: queueName(read.QueueArn),
    arn: read.QueueArn,
    visible: read.ApproximateNumberOfMessages,
    in_flight: read.ApproximateNumberOfMessagesNotVisible,
    delayed: read.ApproximateNumberOfMessagesDelayed,
    visibility_timeout_s: read.VisibilityTimeout,
    retention_s: read.MessageRetentionPeriod,
    redrive: read.RedrivePolicy && {
      dead_letter_queue: queueName(read.RedrivePolicy.deadLetterTargetArn),
      max_receive_count: read.RedrivePolicy.maxReceiveCount,
    },
  };
}

const NextToken = z.string().optional();
const urls = z.array(z.string());
const URL_PAGES = {
  ListQueues: z
    .object({ QueueUrls: urls.default([]), NextToken })
    .transform((page) => ({ urls: page.QueueUrls, next: page.NextToken })),
  ListDeadLetterSourceQueues: z
    .object({ queueUrls: urls, NextToken })
    .transform((page) => ({ urls: page.queueUrls, next: page.NextToken })),
};

export async function listQueueUrls(
  sqs: SqsClient,
  call: Call,
  operation: keyof typeof URL_PAGES,
  input: { QueueUrl?: string } = {},
): Promise<string[]> {
  // Without MaxResults, SQS stops at 1,000 and sends no token.
  const pages = paginate(sqs.source, (NextToken) =>
    sqs.send(call, operation, { ...input, MaxResults: PAGE_SIZE, NextToken }, URL_PAGES[operation]),
  );
  const found: string[] = [];
  for await (const page of pages) found.push(...page.urls);
  return found;
}

const moveTask = z.object({
  Status: z.string(),
  StartedTimestamp: z.number(),
  ApproximateNumberOfMessagesMoved: z.number().default(0),
  FailureReason: z.string().optional(),
});

export async function readLatestMove(
  sqs: SqsClient,
  call: Call,
  SourceArn: string,
): Promise<MessageMove | undefined> {
  const reply = z.object({ Results: z.array(moveTask).default([]) });
  const [task] = (await sqs.send(call, "ListMessageMoveTasks", { SourceArn }, reply)).Results;
  return (
    task && {
      status: task.Status,
      started_at: formatTime(task.StartedTimestamp),
      moved: task.ApproximateNumberOfMessagesMoved,
      failure_reason: task.FailureReason,
    }
  );
}
