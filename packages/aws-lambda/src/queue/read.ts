// From a queue back to the queues that it takes dead letters from, and on to their consumers.
import { lambdaService } from "@faultline-mcp/aws/internal";
import { type Figure, readFigures, type Watched } from "../client/figures.ts";
import {
  type FunctionSettings,
  listTriggers,
  readFunction,
  type Trigger,
} from "../client/lambda.ts";
import type { Reading } from "../client/reading.ts";
import {
  findQueueUrl,
  listQueueUrls,
  type MessageMove,
  type QueueSettings,
  readLatestMove,
  readQueue,
  sqsService,
} from "../client/sqs.ts";
import { type Load, readLoad } from "../function/load.ts";

const METRICS = {
  depth: {
    name: "ApproximateNumberOfMessagesVisible",
    statistic: "Maximum",
    symptom: "backlog",
    unit: "messages",
  },
  age: {
    name: "ApproximateAgeOfOldestMessage",
    statistic: "Maximum",
    symptom: "backlog",
    unit: "s",
  },
  sent: { name: "NumberOfMessagesSent", statistic: "Sum", symptom: "traffic" },
  deleted: { name: "NumberOfMessagesDeleted", statistic: "Sum", symptom: "traffic" },
} satisfies Record<string, Watched>;

/** How many of a dead-letter queue's sources are read in full. */
const MOST_FOLLOWED = 5;

/** Here and below, an optional field is missing where it could not be read. */
export interface MeasuredQueue {
  settings: QueueSettings;
  figures?: Record<keyof typeof METRICS, Figure>;
}

export interface Consumer {
  /** Missing for a function that sends its own failed events to the queue. */
  trigger?: Trigger;
  name: string;
  settings?: FunctionSettings;
  load: Load;
}

export interface ConsumedQueue extends MeasuredQueue {
  consumers?: Consumer[];
}

export interface Surroundings {
  queue: ConsumedQueue;
  deadLetterQueue?: MeasuredQueue;
  /** Of the queues whose dead letters come here: all their URLs, and the first few in full. */
  sourceUrls?: string[];
  sources: ConsumedQueue[];
  /** Functions whose failed asynchronous events come here. */
  senders: Consumer[];
  latestMove?: MessageMove;
}

export async function readSurroundings(
  reading: Reading,
  QueueUrl: string,
  settings: QueueSettings,
): Promise<Surroundings> {
  const [queue, deadLetterQueue, upstream] = await Promise.all([
    readConsumed(reading, settings),
    readDeadLetterQueue(reading, settings),
    readSources(reading, QueueUrl, settings),
  ]);
  // Finding senders takes a list of every function, so it is left to queues that nothing explains.
  const isUnexplained = upstream.sourceUrls?.length === 0 && queue.consumers?.length === 0;
  const senders = isUnexplained ? await readSenders(reading, settings) : [];
  return { queue, deadLetterQueue, ...upstream, senders };
}

async function measure(reading: Reading, settings: QueueSettings): Promise<MeasuredQueue> {
  const figures = await readFigures(reading, "AWS/SQS", { QueueName: settings.name }, METRICS);
  return { settings, figures };
}

async function readConsumed(reading: Reading, settings: QueueSettings): Promise<ConsumedQueue> {
  const readConsumers = async (): Promise<Consumer[] | undefined> => {
    const triggers = await reading.optional("the triggers", lambdaService, (lambda) =>
      listTriggers(lambda, reading.call, { EventSourceArn: settings.arn }),
    );
    return triggers && Promise.all(triggers.map((each) => readConsumer(reading, each)));
  };
  const [measured, consumers] = await Promise.all([measure(reading, settings), readConsumers()]);
  return { ...measured, consumers };
}

async function readConsumer(reading: Reading, trigger: Trigger): Promise<Consumer> {
  const [name = "", qualifier] = trigger.function_arn.split(":").slice(6);
  return { trigger, ...(await readFunctionLoad(reading, name, qualifier)) };
}

async function readFunctionLoad(
  reading: Reading,
  name: string,
  qualifier?: string,
): Promise<Consumer> {
  const [settings, load] = await Promise.all([
    reading.optional("the function's settings", lambdaService, (lambda) =>
      readFunction(lambda, reading.call, name, qualifier),
    ),
    readLoad(reading, name),
  ]);
  return { name, settings, load };
}

async function readDeadLetterQueue(
  reading: Reading,
  { redrive }: QueueSettings,
): Promise<MeasuredQueue | undefined> {
  if (!redrive) return undefined;
  const { call } = reading;
  const settings = await reading.optional("the dead-letter queue", sqsService, async (sqs) =>
    readQueue(sqs, call, await findQueueUrl(sqs, call, redrive.dead_letter_queue)),
  );
  return settings && measure(reading, settings);
}

async function readSources(
  reading: Reading,
  QueueUrl: string,
  { arn }: QueueSettings,
): Promise<Pick<Surroundings, "sourceUrls" | "sources" | "latestMove">> {
  const { call } = reading;
  const sourceUrls = await reading.optional("the source queues", sqsService, (sqs) =>
    listQueueUrls(sqs, call, "ListDeadLetterSourceQueues", { QueueUrl }),
  );
  if (!sourceUrls?.length) return { sourceUrls, sources: [] };
  const readSource = async (url: string): Promise<ConsumedQueue[]> => {
    const settings = await reading.optional("a source queue", sqsService, (sqs) =>
      readQueue(sqs, call, url),
    );
    return settings ? [await readConsumed(reading, settings)] : [];
  };
  const [latestMove, ...sources] = await Promise.all([
    reading.optional("the redrives", sqsService, (sqs) => readLatestMove(sqs, call, arn)),
    ...sourceUrls.slice(0, MOST_FOLLOWED).map(readSource),
  ]);
  return { sourceUrls, sources: sources.flat(), latestMove };
}

async function readSenders(reading: Reading, { arn }: QueueSettings): Promise<Consumer[]> {
  const { call, target } = reading;
  const functions = await reading.optional("the list of functions", lambdaService, () =>
    call.service.functions(call, target),
  );
  const senders = (functions ?? []).filter(({ deadLetters }) => deadLetters === arn);
  return Promise.all(
    senders.slice(0, MOST_FOLLOWED).map(({ name }) => readFunctionLoad(reading, name)),
  );
}
