import { ECS_TASK_ID, ecsName } from "@faultline-mcp/aws/internal";
import {
  type AwsPlace,
  arnIn,
  type ConsoleLink,
  findClues,
  parseArn,
  parseConsoleLink,
} from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";

/** Something in ECS, as a caller named it. */
export interface Reference {
  /** What to send: the ARN if a whole one was given. */
  id: string;
  cluster?: string;
  /** The accounts and regions that its ARNs and links name. */
  places: AwsPlace[];
}

const NAME = /^[\w-]{1,255}$/;
const TARGET_GROUP = /^(?:[\w-]{1,32}|targetgroup\/[\w-]{1,32}\/[\da-f]{16})$/;
const DEFINITION = /^[\w-]{1,255}(?::\d{1,10})?$/;
const DEFINITION_IN_LINK = /\/(?:task-definitions|taskDefinitions)\/([\w-]+)(?:\/(\d+))?/;

export function parseCluster(text: string | undefined): Omit<Reference, "id"> {
  const given = text?.trim();
  if (!given || NAME.test(given)) return { cluster: given || undefined, places: [] };
  const arn = parseArn(given);
  if (arn?.service === "ecs" && arn.resource.startsWith("cluster/")) {
    return { cluster: given, places: [arn] };
  }
  const link = parseEcsLink(given);
  const [, cluster] = /\/clusters\/([\w-]+)/.exec(link?.route ?? "") ?? [];
  if (link && cluster) return { cluster: clusterIn(link.place, cluster), places: [link.place] };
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
  if (plain.test(name)) return { id: name, cluster, places: place.places };
  const clue = findClues(given).find((found) => found.kind === kind);
  if (clue?.kind !== "ecs_service" && clue?.kind !== "ecs_task") return undefined;
  const named = clue.kind === "ecs_task" ? clue.taskId : clue.service;
  return {
    id: clue.cluster && parseArn(given)?.region && ecsName(given) === named ? given : named,
    cluster: clue.cluster ? clusterIn(clue, clue.cluster) : place.cluster,
    places: [clue, ...place.places],
  };
}

export function parseDefinition(text: string): Reference {
  const given = text.trim();
  if (DEFINITION.test(given)) return { id: given, places: [] };
  const arn = parseArn(given);
  if (arn?.service === "ecs" && arn.resource.startsWith("task-definition/")) {
    return { id: given, places: [arn] };
  }
  const link = parseEcsLink(given);
  const [, family, revision] = DEFINITION_IN_LINK.exec(link?.route ?? "") ?? [];
  if (link && family)
    return { id: revision ? `${family}:${revision}` : family, places: [link.place] };
  throw notA("task definition's family, family:revision", given);
}

function parseEcsLink(text: string): ConsoleLink | undefined {
  const link = parseConsoleLink(text);
  return link?.url.pathname.startsWith("/ecs/") ? link : undefined;
}

/** A cluster goes by its ARN where that is known, so that AWS itself checks the account. */
function clusterIn(place: AwsPlace, name: string): string {
  return (place.region && arnIn(place, "ecs", `cluster/${name}`)) || name;
}

/** The arguments that name a clue's service or task: its ARN, if the clue has an account. */
export function argumentsFor(
  type: "service" | "task",
  name: string,
  { cluster, region, account }: AwsPlace & { cluster?: string },
): { id: string; cluster?: string; region?: string } {
  const arn = arnIn({ region, account }, "ecs", [type, cluster, name].filter(Boolean).join("/"));
  return arn ? { id: arn } : { id: name, cluster, region };
}

function notA(what: string, given: string): FaultlineError {
  return new FaultlineError(
    "invalid_input",
    `${code(given)} is not an ECS ${what}, ARN or console link.`,
  );
}

/** A target group's name, ARN or console link, as `isBehind` takes it. */
export function parseTargetGroup(text: string): AwsPlace & { name: string } {
  const given = text.trim();
  if (TARGET_GROUP.test(given)) return { name: given };
  const clue = findClues(given).find((found) => found.kind === "target_group");
  if (clue) return clue;
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not a target group's name, ARN or console link.`,
  );
}
