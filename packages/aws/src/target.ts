import type { AwsPlace } from "@faultline-mcp/clues";
import { code, type Evidence, FaultlineError } from "@faultline-mcp/core";
import { accountOf, readProfile } from "./profiles.ts";
import type { AwsHost, AwsSettings } from "./settings.ts";

/** Where a call looks, and as whom. No profile means the default credentials. */
export interface AwsTarget {
  region: string;
  profile?: string;
  /** The account that is read, where an ARN, the profile or a reply shows it. */
  account?: string;
  /** Set when the profile was not asked for, but is the only one of the account. */
  is_profile_chosen?: boolean;
}

const REGION = /^[a-z]{2,4}(?:-[a-z]{1,16}){1,3}-\d{1,2}$/;

/** The region is that of `places`, else the argument, else the setting, else the profile's own. */
export async function resolveTarget(
  settings: AwsSettings,
  host: AwsHost,
  given: Partial<AwsTarget>,
  places: readonly AwsPlace[],
): Promise<AwsTarget> {
  const offered = offeredProfiles(settings, host);
  const profile = chooseProfile(given.profile, settings, offered);
  const section = await readProfile(profile, offered);
  const asked = onlyRegion(places.map(({ region }) => region)) ?? given.region;
  const region = asked ?? settings.awsRegion ?? section.region;
  if (region === undefined) {
    throw new FaultlineError(
      "not_configured",
      `No AWS region is set, and the profile ${code(profile ?? "default")} has none. ` +
        "Pass region, or set --aws-region (or AWS_REGION).",
    );
  }
  if (!REGION.test(region)) {
    throw new FaultlineError(
      asked ? "invalid_input" : "not_configured",
      `${code(region)} is not an AWS region. Write it like us-east-1.`,
    );
  }
  // Keys in the environment come before the file's [default] section.
  const account = profile || !process.env.AWS_ACCESS_KEY_ID ? accountOf(section) : undefined;
  return { region, ...(profile && { profile }), ...(account && { account }) };
}

/** The profiles that a call may choose, if that is limited. The default credentials always serve. */
export function offeredProfiles(
  { awsProfiles }: AwsSettings,
  { isShared }: AwsHost,
): readonly string[] | undefined {
  return awsProfiles ?? (isShared ? [] : undefined);
}

function chooseProfile(
  asked: string | undefined,
  settings: AwsSettings,
  offered: readonly string[] | undefined,
): string | undefined {
  // The SDK obeys AWS_PROFILE whatever a library's caller passes, so the result must name it.
  const byDefault = settings.awsProfile ?? (process.env.AWS_PROFILE || undefined);
  if (asked === undefined) return byDefault;
  if (!offered || offered.includes(asked)) return asked;
  // Not the file's [default] section, which may be another account than the default credentials.
  if (asked === (byDefault ?? "default")) return byDefault;
  const choices = offered.length > 0 ? `, or pass one of: ${offered.join(", ")}` : "";
  throw new FaultlineError(
    "denied",
    `This server does not offer the AWS profile ${code(asked)}. Leave profile out${choices}. ` +
      "The operator lists profiles with --aws-profiles.",
  );
}

function onlyRegion(regions: readonly (string | undefined)[]): string | undefined {
  const distinct = [...new Set(regions)].filter(Boolean);
  if (distinct.length <= 1) return distinct[0];
  throw new FaultlineError(
    "invalid_input",
    `These ARNs or links are in different regions (${distinct.join(", ")}). Make one call for each.`,
  );
}

/** `eu-west-1, account 123456789012, profile prod`, for results and errors. */
export function describeTarget({ region, account, profile, is_profile_chosen }: AwsTarget): string {
  return [
    region,
    account && `account ${account}`,
    profile ? `profile ${profile}` : "default credentials",
    is_profile_chosen && "chosen as that account's only profile",
  ]
    .filter(Boolean)
    .join(", ");
}

/** Makes evidence say so when it was read with a profile that nobody asked for. */
export function notingProfile(target: AwsTarget | undefined, evidence: Evidence): Evidence {
  const [first, ...rest] = evidence.findings ?? [];
  if (!target?.is_profile_chosen || !first) return evidence;
  const summary = `${first.summary} Read in ${describeTarget(target)}.`;
  return { ...evidence, findings: [{ ...first, summary }, ...rest] };
}
