// One failure is one record, and the three tools that read logs give it the same name.
import { readFileSync } from "node:fs";
import { serveLambda } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { ASKED, burst, ELEVEN, setUpJson } from "./analyze-support.ts";
import { id, run } from "./lambda-support.ts";
import { MORNING, setUp } from "./support.ts";

const printedBy = (name: string) =>
  readFileSync(new URL(`../../clues/test/fixtures/runtimes/${name}.txt`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n");

const traceback = (key: string) => [
  "Traceback (most recent call last):",
  '  File "/srv/a.py", line 3, in go',
  "    rates[key]",
  `KeyError: '${key}'`,
];

/** What a framework logs for one failure, by a part of the pattern that it should get. */
const FAILURES: Record<string, string[]> = {
  "ZeroDivisionError: division by zero": [
    "[2025-03-04 11:00:00,001] ERROR in app: Exception on /total [GET]",
    "Traceback (most recent call last):",
    '  File "/srv/app.py", line 9, in total',
    "    return 1 / count",
    "           ~~^~~~~~~",
    "ZeroDivisionError: division by zero",
  ],
  "sqlalchemy.exc.TimeoutError: QueuePool": [
    "ERROR:    Exception in ASGI application",
    "  + Exception Group Traceback (most recent call last):",
    '  |   File "/srv/starlette/base.py", line 7, in call',
    "  |     await go()",
    "  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)",
    "  +-+---------------- 1 ----------------",
    "    | Traceback (most recent call last):",
    '    |   File "/srv/db.py", line 3, in go',
    "    |     pool.get()",
    "    | sqlalchemy.exc.TimeoutError: QueuePool limit reached",
    "    +------------------------------------",
  ],
  "psycopg2.errors.UniqueViolation": [
    "ERROR 2025-03-04 11:00:00,001 django.request Internal Server Error: /carts/",
    "Traceback (most recent call last):",
    '  File "/srv/django/db/utils.py", line 89, in _execute',
    "    return self.cursor.execute(sql, params)",
    'psycopg2.errors.UniqueViolation: duplicate key value violates unique constraint "cart_pkey"',
    "DETAIL:  Key (id)=(4) already exists.",
    "",
    "The above exception was the direct cause of the following exception:",
    "",
    "Traceback (most recent call last):",
    '  File "/srv/shop/views.py", line 4, in create',
    "    cart.save()",
    'django.db.utils.IntegrityError: duplicate key value violates unique constraint "cart_pkey"',
    "DETAIL:  Key (id)=(4) already exists.",
  ],
  "java.net.ConnectException": [
    "04-Mar-2025 11:00:00.001 SEVERE [http-nio-8080-exec-1] org.apache.catalina.core.StandardWrapperValve.invoke Servlet.service() threw exception",
    "\torg.shop.StockException: no answer",
    "\t\tat org.shop.Stock.ask(Stock.java:9)",
    "\tCaused by: java.net.ConnectException: Connection refused",
    "\t\tat java.base/sun.nio.ch.Net.connect0(Native Method)",
    "\t\t... 4 more",
  ],
  "java.sql.SQLTransientConnectionException": [
    "2025-03-04T11:00:00.001Z ERROR 1 --- [exec-1] o.a.c.c.C.[.[.[/].[dispatcherServlet] : Servlet.service() threw exception [Request processing failed] with root cause",
    "",
    "java.sql.SQLTransientConnectionException: HikariPool-1 - Connection is not available",
    "\tat com.zaxxer.hikari.pool.HikariPool.getConnection(HikariPool.java:181) ~[HikariCP.jar:na]",
    "",
  ],
  "invalid memory address": [
    "2025/03/04 11:00:00 http: panic serving 10.0.0.1:4431: runtime error: invalid memory address or nil pointer dereference",
    "goroutine 7 [running]:",
    "net/http.(*conn).serve.func1()",
    "\t/usr/local/go/src/net/http/server.go:1898 +0xbe",
    "panic({0x6a1f20?, 0x9a3c10?})",
    "\t/usr/local/go/src/runtime/panic.go:770 +0x132",
    "main.cart({0x7a1b40, 0xc0001}, 0xc0002)",
    "\t/src/main.go:21 +0x1d",
    "created by net/http.(*Server).Serve in goroutine 1",
    "\t/usr/local/go/src/net/http/server.go:3285 +0x4b4",
  ],
  "ActiveRecord::RecordInvalid": [
    "2025-03-04T11:00:00.001Z pid=1 tid=abc ERROR: ActiveRecord::RecordInvalid: Validation failed: Sku is blank",
    "2025-03-04T11:00:00.001Z pid=1 tid=abc ERROR: /srv/app/jobs/sync.rb:9:in `perform'",
    "/srv/vendor/gems/sidekiq-7.2.0/lib/sidekiq/processor.rb:210:in `execute_job'",
  ],
  "Serilog.Sample.StockException": [
    "[11:00:00 ERR] HTTP GET /carts responded 500 in 12.3 ms",
    "Serilog.Sample.StockException: Nothing left",
    "   at Shop.Stock.Take() in /src/Stock.cs:line 8",
    "   at lambda_method1(Closure, Object)",
  ],
  PrismaClientKnownRequestError: [
    "PrismaClientKnownRequestError: ",
    "Invalid `prisma.cart.create()` invocation:",
    "",
    "Unique constraint failed on the fields: (`sku`)",
    "    at handleRequestError (/srv/node_modules/@prisma/client/runtime/library.js:121:7)",
    "    at async create (/srv/cart.js:4:3) {",
    "  code: 'P2002',",
    "  meta: { target: [ 'sku' ] }",
    "}",
  ],
  "Cannot read properties": [
    " ⨯ TypeError: Cannot read properties of undefined (reading 'sku')",
    "    at Page (/srv/.next/server/app/page.js:1:921) {",
    "  digest: '2193'",
    "}",
  ],
  "Reached heap limit": [
    "<--- JS stacktrace --->",
    "",
    "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
    " 1: 0xb7a940 node::Abort() [node]",
    " 2: 0xd62a1e v8::Utils::ReportOOMFailure(v8::internal::Isolate*, char const*, bool) [node]",
    " 3: 0xd62d97 v8::internal::V8::FatalProcessOutOfMemory(v8::internal::Isolate*) [node]",
  ],
  "deadlock detected": [
    "2025-03-04 11:00:00 UTC:10.0.0.1(4431):shop@shop:[81]:ERROR:  deadlock detected",
    "2025-03-04 11:00:00 UTC:10.0.0.1(4431):shop@shop:[81]:DETAIL:  Process 81 waits for ShareLock.",
    "\tProcess 82 waits for ShareLock.",
    "2025-03-04 11:00:00 UTC:10.0.0.1(4431):shop@shop:[81]:HINT:  See server log for query details.",
    "2025-03-04 11:00:00 UTC:10.0.0.1(4431):shop@shop:[81]:STATEMENT:  UPDATE carts SET total = 1",
  ],
  "Call to a member function": [
    "[04-Mar-2025 11:00:00 UTC] PHP Fatal error:  Uncaught Error: Call to a member function id() on null in /srv/cart.php:9",
    "Stack trace:",
    "#0 /srv/index.php(3): total()",
    "#1 {main}",
    "  thrown in /srv/cart.php on line 9",
  ],
  "KeyError: 'zone'": [
    "Traceback (most recent call last):",
    '  File "/srv/a.py", line 3, in go',
    "    rates[zone]",
    "KeyError: 'zone'",
  ].map((line) => JSON.stringify({ log: `${line}\n`, stream: "stderr" })),
  "ValueError: bad rate": [
    "2025-03-04 11:00:00.001 | ERROR    | shop.rates:load:9 - Could not load",
    "Traceback (most recent call last):",
    "",
    '> File "/srv/rates.py", line 7, in load',
    "    parse(rate)",
    "    └ <function parse at 0x7f>",
    "",
    "ValueError: bad rate",
  ],
  "could not reserve": [
    '2025-03-04T11:00:00.001Z\terror\tshop/stock.go:21\tcould not reserve\t{"sku": "A1"}',
    "main.reserve",
    "\t/src/shop/stock.go:21",
    "runtime.main",
    "\t/usr/local/go/src/runtime/proc.go:271",
  ],
  NoMethodError: [
    `I, [2025-03-04T11:00:00.1 #1]  INFO -- : [${id(1)}] Completed 500 Internal Server Error in 3ms`,
    `F, [2025-03-04T11:00:00.1 #1] FATAL -- : [${id(1)}]   `,
    `[${id(1)}] NoMethodError (undefined method 'total' for nil):`,
    `[${id(1)}] app/models/cart.rb:1:in 'sum'`,
  ],
  "KeyError: 'thread'": ["Exception in thread Thread-1:", ...traceback("thread")],
  "KeyError: 'syslog'": traceback("syslog").map((line) => `Mar  4 11:00:00 ip-1 web[12]: ${line}`),
  "KeyError: 'pod'": traceback("pod").map((line) => `2025-03-04T11:00:00.1Z stderr F ${line}`),
  "KeyError: 'docker'": traceback("docker").map((line) => `2025-03-04T11:00:00.1Z ${line}`),
  "KeyError: 'airflow'": traceback("airflow").map(
    (line) => `[2025-03-04T11:00:00] {pod_manager.py:1} INFO - [base] ${line}`,
  ),
  "TypeError: no cart": [
    "[11:00:00.001] ERROR (1): request errored",
    "    err: {",
    '      "stack":',
    "          TypeError: no cart",
    "              at f (/a/b.js:1:1)",
    "    }",
  ],
  ELIFECYCLE: ["npm error code ELIFECYCLE", "npm error errno 1"],
  "(AccessDenied)": [
    "Upload gave: An error occurred (AccessDenied) when calling the PutObject operation",
  ],
  "HTTP 503 GET /a": [
    '10.0.0.1:1 [04/Mar/2025:11:00:00.1] fe be/s1 0/0/-1/-1/3 503 212 - - SC-- 1/1/0/0/3 0/0 "GET /a HTTP/1.1"',
  ],
  "S3UploadFailed: no room": ["ERROR S3UploadFailed: no room"],
};

describe("a failure with an event for each line, beside another stream's", () => {
  it.each(Object.entries(FAILURES))("is one record: %s", async (name, lines) => {
    const { store, analyze } = await setUpJson();
    const other = burst(
      ELEVEN + 60_000,
      lines.map(() => "INFO served"),
      "other",
    );
    const twice = [0, 1].flatMap((n) => burst(ELEVEN + 60_000 + n * 500, lines));
    store.add("/app", [...twice, ...other]);
    const { window, patterns } = await analyze();
    expect(patterns.map(({ template }) => template)).toEqual([expect.stringContaining(name)]);
    expect(window.errors).toBe(2);
    expect(patterns[0].example.message).toContain(lines.findLast(Boolean));
  });

  it.each([
    "go-panic",
    "java-chain",
    "node-aggregate",
    "node-cause",
    "php-chain",
    "python-chain",
    "python-group",
    "ruby-cause",
    "rust-backtrace",
  ])("that ends a Lambda's runtime is the same failure in each tool: %s", async (name) => {
    const { aws, store, analyze, client } = await setUpJson();
    serveLambda(aws).add("charge", "/app");
    const log = run(1, { start: ELEVEN + 60_000, lines: printedBy(name) });
    log.at(-1).message =
      `${log.at(-1).message.trimEnd()}\tStatus: error\tError Type: Runtime.ExitError`;
    store.add("/app", log);
    const { patterns, lambda } = await analyze();
    const { invocation } = await client.json("get_lambda_invocation", {
      ...ASKED,
      function_name: "charge",
    });
    expect(patterns).toMatchObject([{ count: 1 }]);
    expect(lambda).toMatchObject({ invocations: 1, errors: 1 });
    expect(invocation).toMatchObject({ outcome: "runtime_error", error_lines: 0 });
    expect(invocation.error).toContain(patterns[0].template.split("<*>")[0]);
  });
});

describe("an unhandled exception", () => {
  const goFrames = '[{"path":"runtime/panic.go","line":9,"label":"gopanic"}]';
  it.each([
    ["no zone", ["no zone: errorString\nnull"]],
    ["no zone", ["no zone: errorString", "null"]],
    ["nil map", ["assignment to entry in nil map: plainError", goFrames]],
    ["no zone", ['2025/03/04 12:00:00 {"errorMessage":"no zone","errorType":"errorString"}']],
    [
      "Declined: no zone",
      [
        "[ERROR] Declined: no zone",
        "Traceback (most recent call last):",
        '  File "/var/task/a.py", line 4, in h',
        "    go()",
      ],
    ],
    [
      "IllegalStateException: no zone",
      [
        "no zone: java.lang.IllegalStateException",
        "java.lang.IllegalStateException: no zone",
        "\tat a.H.handle(H.java:9)",
      ],
    ],
    [
      "no zone",
      [
        "Error raised from handler method",
        "{",
        '  "errorMessage": "no zone",',
        '  "errorType": "Function<RuntimeError>",',
        '  "stackTrace": [',
        '    "/var/task/a.rb:2:in `handler\'"',
        "  ]",
        "}",
      ],
    ],
  ])("is the latest failure, and one error of the group: %s in %j", async (words, lines) => {
    const { aws, store, analyze, client } = await setUpJson();
    serveLambda(aws).add("charge", "/app");
    const start = ELEVEN + 60_000;
    store.add("/app", [
      ...run(1, { start, lines }),
      ...run(2, { start: start + 101, lines: ["fine"] }),
    ]);
    const { invocation } = await client.json("get_lambda_invocation", {
      ...ASKED,
      function_name: "charge",
    });
    expect(invocation).toMatchObject({
      request_id: id(1),
      outcome: "exception",
      error: expect.stringContaining(words),
    });
    const { patterns, lambda } = await analyze();
    expect(patterns).toMatchObject([{ count: 1, template: expect.stringContaining(words) }]);
    expect(patterns[0].example.message).not.toContain("fine");
    expect(lambda.errors).toBe(1);
  });
});

it("does not take an access log's empty error field for an error", async () => {
  const { store, analyze } = await setUpJson();
  const line = (status: string, errorMessage: string) =>
    JSON.stringify({ httpMethod: "GET", resourcePath: "/carts", status, errorMessage });
  store.add(
    "/app",
    burst(ELEVEN + 60_000, [
      line("200", "-"),
      line("404", "-"),
      line("502", "Internal server error"),
    ]),
  );
  expect((await analyze()).patterns).toMatchObject([{ template: "HTTP 502 GET /carts", count: 1 }]);
});

it("keeps the cause at the end of a long denial", async () => {
  const { store, client } = await setUp();
  const denial = `ERROR could not store the monthly invoice archive for the customer: upload the rendered document: operation error S3: PutObject, https response error StatusCode: 403, RequestID: 4X9Q2M7K1B8C3D5E, HostID: ${"Zk9x".repeat(24)}=, api error AccessDenied: Access Denied`;
  store.add("/app", burst(ELEVEN + 60_000, ["ERROR first", "ERROR first", denial]));
  const text = await client.text("analyze_log_group", ASKED);
  expect(text.split("Next")[0].match(/AccessDenied/g)).toHaveLength(2);
});

describe("search_logs", () => {
  const trace = [
    "ERROR order ord-7 failed",
    "Traceback (most recent call last):",
    '  File "a.py", line 1, in f',
    "    ship(order)",
    "KeyError: 'ord-7'",
  ];
  const search = { ...MORNING, log_group_names: ["/app"] };

  it.each(["ord-7", "a.py", "KeyError"])("gives the whole record once, for %s", async (text) => {
    const { store, client } = await setUpJson();
    store.add("/app", [
      ...burst(ELEVEN, ["INFO before", ...trace, "INFO after"]),
      ...burst(ELEVEN, ["  x", "  y"], "other"),
    ]);
    const { events } = await client.json("search_logs", { ...search, text });
    expect(events).toMatchObject([{ message: trace.join("\n"), record: { events: 5 } }]);
  });

  it("keeps a match, and says so, when the rest of its record cannot be read", async () => {
    const { aws, store, client } = await setUp();
    store.add("/app", burst(ELEVEN, trace));
    aws.deny("FilterLogEvents", { when: ({ input }) => input.logStreamNames !== undefined });
    expect(await client.text("search_logs", { ...search, text: "order ord-7" })).toMatch(
      /stack traces that may follow.*ERROR order ord-7 failed/s,
    );
  });
});
