import type { AwsPlace } from "../parse/arn.ts";
import { parseEcsArn, parseEcsLink } from "../parse/ecs.ts";
import { labelled } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

export interface EcsTaskClue extends AwsPlace {
  kind: "ecs_task";
  taskId: string;
  cluster?: string;
}

const ECS_TASK = labelled("ecs task", String.raw`(?:[\w-]{1,255}/)?[0-9a-f]{32}`);

export const ecsTaskKind: ClueKindDefinition<EcsTaskClue> = {
  kind: "ecs_task",
  describe: ({ taskId }) => `ECS task ${taskId}`,
  followedBy: () => "@faultline-mcp/aws-ecs",
  hasAwsPlace: true,
  inArn: (arn) =>
    parseEcsArn(arn, "task").map(({ name, ...rest }) => ({
      kind: "ecs_task",
      taskId: name,
      ...rest,
    })),
  inConsoleLink(link) {
    const { taskId, ...rest } = parseEcsLink(link);
    return taskId ? [{ kind: "ecs_task", taskId, ...rest }] : [];
  },
  inText: ({ prose }) =>
    [...prose.matchAll(ECS_TASK)].map(([, path = ""]) => {
      const [taskId = "", cluster] = path.split("/").reverse();
      return { kind: "ecs_task", taskId, ...(cluster && { cluster }) };
    }),
};
