import type { ClueKindDefinition } from "../clue.ts";
import { type AwsPlace, formatAwsPlace } from "../parse/arn.ts";
import { parseEcsArn, parseEcsLink } from "../parse/ecs.ts";
import { labelled, matchWhole } from "../parse/text.ts";

export interface EcsServiceClue extends AwsPlace {
  kind: "ecs_service";
  service: string;
  cluster?: string;
}

const ECS_SERVICE = labelled("ecs service", String.raw`[\w-]{1,255}/[\w-]{1,255}(?!/)`);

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
  inText: ({ prose }) =>
    [...prose.matchAll(ECS_SERVICE)].map(([, path = ""]) => {
      const [cluster, service = ""] = path.split("/");
      return { kind: "ecs_service", service, cluster };
    }),
  asWholeQuery(query) {
    const [service, cluster] = matchWhole(
      query,
      String.raw`ecs service ([\w-]+)(?: (?:in|on) (?:cluster )?([\w-]+))?`,
    );
    return service ? { kind: "ecs_service", service, ...(cluster && { cluster }) } : undefined;
  },
};
