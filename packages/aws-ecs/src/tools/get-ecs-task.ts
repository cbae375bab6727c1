import {
  type Aws,
  type AwsTarget,
  type EcsTask,
  type EcsTaskReport,
  explainEcsTask,
  renderEcsStop,
  targetInput,
} from "@faultline-mcp/aws";
import {
  cluesInContainerLog,
  describeTarget,
  elasticContainerService,
  evidenceInEcsTask,
  notingProfile,
} from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  attempt,
  type Blocks,
  code,
  defineTool,
  FaultlineError,
  fields,
  referenceInput,
  section,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { locateTask } from "../client/locate.ts";
import { findExpiredTask } from "../expired-task.ts";
import { argumentsFor, parseTask } from "../names.ts";

export interface EcsTaskResult extends AwsTarget, EcsTaskReport {}

export const getEcsTask = defineTool({
  name: "get_ecs_task",
  description:
    "ECS: one task's containers and exit codes, why it stopped, and the last log lines of the container that " +
    "stopped it. Use it when you have a task's id. Stopped tasks are kept for about an hour.",
  effect: "read",
  input: {
    task: referenceInput.min(1).describe("Id, ARN or console link."),
    cluster: referenceInput.optional().describe("Found if not given."),
    container: z.string().optional().describe("To read another container's log."),
    lines: z.int().min(1).max(1000).default(40),
    ...targetInput,
  },
  follows: {
    ecs_task(clue) {
      const { id, ...place } = argumentsFor("task", clue.taskId, clue);
      return { task: id, ...place };
    },
  },

  async run(args, context: ToolContext<Aws>): Promise<EcsTaskResult> {
    const { service: aws } = context;
    const reference = parseTask(args.task, args.cluster);
    const ecs = await aws.clientFor(elasticContainerService, context, args, reference.places);
    const { container, lines } = args;
    const located = await attempt(() => locateTask(ecs, context, reference));
    if (!located.ok) {
      const isGone = located.failure.kind === "not_found";
      const expired =
        isGone && (await findExpiredTask(ecs, context, reference, { container, lines }));
      if (!expired) throw toError(located.failure);
      if (container) requireContainer(expired.task, container);
      return { ...ecs.target, ...expired };
    }
    const task = located.value;
    if (container) requireContainer(task, container);
    const report = await explainEcsTask(aws, context, task, { ...ecs.target, container, lines });
    return { ...ecs.target, ...report };
  },

  render: (result) => [renderEcsStop(result), section("Task", renderTask(result))],
  evidence(result) {
    const {
      task: { service, cluster },
      log,
      region,
      account,
    } = result;
    const owner: Clue[] = service
      ? [{ kind: "ecs_service", service, cluster, region, account }]
      : [];
    const inLog = cluesInContainerLog(log);
    const mentions = [...inLog.slice(0, 1), ...owner, ...inLog.slice(1)];
    return { ...notingProfile(result, evidenceInEcsTask(result)), mentions };
  },
});

function requireContainer({ containers }: EcsTask, wanted: string): void {
  if (containers.some(({ name }) => name === wanted)) return;
  const names = containers.map(({ name }) => code(name)).join(", ");
  throw new FaultlineError(
    "invalid_input",
    `This task has no container ${code(wanted)}. It has: ${names}.`,
  );
}

function renderTask({ task, ...target }: EcsTaskResult): Blocks {
  const size = [
    task.launch_type,
    task.cpu && `${task.cpu} CPU units`,
    task.memory && `${task.memory} MiB`,
  ];
  return [
    fields({
      Cluster: `${task.cluster ? code(task.cluster) : "not known"} (${describeTarget(target)})`,
      Service: task.service && code(task.service),
      "Started by": task.started_by && code(task.started_by),
      "Runs on": size.filter(Boolean).join(", "),
      Health: task.health,
      Created: task.created_at,
      Started: task.started_at,
      Stopped: [task.stopped_at, task.stop_code].filter(Boolean).join(", "),
    }),
    table(task.is_expired ? [] : task.containers, {
      noun: "containers",
      fenced: true,
      columns: {
        Container: ({ name }) => name,
        Status: ({ status }) => status,
        "Exit code": ({ exit_code }) => exit_code,
        Health: ({ health }) => health,
        Image: ({ image }) => image,
        Reason: ({ reason }) => reason,
        "Command override": ({ overrides }) => overrides?.command?.join(" "),
        "Environment overrides (values masked)": ({ overrides }) =>
          overrides?.environment_names?.join(", "),
      },
    }),
  ];
}
