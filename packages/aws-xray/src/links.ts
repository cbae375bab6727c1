// An id or a name carries no account, so a call that must keep one is given a console link.

import {
  type AwsPlace,
  findClues,
  parseConsoleLink,
  type XrayServiceClue,
  type XrayTraceClue,
} from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";

/** How the console's filters name a node. */
const SERVICE_FILTER = /service\((?:id\(name: ?)?"([^"]{1,300})"/;

function consoleLink({ account }: AwsPlace, route: string): string {
  return `https://${account}.console.aws.amazon.com/cloudwatch/home#xray:${route}`;
}

export function traceArguments(clue: XrayTraceClue): { trace_id: string; region?: string } {
  const { id, region, account } = clue;
  return { trace_id: account ? consoleLink(clue, `traces/${id}`) : id, region };
}

export function serviceArguments(clue: XrayServiceClue): { service: string; region?: string } {
  const { name, region, account } = clue;
  const filter = encodeURIComponent(`service("${name}")`);
  return { service: account ? consoleLink(clue, `traces/query?filter=${filter}`) : name, region };
}

/** A node's name, from itself, from a resource's ARN or link, or from a link with a filter. */
export function parseService(given: string): AwsPlace & { name: string } {
  const text = given.trim();
  const link = parseConsoleLink(text);
  if (!link && !text.startsWith("arn:")) return { name: text };
  const [, filtered] = SERVICE_FILTER.exec(link?.route ?? "") ?? [];
  if (filtered) return { name: filtered, ...link?.place };
  for (const clue of findClues(text)) {
    if (clue.kind === "lambda_function") return clue;
    if (clue.kind === "ecs_service") return { ...clue, name: clue.service };
    if (clue.kind === "state_machine") {
      const [, , , region, account, , name = ""] = clue.arn.split(":");
      return { name, region, account };
    }
  }
  throw new FaultlineError(
    "invalid_input",
    `${code(text)} names no Lambda function, ECS service or state machine. Pass the name on X-Ray's trace map.`,
  );
}
