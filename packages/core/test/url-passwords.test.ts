// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders are the subject
import { expect, it } from "vitest";
import { hasUrlPassword } from "../src/internal.ts";

it.each(["hunter2", "a#b", "a/b", "a?b", "12#ab", "p@ss/w0rd", "a[b]'c"])(
  "finds the password %s",
  (password) => {
    expect(hasUrlPassword(`see postgres://app:${password}@db:5432/x`)).toBe(true);
  },
);

it.each([
  ...["${PW}", "<password>", "***", "$PW", "{password}", "[masked:password]"].map(
    (placeholder) => `postgres://app:${placeholder}@db/x`,
  ),
  "https://example.test:8443/a@b",
  "http://web:8080/users/bo@example.test",
  "postgres://db:5432/x?user=bo@example.test",
  "ssh://git@example.test:22/a",
])("finds none in %s", (text) => {
  expect(hasUrlPassword(text)).toBe(false);
});
