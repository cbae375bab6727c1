import { readAlarm } from "../parse/alarm.ts";
import { type AwsPlace, formatAwsPlace } from "../parse/arn.ts";
import { parseEcsArn, parseEcsLink } from "../parse/ecs.ts";
import { labelled, matchWhole } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

export interface EcsServiceClue extends AwsPlace {
  kind: "ecs_service";
  service: string;
  cluster?: string;
}

const ECS_SERVICE = labelled("ecs service", String.raw`[\w-]{1,255}/[\w-]{1,255}(?!/)`);
const ECS_NAMESPACE = /\bAWS\\{0,8}\/ECS\b|\bECS\\{0,8}\/ContainerInsights\b/;

export const ecsServiceKind: ClueKindDefinition<EcsServiceClue> = {
  kind: "ecs_service",
  describe: (clue) =>
    `ECS service ${clue.cluster ? `${clue.cluster}/` : ""}${clue.service}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-ecs",
  hasAwsPlace: true,
  inArn: (arn) =>
    parseEcsArn(arn, "service").map(({ name, ...rest }) => ({
      kind: "ecs_service",
      service: name,
      ...rest,
    })),
  inConsoleLink(link) {
    const { service, ...rest } = parseEcsLink(link);
    return service ? [{ kind: "ecs_service", service, ...rest }] : [];
  },
  inText: ({ plain, prose }) => [...inAlarm(plain), ...inWords(prose)],
  asWholeQuery(query) {
    const [service, cluster] = matchWhole(
      query,
      String.raw`ecs service ([\w-]+)(?: (?:in|on) (?:cluster )?([\w-]+))?`,
    );
    return service ? { kind: "ecs_service", service, ...(cluster && { cluster }) } : undefined;
  },
};

function inWords(text: string): EcsServiceClue[] {
  return [...text.matchAll(ECS_SERVICE)].map(([, path = ""]) => {
    const [cluster, service = ""] = path.split("/");
    return { kind: "ecs_service", service, cluster };
  });
}

/** An alarm on several metrics gives each one's dimensions in turn. */
function inAlarm(text: string): EcsServiceClue[] {
  const alarm = readAlarm(text, ECS_NAMESPACE);
  if (!alarm) return [];
  const [services, clusters] = [alarm.dimension("ServiceName"), alarm.dimension("ClusterName")];
  const isPaired = services.length === clusters.length;
  return services.map((service, index) => ({
    kind: "ecs_service",
    service,
    ...(isPaired && { cluster: clusters[index] }),
    ...alarm.place,
  }));
}
