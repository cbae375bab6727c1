import { awsPlace, parseArn } from "@faultline-mcp/clues";
import { code, didYouMean, FaultlineError } from "@faultline-mcp/core";

type Profile = Record<string, string | undefined>;

/** Reads the files every time, since the user may have just changed them. */
async function readProfiles(): Promise<Map<string, Profile>> {
  const { readSections } = await import("./sdk-profiles.ts");
  const sections = Object.entries(await readSections());
  return new Map(sections.filter(([name]) => !/^(?:sso-session|services)\./.test(name)));
}

/**
 * An unknown profile is refused here: the SDK would go on to other credentials without a word.
 * Where callers are limited to `offered` profiles, the error names no other.
 */
export async function readProfile(
  name: string | undefined,
  offered: readonly string[] | undefined,
): Promise<Profile> {
  const profiles = await readProfiles();
  const profile = profiles.get(name ?? "default");
  if (profile || name === undefined || name === "default") return profile ?? {};
  const known = [...profiles.keys()].filter((each) => offered?.includes(each) ?? true);
  throw new FaultlineError(
    "not_configured",
    `There is no AWS profile ${code(name)} in the AWS config or credentials file.` +
      `${didYouMean(name, known)} List them with \`aws configure list-profiles\`.`,
  );
}

/** The account that a profile signs in to, where its settings say. A role is assumed last. */
export function accountOf({
  role_arn,
  sso_account_id,
  aws_account_id,
}: Profile): string | undefined {
  const account = role_arn ? parseArn(role_arn)?.account : (sso_account_id ?? aws_account_id);
  return awsPlace({ account }).account;
}

/** Every profile, with its region and account where its settings say. */
export async function listProfiles(): Promise<
  { value: string; detail: string; isDefault: boolean }[]
> {
  return [...(await readProfiles())].map(([name, profile]) => {
    const account = accountOf(profile);
    const facts = [profile.region ?? "no region", account && `account ${account}`];
    return { value: name, detail: facts.filter(Boolean).join(", "), isDefault: name === "default" };
  });
}

/** The profiles of an account, among those `offered` if callers are limited to some. */
export async function profilesOf(
  account: string,
  offered: readonly string[] | undefined,
): Promise<string[]> {
  return [...(await readProfiles())]
    .filter(
      ([name, profile]) => accountOf(profile) === account && (offered?.includes(name) ?? true),
    )
    .map(([name]) => name);
}

/** How to supply credentials for an account that the profile `tried` did not reach. */
export async function accountAdvice(
  account: string,
  offered: readonly string[] | undefined,
  tried: string | undefined,
): Promise<string> {
  const profiles = (await profilesOf(account, offered)).filter((name) => name !== tried);
  if (profiles.length > 0) return `Pass profile: ${profiles.map(code).join(" or ")}.`;
  return offered
    ? "Pass a profile of that account, which the operator must list in --aws-profiles."
    : "Pass a profile of that account, or add one with its sso_account_id or role_arn to the AWS config.";
}

/** How to get fresh credentials, for the way that this profile gets them. */
export async function loginAdvice(name: string | undefined): Promise<string> {
  if (name === undefined && process.env.AWS_ACCESS_KEY_ID) {
    return (
      "The keys come from AWS_ACCESS_KEY_ID: restart the server with fresh ones, " +
      "or run `aws sso login --profile NAME` and pass that profile."
    );
  }
  const profiles = await readProfiles();
  // A role is assumed with the credentials of its source.
  const source = profiles.get(name ?? "default")?.source_profile ?? name ?? "default";
  const profile = profiles.get(source) ?? {};
  const command = (verb: string): string => code(`aws ${verb} --profile ${shellWord(source)}`);
  const fix = profile.login_session
    ? `Run ${command("login")}`
    : profile.sso_session || profile.sso_start_url
      ? `Run ${command("sso login")}`
      : `Renew the profile's keys (${command("configure")}, or ${command("sso login")} for SSO)`;
  return `${fix}, then call again; no restart is needed.`;
}

function shellWord(text: string): string {
  return /^[\w.@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
