import {
  describeSuite,
  forSuite,
  LAMBDA_ENVIRONMENT_VALUE,
  lambdaStream,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  startMoto,
} from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { getLambdaInvocation } from "../src/tools/get-lambda-invocation.ts";
import {
  connectToLambdaTool,
  GROUP,
  id,
  iso,
  logOf,
  run,
  setUpLambda,
  T,
  TOOL,
} from "./lambda-support.ts";

const MINUTE = 60_000;
const ARN = "arn:aws:lambda:us-east-1:123456789012:function:charge";
const retried = [
  ...run(1, { ending: "exception", init: ["loading"], lines: ["order 7"] }),
  ...run(1, { start: T + MINUTE, ending: "timeout" }),
  ...run(1, { start: T + 3 * MINUTE, stream: lambdaStream(1) }),
];

it("has a short entry in the tool list", async () => {
  const { client } = await setUpLambda();
  expect(JSON.stringify((await client.tools())[0]).length).toBeLessThanOrEqual(950);
});

describe("finding the log", () => {
  it.each([
    { function_name: ARN },
    { function_name: `${ARN}:live` },
    { function_name: "charge:live" },
    { function_name: "123456789012:function:charge" },
    {
      function_name:
        "https://us-east-1.console.aws.amazon.com/lambda/home#/functions/charge/aliases/live",
    },
    { function_name: "", log_group_name: "/shared" },
  ])("takes %j", async (args) => {
    const { store, lambda, ask } = await setUpLambda();
    lambda.add("charge:live", "/shared");
    store.add(GROUP, run(1));
    store.add("/shared", run(2, { stream: lambdaStream(0, "charge") }));
    const isShared = /live|shared/.test(JSON.stringify(args));
    expect(await ask(args)).toContain(`Invocation ${id(isShared ? 2 : 1)} of charge`);
  });

  it("keeps to the function, and to a version, in a shared group", async () => {
    const { store, lambda, ask } = await setUpLambda("--json");
    for (const name of ["pay", "pay:3"]) lambda.add(name, "/shared");
    store.add("/shared", [
      ...run(1, { ending: "timeout", stream: lambdaStream(1, "pay", "3") }),
      ...run(2, { ending: "timeout", stream: lambdaStream(2, "pay", "4"), start: T + 1000 }),
      ...run(3, { ending: "timeout", stream: lambdaStream(3, "pay-out"), start: T + 2000 }),
    ]);
    const text = await ask({ function_name: "pay" });
    expect(JSON.parse(text).invocation.request_id).toBe(id(2));
    expect(text).not.toContain(LAMBDA_ENVIRONMENT_VALUE);
    expect(await ask({ function_name: "pay:3" })).toContain(id(1));
  });

  it("does not take another account's function for our own", async () => {
    const { store, ask } = await setUpLambda();
    store.add(GROUP, run(1));
    store.add(GROUP, run(2), { account: "210987654321" });
    expect(await ask({ function_name: ARN.replace("123456789012", "210987654321") })).toContain(
      id(2),
    );
  });

  it("tries the default group when the configuration is denied, and says so", async () => {
    const { store, lambda, ask, client } = await setUpLambda();
    lambda.deny();
    store.add(GROUP, run(1));
    expect(await ask()).toMatch(/default log group was tried.*lambda:GetFunctionConfiguration/);
    expect(await client.error(TOOL, { function_name: "chrage" })).toMatch(
      /Did you mean \/aws\/lambda\/charge\? That is only the default group/,
    );
  });

  it.each([
    [{}, "Give function_name or log_group_name"],
    [{ function_name: "arn:aws:sqs:us-east-1:123456789012:charge" }, "is not a Lambda function's"],
    [{ function_name: "charge", request_id: 'a" "b' }, "is not a request id"],
  ])("refuses %j", async (args, words) => {
    const { client } = await setUpLambda();
    expect(await client.error(TOOL, args)).toContain(words);
  });

  it("tells none from a search that failed", async () => {
    const { aws, store, ask, client } = await setUpLambda();
    store.add(GROUP, run(1, { lines: [`calling ${id(9)}`] }));
    expect(await ask({ request_id: id(9) })).toMatch(
      /^No invocation with .* in \/aws\/lambda\/charge \(us-east-1/,
    );
    aws.deny("FilterLogEvents");
    for (const args of [{}, { request_id: id(1) }, { time: iso(T) }]) {
      expect(await client.error(TOOL, { function_name: "charge", ...args })).toContain(
        "logs:FilterLogEvents",
      );
    }
  });
});

describe("choosing the invocation", () => {
  it("lists each attempt, and shows the last or the one at a time", async () => {
    const { aws, store, data } = await setUpLambda("--json");
    aws.logs.scanLimit = 5;
    store.add(GROUP, retried);
    const last = await data({ request_id: id(1) });
    expect(last.attempts.map(({ outcome }) => outcome)).toEqual([
      "exception",
      "timeout",
      "completed",
    ]);
    expect(last.invocation.attempt).toBe(3);
    const first = await data({ request_id: id(1), time: iso(T) });
    expect(first.invocation).toMatchObject({
      attempt: 1,
      outcome: "exception",
      init_duration_ms: 240,
    });
  });

  it("says when a request has more attempts than it lists", async () => {
    const { store, ask } = await setUpLambda();
    for (let n = 0; n < 11; n++)
      store.add(GROUP, run(1, { start: T + n * 1000, ending: "timeout" }));
    expect(await ask()).toContain("more than the 10 attempts");
  }, 30_000);

  it("prefers a failure at a time, and lists the others that ran then", async () => {
    const { store, ask } = await setUpLambda();
    store.add(GROUP, [
      ...run(1, { start: T - 10 * MINUTE, durationMs: 14 * MINUTE, stream: lambdaStream(1) }),
      ...run(2, {
        start: T - 2000,
        durationMs: 3000,
        ending: "exception",
        stream: lambdaStream(2),
      }),
      ...run(3, { start: T + 5000, ending: "timeout" }),
    ]);
    const text = await ask({ time: iso(T) });
    expect(text).toMatch(new RegExp(`^Invocation ${id(2)}.*\n+This is a match by time`));
    expect(text).toContain(`| ${id(1)} |`);
    expect(text).not.toContain(id(3));
    expect(await ask({ time: iso(T + 5 * MINUTE) })).toMatch(
      new RegExp(`${id(1)}.*\n+No invocation was found running`),
    );
  });

  it("reads all of an invocation that began before the range", async () => {
    const { store, ask } = await setUpLambda();
    store.add(GROUP, run(1, { durationMs: 10 * MINUTE, lines: ["early"], ending: "timeout" }));
    expect(logOf(await ask({ start_time: iso(T + 9 * MINUTE) }))).toContain("early");
  });

  it("says when it falls back to the latest", async () => {
    const { store, ask } = await setUpLambda();
    store.add(GROUP, [...run(1), ...run(2, { start: T + 1000 })]);
    expect(await ask()).toMatch(
      new RegExp(`${id(2)}.*\n+No timeout, crash or unhandled exception was found`),
    );
  });
});

it.each([[[]], [["--json"]]])(
  "pages a long invocation, outcome first (%j)",
  async (flags) => {
    const { store, client } = await setUpLambda(...flags);
    const lines = Array.from({ length: 1200 }, (_, index) => `row ${index}`);
    store.add(GROUP, run(1, { lines, ending: "exception" }));
    const pages = await client.pages(TOOL, { log_group_name: GROUP });
    expect(pages.length).toBeGreaterThan(1);
    expect(pages[0].slice(0, 1500)).toContain("/var/task/app.py");
    expect(pages[0]).toContain("row 1199");
    const shown = pages.flatMap((page) =>
      flags.length > 0 ? JSON.parse(page).lines.map(({ message }) => message.trim()) : logOf(page),
    );
    expect(shown.filter((line) => line.startsWith("row"))).toEqual(lines);
  },
  30_000,
);

it("reads an Infrequent Access group by a billed query, unless that is forbidden", async () => {
  const { aws, store, ask } = await setUpLambda();
  store.add(GROUP, run(1, { ending: "exception", lines: ["order 7"] }), {
    logGroupClass: "INFREQUENT_ACCESS",
  });
  const free = await connectToLambdaTool(aws.url, "--max-scan-gb", "0");
  expect(await free.error(TOOL, { function_name: "charge" })).toMatch(/Infrequent Access.*forbids/);
  expect(aws.calls("StartQuery")).toEqual([]);
  const text = await ask();
  expect(text).toMatch(/unhandled exception.*which is billed/s);
  expect(logOf(text).map((line) => line.split(" ")[0])).toEqual([
    "START",
    "order",
    "[ERROR]",
    "END",
    "REPORT",
  ]);
}, 30_000);

it("follows clues that name a place, and gives the exception and a trace as clues", async () => {
  const { store, data } = await setUpLambda("--json");
  const trace = "ab".repeat(16);
  store.add(GROUP, run(1, { ending: "exception", lines: [`trace_id=${trace}`] }));
  const follow = getLambdaInvocation.follows.lambda_request;
  const clue = { kind: "lambda_request", requestId: id(1) };
  expect(follow(clue, {})).toBeUndefined();
  const { clues } = await data(follow({ ...clue, logGroup: GROUP, time: iso(T) }, {}));
  expect(clues).toMatchObject([{ signature: "KeyError: 'sku'" }, { id: trace }, { name: GROUP }]);
});

it("never bills for following a clue", async () => {
  const { aws, store, client } = await setUpLambda();
  store.add(GROUP, run(1), { logGroupClass: "INFREQUENT_ACCESS" });
  const { lambda_request, lambda_function } = getLambdaInvocation.follows;
  for (const args of [
    lambda_request({ kind: "lambda_request", requestId: id(1), functionName: "charge" }, {}),
    lambda_function({ kind: "lambda_function", name: "charge" }, {}),
  ]) {
    expect(await client.error(TOOL, args)).toMatch(/Infrequent Access.*allow_billing: true/);
  }
  expect(aws.calls("StartQuery")).toEqual([]);
});

it("says how far it looked for retries", async () => {
  const { store, ask } = await setUpLambda();
  store.add(GROUP, run(1, { ending: "exception" }));
  expect(await ask()).toContain("Retries: none with this request id within 1 h of its start");
});

it("does not call an invocation completed when Lambda refused its response", async () => {
  const { store, data } = await setUpLambda("--json");
  const refusal =
    "[ERROR] [1741086000123] LAMBDA_RUNTIME Failed to post handler success response. Http response code: 413.";
  store.add(GROUP, run(1, { lines: [refusal] }));
  expect(await data()).toMatchObject({
    matched_by: "latest_failed",
    invocation: { outcome: "exception", error: refusal.replace("[ERROR] ", "") },
  });
});

it("masks a secret that stands where a long signature is cut", async () => {
  const { store, ask } = await setUpLambda("--json");
  const headline = `[ERROR] AuthError: ${"x ".repeat(88)}AKIAIOSFODNNXEXAMPLE`;
  const trace = `${headline}\rTraceback (most recent call last):\r  File "/a.py", line 1, in f`;
  store.add(GROUP, run(1, { lines: [trace] }));
  const text = await ask();
  expect(JSON.parse(text).invocation.error).toMatch(/^AuthError: .*\[masked:/);
  expect(text).not.toContain("AKIA");
});

describeSuite("get_lambda_invocation on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  it("finds an invocation by id, by time and as the latest failure", async () => {
    await moto().putLogEvents(GROUP, retried);
    const client = await connectToLambdaTool(moto().url);
    const ask = (args) => client.text(TOOL, { function_name: "charge", ...args });
    expect(await ask({ request_id: id(1) })).toContain("(attempt 3 of 3) ran to its end");
    expect(await ask({})).toContain("(attempt 2 of 3) **timed out**");
    const text = await ask({ time: iso(T) });
    expect(text).toMatch(/default log group was tried\*\* \(not found\)/);
    expect(logOf(text)).toEqual(
      expect.arrayContaining(["loading", "order 7", "[ERROR] KeyError: 'sku'"]),
    );
  }, 30_000);
});
