import {
  connect,
  FULL,
  forTest,
  generateIncident,
  gradeReport,
  startWorld,
  tempFolder,
  useEnv,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../src/servers.ts";

async function setUp(seed: number) {
  const world = forTest(await startWorld());
  const incident = generateIncident(world, seed);
  const env = { ...world.env, BRAIN_PATH: forTest(tempFolder()).path };
  useEnv(env);
  const ask = async (clue: string, output: string) =>
    forTest(await connect(servers, { env, args: ["--output", output] })).text("investigate", {
      clue,
    });
  const grade = async (clue: string) => {
    const [json, text] = await Promise.all([ask(clue, "json"), ask(clue, "text")]);
    return gradeReport(json, text, incident.truth);
  };
  return { incident, grade };
}

it("starts from an alarm whose name ends in the CDK's hash", {
  ...FULL,
  timeout: 120_000,
}, async () => {
  const { incident, grade } = await setUp(1003);
  expect(incident.alarm).toMatch(/Alarm[\dA-F]{8}$/);
  expect(await grade(incident.alarm)).toMatchObject({ verdict: "right" });
});
