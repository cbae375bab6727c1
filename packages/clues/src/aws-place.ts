import type { AwsPlace, Clue } from "./clue.ts";

const PARTITIONS_BY_PREFIX = [
  ["cn-", "aws-cn"],
  ["us-gov-", "aws-us-gov"],
  ["us-iso-", "aws-iso"],
  ["us-isob-", "aws-iso-b"],
  ["eu-isoe-", "aws-iso-e"],
  ["us-isof-", "aws-iso-f"],
  ["eusc-", "aws-eusc"],
] as const;

/** Only the parts that are known. A wildcard or a placeholder is no account. */
export function awsPlace({ region, account = "" }: AwsPlace): AwsPlace {
  return { ...(region && { region }), ...(/^\d{12}$/.test(account) && { account }) };
}

/** A resource's ARN, which alone tells it from a namesake. Undefined without an account. */
export function arnIn(
  { region = "", account }: AwsPlace,
  service: string,
  resource: string,
): string | undefined {
  const [, partition = "aws"] =
    PARTITIONS_BY_PREFIX.find(([prefix]) => region.startsWith(prefix)) ?? [];
  return account ? `arn:${partition}:${service}:${region}:${account}:${resource}` : undefined;
}

/** A clue found in `place`. One that names no account or region of its own means that one. */
export function foundIn(place: AwsPlace, clue: Clue): Clue {
  switch (clue.kind) {
    case "log_group":
    case "lambda_request":
    case "lambda_function":
    case "ecs_task":
    case "ecs_service":
      return { ...clue, ...awsPlace(place), ...awsPlace(clue) };
    default:
      return clue;
  }
}
