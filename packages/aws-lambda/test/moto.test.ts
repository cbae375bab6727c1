import {
  connectToBin,
  describeSuite,
  forSuite,
  forTest,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  redriveTo,
  startMoto,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";

describeSuite("aws-lambda on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  async function send(operation: string, input: object) {
    const headers = {
      "x-amz-target": `AmazonSQS.${operation}`,
      "content-type": "application/x-amz-json-1.0",
      authorization: "AWS4-HMAC-SHA256 Credential=testing/20240101/us-east-1/sqs/aws4_request",
    };
    const reply = await fetch(moto().url, { method: "POST", headers, body: JSON.stringify(input) });
    expect(reply.status, operation).toBe(200);
    return reply.json();
  }

  it("goes from a dead letter to its source, and leaves it there", {
    timeout: 60_000,
  }, async () => {
    await send("CreateQueue", { QueueName: "orders-dlq" });
    const Attributes = redriveTo("arn:aws:sqs:us-east-1:123456789012:orders-dlq", 1);
    const { QueueUrl } = await send("CreateQueue", { QueueName: "orders", Attributes });
    await send("SendMessage", { QueueUrl, MessageBody: "poison" });
    await send("ReceiveMessage", { QueueUrl, VisibilityTimeout: 0 });
    await send("ReceiveMessage", { QueueUrl, VisibilityTimeout: 0 });

    const env = { AWS_ENDPOINT_URL: moto().url, AWS_REGION: "us-east-1" };
    const client = forTest(await connectToBin("aws-lambda", { env }));
    expect(await client.text("diagnose_queue", { queue: "orders-dlq" })).toMatch(
      /`orders-dlq` holds 1 message\. It serves `orders`/,
    );
    expect(await client.text("diagnose_queue", { queue: QueueUrl })).toContain(
      "after 1 receive to `orders-dlq`, which holds 1",
    );
  });
});
