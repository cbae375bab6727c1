import { FULL } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { findPatterns } from "../src/index.ts";

const templatesOf = (lines) => findPatterns(lines).map(({ template }) => template);
const each = (words, line) => words.split(" ").map((word) => line.replaceAll("%", word));

it.each([
  [each("1 22 333", "Retry % of job j-% in 5 ms"), "Retry <*> of job <*> in <*>"],
  [each("/a /b/c.txt C:\\tmp https://example.com/?q=a", "Cannot open %"), "Cannot open <*>"],
  [["Wrote 3 B", "Wrote 1.5 MB", "Wrote 12 bytes"], "Wrote <*>"],
  [["Peers are 10.0.0.1", "Peers are 10.0.0.1, db.example.com, 10.0.0.3"], "Peers are <*>"],
  [["Mon Jan 5 10:00:01 2026 boot", "Sat Feb 14 09:00:00 UTC 2026 boot"], "<*> boot"],
  [each("alice alfred u17", "Session for user % expired"), "Session for user <*> expired"],
  [each("a b", "GET took=3 region=% ok"), "GET took=<*> region=<*> ok"],
  [each("cart billing stock audit media", "Rebuilt the % index now"), "Rebuilt the <*> index now"],
  [each("12 345", "订单%处理失败"), "订单<*>处理失败"],
])("groups %j", (lines, template) => {
  expect(templatesOf(lines)).toEqual([template]);
});

it("finds several variable words in lines that share none of them", () => {
  const lines = ["ann oslo", "bo lima", "cy rome", "di kyiv", "eli bern"].map((pair) => {
    const [name, city] = pair.split(" ");
    return `Parcel for ${name} left the depot in ${city} today`;
  });
  expect(templatesOf(lines)).toEqual(["Parcel for <*> left the depot in <*> today"]);
});

it.each([
  each("succeeded failed", "Payment 17 for the order %"),
  each("started paused resumed stopped crashed", "The worker 3 of pool 1 % just now"),
  each("KeyError TypeError ValueError OSError S3Error EC2Error", "Request 9 ended with % here"),
  each("ENOENT EACCES EPIPE ECONNRESET", "Could not do it: code=%"),
  each("INFO WARN ERROR DEBUG", "2026-01-01 % disk usage is at 91"),
  each("GET POST PUT DELETE", "10.0.0.1 sent % /cart and got 200"),
  each("signup checkout refund visit", '{"event":"%","ms":3}'),
  each("true false", "job 7 finished success=%"),
  each("boot halt wait reset", "% (command 12)"),
])("keeps %j apart from its siblings", (...lines) => {
  expect(findPatterns([...lines, ...lines])).toHaveLength(lines.length);
});

it("learns ids that look like words from the first lines, and still sees a later failure", () => {
  const idOf = (n) => `q${[...String(n)].map((digit) => "ghjklmpvwx"[digit]).join("")}`;
  const lines = Array.from(
    { length: 20_000 },
    (_, n) => `Issued key ${idOf(n)} to ${idOf(n * 7)} now`,
  );
  expect(templatesOf([...lines, "Issued key failed to qx now"])).toEqual([
    "Issued key <*> to <*> now",
    "Issued key failed to qx now",
  ]);
});

it("does not hide a rare value inside a usual one", () => {
  const lines = [...Array(99).fill("served from pool=main"), "served from pool=spare"];
  expect(findPatterns(lines).at(-1)).toEqual({ template: "served from pool=spare", indexes: [99] });
});

it("covers every line once, and keeps equal lines together", () => {
  const piece = fc.constantFrom(..."a b c d e user failed 1 x2 /p = ' : ( )".split(" "), " ", "");
  const line = fc.oneof(
    fc.array(piece).map((pieces) => pieces.join(" ")),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 150, size: "max" }), (some) => {
      const lines = [...some, ...some];
      const patterns = findPatterns(lines);
      const covered = patterns.flatMap(({ indexes }) => indexes).sort((a, b) => a - b);
      expect(covered).toEqual([...lines.keys()]);
      for (const { indexes } of patterns) expect(indexes).toContain(indexes[0] + some.length);
    }),
  );
});

it.each(["a", "a.", "a-", "1 ", "/", "ab:", "k= ", "a b "])(
  "gets through a megabyte of %j",
  FULL,
  (piece) => {
    const line = piece.repeat(1_000_000 / piece.length);
    expect(findPatterns([line, `${line} x`, line])[0].indexes).toEqual(
      expect.arrayContaining([0, 2]),
    );
  },
);
