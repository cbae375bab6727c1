import { expect, it } from "vitest";
import { findClues } from "../src/index.ts";

const ARN = "arn:aws:cloudwatch:eu-west-1:123456789012:alarm:pack-errors";
const sns = (Namespace) => ({
  StateChangeTime: "2031-03-04T10:00:00.000+0000",
  AlarmArn: ARN,
  Trigger: { Namespace, Dimensions: [{ value: "pack", name: "FunctionName" }] },
});
const metric = { namespace: "AWS/Lambda", dimensions: { FunctionName: "pack" } };

it.each([
  ["SNS's JSON", JSON.stringify(sns("AWS/Lambda"), null, 2)],
  ["SNS's envelope", JSON.stringify({ Message: JSON.stringify(sns("AWS/Lambda")) })],
  ["its history", JSON.stringify({ a: JSON.stringify({ b: JSON.stringify(sns("AWS/Lambda")) }) })],
  ["Python's print", JSON.stringify(sns("AWS/Lambda")).replaceAll('"', "'")],
  ["an event", JSON.stringify({ time: "2031-03-04T10:00:00Z", resources: [ARN], metric })],
  [
    "an email",
    `- Timestamp:  Tuesday 04 March, 2031 10:00:00 UTC\n- Alarm Arn: ${ARN}\n- MetricNamespace: AWS/Lambda\n- Dimensions: [FunctionName = pack]`,
  ],
])("finds the function and the time of an alarm in %s", (_, text) => {
  expect(findClues(text)).toEqual([
    {
      kind: "lambda_function",
      name: "pack",
      region: "eu-west-1",
      account: "123456789012",
      before: "2031-03-04T10:00:00.000Z",
    },
  ]);
});

it("takes no function from an alarm on another service", () => {
  expect(findClues(JSON.stringify(sns("AWS/CloudFront")))).toEqual([]);
});

it("finds the service of an ECS alarm", () => {
  const mail = `${ARN}\nAWS/ECS\n- Dimensions: [ServiceName = web] [ClusterName = prod]`;
  expect(findClues(mail)).toMatchObject([{ kind: "ecs_service", service: "web", cluster: "prod" }]);
});
