import { evidenceFrom } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsEcsServer } from "../src/index.ts";
import { SCENARIOS, stage } from "./scenarios.ts";
import { exited, SCALED_IN, setUp, TRACEBACK } from "./support.ts";

const TRACE = `trace_id=${"b".repeat(32)}`;
const ERROR = "KeyError: 'DATABASE_URL'";
const SERVED = Array(10).fill("GET /health 200");
const CRASH = exited({ exitCode: 1 });

const read = (tool, args) =>
  evidenceFrom(awsEcsServer, { env: { AWS_REGION: "us-east-1" } }, tool, args);

async function findingOf(fields, lines) {
  const { addTask } = await setUp();
  const { findings } = await read("get_ecs_task", { task: addTask(fields, lines).name });
  return findings[0];
}

it("shows the error that a container exited with, and the trace just before it", async () => {
  expect(await findingOf(CRASH, [...SERVED, TRACE, ...TRACEBACK])).toMatchObject({
    role: "failure",
    error: ERROR,
    lines: [SERVED[0], SERVED[0], TRACE, ERROR, TRACEBACK[3].trim()],
    leads: [
      { clue: { kind: "trace" }, guess: undefined },
      { clue: { signature: ERROR }, guess: undefined },
    ],
  });
});

it("calls a trace far from the error a guess", async () => {
  const { leads } = await findingOf(CRASH, [TRACE, ...SERVED, ...TRACEBACK]);
  expect(leads[0]).toMatchObject({ clue: { kind: "trace" }, guess: "not near the error" });
});

it("does not blame an error that the container outlived", async () => {
  const { error, leads } = await findingOf(CRASH, [...TRACEBACK, ...SERVED]);
  expect(error).toBeUndefined();
  expect(leads).toMatchObject([{ clue: { signature: ERROR }, guess: expect.any(String) }]);
});

it("does not blame a logged error for a lack of memory, or for a routine stop", async () => {
  const reason = "OutOfMemoryError: Container killed due to memory usage";
  expect((await findingOf(exited({ exitCode: 137, reason }), TRACEBACK)).error).toBe(reason);
  expect((await findingOf(SCALED_IN, TRACEBACK)).role).toBe("healthy");
});

it.each(Object.entries(SCENARIOS))("agrees with the diagnosis of %s", async (_name, scenario) => {
  const account = await setUp();
  stage(account, scenario);
  const { status, finding, failures } = await account.data.json("diagnose_ecs_service", {
    service: "web",
  });
  const { findings } = await read("diagnose_ecs_service", { service: "web" });
  const isWell = ["healthy", "deploying", "scaled_to_zero", "deleted"].includes(status);
  expect(findings[0].role).toBe(isWell ? "healthy" : "failure");
  const blamed = !isWell && finding?.source === "tasks" ? failures[0].task_id : undefined;
  expect(findings.filter(({ role }) => role === "failure")[1]?.about.taskId).toBe(blamed);
});
