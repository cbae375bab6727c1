import { evidenceFrom, type XrayNode } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsXrayServer, type FaultyServiceResult } from "../src/index.ts";
import { serviceArguments } from "../src/links.ts";
import {
  CHARGE_FAILS,
  failedCharge,
  load,
  ONSET,
  setUp,
  shop,
  TRACE_ID,
  WINDOW,
} from "./support.ts";

const TOOL = "find_faulty_service";
const QUESTION = { service: "shop", ...WINDOW };
const SLOW_TABLE = {
  shop: { meanMs: 300 },
  lambda: { meanMs: 260 },
  function: { meanMs: 250 },
  table: { meanMs: 210 },
};

async function withGraph(top: XrayNode) {
  const account = await setUp();
  account.xray.addService(top);
  const result = async (args = {}): Promise<FaultyServiceResult> =>
    JSON.parse(await account.data.text(TOOL, { ...QUESTION, ...args }));
  return {
    ...account,
    result,
    text: (args = {}) => account.client.text(TOOL, { ...QUESTION, ...args }),
    suspects: async (args = {}) =>
      (await result(args)).suspects.map(({ name, type }) => `${name} ${type}`),
  };
}

const slowShop = (...calls: NonNullable<XrayNode["calls"]>): XrayNode => ({
  name: "shop",
  load: load(100, { meanMs: 300 }),
  calls,
});

it.each([
  ["a slow table, and none of its callers", shop(SLOW_TABLE), ["orders AWS::DynamoDB::Table"]],
  ["a function that throws", shop(CHARGE_FAILS), ["charge AWS::Lambda::Function"]],
  [
    "a throttled table",
    shop({ ...CHARGE_FAILS, table: { throttles: 20 } }),
    ["orders AWS::DynamoDB::Table"],
  ],
  [
    "the service, when nothing below explains it",
    shop({ shop: { meanMs: 900 }, search: { meanMs: 40 } }),
    ["shop AWS::ECS::Fargate", "search AWS::ECS::Fargate"],
  ],
  [
    "a cause that began ten minutes before start_time",
    shop(SLOW_TABLE, ONSET - 600_000),
    ["orders AWS::DynamoDB::Table"],
  ],
  [
    "a remote host that stands alone",
    slowShop({ name: "pay.example", type: "remote", load: load(20, { meanMs: 220 }) }),
    ["pay.example remote"],
  ],
  [
    "a service, and not the host name that it is called by",
    slowShop(
      { name: "lb.example", type: "remote", load: load(25, { meanMs: 230 }) },
      { name: "search", load: load(20, { meanMs: 220 }) },
    ),
    ["search null"],
  ],
  [
    "nobody when only traffic rose",
    shop({ shop: { requests: 900 }, search: { requests: 900 } }),
    [],
  ],
  ["nobody for a shift that reaches no caller", shop({ table: { faults: 30 } }), []],
])("names %s", async (_name, graph, expected) => {
  expect(await (await withGraph(graph)).suspects()).toEqual(expected);
});

it("does not let two services that call each other excuse each other", async () => {
  const inner: XrayNode = { name: "inner", load: load(20, { meanMs: 220 }) };
  const outer: XrayNode = { name: "outer", load: load(40, { meanMs: 240 }), calls: [inner] };
  inner.calls = [outer, inner];
  expect(await (await withGraph(slowShop(outer))).suspects()).toEqual(["inner null"]);
});

it("blames the caller of a new dependency, and names the dependency", async () => {
  const added = { name: "ordres", load: load(0, { requests: 100, meanMs: 200 }) };
  const isNew: XrayNode = {
    ...added,
    load: (time) => (time < ONSET ? { requests: 0, meanMs: 0 } : added.load(time)),
  };
  expect(await (await withGraph(slowShop(isNew))).text()).toMatch(
    /`shop` itself.*calls to `ordres` are new/,
  );
});

it("tells steady, another symptom, no requests and no baseline apart", async () => {
  expect(await (await withGraph(shop())).text()).toContain("Nothing below it moved");
  expect(await (await withGraph(shop(SLOW_TABLE))).text({ symptom: "faults" })).toMatch(
    /not get worse in faults[\s\S]*did get worse in latency/,
  );
  expect(await (await withGraph(shop({ shop: { requests: 0 } }))).text()).toContain(
    "no traced request in the window",
  );
  const born: XrayNode = {
    name: "shop",
    load: (time) => ({ requests: time < ONSET ? 0 : 9, meanMs: 5 }),
  };
  expect(await (await withGraph(born)).text()).toContain("nothing to compare with");
});

it("takes an ARN or a link, never a namesake's, and suggests a near name", async () => {
  const { client, suspects } = await withGraph(shop(SLOW_TABLE));
  const arn = (account: string) => `arn:aws:lambda:us-east-1:${account}:function:charge`;
  const table = ["orders AWS::DynamoDB::Table"];
  expect(await suspects({ service: arn("123456789012") })).toEqual(table);
  expect(
    await suspects(
      serviceArguments({ kind: "xray_service", name: "shop", account: "123456789012" }),
    ),
  ).toEqual(table);
  expect(await client.error(TOOL, { ...QUESTION, service: arn("210987654321") })).toContain(
    "in AWS account 210987654321",
  );
  expect(
    await (await withGraph(shop())).client.error(TOOL, { ...QUESTION, service: "shopp" }),
  ).toContain("Did you mean shop?");
});

it("reads a day within X-Ray's six hours a request, and refuses more", async () => {
  const { client, suspects } = await withGraph(shop(SLOW_TABLE));
  expect(await suspects({ end_time: "2025-03-05T12:00Z" })).toEqual([
    "orders AWS::DynamoDB::Table",
  ]);
  expect(await client.error(TOOL, { ...QUESTION, end_time: "2025-03-06" })).toContain(
    "longer than 24 hours",
  );
});

it("reads every page of a large graph", async () => {
  const quiet = Array.from({ length: 120 }, (_, index) => ({
    name: `part-${index}`,
    load: load(1),
  }));
  const { suspects } = await withGraph(
    slowShop(...quiet, { name: "last", load: load(20, { meanMs: 220 }) }),
  );
  expect(await suspects({ end_time: "2025-03-04T12:05Z" })).toEqual(["last null"]);
});

it("gives signals with their onset, and leads to a trace and to the function", async () => {
  const { xray } = await withGraph(shop(CHARGE_FAILS));
  xray.traces.set(TRACE_ID, failedCharge());
  const early = { ...QUESTION, start_time: "2025-03-04T11:55Z", end_time: "2025-03-04T12:15Z" };
  const { findings } = await evidenceFrom(
    awsXrayServer,
    { env: { AWS_REGION: "us-east-1" } },
    TOOL,
    early,
  );
  expect(findings).toMatchObject([
    { role: "signal", signal: { from: 0, to: 15, unit: "%", onset: "2025-03-04T12:00:00Z" } },
    {
      guess: expect.any(String),
      leads: [
        { clue: { kind: "xray_trace", id: TRACE_ID } },
        { clue: { kind: "lambda_function", name: "charge" } },
      ],
    },
  ]);
});

it("still ranks when it may not search for an example trace", async () => {
  const { aws, text } = await withGraph(shop(CHARGE_FAILS));
  aws.deny("GetTraceSummaries");
  expect(await text()).toMatch(/guess:\*\* `charge`[\s\S]*xray:GetTraceSummaries/);
});
