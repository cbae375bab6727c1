import {
  connect,
  FULL,
  forTest,
  generateIncident,
  ONE_OFFS,
  startWorld,
} from "@faultline-mcp/testkit";
import { afterEach, expect, it, vi } from "vitest";
import { servers } from "../src/servers.ts";

afterEach(() => vi.unstubAllEnvs());

it.for([
  ["an alarm on silence", ONE_OFFS[3], /no longer invoked|fell from [\d.]+ to 0/],
  ["a slow trace", (world) => generateIncident(world, 1017), /search-ranker/],
  ["a batch's failed messages", ONE_OFFS[6], /balance exhausted/],
  ["a name of two words", ONE_OFFS[12], /ENOSPC/],
  ["a response's headers", ONE_OFFS[8], /not a valid date/],
] as const)("follows %s", { ...FULL, timeout: 120_000 }, async ([, stage, cause]) => {
  const world = forTest(await startWorld());
  vi.stubEnv("AWS_ENDPOINT_URL", world.aws.url);
  const { clue } = stage(world);
  // Two ids are searched for in 300 log groups, one after the other.
  const args = ["--output", "json", "--timeout", "70"];
  const client = forTest(await connect(servers, { env: world.env, args }));
  const report = await client.json("investigate", { clue });
  expect(JSON.stringify(report.cause), JSON.stringify(report.chain)).toMatch(cause);
});
