/** @module-tag full */
import { cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  alarmOn,
  connect,
  connectToBin,
  forTest,
  INCIDENTS,
  mistakesInReport,
  REPOSITORY,
  stageBadDeploy,
  startWorld,
  tempFolder,
} from "@faultline-mcp/testkit";
import { afterEach, expect, it, vi } from "vitest";
import { servers } from "../src/servers.ts";

const BUDGET = 6000;
/** A service that is down is retried first. */
const TIMEOUT_MS = 90_000;
/** StartQuery, which is billed, is not among them. Searches are POSTs that only read. */
const READS =
  /^(?:GET |POST \S+\.(?:Describe|Get|List|Filter|Lookup)\w+$|POST (?:DescribeStack\w+|GetCallerIdentity)$|POST \/(?:(?:TimeSeries)?Service(?:Graph|Statistics)|Traces|TraceSummaries)$|POST \S+\/(?:query|api\/2\/search|search\/jql|search\/approximate-count)$)/;

afterEach(() => vi.unstubAllEnvs());

async function stage(name: string) {
  const world = forTest(await startWorld());
  const notes = forTest(tempFolder()).path;
  cpSync(join(REPOSITORY, "examples/knowledge-base"), notes, { recursive: true });
  const script = INCIDENTS[name](world);
  return { world, notes, script, env: { ...world.env, BRAIN_PATH: notes } };
}

const stampsIn = (folder: string) =>
  readdirSync(folder, { recursive: true }).map((path) => [
    path,
    statSync(join(folder, path)).mtimeMs,
  ]);

it.each(Object.keys(INCIDENTS))(
  "tells the truth about %s, and only reads",
  async (name) => {
    const { world, notes, script, env } = await stage(name);
    // The AWS SDK reads this process's environment, whatever the server is given.
    vi.stubEnv("AWS_ENDPOINT_URL", world.aws.url);
    const before = stampsIn(notes);
    const investigate = async (...args: string[]) =>
      forTest(await connect(servers, { env, args })).text("investigate", { clue: script.clue });

    const [text, json] = await Promise.all([investigate(), investigate("--output", "json")]);

    expect(mistakesInReport(json, script), text).toEqual([]);
    expect(text.length).toBeLessThan(BUDGET);
    const [opening] = text.split(/\n#+ /);
    expect(opening.toLowerCase()).toContain(script.cause?.toLowerCase() ?? "no cause");
    if (JSON.parse(json).cause?.certainty === "guess") expect(opening).toMatch(/guess/i);

    const sent = world.services
      .flatMap(({ requests }) => requests)
      .map(({ method, url, headers, body }) => {
        const operation = headers["x-amz-target"] ?? new URLSearchParams(body).get("Action");
        return `${method} ${operation ?? url.pathname}`;
      });
    expect(sent.filter((request) => !READS.test(request))).toEqual([]);
    expect(world.bystander.requests).toEqual([]);
    expect(stampsIn(notes)).toEqual(before);
  },
  TIMEOUT_MS,
);

it("goes from a pager's line to the deploy", async () => {
  const world = forTest(await startWorld());
  vi.stubEnv("AWS_ENDPOINT_URL", world.aws.url);
  const clue = stageBadDeploy(world);
  const client = forTest(await connect(servers, { env: world.env, args: ["--output", "json"] }));
  expect(await client.json("investigate", { clue })).toMatchObject({
    cause: { error: "TypeError: can't compare offset-naive and offset-aware datetimes" },
    impact: { noun: "invocations" },
    changes: [{ difference: expect.arrayContaining(["commit 9f3c2ab"]) }],
    unchecked: [],
  });
});

it("finds a firing alarm by a name with spaces, wherever it is in the line", async () => {
  const world = forTest(await startWorld());
  vi.stubEnv("AWS_ENDPOINT_URL", world.aws.url);
  for (const name of ["[P1] orders late", "orders late", "late"]) {
    world.cloudWatch.addAlarm(name, alarmOn("Shop", "LateOrders", {}));
    world.cloudWatch.fire(name, world.ago(20));
  }
  const client = forTest(await connect(servers, { env: world.env, args: ["--output", "json"] }));
  const clue = "🔴 ALARM - [P1] orders late just went off";
  expect((await client.json("investigate", { clue })).recognised).toEqual([
    expect.stringMatching(/^alarm \[P1\] orders late in /),
  ]);
});

it("goes from a ticket to the failing tool call through the built bin", async () => {
  const { script, env } = await stage("a ticket's key");
  const client = forTest(await connectToBin("faultline", { env, args: ["--output", "json"] }));
  expect(mistakesInReport(await client.text("investigate", { clue: script.clue }), script)).toEqual(
    [],
  );
});
