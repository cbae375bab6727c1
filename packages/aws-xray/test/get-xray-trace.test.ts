import { findClues } from "@faultline-mcp/clues";
import { evidenceFrom, type XraySegmentDocument } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsXrayServer } from "../src/index.ts";
import { traceArguments } from "../src/links.ts";
import { failedCharge, idOf, REQUEST_ID, segment, setUp, TRACE_ID, WINDOW } from "./support.ts";

const TOOL = "get_xray_trace";
const HEX = TRACE_ID.slice(2).replace("-", "");

async function withTrace(segments: XraySegmentDocument[] = failedCharge()) {
  const account = await setUp();
  account.xray.traces.set(TRACE_ID, segments);
  return {
    ...account,
    read: (args = {}) => account.client.text(TOOL, { trace_id: TRACE_ID, ...args }),
  };
}

it("leads with the exception, from an id, a header or a link", async () => {
  const { read } = await withTrace();
  for (const trace_id of [
    ` ${TRACE_ID.toUpperCase()}\n`,
    HEX,
    `traceparent: 00-${HEX}-00f067aa0ba902b7-01`,
    `X-Amzn-Trace-Id: Self=1-67c6eb7c-${"f".repeat(24)};Root=${TRACE_ID};Sampled=1`,
    `https://us-east-1.console.aws.amazon.com/cloudwatch/home?region=us-east-1#xray:traces/${TRACE_ID}?~(query~())`,
    `https://console.aws.amazon.com/xray/home?region=us-east-1#/traces/${TRACE_ID}`,
  ]) {
    expect(await read({ trace_id })).toMatch(/^\*\*.*ailed at\*\* `charge`[\s\S]*KeyError: 'sku'/);
  }
});

it("leads on to the Lambda request, in the function's own account and region", async () => {
  await withTrace();
  const env = { AWS_REGION: "us-east-1" };
  const { findings } = await evidenceFrom(awsXrayServer, { env }, TOOL, { trace_id: TRACE_ID });
  expect(findings[0]).toMatchObject({ role: "failure", error: "KeyError: 'sku'" });
  expect(findings[0]?.lines?.[1]).toContain("cart.py");
  expect(findings[0]?.leads?.[0]?.clue).toMatchObject({
    kind: "lambda_request",
    requestId: REQUEST_ID,
    functionName: "charge",
    region: "eu-west-1",
    account: "210987654321",
  });
});

it("leads with the slowest segment when the only error is a handled 404", async () => {
  const miss = segment(2, "S3", [0, 10], { error: true, http: { response: { status: 404 } } });
  const subsegments = [miss, segment(3, "db", [10, 900])];
  const { read } = await withTrace([segment(1, "shop", [0, 1000], { subsegments })]);
  expect(await read()).toMatch(/^\*\*Slowest:\*\* `db` .* in `shop`, with 890 ms[\s\S]*succeeded/);
});

it("does not call a trace a success when a function that it started failed", async () => {
  const [, lambda, code] = failedCharge();
  const root = segment(2, "shop", [0, 15]);
  const { read } = await withTrace([root, lambda, code].filter((each) => each !== undefined));
  expect(await read()).toMatch(/^\*\*A segment failed[\s\S]*KeyError/);
});

it("finds an exception by its id, and its cause", async () => {
  const exceptions = [
    { id: "e1", type: "OrderException", message: "could not save", cause: "e2" },
    {
      id: "e2",
      type: "SQLException",
      message: "deadlock",
      stack: [{ path: "Db.java", line: 7, label: "Db.save" }],
    },
  ];
  const subsegments = [
    segment(2, "db", [0, 10], { fault: true, cause: { exceptions } }),
    segment(3, "log", [20, 30]),
  ];
  const { read } = await withTrace([
    segment(1, "shop", [0, 40], { fault: true, cause: "e1", subsegments }),
  ]);
  expect(await read()).toMatch(
    /^\*\*Failed at\*\* `db`[\s\S]*Caused by: SQLException: deadlock\n\tat Db.save\(Db.java:7\)/,
  );
});

it("folds a large trace, lists it by offset, and opens a segment with its secrets masked", async () => {
  const metadata = { password: "plum-orchard-one" };
  const subsegments = Array.from({ length: 500 }, (_, index) =>
    segment(index + 2, "query", [index, index + 1], {
      metadata,
      sql: { sanitized_query: "SELECT ?" },
    }),
  );
  const { read } = await withTrace([segment(1, "shop", [0, 500], { subsegments })]);
  const overview = await read();
  expect(overview).toContain("query ×500");
  expect(overview.length).toBeLessThan(2500);
  expect(await read({ offset: 501 })).toContain(idOf(501));
  const opened = await read({ segment_id: idOf(501) });
  expect(opened).toContain("SELECT ?");
  expect(opened).not.toContain(metadata.password);
});

it("says when a segment could not be parsed", async () => {
  const { read } = await withTrace([
    segment(1, "shop", [0, 5], { subsegments: [{ name: "no id" }] }),
  ]);
  expect(await read()).toContain("**Partial result.** 1 segment could not be parsed");
});

it("waits for Transaction Search, and never takes a failed retrieval for a missing trace", async () => {
  const { xray, client, read } = await withTrace();
  xray.usesTransactionSearch = true;
  expect(await read(WINDOW)).toContain("KeyError");
  expect(await client.error(TOOL, { trace_id: TRACE_ID })).toMatch(
    /no trace.*Transaction Search was read from/,
  );
  xray.retrievalStatus = "FAILED";
  expect(await client.error(TOOL, { trace_id: TRACE_ID, ...WINDOW })).toContain("ended as FAILED");
});

it("says that a missing trace proves nothing, and what could not be checked", async () => {
  const { aws, client } = await setUp();
  expect(await client.error(TOOL, { trace_id: TRACE_ID })).toMatch(/proves nothing.*samples/);
  expect(
    await client.error(TOOL, { trace_id: `Root=${TRACE_ID};Parent=53995c3f42cd8ad8;Sampled=0` }),
  ).toContain("was not sampled");
  expect(
    await client.error(TOOL, {
      trace_id: "https://console.aws.amazon.com/cloudwatch/home#xray:traces/query",
    }),
  ).toContain("holds no trace id");
  aws.deny("GetTraceSegmentDestination");
  expect(await client.error(TOOL, { trace_id: TRACE_ID })).toMatch(
    /could not be checked.*xray:GetTraceSegmentDestination/,
  );
});

it("keeps a clue's account, and reads no other", async () => {
  const { client, read } = await withTrace();
  const inAccount = (account: string) =>
    traceArguments({ kind: "xray_trace", id: TRACE_ID, account });
  expect(await read(inAccount("123456789012"))).toContain("account 123456789012");
  expect(await client.error(TOOL, inAccount("210987654321"))).toContain(
    "in AWS account 210987654321",
  );
});

it("finds a trace in Lambda's report, with whether it was sampled", () => {
  const report = (sampled: boolean) =>
    findClues(`XRAY TraceId: ${TRACE_ID}\tSegmentId: ${idOf(1)}\tSampled: ${sampled}\t`);
  expect(report(true)).toEqual([{ kind: "xray_trace", id: TRACE_ID }]);
  expect(report(false)).toEqual([{ kind: "xray_trace", id: TRACE_ID, isUnsampled: true }]);
});

it("leads on to the ECS task in which a segment failed", async () => {
  const taskId = "0123456789abcdef0123456789abcdef";
  const aws = { ecs: { task_arn: `arn:aws:ecs:us-east-1:123456789012:task/prod/${taskId}` } };
  await withTrace([segment(1, "shop", [0, 5], { origin: "AWS::ECS::Fargate", fault: true, aws })]);
  const env = { AWS_REGION: "us-east-1" };
  const { findings } = await evidenceFrom(awsXrayServer, { env }, TOOL, { trace_id: TRACE_ID });
  expect(findings[0]?.leads).toMatchObject([{ clue: { kind: "ecs_task", taskId } }]);
});
