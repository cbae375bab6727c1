// Resources that alarms name, and that are read through their metrics alone.

import { type Arn, type AwsPlace, awsPlace, formatAwsPlace } from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import { matchWhole } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/**
 * `name` is as its metrics have it, or shorter: `app/shop/50dc6c495c0c9188` or `shop` for a load
 * balancer, and likewise for a target group. A stage is `api/stage`, by the API's name or id.
 */
export interface MonitoredClue<Kind extends string> extends AwsPlace {
  kind: Kind;
  name: string;
}

interface Forms {
  noun: string;
  /** What a person calls it before its name, as a pattern. */
  called: string;
  /** Each of these patterns has groups that, joined by a slash, are the name. */
  arn: [service: string, resource: RegExp];
  link: [service: string, address: RegExp];
}

function monitoredKind<Kind extends string>(
  kind: Kind,
  { noun, called, arn, link }: Forms,
): ClueKindDefinition<MonitoredClue<Kind>> {
  const clueIn = (text: string, form: RegExp, place: AwsPlace): MonitoredClue<Kind>[] => {
    const name = form.exec(text)?.slice(1).filter(Boolean).join("/");
    return name ? [{ kind, name, ...awsPlace(place) }] : [];
  };
  return {
    kind,
    describe: (clue) => `${noun} ${clue.name}${formatAwsPlace(clue)}`,
    followedBy: () => "@faultline-mcp/aws-metrics",
    isResource: true,
    hasAwsPlace: true,
    inArn: (given: Arn) => (given.service === arn[0] ? clueIn(given.resource, arn[1], given) : []),
    inConsoleLink(page) {
      if (!consoleService(page)?.startsWith(link[0])) return [];
      const [, account = page.place.account] = /:(\d{12}):/.exec(page.route) ?? [];
      return clueIn(page.route + page.url.search, link[1], { ...page.place, account });
    },
    asWholeQuery(query) {
      const [name] = matchWhole(query, String.raw`(?:${called}) ([\w./$-]+)`);
      return name ? { kind, name } : undefined;
    },
  };
}

const BALANCER = /loadbalancer\/(app\/[\w-]{1,32}\/[\da-f]{16})/;
const TARGET_GROUP = /(targetgroup\/[\w-]{1,32}\/[\da-f]{16})/;

export const loadBalancerKind = monitoredKind("load_balancer", {
  noun: "load balancer",
  called: "load balancer|alb",
  arn: ["elasticloadbalancing", BALANCER],
  link: ["ec2", BALANCER],
});

export const targetGroupKind = monitoredKind("target_group", {
  noun: "target group",
  called: "target group",
  arn: ["elasticloadbalancing", TARGET_GROUP],
  link: ["ec2", TARGET_GROUP],
});

export const apiStageKind = monitoredKind("api_stage", {
  noun: "API stage",
  called: "api stage|api gateway",
  arn: ["apigateway", /^\/(?:rest)?apis\/(\w+)(?:\/stages\/([\w$-]+))?/],
  link: ["apigateway", /(?:\/apis\/|[?&]api=)([a-z\d]{10})\b(?:\/stages\/([\w$-]+))?/],
});

export const dynamoDbTableKind = monitoredKind("dynamodb_table", {
  noun: "DynamoDB table",
  called: "dynamodb table|dynamodb",
  arn: ["dynamodb", /^table\/([\w.-]+)(?:\/|$)/],
  link: ["dynamodb", /[?&:](?:name|table|selected)=([\w.-]+)/],
});

export const rdsInstanceKind = monitoredKind("rds_instance", {
  noun: "RDS instance",
  called: "rds instance|rds",
  arn: ["rds", /^db:([\w-]+)$/],
  link: ["rds", /#database:id=([\w-]+)(?![\w-]|;is-cluster=true)/],
});
