import { FULL } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeClue, findClues, parseArn } from "../src/index.ts";

const ID = "8f5c2a1e-3b4d-4c6e-9a7f-0d1e2f3a4b5c";
const OTHER_ID = "11111111-2222-4333-8444-555555555555";
const HEX = "4bf92f3577b34da6a3ce929d0e0e4736";
const EXECUTION = "arn:aws:states:eu-west-1:123456789012:execution:orders:PAY-7";
const MACHINE = "arn:aws-cn:states:cn-north-1:123456789012:stateMachine:orders";
const EXPRESS = `arn:aws-us-gov:states:us-gov-west-1:123456789012:express:orders:a:${ID}`;
const CONSOLE = "https://eu-west-1.console.aws.amazon.com";
const region = "eu-west-1";
const account = "123456789012";
const group = { kind: "log_group", name: "/aws/lambda/charge", region };
const GROUP_ARN = "arn:aws:logs:eu-west-1:123456789012:log-group:/aws/lambda/charge";
const SMITH = `/o/${OTHER_ID}/projects/p/${OTHER_ID}`;

const CASES = [
  [EXECUTION, { kind: "execution", arn: EXECUTION }],
  [EXPRESS, { kind: "execution", arn: EXPRESS }],
  [MACHINE, { kind: "state_machine", arn: MACHINE }],
  [`${GROUP_ARN}:*`, { ...group, account, arn: GROUP_ARN }],
  [
    "arn:aws:lambda:eu-west-1:123456789012:function:charge:$LATEST",
    { kind: "lambda_function", name: "charge", region, account },
  ],
  [
    `arn:aws:ecs:eu-west-1:123456789012:task/prod/${HEX}`,
    { kind: "ecs_task", taskId: HEX, cluster: "prod", region, account },
  ],
  [
    "arn:aws:ecs:eu-west-1:123456789012:service/web",
    { kind: "ecs_service", service: "web", region, account },
  ],
  [
    `${CONSOLE}/states/home?region=eu-west-1#/v2/executions/details/${EXECUTION}`,
    { kind: "execution", arn: EXECUTION },
  ],
  [
    `https://console.amazonaws.cn/states/home#/statemachines/view/${encodeURIComponent(MACHINE)}?type=standard`,
    { kind: "state_machine", arn: MACHINE },
  ],
  [
    `${CONSOLE}/cloudwatch/home?region=eu-west-1#logsV2:log-groups/log-group/$252Faws$252Flambda$252Fcharge/log-events/2026$252F01$252F02$252F$255B$2524LATEST$255Dabc`,
    { ...group, stream: "2026/01/02/[$LATEST]abc" },
  ],
  [
    `${CONSOLE}/cloudwatch/home#logsV2:log-groups/log-group/$252Faws$252Flambda$252Fcharge$3FfilterPattern$3Dx`,
    group,
  ],
  [
    `${CONSOLE}/cloudwatch/home#logEventViewer:group=/aws/lambda/charge;stream=a`,
    { ...group, stream: "a" },
  ],
  [
    `${CONSOLE}/cloudwatch/home#logsV2:logs-insights$3FqueryDetail$3D~(end~0~editorString~'fields*20*40message~source~(~'*2faws*2flambda*2fcharge)~lang~'CWLI)`,
    group,
  ],
  [
    `${CONSOLE}/lambda/home#/functions/charge?tab=monitoring`,
    { kind: "lambda_function", name: "charge", region },
  ],
  [
    `${CONSOLE}/ecs/v2/clusters/prod/services/web/health?region=us-east-2`,
    { kind: "ecs_service", service: "web", cluster: "prod", region: "us-east-2" },
  ],
  [
    `${CONSOLE}/ecs/v2/clusters/prod/services/web/tasks/${HEX}/logs`,
    { kind: "ecs_task", taskId: HEX, cluster: "prod", region },
  ],
  [
    `https://smith.langchain.com${SMITH}/r/${ID}?poll=true`,
    { kind: "trace", id: ID, vendor: "langsmith" },
  ],
  [
    `https://llm.example.com/smith${SMITH}?peek=${OTHER_ID}&peeked_trace=${ID}`,
    { kind: "trace", id: ID, vendor: "langsmith" },
  ],
  [
    `http://localhost:3000/project/cm1/traces/${HEX}?observation=a`,
    { kind: "trace", id: HEX, vendor: "langfuse" },
  ],
  [
    "https://cloud.langfuse.com/project/cm1/traces?peek=my-trace",
    { kind: "trace", id: "my-trace", vendor: "langfuse" },
  ],
  [`https://us.cloud.langfuse.com/trace/${HEX}`, { kind: "trace", id: HEX, vendor: "langfuse" }],
  [`RequestId: ${ID}`, { kind: "lambda_request", requestId: ID }],
  [String.raw`{\"aws_request_id\": \"${ID}\"}`, { kind: "lambda_request", requestId: ID }],
  [
    `2026-01-02T03:04:05.678Z\t${ID}\tINFO\thi`,
    { kind: "lambda_request", requestId: ID, time: "2026-01-02T03:04:05.678Z" },
  ],
  [`trace_id=${HEX}`, { kind: "trace", id: HEX }],
  [`langfuse_trace_id: ${ID}`, { kind: "trace", id: ID, vendor: "langfuse" }],
  ["/aws/lambda/charge", { kind: "log_group", name: "/aws/lambda/charge" }],
  ["PAY-12", { kind: "ticket", key: "PAY-12" }],
  ["feature/PAY-12-fix-totals", { kind: "ticket", key: "PAY-12" }],
  [
    "https://acme.atlassian.net/browse/ISO-12?focusedCommentId=1",
    { kind: "ticket", key: "ISO-12", host: "acme.atlassian.net" },
  ],
  [
    "https://jira.example.com/boards/1?selectedIssue=PAY-12",
    { kind: "ticket", key: "PAY-12", host: "jira.example.com" },
  ],
  [
    "HADOOP-1 https://issues.example.org/jira/browse/HADOOP-1",
    { kind: "ticket", key: "HADOOP-1", host: "issues.example.org" },
  ],
] as const;

describe("findClues", () => {
  it.each(CASES)("reads %s, however it is wrapped", (text, clue) => {
    const wraps = [
      text,
      `See ${text}.`,
      `(${text}),`,
      JSON.stringify({ message: `see\n${text}\nnext` }),
      `"${text}"`,
      `[x](${text})`,
      `<${text}|x>`,
      `\`${text}\``,
    ];
    for (const wrapped of wraps) expect(findClues(wrapped), wrapped).toEqual([clue]);
  });

  it.each([
    "UTF-8 SHA-256 CVE-2024-1 ISO-8601 ISO-8859-1 TLS-1.3 US-EAST-1 GPT-4 ORA-12154 UTC-5",
    "ABCDEF12-1234-4234-8234-ABCDEFABCDEF and 12345678-ABCD-1234-ABCD-123456789012",
    "arn:aws:states:::lambda:invoke arn:aws:logs:eu-west-1:123456789012:log-group:/aws/lambda/*",
    `x-request-id: ${ID} (Service: S3; Request ID: ${ID}) trace_id=${"0".repeat(32)}`,
    `https://jaeger.example.com/trace/${HEX} https://smith.langchain.com/public/${ID}/r`,
    "https://console.aws.amazon.com.example.com/lambda/home#/functions/charge",
    "/home/me/aws/lambda/charge.py",
  ])("finds nothing in %s", (text) => expect(findClues(text)).toEqual([]));

  it("finds each planted clue once, in any company", () => {
    const planted = fc.array(fc.constantFrom(...CASES), { maxLength: 8 });
    const filler = fc.stringMatching(/^[a-z ,.\n]{0,20}$/);
    const property = fc.property(planted, filler, (cases, between) => {
      const found = findClues(cases.map(([text]) => text).join(` ${between} `));
      const expected = new Set(cases.map(([, clue]) => describeClue(clue)));
      expect(found.map(describeClue).sort()).toEqual([...expected].sort());
    });
    fc.assert(property, { seed: 1 });
  });

  it("never throws on a damaged clue", () => {
    const damage = [fc.constantFrom(...CASES), fc.nat(200), fc.string({ unit: "binary" })] as const;
    const property = fc.property(...damage, ([text], at, noise) => {
      expect(findClues(`${text.slice(0, at)}%${noise}${text.slice(at)}`)).toBeInstanceOf(Array);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });

  // At this size a quadratic scan takes minutes, and the runner's time limit fails it.
  it.each([
    "a",
    "A",
    " ",
    ".",
    "a.",
    "{",
    '"',
    '\\"',
    '{"a":',
    "\n",
    "arn:aws:",
    "https://",
    "A-1-",
    "/aws/lambda/",
    "#/aws/lambda/",
    "+ Exception Group Traceback (most recent call last):\n",
    "RequestId: ",
    " at a(",
    "  at a (b:1:1)\n",
    " Traceback (most recent call last):\n",
    "panic: ",
    "Error: ",
    "1:",
    "*a ",
    "\\",
    "{{",
    "[https://",
  ])("gets through half a megabyte of %j", FULL, (unit) => {
    const run = unit.repeat(500_000 / unit.length);
    for (const start of ["", `${CONSOLE}/cloudwatch/home#`, "Error: x\n  at "]) {
      expect(findClues(`${start}${run}!`).length).toBeLessThan(3);
    }
  });
});

describe("parseArn", () => {
  it("keeps the colons of a resource", () => {
    expect(parseArn(MACHINE)).toEqual({
      partition: "aws-cn",
      service: "states",
      region: "cn-north-1",
      account: "123456789012",
      resource: "stateMachine:orders",
    });
  });

  it.each(["", "arn:aws:s3", "arn:aws:s3:::", ` ${MACHINE}`])("refuses %j", (text) => {
    expect(parseArn(text)).toBeUndefined();
  });
});

it("keeps a log group apart from its namesake in another account", () => {
  const other = GROUP_ARN.replace("123456789012", "210987654321");
  expect(findClues(`${GROUP_ARN}:* and ${other}:log-stream:a`)).toEqual([
    { ...group, account, arn: GROUP_ARN },
    { ...group, account: "210987654321", arn: other },
  ]);
});

it("cuts a long error signature", () => {
  expect(findClues(`Error: ${"x".repeat(300)}`)).toEqual([
    { kind: "error", signature: `Error: ${"x".repeat(73)}…${"x".repeat(119)}` },
  ]);
});
