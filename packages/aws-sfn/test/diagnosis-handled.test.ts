import { evidenceFrom } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { awsSfnServer } from "../src/index.ts";
import {
  call,
  enter,
  exit,
  failingTask,
  history,
  type Line,
  setUpDiagnosis,
} from "./diagnosis-support.ts";

const BOOM = { error: "Boom", cause: "it broke" };
const findingsOf = async (target) =>
  (
    await evidenceFrom(
      awsSfnServer,
      { env: { AWS_REGION: "us-east-1" } },
      "diagnose_step_function",
      { target },
    )
  ).findings;
const failsIn = (name, thrown): Line[] => [
  ...failingTask(name, thrown),
  ["ExecutionFailed", thrown],
];
const caught = (name, thrown = BOOM): Line[] => [...failingTask(name, thrown), exit("Task", name)];
const passed = (type, name): Line[] => [enter(type, name), exit(type, name)];

describe("an execution that succeeded", () => {
  async function runMap(failed: number) {
    const tools = await setUpDiagnosis();
    const mapRunArn = tools.store.addMapRun(
      `${tools.machine.replace("stateMachine", "mapRun")}/Each:1`,
      {
        status: "SUCCEEDED",
        itemCounts: { total: 200, succeeded: 200 - failed, failed },
        toleratedFailurePercentage: 5,
      },
    );
    for (let index = 0; index < failed; index++) tools.add(failsIn("Save", BOOM), { mapRunArn });
    const arn = tools.add([
      enter("Map", "Each"),
      ["MapStateStarted"],
      ["MapRunStarted", { mapRunArn }],
      ["MapRunSucceeded"],
      ["MapStateSucceeded"],
      exit("Map", "Each"),
      ["ExecutionSucceeded"],
    ]);
    return { ...tools, arn };
  }

  it("shows its Map's failed items, also when its state machine is asked about", async () => {
    const { arn, text } = await runMap(3);
    const told = /succeeded\*\*, but \*\*3 of 200 items failed\*\* in `Each`.*3×\*\* `Boom`/s;
    for (const target of [arn, "orders"]) expect(await text(target)).toMatch(told);
    expect(await findingsOf(arn)).toMatchObject([
      { role: "failure" },
      { impact: { failed: 3, total: 200, noun: "items" } },
      { error: "Boom: it broke", guess: undefined },
    ]);
  });

  it("is healthy when no item failed, and says when that is not known", async () => {
    const { aws, arn, text } = await runMap(0);
    expect(await findingsOf(arn)).toMatchObject([{ role: "healthy" }]);
    aws.deny("DescribeMapRun");
    expect(await text(arn)).toContain("Could not read the Map Run's counts");
  });

  it("counts what it caught, the most frequent first", async () => {
    const { add } = await setUpDiagnosis();
    const rare = { error: "Rare", cause: "once" };
    const arn = add([
      ...caught("A"),
      ...passed("Task", "A"),
      ...caught("A"),
      ...caught("B", rare),
      ["ExecutionSucceeded"],
    ]);
    expect(await findingsOf(arn)).toMatchObject([
      {
        role: "failure",
        lines: [expect.stringContaining("Boom"), expect.stringContaining("Rare")],
      },
      { error: "Boom: it broke", impact: { failed: 2, total: 3 } },
    ]);
  });
});

describe("the way from a Catch to a Fail state", () => {
  const toNotify = [{ ErrorEquals: ["States.ALL"], Next: "Notify" }];
  const toFail = [{ ErrorEquals: ["States.ALL"], Next: "F" }];
  const choice = (Next) => ({ Type: "Choice", Choices: [{ Next }], Default: "F" });
  const MAIL = { error: "NoMail", cause: "mail is down" };

  it.each([
    ["one path", { Type: "Task", Next: "F" }, passed("Task", "Notify"), true],
    [
      "a second Catch on it",
      { Type: "Task", Next: "F", Catch: toFail },
      caught("Notify", MAIL),
      true,
    ],
    ["a Choice between Fail states", choice("G"), passed("Choice", "Notify"), true],
    ["a Choice that may try again", choice("Charge"), passed("Choice", "Notify"), false],
  ])("with %s", async (_, Notify, between, isCause) => {
    const { add, data, text } = await setUpDiagnosis();
    const States = {
      Charge: { Type: "Task", End: true, Catch: toNotify },
      Notify,
      F: { Type: "Fail" },
      G: { Type: "Fail" },
    };
    const end: Line[] = [
      enter("Fail", "F"),
      ["ExecutionFailed", { error: "GaveUp", cause: "see mail" }],
    ];
    const arn = add([...caught("Charge"), ...between, ...end], { definition: { States } });
    expect((await data(arn)).led_by).toMatchObject({ state: "Charge", is_cause: isCause });
    expect((await text(arn)).includes("**Deepest cause:** `Boom` in `Charge`")).toBe(isCause);
    expect((await text("orders")).includes("it broke")).toBe(isCause);
    const [, deepest] = await findingsOf(arn);
    expect([deepest.error, !deepest.guess]).toEqual(["Boom: it broke", isCause]);
  });
});

it.each([
  ["States.Http.StatusCode.503", "States.TaskFailed"],
  ["States.DataLimitExceeded", "States.ALL"],
])("knows that %s was retried under %s", async (error, wildcard) => {
  const { diagnose } = await setUpDiagnosis();
  const Retry = [{ ErrorEquals: [wildcard], MaxAttempts: 1 }];
  const { text } = await diagnose(
    [
      ...failingTask("A", { error }),
      ...call(),
      ["TaskFailed", { error }],
      ["ExecutionFailed", { error }],
    ],
    { definition: { States: { A: { Type: "Task", Retry } } } },
  );
  expect(text).toContain("Retry was used up");
});

it.each([
  [
    JSON.stringify({
      errorType: "java.lang.RuntimeException",
      errorMessage: "wrapped",
      stackTrace: ["shop.Pay.run(Pay.java:9)"],
      cause: { errorType: "java.sql.SQLException", errorMessage: "pool is empty", stackTrace: [] },
    }),
    "java.sql.SQLException: pool is empty",
  ],
  [
    'Traceback (most recent call last):\n  File "job.py", line 3, in run\n    x()\nKeyError: 7',
    "KeyError: 7",
  ],
  [
    `Upload of ${"a long name ".repeat(30)}(Request ID: ${"A1".repeat(40)}) was refused with AccessDenied`,
    "refused with AccessDenied",
  ],
])("finds the root cause in %s", async (cause, root) => {
  const { add, text } = await setUpDiagnosis();
  const arn = add(failsIn("A", { error: "Failed", cause }));
  expect((await findingsOf(arn))[0].error).toContain(root);
  for (const target of [arn, "orders"]) expect(await text(target)).toContain(root);
});

it("reads what it can of a state machine whose key is denied, and says what is missing", async () => {
  const { store, client, text } = await setUpDiagnosis();
  const state_machine_arn = store.addMachine("locked", { isKeyDenied: true });
  const execution_arn = store.addExecution(state_machine_arn, "a", {
    events: history(...failsIn("Save", BOOM)),
  });
  const diagnosis = await text(execution_arn);
  expect(diagnosis).toMatch(/failed\*\* in `Save`\..*Could not read its inputs.*kms:Decrypt/s);
  expect(diagnosis).not.toContain("Allow the IAM action states:");
  expect(await text("locked")).toMatch(/FAILED in `Save`.*kms:Decrypt/s);
  expect(await client.text("get_state_machine_definition", { state_machine_arn })).toMatch(
    /Could not read its definition.*STANDARD/s,
  );
  expect(
    await client.error("get_step_function_execution_details", { execution_arn, field: "input" }),
  ).toContain("kms:Decrypt");
  expect(
    await client.error("search_step_function_executions", {
      state_machine_arn,
      input_pattern: "x",
    }),
  ).toContain("kms:Decrypt");
});
