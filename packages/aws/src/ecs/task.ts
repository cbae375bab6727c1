import { type AwsPlace, awsPlace, parseArn } from "@faultline-mcp/clues";
import { formatTime } from "@faultline-mcp/core";
import { isRecord, parseJson, UUID } from "@faultline-mcp/core/internal";
import * as z from "zod";

export interface EcsContainer {
  name: string;
  image?: string;
  image_digest?: string;
  status?: string;
  health?: string;
  exit_code?: number;
  reason?: string;
  runtime_id?: string;
  /** What the task was started with in place of its definition's. Values are never kept. */
  overrides?: { command?: string[]; environment_names?: string[] };
}

/** A task. Its id, cluster and place are absent when a copy's ARNs cannot be read. */
export interface EcsTask extends AwsPlace {
  task_id?: string;
  cluster?: string;
  /** `service:NAME` for a service's task. */
  group?: string;
  service?: string;
  /** `family:revision`. */
  task_definition?: string;
  task_definition_arn?: string;
  status?: string;
  desired_status?: string;
  health?: string;
  launch_type?: string;
  cpu?: string;
  memory?: string;
  started_by?: string;
  created_at?: string;
  started_at?: string;
  stopped_at?: string;
  stop_code?: string;
  stopped_reason?: string;
  /** ECS no longer has it. Its containers are those of a definition, and only its log is left. */
  is_expired?: boolean;
  containers: EcsContainer[];
}

export const ECS_TASK_ID = new RegExp(`^(?:[0-9a-f]{32}|${UUID})$`);

const text = z.string().optional();
/** The SDK gives a Date, and Step Functions epoch milliseconds. */
const time = z.coerce.date().transform(formatTime).optional().catch(undefined);

const containerReply = z.object({
  name: z.string().default("unnamed"),
  image: text,
  imageDigest: text,
  lastStatus: text,
  healthStatus: text,
  exitCode: z.number().optional(),
  reason: text,
  runtimeId: text,
});

const overrideReply = z.object({
  name: text,
  command: z.array(z.string()).default([]),
  environment: z.array(z.object({ name: z.string().default("") })).default([]),
});

const taskReply = z.object({
  taskArn: z.string(),
  clusterArn: text,
  taskDefinitionArn: text,
  group: text,
  lastStatus: text,
  desiredStatus: text,
  healthStatus: text,
  launchType: text,
  capacityProviderName: text,
  cpu: text,
  memory: text,
  startedBy: text,
  createdAt: time,
  startedAt: time,
  stoppingAt: time,
  stoppedAt: time,
  stopCode: text,
  stoppedReason: text,
  containers: z.array(containerReply).default([]),
  overrides: z.object({ containerOverrides: z.array(overrideReply).optional() }).optional(),
});

/** Reads one task of a DescribeTasks reply. */
export const ecsTask: z.ZodType<EcsTask> = taskReply.transform((task) => ({
  task_id: ECS_TASK_ID.exec(ecsName(task.taskArn))?.[0],
  cluster: task.clusterArn && ecsName(task.clusterArn),
  ...awsPlace(parseArn(task.taskArn) ?? {}),
  group: task.group || undefined,
  service: /^service:(.+)/.exec(task.group ?? "")?.[1],
  task_definition: task.taskDefinitionArn && ecsName(task.taskDefinitionArn),
  task_definition_arn: task.taskDefinitionArn,
  status: task.lastStatus,
  desired_status: task.desiredStatus,
  health: knownHealth(task.healthStatus),
  launch_type: task.capacityProviderName ?? task.launchType,
  cpu: task.cpu,
  memory: task.memory,
  started_by: task.startedBy || undefined,
  created_at: task.createdAt,
  started_at: task.startedAt,
  stopped_at: task.stoppedAt ?? task.stoppingAt,
  stop_code: task.stopCode,
  stopped_reason: task.stoppedReason || undefined,
  containers: task.containers.map((container) =>
    toContainer(container, task.overrides?.containerOverrides ?? []),
  ),
}));

function toContainer(
  container: z.output<typeof containerReply>,
  overrides: z.output<typeof overrideReply>[],
): EcsContainer {
  const { command = [], environment = [] } =
    overrides.find(({ name }) => name === container.name) ?? {};
  const overridden = {
    ...(command.length > 0 && { command }),
    ...(environment.length > 0 && { environment_names: environment.map(({ name }) => name) }),
  };
  return {
    name: container.name,
    image: container.image,
    image_digest: container.imageDigest,
    status: container.lastStatus,
    health: knownHealth(container.healthStatus),
    exit_code: container.exitCode,
    reason: container.reason || undefined,
    runtime_id: container.runtimeId,
    overrides: Object.keys(overridden).length > 0 ? overridden : undefined,
  };
}

function knownHealth(status: string | undefined): string | undefined {
  return status === "UNKNOWN" ? undefined : status;
}

/** The name or id that ends an ECS ARN. A name stays as it is. */
export function ecsName(arn: string): string {
  return arn.slice(arn.lastIndexOf("/") + 1);
}

/**
 * The task in the `cause` of a failed `ecs:runTask.sync` step, or undefined if it holds none.
 * That cause has the values of environment overrides in clear text, so show this in its place.
 */
export function parseStoppedTask(cause: string): EcsTask | undefined {
  const task = ecsTask.safeParse(inCamelCase(parseJson(cause))).data;
  return task?.task_definition || task?.containers.length ? task : undefined;
}

function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, field]) => field !== null)
      .map(([key, field]) => [key.charAt(0).toLowerCase() + key.slice(1), inCamelCase(field)]),
  );
}
