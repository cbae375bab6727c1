import { apiInUrl } from "@faultline-mcp/aws/internal";
import {
  type AwsPlace,
  arnIn,
  awsPlace,
  type Clue,
  findClues,
  parseArn,
  parseConsoleLink,
} from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";

/** Anything in AWS that can be changed. */
export interface Resource extends AwsPlace {
  /** As in its ARN, such as `lambda`. Without it, the name stands for every resource that has it. */
  service?: string;
  name: string;
  /** Of an ECS service. */
  cluster?: string;
  arn?: string;
}

const NAME = /^[\w/][\w./:@+=,#$-]{0,511}$/;
const API_ID = /^([a-z\d]{10})(?:\/|$)/;
/** What people call a service, where its ARNs call it otherwise. */
const SERVICE_NAMES = new Map([
  ["api gateway", "apigateway"],
  ["sfn", "states"],
  ["stepfunctions", "states"],
  ["elb", "elasticloadbalancing"],
  ["alb", "elasticloadbalancing"],
]);
const STACK_IN_LINK = /stackId=(arn:[^&]+)/;
const ROLE_IN_LINK = /^\/iam.*\/roles\/(?:details\/)?([\w+=,.@-]+)/;

/** Where an ARN has the name, if not after the resource's type. */
const NAME_IN_ARN: Record<string, RegExp> = {
  lambda: /^\w+:([^:]+)/,
  states: /^\w+:([^:]+)/,
  ecs: /\/([^/:]+)(?::\d+)?$/,
  iam: /\/([^/]+)$/,
  cloudformation: /^stack\/([^/]+)/,
  dynamodb: /^table\/([^/]+)/,
  apigateway: /^\/\w+\/([^/]+)/,
  elasticloadbalancing: /^[\w-]+\/(?:(?:app|net|gwy)\/)?([^/]+)/,
  events: /(?:^|\/)([^/]+)$/,
  // A subscription's ARN is its topic's and an id.
  sns: /^([^:]+)/,
  s3: /^([^/]+)/,
  logs: /^log-group:([^:]+)/,
  secretsmanager: /^secret:(.+?)(?:-\w{6})?$/,
  ssm: /^parameter(\/.+\/.+)/,
};

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function resourceOfArn(text: string): Resource | undefined {
  const arn = parseArn(text);
  if (!arn) return undefined;
  const { service, resource } = arn;
  const name = NAME_IN_ARN[service]?.exec(resource)?.[1] ?? resource.replace(/^[\w-]+[:/]/, "");
  const cluster = service === "ecs" ? /^service\/([^/]+)\//.exec(resource)?.[1] : undefined;
  return { service, name, cluster, arn: text, ...awsPlace(arn) };
}

/** Reads a name, an ARN, a queue's URL or a console link. */
export function parseResource(text: string, service?: string): Resource {
  const given = text.trim();
  const found = /^https?:/.test(given)
    ? inLink(given)
    : inName(given, service && parseService(service));
  if (found) return found;
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not an AWS resource's name, ARN or console link. ` +
      'For a REST API of that name, add service "apigateway". Leave resource out for the whole account.',
  );
}

function parseService(text: string): string {
  const service = text.toLowerCase().replace(/^(?:aws|amazon) | /g, "");
  return SERVICE_NAMES.get(service) ?? service;
}

function inName(name: string, service: string | undefined): Resource | undefined {
  if (name.startsWith("arn:")) return resourceOfArn(name);
  // Of the resources that go by name, only a REST API can have spaces in it.
  if (!NAME.test(service === "apigateway" ? name.replaceAll(" ", "-") : name)) return undefined;
  const [, cluster, inCluster] = /^([\w-]+)\/([\w-]+)$/.exec(name) ?? [];
  if (inCluster && service === "ecs") return { service, name: inCluster, cluster };
  return { service, name: service === "lambda" ? name.replace(/:.*/, "") : name };
}

function inLink(link: string): Resource | undefined {
  const { route = "", place } = parseConsoleLink(link) ?? {};
  const [, role] = ROLE_IN_LINK.exec(route) ?? [];
  if (role) return { service: "iam", name: role, ...place };
  return (
    resourceOfArn(STACK_IN_LINK.exec(route)?.[1] ?? "") ??
    [...apiInUrl(link), ...findClues(link)].map(resourceOfClue).find(Boolean)
  );
}

export function resourceOfClue(clue: Clue): Resource | undefined {
  const placed = (place: AwsPlace, resource: Resource, path: string): Resource => ({
    ...resource,
    ...awsPlace(place),
    arn: arnIn(place, resource.service ?? "", path),
  });
  switch (clue.kind) {
    case "lambda_function":
      return placed(clue, { service: "lambda", name: clue.name }, `function:${clue.name}`);
    case "queue":
      return placed(clue, { service: "sqs", name: clue.name }, clue.name);
    case "dynamodb_table":
      return placed(clue, { service: "dynamodb", name: clue.name }, `table/${clue.name}`);
    case "rds_instance":
      return placed(clue, { service: "rds", name: clue.name }, `db:${clue.name}`);
    case "load_balancer":
    case "target_group": {
      const name = clue.name.split("/")[1] ?? clue.name;
      const type = clue.kind === "load_balancer" ? "loadbalancer" : "targetgroup";
      const path = `${type}/${clue.name.replace(/^targetgroup\//, "")}`;
      return placed(clue, { service: "elasticloadbalancing", name }, path);
    }
    case "api_stage": {
      // CloudTrail knows an API only by its id, so a name has to be looked up.
      const [, name] = API_ID.exec(clue.name) ?? [];
      return name
        ? placed(clue, { service: "apigateway", name }, `/restapis/${name}`)
        : { service: "apigateway", name: clue.name, ...awsPlace(clue) };
    }
    case "state_machine":
      return resourceOfArn(clue.arn);
    // What has no kind of clue, such as a key or a bucket, goes by its ARN.
    case "name":
      return resourceOfArn(clue.name);
    case "ecs_service": {
      const { service: name, cluster } = clue;
      const path = ["service", cluster, name].filter(Boolean).join("/");
      return placed(clue, { service: "ecs", name, cluster }, path);
    }
    default:
      return undefined;
  }
}

/** Whether `seen` is the resource that was asked about, and not a namesake. */
export function isSameResource(asked: Resource, seen: Resource): boolean {
  const agree = (a?: string, b?: string): boolean => !a || !b || a === b;
  return (
    asked.name === seen.name &&
    agree(asked.service, seen.service) &&
    agree(asked.region, seen.region) &&
    agree(asked.account, seen.account) &&
    // A task definition often has its service's name, and changes nothing until it is deployed.
    (!asked.cluster || asked.cluster === seen.cluster)
  );
}

/** Such as `lambda checkout` or `ecs prod/web`. */
export function describeResource({ service, cluster, name }: Resource): string {
  return [service, cluster ? `${cluster}/${name}` : name].filter(Boolean).join(" ");
}
