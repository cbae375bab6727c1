import { awsPlace } from "./aws-place.ts";
import type { AwsPlace, Clue } from "./clue.ts";

export interface Arn {
  partition: string;
  service: string;
  /** Empty for a global resource. */
  region: string;
  account: string;
  /** Everything after the account, such as `log-group:/aws/lambda/checkout:*`. */
  resource: string;
}

const WHOLE_ARN = /^arn:(aws[a-z-]*):([a-z0-9-]+):([a-z0-9-]*):([a-z0-9-]*):(.+)$/;

/** An ARN within text. It ends at the first character that the resources we follow cannot hold. */
export const ARN_IN_TEXT = /\barn:aws[a-z-]{0,16}:[\p{L}\p{N}_:/.#*$@+=-]+/gu;

/** Splits an ARN of any partition into its parts; undefined if the text is not one. */
export function parseArn(text: string): Arn | undefined {
  const [, partition, service, region = "", account = "", resource] = WHOLE_ARN.exec(text) ?? [];
  if (!partition || !service || !resource) return undefined;
  return { partition, service, region, account, resource };
}

export function cluesInArn(text: string): Clue[] {
  const arn = parseArn(text);
  if (!arn) return [];
  const { resource } = arn;
  const place = awsPlace(arn);
  if (!place.region && !place.account) return [];
  const [type, name] = resource.split(":");
  switch (arn.service) {
    case "states":
      return place.region ? stepFunctionsClues(text, resource) : [];
    case "logs":
      return type === "log-group" && isName(name) ? [logGroupClue(arn, name)] : [];
    case "lambda":
      return type === "function" && isName(name)
        ? [{ kind: "lambda_function", name, ...place }]
        : [];
    case "ecs":
      return ecsClues(resource, place);
    default:
      return [];
  }
}

/** A wildcard or a template's variable stands for many resources, so it points at none. */
function isName(name: string | undefined): name is string {
  return name !== undefined && name !== "" && !/[*$]/.test(name);
}

function logGroupClue({ partition, region, account }: Arn, name: string): Clue {
  const place = awsPlace({ region, account });
  const arn = `arn:${partition}:logs:${region}:${account}:log-group:${name}`;
  return { kind: "log_group", name, ...place, ...(region && place.account && { arn }) };
}

function stepFunctionsClues(arn: string, resource: string): Clue[] {
  const [type, machine, execution] = resource.split(":");
  if (!isName(machine)) return [];
  if (type === "stateMachine") return [{ kind: "state_machine", arn }];
  const isExecution = (type === "execution" || type === "express") && isName(execution);
  return isExecution ? [{ kind: "execution", arn }] : [];
}

function ecsClues(resource: string, inAws: AwsPlace): Clue[] {
  const [type, ...path] = resource.split("/");
  // Older ARNs have no cluster.
  const [cluster, name] = path.length > 1 ? path : [undefined, path[0]];
  if (!isName(name)) return [];
  const place = { ...(cluster && { cluster }), ...inAws };
  if (type === "task") return [{ kind: "ecs_task", taskId: name, ...place }];
  return type === "service" ? [{ kind: "ecs_service", service: name, ...place }] : [];
}
