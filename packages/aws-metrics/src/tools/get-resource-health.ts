import type { Aws } from "@faultline-mcp/aws";
import { apiInUrl, notingProfile } from "@faultline-mcp/aws/internal";
import { type Clue, findCluesInQuery } from "@faultline-mcp/clues";
import {
  code,
  defineTool,
  FaultlineError,
  type IncidentWindow,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import { HOUR, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { apisIn } from "../client/apis.ts";
import { connectFor, placeInput, windowInput } from "../client/connect.ts";
import { assessResource, type ResourceHealth } from "../health/assess.ts";
import { evidenceInHealth, renderHealth } from "../health/report.ts";
import { RESOURCE_KINDS, type Reference, referenceIn } from "../health/resources.ts";

function follow(clue: Clue, { start, end }: IncidentWindow) {
  const reference = referenceIn(clue);
  if (!reference) return undefined;
  const { name, ...rest } = reference;
  return { resource: name, ...rest, start_time: start, end_time: end };
}

export const getResourceHealth = defineTool({
  name: "get_resource_health",
  description:
    "CloudWatch: which of a resource's key metrics moved, from what to what, and since when. Compares with " +
    "the time before and the day before. Use it when something is failing, slow or throttled. Default: last 3h.",
  effect: "read",
  input: {
    resource: referenceInput.min(1).describe("Name, ARN or console link."),
    kind: z.enum(RESOURCE_KINDS).optional().describe("Found if not given."),
    ...windowInput,
    ...placeInput,
  },
  follows: Object.fromEntries(RESOURCE_KINDS.map((kind) => [kind, follow])),

  async run(args, context: ToolContext<Aws>): Promise<ResourceHealth> {
    const reference = parseResource(args.resource.trim());
    const range = resolveWindow(context, args, { defaultSpanMs: 3 * HOUR });
    const client = await connectFor(context, args, reference);
    const apis = apisIn(context, client.target);
    return assessResource(client, context, { kind: args.kind, ...reference }, range, apis);
  },

  render: renderHealth,
  omitFromResult: ["series"],
  evidence: (health) => notingProfile(health, evidenceInHealth(health)),
});

function parseResource(given: string): Partial<Reference> & { name: string } {
  const clues = [...apiInUrl(given), ...findCluesInQuery(given)];
  const [reference] = clues.flatMap((clue) => referenceIn(clue) ?? []);
  if (reference) return reference;
  if (!/^(?:arn:|https?:)/.test(given)) return { name: given };
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is none of: ${RESOURCE_KINDS.join(", ")} (load balancers of the application type). ` +
      "get_cloudwatch_metric reads any other metric.",
  );
}
