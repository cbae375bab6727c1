import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findErrors, readErrors, readFrame, rootCause, shortenMessage } from "../src/index.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8");
const signatures = (text) => findErrors(text).map((error) => error.signature);

/** What Python 3.11, Node 20, Java 17, Go 1.26, Rust 1.95, Ruby 3.1 and PHP 8.2 printed. */
const PRINTED = [
  // The fixture, its signature, its chain of types, and the root cause's innermost own frame.
  [
    "python-chain",
    "json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 2 (char 1)",
    "Declined json.decoder.JSONDecodeError",
    "load /srv/shop/chain.py:4",
  ],
  [
    "python-group",
    "KeyError: 'sku'",
    "ExceptionGroup TimeoutError KeyError",
    "pull /srv/shop/group.py:3",
  ],
  [
    "python-recursion",
    "RecursionError: maximum recursion depth exceeded",
    "RecursionError",
    "f /srv/shop/recursion.py:1",
  ],
  ["python-syntax", "SyntaxError: '(' was never closed", "SyntaxError", "/srv/shop/syntax.py:1"],
  ["node-cause", "QuotaHit: no credit left", "Error QuotaHit", "charge /srv/shop/cause.js:2"],
  [
    "node-aggregate",
    "RangeError: first",
    "AggregateError RangeError",
    "Object.<anonymous> /srv/shop/aggregate.js:1",
  ],
  [
    "node-require",
    "Error: Cannot find module 'left-pad-x'",
    "Error",
    "Object.<anonymous> /srv/shop/require.js:1",
  ],
  [
    "node-assert",
    "AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal: + actual - expected",
    "AssertionError",
    "Object.<anonymous> /srv/shop/assert.js:1",
  ],
  [
    "java-chain",
    'java.lang.NumberFormatException: For input string: "x1"',
    "Shop$Refused java.lang.NumberFormatException",
    "Shop.parse Shop.java:3",
  ],
  [
    "go-deadlock",
    "fatal error: all goroutines are asleep - deadlock!",
    "fatal error",
    "main.main /srv/shop/main.go:6",
  ],
  ["go-panic", "panic: runtime error: index out of range [3] with length 0", "panic panic", ""],
  ["rust-panic", "price list has no rate: ParseIntError { kind: InvalidDigit }", "", "price.rs:1"],
  [
    "rust-backtrace",
    "price list has no rate: ParseIntError { kind: InvalidDigit }",
    "",
    "price.rs:1",
  ],
  ["ruby-cause", "KeyError: key not found: :sku", "Shop::Refused KeyError", "fetch cart.rb:2"],
  [
    "ruby-nil",
    "NoMethodError: undefined method `amount' for nil:NilClass",
    "NoMethodError",
    "total nil.rb:1",
  ],
  [
    "php-chain",
    "DivisionByZeroError: Division by zero",
    "App\\Refused DivisionByZeroError",
    "intdiv /srv/shop/cart.php:3",
  ],
];

const PASTED = {
  aggregate: "Error: connect ECONNREFUSED 10.0.0.9:6379",
  "compose-prefix": "shop.models.Cart.DoesNotExist: Cart matching query does not exist.",
  "desktop-time-group": "anyio.EndOfStream: feed closed",
  "desktop-time": 'error: role "shop" is not permitted to log in',
  "dotnet-hresult": "Npgsql.NpgsqlException (0x80004005): Could not reach db.internal:5432",
  "dotnet-inner": 'Npgsql.PostgresException (0x80004005): 23502: column "sku" may not be null',
  "dotnet-vs": "System.InvalidOperationException: The cart is closed.",
  heap: "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
  "lambda-report": "Runtime.InvalidEntrypoint",
  laravel: "ErrorException: Undefined variable $zone",
  "next-bracket": "q [AggregateError]",
  "node-cause": "Error: connect ECONNREFUSED 10.0.0.9:443",
  postgres: 'ERROR: null value in column "sku" violates not-null constraint',
  rails: "NoMethodError: undefined method `total' for nil",
  rust: "price list has no base currency",
  "sfn-runtime": "States.Runtime: The JSONPath '$.zone' could not be found in the input",
  "smith-form": "shop.errors.StepLimit: too many steps",
  unindented: "shop.models.Cart.DoesNotExist: Cart matching query does not exist.",
};

describe("what the runtimes print", () => {
  it.each(PRINTED)("%s", (name, signature, types, place) => {
    const errors = readErrors(fixture(`runtimes/${name}`));
    expect(errors.map((error) => error.signature)).toEqual([signature]);
    const [error] = errors;
    expect([error, ...error.causes].map(({ type }) => type).join(" ")).toBe(types);
    const frame = rootCause(error).frames.find(({ owner }) => owner === "application");
    expect(frame ? `${frame.function ?? ""} ${frame.file}:${frame.line}`.trim() : "").toBe(place);
  });

  it("gives each of .NET's frames to its own exception", () => {
    const [error] = readErrors(fixture("pasted/dotnet-inner"));
    expect(error.frames).toMatchObject([
      { function: "Shop.Orders.Save", file: "/src/Orders.cs", line: 8 },
    ]);
    expect(error.causes).toMatchObject([{ frames: [{ function: "Shop.Data.Db.Run" }] }]);
  });

  it("tells library code from the application's", () => {
    const [{ frames }] = readErrors(fixture("pasted/desktop-time"));
    expect(frames).toMatchObject([
      { owner: "dependency", package: "pg-protocol" },
      { owner: "runtime" },
    ]);
  });

  it("keeps a message of several lines", () => {
    expect(readErrors(fixture("runtimes/java-chain"))[0].message).toBe("bad order\nsecond line");
  });
});

it.each(Object.entries(PASTED))("reads the pasted %s", (name, signature) => {
  expect(signatures(fixture(`pasted/${name}`))).toEqual([signature]);
});

const eachLine = (change) => (text) => text.split("\n").map(change).join("\n");
const prefixed = (prefix) => eachLine((line, index) => prefix(index) + line);
const escaped = (text) => JSON.stringify(text).slice(1, -1);

const DAMAGE = {
  none: (text) => text,
  "lost indentation": eachLine((line) => line.trimStart()),
  "blank lines": (text) => text.replaceAll("\n", "\n\n"),
  indented: prefixed(() => "    "),
};
const PREFIXES = {
  none: (text) => text,
  Compose: prefixed(() => "web-1  | "),
  "Compose, with another container": eachLine(
    (line) => `web-1  | ${line}\ndb-1   | checkpoint done`,
  ),
  "Docker Desktop": prefixed((index) => `2026-03-02 10:11:${10 + (index % 50)} `),
  "GitHub Actions": prefixed((index) => `test\tRun tests\t2026-03-02T10:11:12.${1000 + index}Z `),
  BuildKit: prefixed((index) => `#12 3.${100 + index} `),
  Kubernetes: prefixed(() => "[pod/web-7d9f/app] "),
  Heroku: prefixed(() => "2026-03-02T10:11:12.000000+00:00 app[web.1]: "),
  syslog: prefixed((index) => `Mar  2 10:11:${10 + (index % 50)} host shop[412]: `),
  Rails: prefixed(() => "F, [2026-03-02T10:11:12.000001 #7] FATAL -- : [0a0a0a01-1111] "),
  "CloudWatch's table": eachLine((line) => `| 1772446272000 | ${line} |`),
  quoted: prefixed(() => "> "),
};
const CONTAINERS = {
  none: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  JSON: (text) => JSON.stringify({ level: "error", message: text }),
  "JSON twice": (text) => JSON.stringify({ body: JSON.stringify({ detail: text }) }),
  "JSON without quotes": escaped,
  "JSON twice without quotes": (text) => escaped(escaped(text)),
  "Docker's JSON file": eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: "stderr" })),
  Slack: (text) =>
    `it broke again \`\`\`\n${text.replaceAll("<", "&lt;").replaceAll(">", "&gt;")}\`\`\`\nany idea?`,
  Jira: (text) => `h2. Log\n{code:java}${text}{code}\nSeen twice.`,
};
const TRACES = [
  ...PRINTED.map(([name, signature]) => [`runtimes/${name}`, signature]),
  ...["aggregate", "dotnet-inner", "dotnet-hresult", "rust"].map((name) => [
    `pasted/${name}`,
    PASTED[name],
  ]),
];

describe("a trace gives the same signature", () => {
  it("under any wrapper", () => {
    const [damages, prefixes, containers] = [DAMAGE, PREFIXES, CONTAINERS].map((table) =>
      fc.constantFrom(...Object.keys(table)),
    );
    const property = fc.property(
      fc.constantFrom(...TRACES),
      damages,
      prefixes,
      containers,
      ([name, signature], damage, prefix, container) => {
        const text = CONTAINERS[container](
          PREFIXES[prefix](DAMAGE[damage](fixture(name).trimEnd())),
        );
        expect(signatures(text), text).toEqual([signature]);
      },
    );
    fc.assert(property, { seed: 16, numRuns: 600 });
  });

  // On one line, nothing shows where a message's first line ended or what a group holds.
  const flattenable = TRACES.filter(([name]) => !/group|require|assert|ruby-nil/.test(name));
  it.each(flattenable)("on one line: %s", (name, signature) => {
    expect(signatures(fixture(name).replace(/\s+/g, " "))).toEqual([signature]);
  });
});

describe("other forms", () => {
  it.each([
    ["a traceback", '  File "/srv/my shop/pay.py", line 12, in <module>'],
    ["faulthandler", '  File "/srv/my shop/pay.py", line 12 in <module>'],
  ])("reads a Python frame as %s prints it", (_printer, line) => {
    expect(readFrame(line)).toMatchObject({
      runtime: "python",
      file: "/srv/my shop/pay.py",
      line: 12,
      function: "<module>",
    });
  });

  const lambda = {
    errorType: "KeyError",
    errorMessage: "'sku'",
    stackTrace: ['  File "/var/task/a.py", line 2, in f\n'],
  };
  it.each([
    ["it says `KeyError: 'sku'` again", "KeyError: 'sku'"],
    [
      "ERROR a.b.Server: died of java.lang.NullPointerException\n\tat a.B.c(B.java:1)",
      "java.lang.NullPointerException",
    ],
    [
      "a.RemoteException(java.io.IOException): gone\n\tat a.B.c(B.java:1)",
      "java.io.IOException: gone",
    ],
    [
      `{'errorMessage': "'sku'", 'errorType': 'KeyError', 'stackTrace': ['  File "a.py", line 2\\n']}`,
      "KeyError: 'sku'",
    ],
    ["Error\nStates.Timeout\nCause\nNo heartbeat", "States.Timeout: No heartbeat"],
    [`Error: States.TaskFailed\nCause: ${JSON.stringify(lambda)}`, "KeyError: 'sku'"],
    ['ERROR: relation "carts" does not exist', 'ERROR: relation "carts" does not exist'],
    ["*KeyError: 'sku'*", "KeyError: 'sku'"],
    ["**KeyError**: 'sku'", "KeyError: 'sku'"],
    ["we get {{KeyError: 'sku'}} daily", "KeyError: 'sku'"],
    ["Cart.DoesNotExist: no such cart", "Cart.DoesNotExist: no such cart"],
    ["FileNotFoundError: C:\\new\\report.txt", "FileNotFoundError: C:\\new\\report.txt"],
    [
      JSON.stringify({ Error: "States.TaskFailed", Cause: JSON.stringify(lambda) }),
      "KeyError: 'sku'",
    ],
    ['{"err":{"type":"RangeError","message":"too far"}}', "RangeError: too far"],
    [
      'index out of range: boundsError\n[{"path":"a/main.go","line":21,"label":"f"}]',
      "index out of range: boundsError",
    ],
    [
      "Error: no config\n\nCaused by:\n    0: cannot read a.toml\n    1: No such file (os error 2)",
      "No such file (os error 2)",
    ],
    ["thread 'main' panicked at 'no rate', src/a.rs:2:5", "no rate"],
    [
      "System.AggregateException: Two failed. ---> System.IO.IOException: first\n   at A.B()\n   --- End of inner exception stack trace ---\n ---> (Inner Exception #1) System.Exception: second\n   at A.C()<---",
      "System.IO.IOException: first",
    ],
    [
      "PHP Fatal error:  Allowed memory size exhausted in /srv/a.php on line 3",
      "Fatal error: Allowed memory size exhausted",
    ],
    [
      "[2026-03-02 10:11:12 +0000] [7] [CRITICAL] WORKER TIMEOUT (pid:12)",
      "WORKER TIMEOUT (pid:12)",
    ],
    [
      "upload: An error occurred (AccessDenied) when calling the PutObject operation: no",
      "An error occurred (AccessDenied) when calling the PutObject operation: no",
    ],
    [
      "2026/03/02 10:11:12 dial tcp 10.0.0.9:5432: connect: connection refused",
      "dial tcp 10.0.0.9:5432: connect: connection refused",
    ],
    [
      '{"level":"error","error":"rpc: context deadline exceeded"}',
      "rpc: context deadline exceeded",
    ],
    ['10.0.0.1 - - "GET /a HTTP/1.1" 502 12', '10.0.0.1 - - "GET /a HTTP/1.1" 502 12'],
    ['"GET /a HTTP/1.1" 500 12\nKeyError: 1', "KeyError: 1"],
    ["AssertionError: 0.93", "AssertionError: 0.93"],
    ["KeyError: 0", "KeyError: 0"],
    ["KeyError: None", "KeyError: None"],
    ["ValueError: 0.5 is not a valid Size", "ValueError: 0.5 is not a valid Size"],
  ])("%j", (text, signature) => expect(signatures(text)).toEqual([signature]));

  it.each([
    '{"status":"200","errorType":"-","errorMessage":"-"}',
    "LastError: none",
    "hasError: true",
    "MeanSquaredError: 0.0231",
    "Epoch 3/10 - RootMeanSquaredError: 1.5e-03 - val_loss: 0.2",
    "except ValueError: pass",
    "com.acme.OrderService: started",
    "INFO retrying after connection refused",
    '"GET /a HTTP/1.1" 200 512',
    "Note: we met\nat 10:11:12",
    "REPORT RequestId: 1\tDuration: 503 ms",
  ])("no error in %j", (text) => expect(signatures(text)).toEqual([]));
});

describe("a cut", () => {
  const denial = `operation error S3: PutObject, https response error StatusCode: 403, RequestID: 8Q2M1ZK4T7, HostID: ${"aB3/".repeat(30)}=, api error AccessDenied: Access Denied`;

  it("drops request ids first", () => {
    expect(shortenMessage(denial, 200)).toBe(
      "operation error S3: PutObject, https response error StatusCode: 403, … api error AccessDenied: Access Denied",
    );
  });

  it("then keeps both ends", () => {
    expect(shortenMessage(denial, 70)).toBe(
      "operation error S3: … api error AccessDenied: Access Denied",
    );
  });

  it("always fits", () => {
    const property = fc.property(
      fc.string({ unit: "binary", maxLength: 80 }),
      fc.integer({ min: 1, max: 60 }),
      (text, length) => {
        expect(shortenMessage(text, length).length).toBeLessThanOrEqual(length);
      },
    );
    fc.assert(property, { seed: 16 });
  });
});

it.each([
  [
    "<pre>panic: no map\n\ngoroutine 1 [running]:\nmain.f()\n\t/a.go:2</pre></details>",
    "panic: no map",
  ],
  ['<pre><code class="py">KeyError: &#x27;sku&#x27;</code></pre>', "KeyError: 'sku'"],
  [
    "<p>We get <code>TypeError: x is not iterable</code> on save</p>",
    "TypeError: x is not iterable",
  ],
  ["Error: <pre> cannot be inside <p>", "Error: <pre> cannot be inside <p>"],
  [
    "Task send[0b] raised unexpected: SMTPServerDisconnected('closed')",
    "SMTPServerDisconnected: closed",
  ],
  ["future: <Task finished coro=<f() done> exception=KeyError('sku')>", "KeyError: 'sku'"],
  ["save: pq: duplicate key value violates it", "pq: duplicate key value violates it"],
  ["  SQLSTATE[HY000] [2002] No such file", "SQLSTATE[HY000]: [2002] No such file"],
  ["(error) NOAUTH Authentication required.", "NOAUTH Authentication required."],
  ["Raises:\n    ValueError: If the id is bad.\n    KeyError: If it is not known.", undefined],
])("the error in %j is %s", (text, signature) => {
  expect(signatures(text)).toEqual(signature ? [signature] : []);
});
