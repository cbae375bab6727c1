import { Aws, awsSettings, targetInput } from "@faultline-mcp/aws";
import { elasticContainerService, listedRecently, matchName } from "@faultline-mcp/aws/internal";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { listServiceNames } from "./client/locate.ts";
import { arnPages } from "./client/replies.ts";
import { diagnoseEcsService } from "./tools/diagnose-ecs-service.ts";
import { getEcsTask } from "./tools/get-ecs-task.ts";
import { getEcsTaskDefinition } from "./tools/get-ecs-task-definition.ts";
import { listEcsServices } from "./tools/list-ecs-services.ts";

export const awsEcsServer = defineServer({
  name: "aws-ecs",
  instructions:
    "For ECS, diagnose_ecs_service says why a service or deployment fails, and get_ecs_task why one task stopped.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  carriedArguments: ["profile"],
  tools: [listEcsServices, diagnoseEcsService, getEcsTask, getEcsTaskDefinition],
  startWith: ["diagnose_ecs_service", "get_ecs_task"],
  connect: (settings, host) => new Aws(settings, host),
  async check(context) {
    const ecs = await context.service.client(elasticContainerService, {});
    await arnPages(ecs, context, "ListClusters").next();
    return `Reached ${ecs.source}.`;
  },
  async lookUp(clue, context, given) {
    if (clue.kind !== "name") return [];
    const target = z.object(targetInput).parse(given);
    const ecs = await context.service.client(elasticContainerService, target);
    return matchName(clue.name, await listedRecently(ecs, () => listServiceNames(ecs, context)));
  },
});
