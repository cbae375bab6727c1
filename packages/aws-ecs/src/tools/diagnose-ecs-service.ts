import { type Aws, targetInput } from "@faultline-mcp/aws";
import {
  cluesInContainerLog,
  elasticContainerService,
  notingProfile,
} from "@faultline-mcp/aws/internal";
import { type Clue, uniqueClues } from "@faultline-mcp/clues";
import { defineTool, parseTime, referenceInput, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { diagnoseService } from "../diagnosis/diagnose.ts";
import { evidenceInService } from "../diagnosis/evidence.ts";
import { renderDiagnosis } from "../diagnosis/render.ts";
import type { EcsServiceDiagnosis } from "../diagnosis/result.ts";
import { argumentsFor, parseService } from "../names.ts";

export const diagnoseEcsService = defineTool({
  name: "diagnose_ecs_service",
  description:
    "ECS: why a service is failing, restarting or stuck deploying. Gives stopped tasks by cause, the crashed " +
    "container's last lines, service events, any rollback, and what changed since the last good revision.",
  effect: "read",
  input: {
    service: referenceInput.min(1).describe("Name, ARN or console link."),
    cluster: referenceInput.optional().describe("Found if not given."),
    start_time: z.string().optional().describe("Of the incident: ISO 8601, or an age."),
    all_events: z.boolean().default(false).describe("Routine and old service events too."),
    ...targetInput,
  },
  follows: {
    ecs_service(clue, { start }) {
      const { id, ...place } = argumentsFor("service", clue.service, clue);
      return { service: id, ...place, start_time: start };
    },
  },

  async run(args, context: ToolContext<Aws>): Promise<EcsServiceDiagnosis> {
    const reference = parseService(args.service, args.cluster);
    const { start_time: start, all_events: allEvents } = args;
    const since =
      start === undefined ? undefined : parseTime(start, context.startedAt, "start_time");
    const ecs = await context.service.clientFor(
      elasticContainerService,
      context,
      args,
      reference.places,
    );
    return diagnoseService(ecs, context, reference, { allEvents, since });
  },

  render: renderDiagnosis,
  evidence(diagnosis) {
    const { failures, waiting, log, cluster, region, account } = diagnosis;
    const tasks = [...(failures ?? []), ...waiting].flatMap(({ task_id: taskId }): Clue[] =>
      taskId ? [{ kind: "ecs_task", taskId, cluster, region, account }] : [],
    );
    const inLog = [log, ...diagnosis.other_logs, diagnosis.expired_log].flatMap(
      cluesInContainerLog,
    );
    const groups = diagnosis.log_groups.map(
      (group): Clue => ({ kind: "log_group", ...group, account }),
    );
    const errors = inLog.filter(({ kind }) => kind === "error");
    const mentions = uniqueClues([...errors.slice(0, 1), ...tasks, ...inLog, ...groups]);
    return { ...notingProfile(diagnosis, evidenceInService(diagnosis)), mentions };
  },
});
