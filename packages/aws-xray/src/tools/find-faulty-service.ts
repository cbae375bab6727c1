import { type Aws, targetInput } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import { type AwsPlace, awsPlace } from "@faultline-mcp/clues";
import {
  defineTool,
  freeNameInput,
  type IncidentWindow,
  type ToolContext,
} from "@faultline-mcp/core";
import { MINUTE, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { xray } from "../client/service.ts";
import { findSuspects } from "../graph/compare.ts";
import { evidenceInSuspects, renderSuspects } from "../graph/report.ts";
import type { FaultyServiceResult } from "../graph/result.ts";
import { parseService, serviceArguments } from "../links.ts";

export const findFaultyService = defineTool({
  name: "find_faulty_service",
  description:
    "X-Ray: which dependency made a service slow or failing. Compares the service graph with the time " +
    "before, and ranks the components whose shift their own dependencies do not explain.",
  effect: "read",
  input: {
    service: freeNameInput.min(1).describe("Name in X-Ray, ARN or console link."),
    symptom: z.enum(["latency", "faults"]).optional(),
    start_time: z.string().optional().describe("When it began. Default: 30m."),
    end_time: z.string().optional(),
    ...targetInput,
  },
  follows: {
    xray_service: (clue, { onset, start, end }) => ({
      ...serviceArguments(clue),
      symptom: clue.symptom,
      // What comes before start_time is the baseline, so the onset is the best start.
      start_time: onset ?? start ?? "3h",
      end_time: end,
    }),
    lambda_function: (clue, window) => fromOnset(clue.name, clue, window),
    ecs_service: (clue, window) => fromOnset(clue.service, clue, window),
    api_stage: (clue, window) => fromOnset(clue.name, clue, window),
  },
  omitFromResult: ["series"],

  async run(args, context: ToolContext<Aws>): Promise<FaultyServiceResult> {
    const { name, region, account } = parseService(args.service);
    const window = resolveWindow(context, args, { defaultSpanMs: 30 * MINUTE });
    const client = await context.service.clientFor(xray, context, args, [{ region, account }]);
    return findSuspects(client, context, { name, account, symptom: args.symptom, window });
  },

  render: renderSuspects,
  evidence: (result) => notingProfile(result, evidenceInSuspects(result)),
});

/** A resource's node mostly has its name. Without an onset, there is nothing to compare. */
function fromOnset(
  name: string,
  place: AwsPlace,
  { onset, end }: IncidentWindow,
): ReturnType<typeof serviceArguments> | undefined {
  const node = serviceArguments({ kind: "xray_service", name, ...awsPlace(place) });
  const timed = { ...node, start_time: onset, end_time: end };
  return onset ? timed : undefined;
}
