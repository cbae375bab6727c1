import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { failureIn, findErrors, joinRecords, MAY_BE_FAILURE, readLogLine } from "../src/index.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

/** The records of bursts of lines. A burst's lines are 1 ms apart, and bursts a minute. */
function recordsOf(bursts) {
  const events = bursts.flatMap((burst, minute) =>
    [burst]
      .flat()
      .map((message, ms) => ({ message, timestamp: minute * 60_000 + ms, stream: "a" })),
  );
  return joinRecords(events);
}

const titlesOf = (records) =>
  records.map(failureIn).flatMap((failure) => (failure?.level === "error" ? failure.title : []));
const twice = (title) => [title, title];

describe("one failure is one record", () => {
  it.each(
    Object.entries({
      aggregate: twice("Error: connect ECONNREFUSED 10.0.0.9:6379"),
      "airflow-nested": ["Process ran too long, PID: 91", "Process ran too long, PID: 92"],
      "apigw-exec": twice(
        "Execution failed due to configuration error: Malformed Lambda proxy response",
      ),
      "aspnet-message": [
        "Shop.Orders[0] The card was declined",
        "Shop.Orders[0] Warehouse did not answer",
      ],
      "boto-print": twice(
        "An error occurred (AccessDenied) when calling the PutObject operation: Access Denied",
      ),
      celery: ["consumer: lost the broker"],
      "digit-class": [
        "psycopg2.errors.QueryCanceled: statement was stopped",
        "psycopg2.errors.AdminShutdown: statement was stopped",
      ],
      "dotnet-async": twice("System.IO.EndOfStreamException: Nothing more to read."),
      "dotnet-inner": [
        'Npgsql.PostgresException (0x80004005): 23502: column "sku" may not be null',
        "Npgsql.NpgsqlException (0x80004005): The pool is exhausted",
      ],
      "header-on-level-line": twice(
        "shop.models.Cart.DoesNotExist: Cart matching query does not exist.",
      ),
      laravel: twice("ErrorException: Undefined variable $zone"),
      nest: twice('error: role "shop" is not permitted to log in'),
      pydantic: twice(
        "pydantic_core._pydantic_core.ValidationError: 1 validation error for Settings",
      ),
      rails: twice("NoMethodError: undefined method `total' for nil"),
      rust: twice("price list has no base currency"),
      spring: twice("org.postgresql.util.PSQLException: ERROR: no table carts"),
      uwsgi: twice("HTTP 500 GET /carts"),
    }),
  )("%s", (name, titles) => {
    const bursts = JSON.parse(fixture(`logs/${name}.json`));
    const records = recordsOf(bursts);
    expect(titlesOf(records)).toEqual(titles);
    expect(records).toHaveLength(name === "apigw-exec" ? 4 : bursts.length);
    const failed = records.filter(failureIn);
    expect(
      failed.every(({ events }) => events.some(({ message }) => MAY_BE_FAILURE.test(message))),
    ).toBe(true);
  });

  it.each(
    "python-chain python-group python-recursion python-syntax node-cause node-aggregate node-require node-assert java-chain go-deadlock go-panic rust-panic rust-backtrace ruby-cause ruby-nil php-chain".split(
      " ",
    ),
  )("%s, with an event for each line", (name) => {
    const text = fixture(`runtimes/${name}.txt`);
    const lines = ["INFO ready", ...text.split("\n").filter(Boolean), "listening"];
    const records = recordsOf([lines]);
    expect(titlesOf(records)).toEqual([findErrors(text)[0].signature]);
    expect(records.flatMap(({ events }) => events)).toHaveLength(lines.length);
    expect(records.at(-1).events).toMatchObject([{ message: "listening" }]);
  });

  it("keeps two failures apart, and another thread's line out of a trace", () => {
    const trace = ["TypeError: a", "    at f (/a.js:1:2)", "INFO tick", "    at g (/a.js:3:4)"];
    expect(recordsOf([[...trace, ...trace]]).map(({ events }) => events.length)).toEqual([
      3, 1, 3, 1,
    ]);
  });
});

it.each([
  ['{"status":"200","httpMethod":"GET","errorMessage":"-"}', "info"],
  ['{"requestId":"a","errorMessage":"-"}', "info"],
  ['{"status":"502","httpMethod":"GET","errorMessage":"-"}', "error"],
  ["REPORT RequestId: a\tDuration: 9 ms\tStatus: error\tError Type: Runtime.ExitError", "error"],
  ["REPORT RequestId: a\tDuration: 9 ms\tStatus: timeout", "error"],
  ["REPORT RequestId: a\tDuration: 503 ms", "info"],
  [
    '{"type":"platform.report","record":{"status":"error","errorType":"Runtime.ExitError"}}',
    "error",
  ],
  ['[GIN] 2026/03/02 - 10:11:12 | 500 |  1.2ms |  10.0.0.1 | GET      "/carts"', "error"],
  [
    "I, [2026-03-02T10:11:12.000001 #7]  INFO -- : Completed 500 Internal Server Error in 3ms",
    "error",
  ],
  ["dial tcp 10.0.0.9:5432: connect: connection refused", "error"],
  ["INFO retrying after connection refused", "info"],
  [
    "2026-03-02T10:11:12.000Z\tundefined\tERROR\t(node:2) [DEP0040] DeprecationWarning: x",
    "warning",
  ],
  ['{"level":"ERROR","message":"/app/db.py:12: UserWarning: no index"}', "warning"],
  ["ERROR (node:2) UnhandledPromiseRejectionWarning: Error: no db", "error"],
])("the level of %s is %s", (message, level) => {
  expect(readLogLine(message).level ?? "info").toBe(level);
  if (level === "error") expect(message).toMatch(MAY_BE_FAILURE);
});

it("reads an event whose JSON is nested without end", () => {
  const message = `{"level":"error",${'"message":{'.repeat(50_000)}${"}".repeat(50_001)}`;
  expect(readLogLine(message).level).toBe("error");
});

describe("a panic that Gin recovered", () => {
  const banner = "2026/03/02 10:11:12 [Recovery] 2026/03/02 - 10:11:12 panic recovered:";
  const request = ["GET /cart HTTP/1.1", ...Array(15).fill("Accept: */*"), "\r"];
  const frames = ["/app/cart.go:31 (0x7a1b2c)", "\tgetCart: c.JSON(200, cart.Items)"];

  it.each([
    ["below the request", [banner, ...request, "cart is closed", ...frames]],
    ["in release mode", [banner, "cart is closed", ...frames]],
  ])("is named by its cause %s", (_, lines) => {
    expect(titlesOf(recordsOf([[...lines, ...lines]]))).toEqual(twice("panic: cart is closed"));
    expect(titlesOf(recordsOf([`\n\n${lines.join("\n")}`]))).toEqual(["panic: cart is closed"]);
  });
});

it.each([
  [{ httpMethod: "GET", status: "404", errorMessage: "Not Found" }, undefined],
  [{ requestId: "a", status: "403", errorMessage: "Missing Authentication Token" }, undefined],
  [{ uri: "/a", status: 404, error: "code=404, message=Not Found" }, undefined],
  [{ status: 401, error: "Unauthorized" }, "Unauthorized"],
  [{ url: "/a", status: 404, errorType: "HttpError", errorMessage: "Gone" }, "HttpError: Gone"],
  [{ response_code: 503, method: "GET", path: "/a" }, "HTTP 503 GET /a"],
  [
    { level: "info", DownstreamStatus: 502, RequestMethod: "GET", RequestPath: "/a" },
    "HTTP 502 GET /a",
  ],
  [{ level: "ERROR", fields: { message: "failed", error: "no pool" } }, "failed: no pool"],
  [{ record: { level: { name: "ERROR" }, message: "failed" } }, "failed"],
  [
    { level: "ERROR", message: "failed", thrown: { name: "a.Full", message: "disk" } },
    "failed: a.Full: disk",
  ],
  [
    { level: 400, message: "Error", context: { exception: { class: "Gone", message: "db" } } },
    "Error: Gone: db",
  ],
  [
    {
      level: "error",
      event: "failed",
      exception: [{ exc_type: "Outer" }, { exc_type: "KeyError", exc_value: "'k'" }],
    },
    "failed: KeyError: 'k'",
  ],
])("the error in %j is %s", (fields, title) => {
  const message = JSON.stringify(fields);
  expect(titlesOf(recordsOf([message]))).toEqual(title ? [title] : []);
  if (title) expect(message).toMatch(MAY_BE_FAILURE);
});

it.each([
  '"GET http://a/b HTTP/1.1" from 10.0.0.1:4 - 500 0B in 1ms',
  "charge: rpc error: code = Unavailable desc = no healthy upstream",
  "read tcp 10.0.0.1:4: connection reset by peer",
  "dial tcp: i/o timeout",
  "lookup db: no such host",
  "dial tcp: no route to host",
  "write /tmp/a: no space left on device",
  "accept: too many open files",
  "x509: certificate signed by unknown authority",
  "net/http: request canceled (Client.Timeout exceeded while awaiting headers)",
  "curl: (6) Could not resolve host: db",
  "Back-off restarting failed container api",
  "getaddrinfo ENOTFOUND db",
])("%s is an error that the server's filter lets through", (message) => {
  expect(readLogLine(message).level).toBe("error");
  expect(message).toMatch(MAY_BE_FAILURE);
});
