import { connectToBin, describeContract, describeReplies, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsLambdaServer, createAwsLambda } from "../src/index.ts";
import { openFixture } from "./fixture.ts";
import { HOUR, setUp } from "./support.ts";

describeContract(awsLambdaServer, { serviceName: "Lambda", open: openFixture });

describeReplies(awsLambdaServer, { open: openFixture });

it("gives the same diagnosis from source, the built bin and the library", async () => {
  const { aws, fillDeadLetters, queueText } = await setUp();
  fillDeadLetters();
  const env = { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: aws.url };
  const bin = forTest(await connectToBin("aws-lambda", { env }));
  const input = { queue: "orders-dlq", ...HOUR };
  expect(await bin.text("diagnose_queue", input)).toBe(await queueText("orders-dlq"));
  expect(bin.stderr).toBe("");
  const library = forTest(createAwsLambda({ awsRegion: "us-east-1" }));
  expect(await library.diagnoseQueue(input)).toMatchObject({
    problems: [{ kind: "dead_letters" }],
  });
});
