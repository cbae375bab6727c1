import { ECS_TASK_ID, ecsName } from "@faultline-mcp/aws";
import { findClues, parseArn } from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";

/** Something in ECS, as a caller named it. */
export interface Reference {
  /** What to send: the ARN if one was given, so that another account's namesake is never read. */
  id: string;
  cluster?: string;
  /** The regions that its ARNs and links name. */
  regions: (string | undefined)[];
}

const NAME = /^[\w-]{1,255}$/;
const DEFINITION = /^[\w-]{1,255}(?::\d{1,10})?$/;
const DEFINITION_IN_LINK = /\/(?:task-definitions|taskDefinitions)\/([\w-]+)(?:\/(\d+))?/;

export function parseCluster(text: string | undefined): Omit<Reference, "id"> {
  const given = text?.trim();
  if (!given || NAME.test(given)) return { cluster: given || undefined, regions: [] };
  const arn = parseArn(given);
  if (arn?.service === "ecs" && arn.resource.startsWith("cluster/")) {
    return { cluster: given, regions: [arn.region] };
  }
  const link = parseConsoleLink(given);
  const [, cluster] = /\/clusters\/([\w-]+)/.exec(link?.route ?? "") ?? [];
  if (cluster) return { cluster, regions: [link?.region] };
  throw notA("cluster's name", given);
}

export function parseService(text: string, cluster: string | undefined): Reference {
  const reference = parseInCluster(text.trim(), cluster, "ecs_service", NAME);
  if (reference) return reference;
  throw notA("service's name", text);
}

export function parseTask(text: string, cluster: string | undefined): Reference {
  const reference = parseInCluster(text.trim(), cluster, "ecs_task", ECS_TASK_ID);
  if (reference) return reference;
  throw notA("task's id (32 hexadecimal digits)", text);
}

/** Reads `name`, `cluster/name`, an ARN or a link. The cluster in any of these wins. */
function parseInCluster(
  given: string,
  clusterGiven: string | undefined,
  kind: "ecs_service" | "ecs_task",
  plain: RegExp,
): Reference | undefined {
  const place = parseCluster(clusterGiven);
  const [, cluster = place.cluster, name = ""] = /^(?:([\w-]+)\/)?([\w-]+)$/.exec(given) ?? [];
  if (plain.test(name)) return { id: name, cluster, regions: place.regions };
  const clue = findClues(given).find((found) => found.kind === kind);
  if (clue?.kind !== "ecs_service" && clue?.kind !== "ecs_task") return undefined;
  const named = clue.kind === "ecs_task" ? clue.taskId : clue.service;
  return {
    id: parseArn(given) && ecsName(given) === named ? given : named,
    cluster: clue.cluster ?? place.cluster,
    regions: [clue.region, ...place.regions],
  };
}

export function parseDefinition(text: string): Reference {
  const given = text.trim();
  if (DEFINITION.test(given)) return { id: given, regions: [] };
  const arn = parseArn(given);
  if (arn?.service === "ecs" && arn.resource.startsWith("task-definition/")) {
    return { id: given, regions: [arn.region] };
  }
  const link = parseConsoleLink(given);
  const [, family, revision] = DEFINITION_IN_LINK.exec(link?.route ?? "") ?? [];
  if (family) return { id: revision ? `${family}:${revision}` : family, regions: [link?.region] };
  throw notA("task definition's family, family:revision", given);
}

function parseConsoleLink(text: string): { route: string; region?: string } | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname.includes("console.") || !url.pathname.startsWith("/ecs/")) return undefined;
  const [, inHost] = /(?:^|\.)([a-z]+(?:-[a-z]+)+-\d)\.console\./.exec(url.hostname) ?? [];
  return { route: url.pathname + url.hash, region: url.searchParams.get("region") ?? inHost };
}

function notA(what: string, given: string): FaultlineError {
  return new FaultlineError(
    "invalid_input",
    `${code(given)} is not an ECS ${what}, ARN or console link.`,
  );
}
