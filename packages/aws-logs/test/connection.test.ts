import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, forTest, startLogsStandIn, tempFolder, useEnv } from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import { awsLogsServer, createAwsLogs } from "../src/index.ts";
import { connectTo, MORNING, NOON, setUp } from "./support.ts";

const LIST = "describe_log_groups";
const profile = (name, key, more = "") =>
  `[profile ${name}]\naws_access_key_id=${key}\naws_secret_access_key=made-up-secret-of-${key}\n${more}\n`;

function useConfig(text: string) {
  const path = join(forTest(tempFolder()).path, "config");
  writeFileSync(path, text);
  useEnv({ AWS_CONFIG_FILE: path });
  return path;
}

describe("region and profile", () => {
  it("takes the argument, then the setting, then the profile's own, and never guesses", async () => {
    const { client, aws } = await setUp();
    useConfig(profile("prod", "PROD", "region=ap-south-1"));
    const unset = forTest(await connect(awsLogsServer));
    expect(await client.text(LIST, { profile: "prod", region: "eu-west-1" })).toContain(
      "(eu-west-1, profile prod)",
    );
    expect(await client.text(LIST, { profile: "prod" })).toContain("(us-east-1, profile prod)");
    expect(await unset.text(LIST, { profile: "prod" })).toContain("(ap-south-1, profile prod)");
    expect(await unset.error(LIST)).toMatch(/not configured.*--aws-region/);
    expect(aws.calls().map(({ region, accessKeyId }) => `${region} ${accessKeyId}`)).toEqual([
      "eu-west-1 PROD",
      "us-east-1 PROD",
      "ap-south-1 PROD",
    ]);
  });

  it("refuses an unknown profile or a malformed region before any request", async () => {
    const { client, aws } = await setUp();
    useConfig(profile("prod", "PROD"));
    expect(await client.error(LIST, { profile: "prd" })).toMatch(
      /no AWS profile `prd`.*Did you mean prod\?/,
    );
    expect(await client.error(LIST, { region: "us east" })).toMatch(
      /invalid input.*not an AWS region/,
    );
    expect(aws.requests).toEqual([]);
  });

  it("keeps the profile in a next step", async () => {
    const { client, store } = await setUp();
    useConfig(profile("prod", "PROD"));
    store.add("web", [{ timestamp: NOON, message: "see /aws/lambda/pay" }]);
    const args = { log_group_names: ["web"], profile: "prod", ...MORNING };
    expect(await client.text("search_logs", args)).toMatch(
      /^- analyze_log_group.*pay.*"profile":"prod"/m,
    );
  });

  it("takes a library's settings as options", async () => {
    const { store } = await setUp();
    store.add("/app/web", [], { region: "eu-west-1" });
    const library = forTest(createAwsLogs({ awsRegion: "eu-west-1" }));
    expect((await library.describeLogGroups()).log_groups).toMatchObject([
      { logGroupName: "/app/web" },
    ]);
  });
});

describe("credentials", () => {
  it("rereads expired ones and retries once", async () => {
    const { client, aws } = await setUp("--aws-profile", "prod");
    const config = useConfig(profile("prod", "OLD"));
    await client.text(LIST);
    aws.expire("OLD");
    writeFileSync(config, profile("prod", "NEW"));
    await client.text(LIST);
    aws.expire("NEW");
    expect(await client.error(LIST)).toMatch(
      /authentication.*profile prod.*ExpiredToken.*--profile prod/,
    );
    expect(aws.calls().map(({ accessKeyId }) => accessKeyId)).toEqual([
      "OLD",
      "OLD",
      "NEW",
      "NEW",
      "NEW",
    ]);
  });

  it("gives the login command of a role's SSO source", async () => {
    const { client } = await setUp("--aws-profile", "admin");
    useEnv({ HOME: forTest(tempFolder()).path });
    useConfig(
      "[profile admin]\nrole_arn=arn:aws:iam::123456789012:role/a\nsource_profile=sso\n" +
        "[profile sso]\nsso_start_url=http://127.0.0.1:1\nsso_region=us-east-1\nsso_account_id=1\nsso_role_name=a\n",
    );
    expect(await client.error(LIST)).toMatch(/authentication.*Run `aws sso login --profile sso`/);
  });

  it("assumes a role through the same transport", async () => {
    const { client, aws } = await setUp("--aws-profile", "admin");
    useConfig(
      `${profile("base", "BASE")}[profile admin]\nrole_arn=arn:aws:iam::123456789012:role/a\nsource_profile=base\n`,
    );
    const body =
      "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>";
    aws.inject({ body }, { times: 1 });
    await client.text(LIST);
    expect(aws.requests.at(-1).headers.authorization).toContain("Credential=ROLE/");
  });

  it("fetches SSO credentials through the same transport, and blames no login for the network", async () => {
    const { client, aws } = await setUp("--aws-profile", "sso");
    const home = forTest(tempFolder()).path;
    const cache = join(home, ".aws/sso/cache");
    mkdirSync(cache, { recursive: true });
    writeFileSync(
      join(cache, `${createHash("sha1").update(aws.url).digest("hex")}.json`),
      JSON.stringify({ accessToken: "made-up", expiresAt: "2999-01-01T00:00:00Z" }),
    );
    useEnv({ HOME: home });
    useConfig(
      `[profile sso]\nsso_start_url=${aws.url}\nsso_region=us-east-1\nsso_account_id=1\nsso_role_name=a\n`,
    );
    aws.inject("reset");
    const text = await client.error(LIST);
    expect(text).toMatch(/upstream.*no credentials could be fetched. The connection to 127/);
    expect(text).not.toContain("sso login");

    aws.reset();
    const keys = { accessKeyId: "SSO", secretAccessKey: "s", sessionToken: "t", expiration: 4e12 };
    aws.inject({ json: { roleCredentials: keys } }, { times: 1 });
    await client.text(LIST);
    expect(aws.requests.at(-1).headers.authorization).toContain("Credential=SSO/");
  });

  it("reports a role that may not be assumed as denied", async () => {
    const { client, aws } = await setUp("--aws-profile", "admin");
    useConfig(
      `${profile("base", "BASE")}[profile admin]\nrole_arn=arn:aws:iam::123456789012:role/a\nsource_profile=base\n`,
    );
    const body =
      "<ErrorResponse><Error><Code>AccessDenied</Code><Message>not authorized to perform: sts:AssumeRole</Message></Error></ErrorResponse>";
    aws.inject({ status: 403, body });
    expect(await client.error(LIST)).toMatch(/\(denied\).*sts:AssumeRole.*trust policy\.$/);
  });

  it("says so when there are none", async () => {
    const { client } = await setUp();
    useEnv({ AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined });
    expect(await client.error(LIST)).toMatch(/not configured.*us-east-1.*no AWS credentials/);
  });

  it("masks a profile's secret key and token, but not an emulator's dummy key", async () => {
    const { client, store } = await setUp();
    useConfig(profile("prod", "PROD", "aws_session_token=made-up-session-token"));
    store.add("web", [
      { timestamp: NOON, message: "testing made-up-secret-of-PROD made-up-session-token" },
    ]);
    await client.text(LIST);
    const text = await client.text("search_logs", {
      log_group_names: ["web"],
      profile: "prod",
      ...MORNING,
    });
    expect(text).toContain("testing");
    expect(text).not.toContain("made-up");
  });
});

describe("faults", () => {
  it("names the IAM action that was denied, without retrying", async () => {
    const { client, aws } = await setUp();
    aws.deny("DescribeLogGroups");
    expect(await client.error(LIST)).toMatch(
      /denied.*us-east-1.*Allow the IAM action logs:DescribeLogGroups/,
    );
    expect(aws.requests).toHaveLength(1);
  });

  it("retries throttling, a server error and a broken connection", async () => {
    const { client, aws } = await setUp();
    aws.inject("reset", { times: 1 });
    aws.inject({ status: 503, json: { __type: "ServiceUnavailableException" } }, { times: 1 });
    aws.throttle({ times: 1 });
    expect(await client.text(LIST)).toMatch(/^No log groups/);
    expect(aws.requests).toHaveLength(4);
  });

  it.each([
    [{ body: "<html>Sign in</html>" }, /upstream.*web page/],
    [{ status: 403, body: "<html>Blocked</html>" }, /upstream.*403/],
    [{ status: 404, json: { message: "no route" } }, /upstream.*404/],
    [{ status: 500, body: "<html>Oops</html>" }, /upstream.*500.*Tried 3 times/],
    [{ body: '{"logGroups":[{"logG' }, /upstream.*cut short/],
    [{ body: "" }, /upstream.*empty reply/],
    [{ status: 429, headers: { "retry-after": "3600" }, json: {} }, /rate limited.*wait of 1 h/],
  ])("never takes %j for an empty list", async (reply, expected) => {
    const { client, aws } = await setUp();
    aws.inject(reply);
    const text = await client.error(LIST);
    expect(text).toMatch(expected);
    expect(text).toContain("us-east-1");
  });

  it("gives the reason for a refused connection once", async () => {
    const aws = await startLogsStandIn();
    await aws.close();
    const client = await connectTo(aws.url);
    expect(await client.error(LIST)).toContain(`(connect ECONNREFUSED ${new URL(aws.url).host}).`);
  });

  it("hangs up when the call is cancelled", async () => {
    const { client, aws } = await setUp();
    aws.inject("stall");
    const cancel = new AbortController();
    const call = client.call(LIST, {}, { signal: cancel.signal });
    await vi.waitFor(() => expect(aws.requests).toHaveLength(1), 20_000);
    cancel.abort();
    await expect(call).rejects.toThrow();
    await vi.waitFor(() => expect(aws.requests[0].abandoned).toBe(true), 20_000);
  });
});

describe("advice that can help", () => {
  it("names exported credentials for a profile with mfa_serial", async () => {
    const { client } = await setUp();
    const role = "role_arn=arn:aws:iam::123456789012:role/read\nsource_profile=base";
    useConfig(
      `${profile("base", "BASE")}[profile mfa]\n${role}\nmfa_serial=arn:aws:iam::123456789012:mfa/me\n`,
    );
    const text = await client.error(LIST, { profile: "mfa" });
    expect(text).toMatch(/mfa_serial.*export-credentials.*credential_process/);
    expect(text).not.toContain("Renew");
  });

  it("names kms:Decrypt, not the action that the caller has, for an encrypted group", async () => {
    const { aws, client } = await setUp();
    const message =
      "User: arn:aws:iam::123456789012:user/test is not authorized to perform: kms:Decrypt";
    aws.inject({ status: 400, json: { __type: "AccessDeniedException", message } });
    const text = await client.error("search_logs", { log_group_names: ["/app"] });
    expect(text).toContain("must allow you kms:Decrypt");
    expect(text).not.toContain("Allow the IAM action");
  });

  it("gives AWS's reason for refusing a query's range, not the budget", async () => {
    const { store, client } = await setUp("--max-scan-gb", "1");
    store.add("/app", [], { retentionInDays: 1, storedBytes: 900 * 1024 ** 3 });
    const query = { ...MORNING, log_group_names: ["/app"], query_string: "fields @message" };
    const text = await client.error("execute_log_insights_query", query);
    expect(text).toContain("retention settings");
    expect(text).not.toContain("--max-scan-gb");
  });
});
