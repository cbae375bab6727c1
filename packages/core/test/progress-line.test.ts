import { PassThrough } from "node:stream";
import { expect, it } from "vitest";
import { runCommandLine } from "../src/internal.ts";
import { sampleServer } from "./sample-server.ts";

const ERASE = "\r\x1b[K";
const SLOW = "--timeout 0.5 call misbehave --how partial";

/** What a screen gets, where both streams go. */
async function screenOf(line, { env, ...stream }) {
  const screen = Object.assign(new PassThrough(), stream);
  const product = { name: "demo", version: "1.2.3", description: "", servers: [sampleServer] };
  await runCommandLine(product, {
    argv: line.split(" "),
    env: { SAMPLE_TOKEN: "t0p-s3cret", ...env },
    stdin: Object.assign(new PassThrough(), { isTTY: true }),
    stdout: screen,
    stderr: screen,
  });
  return String(screen.read());
}

it("shows masked progress on a terminal, and erases it before the result", async () => {
  const [, first, ...rest] = (await screenOf(SLOW, { isTTY: true })).split(ERASE);
  expect(first).toMatch(/misbehave \(\d+ s\): Waiting with \[masked:credential\]/);
  expect(first).not.toContain("\n");
  expect(rest.at(-1)).toMatch(/^(?:\*\*Partial result|Error \(timeout\))/);
});

it("keeps within a narrow terminal", async () => {
  expect(await screenOf(SLOW, { isTTY: true, columns: 22 })).toContain("s): Wai…");
});

it.each([
  ["a pipe", SLOW, {}],
  ["a terminal that cannot erase", SLOW, { isTTY: true, env: { TERM: "dumb" } }],
  ["a quick call", "call echo --text hi", { isTTY: true }],
])("shows none for %s", async (_case, line, terminal) => {
  const screen = await screenOf(line, terminal);
  expect(screen).not.toContain("\r");
  expect(screen).not.toContain("Waiting");
});
