import { MINUTE } from "@faultline-mcp/core/internal";
import { lambdaStream } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { GROUP, id, iso, logOf, run, setUpLambda, T } from "./lambda-support.ts";

const raw = (timestamp: number, ...messages: string[]) =>
  messages.map((message) => ({ timestamp, message, stream: lambdaStream() }));

describe.each(["text", "json"])("in the %s format", (format) => {
  it.each([
    ["python", "exception", "exception", "KeyError: 'sku'"],
    [
      "node",
      "exception",
      format === "json" ? "possible_exception" : "exception",
      "TypeError: order.items is not iterable",
    ],
    ["java", "exception", "exception", "java.lang.IllegalStateException: no stock"],
    ["dotnet", "exception", "possible_exception", "System.InvalidOperationException: No stock"],
    ["python", "timeout", "timeout", undefined],
    ["node", "out_of_memory", "out_of_memory", "Runtime.OutOfMemory"],
  ])(
    "knows a %s %s, and finds it as the latest failure",
    async (runtime, ending, outcome, error) => {
      const { store, data } = await setUpLambda("--json");
      store.add(GROUP, [
        ...run(1, { format, runtime, ending, lines: ["printed"] }),
        ...run(2, {
          format,
          runtime: runtime === "python" ? runtime : "node",
          start: T + 5000,
          lines: [["ERROR", "TimeoutError: retrying"]],
        }),
      ]);
      for (const args of [{}, { request_id: id(1) }, { time: iso(T + 50) }]) {
        const { invocation } = await data(args);
        expect(invocation).toMatchObject({ request_id: id(1), outcome, duration_ms: 100 });
        expect(invocation.error).toBe(error);
      }
      const handled = await data({ request_id: id(2) });
      expect(handled.invocation).toMatchObject({ outcome: "completed", error_lines: 1 });
    },
  );
});

it.each([
  ["old_timeout", "**timed out** after 100 ms"],
  ["old_out_of_memory", "**ran out of memory**"],
])(
  "knows the ending %s, with the next invocation in the same millisecond",
  async (ending, words) => {
    const { store, ask } = await setUpLambda();
    store.add(GROUP, [...run(1, { ending }), ...run(2, { start: T + 100 })]);
    expect(await ask()).toContain(`Invocation ${id(1)} of charge ${words}`);
    expect(await ask({ request_id: id(2) })).toContain("ran to its end");
  },
);

it.each([
  [
    "exception",
    "boom: java.lang.IllegalStateException\njava.lang.IllegalStateException: boom\n\tat a.H.handle(H.java:9)",
  ],
  ["exception", '2025/03/04 12:00:00 {"errorMessage":"boom","errorType":"errorString"}'],
  [
    "exception",
    'Error raised from handler method\n{"errorMessage":"boom","errorType":"Function<RuntimeError>"}',
  ],
  ["possible_exception", "java.io.IOException: boom\n\tat a.H.handle(H.java:9)"],
  [
    "completed",
    '[ERROR] Failed\rTraceback (most recent call last):\r  File "a.py", line 1, in f\rKeyError: 1',
  ],
  [
    "completed",
    '{"level":"ERROR","message":"skipped","logger":"root","errorType":"KeyError","errorMessage":"1","stackTrace":["a"]}',
  ],
  ["completed", `${iso(T)}\t${id(1)}\tERROR\tError: caught\n    at f (/var/task/a.js:1:1)`],
])("says %s when the last line is %j", async (outcome, line) => {
  const { store, data } = await setUpLambda("--json");
  store.add(GROUP, run(1, { lines: [line] }));
  expect((await data()).invocation.outcome).toBe(outcome);
});

it("blames an init that fails, but not one that succeeds at its second try", async () => {
  const { store, ask } = await setUpLambda();
  const cause =
    "[ERROR] Runtime.ImportModuleError: No module named 'stripe'\rTraceback (most recent call last):";
  const failed = (phase: string) =>
    `INIT_REPORT Init Duration: 90.00 ms\tPhase: ${phase}\tStatus: error\tError Type: Runtime.ImportModuleError`;
  store.add(GROUP, [
    ...raw(T - 100, cause, failed("init"), cause, failed("invoke")),
    ...run(1),
    ...raw(T + 9000, cause, failed("init")),
    ...run(2, { start: T + 9100 }),
  ]);
  expect(await ask()).toContain(
    `${id(1)} of charge **failed in its init**, before the handler ran: \`Runtime.ImportModuleError: No module named 'stripe'\``,
  );
  expect(await ask({ request_id: id(2) })).toContain("ran to its end");
});

it("tells an invocation that may still run from one that was cut off", async () => {
  const { store, ask } = await setUpLambda();
  store.add(GROUP, [
    ...run(1, { ending: "none", lines: ["working"] }),
    ...run(2, { ending: "none", start: Date.now() - 5000, stream: lambdaStream(2) }),
  ]);
  expect(await ask({ request_id: id(1) })).toContain("can no longer be running");
  expect(await ask({ request_id: id(2) })).toContain("it is still running");
});

it("keeps print and init lines, and none of a neighbour's in the same millisecond", async () => {
  const { store, ask } = await setUpLambda();
  store.add(GROUP, [
    ...run(1, { durationMs: 0, init: ["loading"], lines: ["one"] }),
    ...run(2, { durationMs: 0, lines: ["two", ["INFO", `after ${id(1)}`]] }),
    ...run(3, { durationMs: 0, lines: ["three"] }),
  ]);
  const firstWords = async (n: number) =>
    logOf(await ask({ request_id: id(n) })).map((line) => line.split(/\s/)[0]);
  expect(await firstWords(1)).toEqual(["INIT_START", "loading", "START", "one", "END", "REPORT"]);
  expect(await firstWords(2)).toEqual(["START", "two", "[INFO]", "END", "REPORT"]);
});

it("parts requests that share a stream, and is not misled by the function's own ids", async () => {
  const { store, data } = await setUpLambda("--json");
  const gateway = JSON.stringify({ requestId: "gateway-1", message: "hello" });
  store.add(GROUP, [
    ...run(1, { format: "json", ending: "exception", lines: [gateway] }),
    ...run(2, { format: "json", start: T + 10, durationMs: 500, lines: [["INFO", "two"]] }),
  ]);
  const [first, second] = [await data({ request_id: id(1) }), await data({ request_id: id(2) })];
  expect(first.invocation).toMatchObject({ outcome: "exception", line_count: 4 });
  expect(second.invocation).toMatchObject({ outcome: "completed", line_count: 3 });
});

it("does not guess an outcome when the platform's lines are turned off", async () => {
  const { store, ask } = await setUpLambda();
  const log = run(1, {
    format: "json",
    lines: [
      ["INFO", "a"],
      ["INFO", "b"],
    ],
  });
  store.add(GROUP, log.slice(1, -1));
  const text = await ask({ request_id: id(1) });
  expect(text).toContain("unknown outcome");
  expect(logOf(text)).toHaveLength(2);
});

it("keeps what it has read, and guesses no outcome, when the rest of a stream fails", async () => {
  const { aws, store, ask } = await setUpLambda();
  store.add(GROUP, run(1, { durationMs: 60_000, lines: ["early"], ending: "timeout" }));
  aws.deny("FilterLogEvents", {
    when: ({ input }) => input.logStreamNames !== undefined && input.startTime > T,
  });
  const text = await ask({ request_id: id(1), end_time: iso(T + 1000) });
  expect(text).toMatch(/unknown outcome.*Partial result.*later lines were not read/s);
  expect(logOf(text)).toContain("early");
});

it("prefers a certain failure to a possible one, unless that is much later", async () => {
  const { store, data } = await setUpLambda("--json");
  const possible = { runtime: "node", format: "json", ending: "exception" };
  store.add(GROUP, [
    ...run(1, { ending: "timeout" }),
    ...run(2, { ...possible, start: T + MINUTE }),
  ]);
  expect((await data()).invocation.request_id).toBe(id(1));
  store.add(GROUP, run(3, { ...possible, start: T + 60 * MINUTE }));
  expect((await data()).invocation.request_id).toBe(id(3));
});

it("says so when too many invocations logged a trace for all to be read", async () => {
  const { store, ask } = await setUpLambda();
  const lines = ["java.io.IOException: retried\n\tat a.H.handle(H.java:9)", "done"];
  for (let n = 0; n < 11; n++) store.add(GROUP, run(n, { start: T + n * 1000, lines }));
  expect(await ask()).toContain("earlier ones were not read");
});

describe.each([30, 5400])("with a timeout of %i s today", (timeoutSeconds) => {
  it("reads the whole of a long run, and invents no retry", async () => {
    const { store, lambda, data } = await setUpLambda("--json");
    lambda.add("long", GROUP);
    lambda.update("long", 0, { Timeout: timeoutSeconds });
    const stream = lambdaStream(0, "long");
    store.add(
      GROUP,
      run(1, { stream, durationMs: 80 * MINUTE, lines: ["first", "half"], ending: "timeout" }),
    );
    for (const args of [{}, { request_id: id(1), time: iso(T) }]) {
      const result = await data({ function_name: "long", ...args });
      expect(result.invocation).toMatchObject({ outcome: "timeout", line_count: 5 });
      expect(result.attempts).toBeUndefined();
    }
  });
});

it("lets a run go on for as long as its function's timeout", async () => {
  const { store, lambda, ask } = await setUpLambda();
  lambda.update("long", 0, { Timeout: 1800 });
  store.add("/aws/lambda/long", run(1, { start: Date.now() - 20 * MINUTE, ending: "none" }));
  expect(await ask({ function_name: "long", request_id: id(1) })).toContain("it is still running");
});

it("does not call a run clean when its log level can hide an exception", async () => {
  const { store, lambda, ask } = await setUpLambda();
  lambda.update("quiet", 0, { LoggingConfig: { LogFormat: "JSON", ApplicationLogLevel: "WARN" } });
  store.add("/aws/lambda/quiet", run(1, { format: "json" }));
  expect(await ask({ function_name: "quiet" })).toMatch(/unknown outcome.*log level, WARN/s);
});

it.each([
  `arn:aws:lambda:us-east-1:123456789012:function:charge:$LATEST/durable-execution/order-7/${id(9)}`,
  "`charge`",
  "**arn:aws:lambda:us-east-1:123456789012:function:charge**",
])("takes the function from %s", async (name) => {
  const { store, ask } = await setUpLambda();
  store.add(GROUP, run(1, { ending: "timeout" }));
  expect(await ask({ function_name: name })).toContain("timed out");
});
