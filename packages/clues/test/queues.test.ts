import { expect, it } from "vitest";
import { findClues, findCluesInQuery } from "../src/index.ts";

const QUEUE_URL = "https://sqs.eu-west-1.amazonaws.com/123456789012/orders.fifo";
const CONSOLE = "https://eu-west-1.console.aws.amazon.com/sqs/v3/home?region=eu-west-1";

it.each([
  "Sent to arn:aws:sqs:eu-west-1:123456789012:orders.fifo.",
  `{"QueueUrl":"${QUEUE_URL}"}`,
  "https://eu-west-1.queue.amazonaws.com/123456789012/orders.fifo",
  "https://vpce-0a1b-c2d3.sqs.eu-west-1.vpce.amazonaws.com/123456789012/orders.fifo",
  `${CONSOLE}#/queues/${encodeURIComponent(QUEUE_URL)}/send-receive`,
])("finds the queue in %s", (text) => {
  expect(findClues(text)).toEqual([
    { kind: "queue", name: "orders.fifo", region: "eu-west-1", account: "123456789012" },
  ]);
});

it.each([
  "arn:aws:sqs:eu-west-1:123456789012:orders-*",
  "https://sqs.eu-west-1.amazonaws.com/",
  "https://sqs.eu-west-1.amazonaws.com.example.test/123456789012/orders",
  `${CONSOLE}#/queues`,
])("finds no queue in %s", (text) => {
  expect(findClues(text)).toEqual([]);
});

it("reads a queue's name in a query", () => {
  expect(findCluesInQuery("SQS queue orders-dlq")).toEqual([{ kind: "queue", name: "orders-dlq" }]);
});
