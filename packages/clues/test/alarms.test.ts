import { expect, it } from "vitest";
import { findClues, findCluesInQuery } from "../src/index.ts";

const ARN = "arn:aws:cloudwatch:eu-west-1:123456789012:alarm:pack-errors";
const sns = (Namespace) => ({
  StateChangeTime: "2031-03-04T10:00:00.000+0000",
  AlarmArn: ARN,
  Trigger: { Namespace, Dimensions: [{ value: "pack", name: "FunctionName" }] },
});
const PLACE = { region: "eu-west-1", account: "123456789012" };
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
    { kind: "alarm", name: "pack-errors", ...PLACE, time: "2031-03-04T10:00:00.000Z" },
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
  expect(findClues(JSON.stringify(sns("AWS/CloudFront")))).toMatchObject([{ kind: "alarm" }]);
});

it("finds the service of an ECS alarm", () => {
  const mail = `${ARN}\nAWS/ECS\n- Dimensions: [ServiceName = web] [ClusterName = prod]`;
  expect(findClues(mail)).toMatchObject([
    { kind: "alarm" },
    { kind: "ecs_service", service: "web", cluster: "prod" },
  ]);
});

const NAME = "Bob's 5xx > 1% (prod/é)";
const SPACED = ARN.replace("pack-errors", NAME);
const PAGE = "https://eu-west-1.console.aws.amazon.com";
const encoded = encodeURIComponent(NAME).replace(
  /['()]/g,
  (each) => `%${each.charCodeAt(0).toString(16)}`,
);

it.each([
  ["its ARN", SPACED],
  [
    "a console link",
    `${PAGE}/cloudwatch/home?region=eu-west-1#alarmsV2:alarm/${encoded.replaceAll("%20", "+").replaceAll("%", "$")}?~(search~'x)`,
  ],
  ["a mail's link", `${PAGE}/cloudwatch/deeplink.js?region=eu-west-1#alarmsV2:alarm/${encoded}`],
  ["a mail's subject", `Fwd: ALARM: “${NAME}” in EU (Ireland)`],
  [
    "a chat line",
    `:rotating_light: CloudWatch Alarm | ${NAME} | eu-west-1 | Account: 123456789012`,
  ],
  ["a Lambda action", JSON.stringify({ alarmArn: SPACED, alarmData: { alarmName: NAME } })],
  [
    "JSON in ASCII",
    JSON.stringify({ Message: JSON.stringify({ AlarmArn: SPACED }).replace("é", "\\u00e9") }),
  ],
  [
    "a composite's notice",
    JSON.stringify({ TriggeringChildren: [{ Arn: ARN }], AlarmArn: SPACED }),
  ],
])("finds an alarm with an awkward name in %s", (_, text) => {
  expect(findClues(text)).toMatchObject([{ kind: "alarm", name: NAME, region: "eu-west-1" }]);
});

const arn = (service, resource) => `arn:aws:${service}:eu-west-1:123456789012:${resource}`;
const BALANCER = "app/shop/50dc6c495c0c9188";
const GROUP = "targetgroup/web/73e2d6bc24d8a067";

it.each([
  [`see ${ARN}.`, "alarm", "pack-errors"],
  ["alarm pack-errors", "alarm", "pack-errors"],
  [arn("elasticloadbalancing", `loadbalancer/${BALANCER}`), "load_balancer", BALANCER],
  [
    `${PAGE}/ec2/home#TargetGroup:targetGroupArn=${arn("elasticloadbalancing", GROUP)}`,
    "target_group",
    GROUP,
  ],
  ["arn:aws:apigateway:eu-west-1::/apis/a1b2c3d4e5/stages/prod", "api_stage", "a1b2c3d4e5/prod"],
  [arn("dynamodb", "table/orders/index/by-day"), "dynamodb_table", "orders"],
  [`${PAGE}/dynamodbv2/home?region=eu-west-1#table?name=orders`, "dynamodb_table", "orders"],
  [arn("rds", "db:ledger"), "rds_instance", "ledger"],
  [`${PAGE}/rds/home#database:id=ledger;is-cluster=false`, "rds_instance", "ledger"],
])("reads %s", (query, kind, name) => {
  expect(findCluesInQuery(query)).toMatchObject([{ kind, name }]);
});

it.each([
  ["lambda errors", []],
  ["Lambda throttling", []],
  ["Alert #912: texts-are-late is ALARM (P2) Ack", [{ kind: "name", name: "texts-are-late" }]],
  ["lambda `errors`", [{ kind: "lambda_function", name: "errors" }]],
  ["lambda pay-errors", [{ kind: "lambda_function", name: "pay-errors" }]],
])("tells a name from a complaint or a priority in %s", (query, clues) => {
  expect(findCluesInQuery(query)).toEqual(clues);
});
