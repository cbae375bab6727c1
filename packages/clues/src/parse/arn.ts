import { trimEndOf, untilUnpaired } from "./text.ts";

/** Where an AWS resource lives. A name means another thing in every account and region. */
export interface AwsPlace {
  region?: string;
  account?: string;
}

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

/**
 * An ARN within text. It ends at the first character that the resources we follow cannot hold.
 * Only Step Functions allows parentheses, `'` and `!` in a name.
 */
export const ARN_IN_TEXT =
  /(?<![a-z\d])arn:aws[a-z-]{0,16}:(?:states:[\p{L}\p{M}\p{N}_:/.#*$@+=()'!-]+|[\p{L}\p{N}_:/.#*$@+=-]+)/gu;
/** A closing quote, a possessive, or a parenthesis that closes beyond the name. */
const AFTER_NAME = /'(?![\p{L}\p{N}])|'s(?![\p{L}\p{N}_-])|\([^()]*$/u;

/** The ARNs in a text, without the punctuation of the sentence around them. */
export function arnsIn(text: string): string[] {
  return [...text.matchAll(ARN_IN_TEXT)].map(({ 0: written, index }) => {
    const [before = '"', after = '"'] = [text[index - 1], text[index + written.length]];
    // Alone or in double quotes, it has no sentence around it.
    if (before === '"' && after === '"') return trimEndOf(written, ".:");
    const [arn = ""] = untilUnpaired(written).split(AFTER_NAME, 1);
    return trimEndOf(arn, ".:!");
  });
}

/** Splits an ARN of any partition into its parts; undefined if the text is not one. */
export function parseArn(text: string): Arn | undefined {
  const [, partition, service, region = "", account = "", resource] = WHOLE_ARN.exec(text) ?? [];
  if (!partition || !service || !resource) return undefined;
  return { partition, service, region, account, resource };
}

/** A wildcard or a template's variable stands for many resources, so it points at none. */
export function isName(name: string | undefined): name is string {
  return name !== undefined && name !== "" && !/[*$]/.test(name);
}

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

/** Where a clue says that it is, by its own fields or else by its ARN. */
export function awsPlaceOf(clue: { kind: string; arn?: string } & AwsPlace): AwsPlace {
  return awsPlace({ ...parseArn(clue.arn ?? ""), ...awsPlace(clue) });
}

export function formatAwsPlace({ region, account }: AwsPlace): string {
  return `${region ? ` in ${region}` : ""}${account ? ` of account ${account}` : ""}`;
}
