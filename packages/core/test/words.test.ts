import { expect, it } from "vitest";
import { searchTerms, splitWords } from "../src/internal.ts";

it.each([
  ["Café orderId 42", ["cafe", "order", "id", "42"]],
  ["HTTPServer.is_expired()", ["http", "server", "is", "expired"]],
  ["连接超时Timeout", ["连接", "接超", "超时", "timeout"]],
])("finds the terms of %j", (text, terms) => {
  expect(searchTerms(text)).toEqual(terms);
});

it("keeps a dotted name whole when asked, without its full stop", () => {
  expect(splitWords("in java.io.File.", { keepDots: true })).toEqual(["in", "java.io.File"]);
});
