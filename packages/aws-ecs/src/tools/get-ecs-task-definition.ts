import { type Aws, type AwsTarget, type TaskDefinition, targetInput } from "@faultline-mcp/aws";
import {
  describeChange,
  describeTarget,
  type EcsChange,
  type EcsSetting,
  ecsName,
  elasticContainerService,
  findChanges,
  logGroupsIn,
  maskedSettings,
  previousRevision,
  readTaskDefinition,
} from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  type Blocks,
  code,
  countOf,
  defineTool,
  FaultlineError,
  formatTime,
  paragraph,
  quotedLines,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import { continueByOffset, offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { parseDefinition } from "../names.ts";

/** It has `settings`, or else `compared_to` and `changes`. Either list starts at the offset. */
export interface EcsTaskDefinitionResult extends AwsTarget {
  task_definition: string;
  arn: string;
  status?: string;
  registered_at?: string;
  registered_by?: string;
  total: number;
  settings?: EcsSetting[];
  compared_to?: string;
  changes?: EcsChange[];
  log_groups: { name: string; region: string }[];
}

export const getEcsTaskDefinition = defineTool({
  name: "get_ecs_task_definition",
  description:
    "ECS: a task definition's images, limits, secrets and logging, or what changed since another revision. " +
    "Use it to see what a deployment changed. Environment values are masked.",
  effect: "read",
  input: {
    task_definition: referenceInput
      .min(1)
      .describe("family, family:revision, ARN or console link."),
    compare_to: z
      .string()
      .optional()
      .describe('Show only changes since "previous", a revision number or another definition.'),
    offset: offsetArgument(100_000),
    ...targetInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<EcsTaskDefinitionResult> {
    const { id, places } = parseDefinition(args.task_definition);
    const other = args.compare_to === undefined ? undefined : parseDefinition(args.compare_to);
    const named = [...places, ...(other?.places ?? [])];
    const ecs = await context.service.clientFor(elasticContainerService, context, args, named);
    const definition = await readTaskDefinition(ecs, context, id);
    const identity = { ...ecs.target, ...identify(definition, ecs.target.region) };
    if (!other) {
      const settings = maskedSettings(definition);
      return { ...identity, total: settings.length, settings: settings.slice(args.offset) };
    }
    const baseline = await readTaskDefinition(ecs, context, baselineName(other.id, definition));
    const changes = findChanges(baseline, definition);
    const compared_to = ecsName(baseline.taskDefinitionArn);
    return { ...identity, compared_to, total: changes.length, changes: changes.slice(args.offset) };
  },

  render: (result, { offset }) => renderDefinition(result, offset),

  clues: ({ log_groups, account }) =>
    log_groups.map((group): Clue => ({ kind: "log_group", ...group, account })),
});

type Identity = Omit<EcsTaskDefinitionResult, keyof AwsTarget | "total">;

function identify(definition: TaskDefinition, region: string): Identity {
  return {
    task_definition: ecsName(definition.taskDefinitionArn),
    arn: definition.taskDefinitionArn,
    status: definition.status,
    registered_at: definition.registeredAt && formatTime(definition.registeredAt),
    registered_by: definition.registeredBy,
    log_groups: logGroupsIn(definition, region),
  };
}

function baselineName(given: string, definition: TaskDefinition): string {
  const name = ecsName(definition.taskDefinitionArn);
  if (/^\d+$/.test(given)) return name.replace(/(?<!\d)\d+$/, given);
  if (given !== "previous") return given;
  const previous = previousRevision(name);
  if (previous) return previous;
  throw new FaultlineError(
    "invalid_input",
    `${code(name)} is the first revision, so it has no previous one. Leave compare_to out.`,
  );
}

function renderDefinition(result: EcsTaskDefinitionResult, offset: number): Blocks {
  const { settings = [], changes = [], compared_to: baseline, total } = result;
  const { resume } = continueByOffset(offset);
  const content = baseline
    ? `${total === 0 ? "no changes" : countOf(total, "change")} since ${code(baseline)}`
    : countOf(total, "setting");
  const facts = [
    result.status,
    result.registered_at && `registered ${result.registered_at}`,
    result.registered_by && `by ${code(result.registered_by)}`,
    describeTarget(result),
  ];
  return [
    paragraph(
      `Task definition ${code(result.task_definition)} has ${content} (${facts.filter(Boolean).join(", ")}).`,
    ),
    offset > 0 && offset >= total && paragraph(`Offset ${offset} is past the last of them.`),
    quotedLines<EcsSetting>(settings, {
      noun: "settings",
      line: ({ setting, value }) => `${setting}: ${value}`,
      resume,
    }),
    quotedLines(changes, { noun: "changes", line: describeChange, resume }),
  ];
}
