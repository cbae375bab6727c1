import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeOnData } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseStoppedTask } from "../src/index.ts";
import { classifyStop } from "../src/internal.ts";

it("reads the task in a Step Functions cause, without the values of its overrides", () => {
  const id = "0123456789abcdef0123456789abcdef";
  const task = parseStoppedTask(
    JSON.stringify({
      TaskArn: `arn:aws:ecs:eu-west-1:123456789012:task/jobs/${id}`,
      LastStatus: "STOPPED",
      StopCode: "EssentialContainerExited",
      StoppedAt: Date.UTC(2025, 2, 4),
      Containers: [{ Name: "job", ExitCode: 2, Reason: null }],
      Overrides: {
        ContainerOverrides: [{ Name: "job", Environment: [{ Name: "A", Value: "plum" }] }],
      },
    }),
  );
  expect(task).toMatchObject({
    task_id: id,
    region: "eu-west-1",
    stopped_at: "2025-03-04T00:00:00Z",
  });
  expect(JSON.stringify(task)).not.toContain("plum");
  expect(task && classifyStop(task)).toMatchObject({ container: "job", exit_code: 2 });
});

it("finds no task in any other cause", () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), (cause) => {
      expect(parseStoppedTask(cause)).toBeUndefined();
    }),
  );
});

describeOnData("a recorded cause", "sfn", (folder) => {
  it("is read although its ARNs and times are mangled", () => {
    const { events } = JSON.parse(readFileSync(join(folder, "ecs-task-image-pull.json"), "utf8"));
    const task = parseStoppedTask(events.at(-1).executionFailedEventDetails.cause);
    expect(task).toMatchObject({
      task_id: undefined,
      task_definition: "task_definition_family:19",
    });
    expect(task && classifyStop(task)).toMatchObject({ cause: "image_pull", is_failure: true });
  });
});
