import { MAY_BE_FAILURE, readLogLine } from "@faultline-mcp/clues";
import { describe, expect, test } from "vitest";
import { burst, ELEVEN, setUpJson } from "./analyze-support.ts";

const ERRORS = [
  '{"level":50,"msg":"boom"}',
  '{"level":60,"msg":"boom"}',
  '{"severity":"CRITICAL","message":"boom"}',
  '{"log.level":"error","message":"boom"}',
  '{"log":{"level":"error"},"message":"boom"}',
  '{"level":400,"level_name":"ERROR","message":"boom"}',
  '{"errorType":"TypeError","errorMessage":"boom"}',
  '{"log":"ERROR boom\\n","stream":"stderr"}',
  '{"level":30,"req":{"method":"GET","url":"/a"},"res":{"statusCode":503}}',
  'ts=2025-03-04T11:00:00Z level=error msg="boom"',
  'at=error code=H12 desc="Request timeout" method=GET path="/"',
  "ERROR:root:boom",
  "2025-03-04 11:00:00,123 - app.db - ERROR - boom",
  "[ERROR]\t2025-03-04T11:00:00.000Z\tabc-1\tboom",
  "2025-03-04T11:00:00.000Z\tabc-1\tERROR\tboom",
  "2025-03-04 11:00:00.123 ERROR 1 --- [main] c.e.App : status=ok level=info",
  "11:00:00.123 [http worker one] ERROR c.e.App - boom",
  "Mar 04, 2025 11:00:00 AM SEVERE: boom",
  "E0304 11:00:00.123456       1 pod.go:12] boom",
  "2025-03-04T11:00:00.000Z\terror\tmain.go:1\tboom",
  "2025/03/04 11:00:00 [error] 7#7: *1 connect() failed",
  "[Tue Mar 04 11:00:00.1 2025] [core:error] [pid 1] boom",
  "[2025-03-04 11:00:00] production.ERROR: boom",
  "2025-03-04 11:00:00 UTC [12] FATAL:  too many connections",
  "\u001b[31mERROR\u001b[0m boom",
  "fail: Shop.Api[0]",
  "npm ERR! code 1",
  '10.0.0.1 - - [04/Mar/2025:11:00:00 +0000] "GET /a HTTP/1.1" 502 12 "-" "curl"',
  'INFO:     10.0.0.1:1 - "POST /a HTTP/1.1" 500 Internal Server Error',
  "TypeError: x is not a function",
  "Error: connect ECONNREFUSED",
  "Failed to open the queue",
  '{"status":"error","message":"boom"}',
  "thread 'main' panicked at src/main.rs:2:5:",
  "PHP Fatal error:  Uncaught Error: boom",
  "Unhandled rejection boom",
  "Error R14 (Memory quota exceeded)",
  '{"t":{"$date":"2025-03-04T11:00:00Z"},"s":"E","c":"STORAGE","msg":"boom"}',
];
const WARNINGS = [
  '{"t":{"$date":"2025-03-04T11:00:00Z"},"s":"W","c":"CONTROL","msg":"slow"}',
  "/app/main.py:3: DeprecationWarning: old",
  "(node:1) MaxListenersExceededWarning: Possible leak",
  "(node:1) [DEP0005] DeprecationWarning: old",
  '{"level":40,"msg":"error budget is low"}',
  'level=warn msg="error" err=none',
  "W0304 11:00:00.123456       1 pod.go:12] error",
  " WARN [main] ERROR rate is high",
  "/app/a.py:3: WARNING: slow",
];
const NEITHER = [
  "batch done errors=0",
  "batch done error=0 level=info",
  "error: 0, ok: 12",
  "INFO retrying after error",
  "INFO upstream said ERROR: boom",
  "2025-03-04 11:00:00 INFO asked for level=error",
  "I0304 11:00:00.123456       1 pod.go:12] ERROR is a word",
  "the user chose ERROR as a name",
  "Error count: 0",
  "GET /error 200",
  "GET /logs?level=error",
  '10.0.0.1 - - [04/Mar/2025:11:00:00 +0000] "GET /error HTTP/1.1" 200 500 "-" "curl"',
  '{"level":30,"msg":"ERROR: boom"}',
  '{"level":"info","error":"handled"}',
  '{"message":"done","error":null,"errors":0}',
  '{"order":1,"status":500}',
  'level=info msg="level=error is a setting"',
];

describe("levels", () => {
  test.each(ERRORS)("error: %s", (line) => expect(readLogLine(line).level).toBe("error"));
  test.each(WARNINGS)("warning: %s", (line) => expect(readLogLine(line).level).toBe("warning"));
  test.each(NEITHER)("neither: %s", (line) =>
    expect(readLogLine(line).level ?? "info").toBe("info"),
  );

  test("the server's filter lets every error and warning through", () => {
    expect([...ERRORS, ...WARNINGS].filter((line) => !MAY_BE_FAILURE.test(line))).toEqual([]);
    expect(MAY_BE_FAILURE.source.length).toBeLessThan(1000);
  });
});

const TRACES = {
  "KeyError: 'sku'": [
    "ERROR:app:order failed",
    "Traceback (most recent call last):",
    '  File "a.py", line 1, in f',
    "    order['sku']",
    "KeyError: 'sku'",
    "",
    "During handling of the above exception, another exception occurred:",
    "",
    "Traceback (most recent call last):",
    '  File "a.py", line 3, in f',
    "shop.Rejected: bad order",
  ],
  "java.net.ConnectException: Connection refused": [
    "2025-03-04 11:00:00 ERROR c.e.App - request failed",
    "java.lang.IllegalStateException: no pool",
    "\tat com.e.App.run(App.java:1)",
    "Caused by: java.net.ConnectException: Connection refused",
    "\tat com.e.Db.open(Db.java:2)",
    "\t... 3 more",
  ],
  "NoSuchKey: The key does not exist": [
    "NoSuchKey: The key does not exist",
    "    at get (/app/a.js:1:2) {",
    "  code: 404",
    "}",
  ],
  "panic: assignment to entry in nil map": [
    "panic: assignment to entry in nil map",
    "",
    "goroutine 1 [running]:",
    "main.main()",
    "\t/app/main.go:5 +0x1d",
  ],
};

describe("stack traces", () => {
  test("are joined per stream and named by their root exception", async () => {
    const { store, analyze } = await setUpJson();
    for (const [name, lines] of Object.entries(TRACES)) {
      store.add("/app", burst(ELEVEN + 5000, [...lines, "listening"], name.slice(0, 4)));
    }
    const { patterns, window } = await analyze();
    expect(window.errors).toBe(4);
    expect(Object.fromEntries(patterns.map((p) => [p.template, p.example.message]))).toEqual(
      Object.fromEntries(Object.entries(TRACES).map(([name, lines]) => [name, lines.join("\n")])),
    );
  });

  test("count once where they cross the edge between two slices", async () => {
    const { aws, store, analyze } = await setUpJson();
    aws.logs.scanLimit = 4;
    store.add("/app", burst(ELEVEN + 299_997, TRACES["KeyError: 'sku'"]));
    const { patterns } = await analyze();
    expect(patterns).toMatchObject([{ template: "KeyError: 'sku'", count: 1 }]);
  });

  test("are read from JSON fields", async () => {
    const { store, analyze } = await setUpJson();
    const err = { type: "RangeError", stack: "RangeError: too far\n    at f (/a.js:1:2)" };
    store.add("/app", burst(ELEVEN, [JSON.stringify({ level: 50, msg: "failed", err })]));
    expect((await analyze()).patterns).toMatchObject([{ template: "RangeError: too far" }]);
  });
});

test("a JSON error's reason is part of what it says", () => {
  const { text } = readLogLine('{"level":"error","msg":"charge failed","reason":"card_expired"}');
  expect(text).toBe("charge failed: card_expired");
});
