/** @module-tag full */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  connectOverHttp,
  connectToBin,
  forSuite,
  forTest,
  REPOSITORY,
  serveBinOverHttp,
  startLogsStandIn,
  tempFolder,
} from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";

const BRAIN_PATH = join(REPOSITORY, "examples/knowledge-base");
const token = "a-long-token-for-the-team";
const PATIENT = { timeout: 15_000 };
const LINES = Array.from({ length: 120 }, (_, n) => `order#${n}; ${"shipped ".repeat(10)}`);
const QUERY = { query: "can't compare offset-naive and offset-aware datetimes" };
const SEARCH = { log_group_names: ["/app/web"], limit: 25 };

const serve = (env, ...args) =>
  serveBinOverHttp("faultline", { env: { BRAIN_PATH, FAULTLINE_HTTP_TOKEN: token, ...env }, args });
const clientOf = async ({ url }, options = {}) =>
  forTest(await connectOverHttp(url, { token, ...options }));
const envOf = ({ url }) => ({ AWS_ENDPOINT_URL: url, AWS_REGION: "us-east-1" });

async function startAws() {
  const aws = await startLogsStandIn();
  const start = Date.now() - 60_000;
  aws.logs.store.add(
    "/app/web",
    LINES.map((message, n) => ({ timestamp: start + n, message })),
  );
  return aws;
}

describe("two replicas", () => {
  const aws = forSuite(startAws);
  const replicas = [0, 1].map(() =>
    forSuite(() => serve(envOf(aws()), "--max-output-chars", "1500")),
  );

  it.each(["2025", "2026"])("answer a %s client in turn, page after page", async (era) => {
    const served = [0, 0];
    let turn = 0;
    const balance = (_url, init) => {
      turn = 1 - turn;
      served[turn] += 1;
      return fetch(replicas[turn]().url, init);
    };
    const client = await clientOf(replicas[0](), { era, fetch: balance });

    const events = (await client.pages("search_logs", SEARCH)).join("\n");
    expect(events.match(/order#\d+;/g).sort()).toEqual(LINES.map((l) => l.split(" ")[0]).sort());
    expect(Math.min(...served)).toBeGreaterThan(5);

    const note = { id: /\w+\/[\w-]+\.md/.exec(await client.text("search_past_bugs", QUERY))[0] };
    const pages = await client.pages("get_document", note);
    expect(pages).toEqual(await (await clientOf(replicas[0]())).pages("get_document", note));
  });

  it.each(["2025", "2026"])("drop the upstream request of a %s client that left", async (era) => {
    aws().reset();
    aws().inject("hang", { times: 1 });
    const client = await clientOf(replicas[0](), { era });
    client.call("search_logs", SEARCH).catch(() => undefined);
    await expect.poll(() => aws().requests.length, PATIENT).toBe(1);
    await client.close();
    await expect.poll(() => aws().requests[0].abandoned, PATIENT).toBe(true);
  });
});

it("finishes its calls and ends its children on SIGTERM", async () => {
  const aws = forTest(await startAws());
  const server = forTest(await serve(envOf(aws), "--pdb"));
  const client = await clientOf(server);
  const file_path = join(REPOSITORY, "examples/demo/checkout.py");
  const session_id = /^Session (\d+):/m.exec(await client.text("start_debug", { file_path }))[1];
  const command = "p 'pid', __import__('os').getpid()";
  const [, pid] = /'pid', (\d+)/.exec(
    await client.text("send_pdb_command", { command, session_id }),
  );

  aws.latencyMs = 1000;
  const answer = client.text("describe_log_groups");
  await expect.poll(() => aws.requests.length, PATIENT).toBe(1);
  expect(await server.close()).toBe(143);
  expect(await answer).toContain("/app/web");
  expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
});

describe("AWS profiles", () => {
  const aws = forSuite(startAws);
  const folder = forSuite(tempFolder);
  const env = () => {
    const keys = (name) =>
      `[profile ${name}]\naws_access_key_id=KEY-${name}\naws_secret_access_key=s3cr3t-${name}\n`;
    const role =
      "[profile role]\nrole_arn=arn:aws:iam::123456789012:role/r\nsource_profile=vault\n";
    const path = join(folder().path, "config");
    writeFileSync(path, ["team", "staging", "admin", "vault1"].map(keys).join("") + role);
    return { ...envOf(aws()), AWS_CONFIG_FILE: path };
  };
  const server = forSuite(() =>
    serve(env(), "--aws-profile", "team", "--aws-profiles", "staging,admn,role"),
  );
  const keyUsed = async (client, profile) => {
    await client.text("describe_log_groups", { profile });
    return /Credential=([^/]+)/.exec(aws().requests.at(-1).headers.authorization)[1];
  };

  it("can be the default or a listed one", async () => {
    const client = await clientOf(server());
    expect(await keyUsed(client, undefined)).toBe("KEY-team");
    expect(await keyUsed(client, "team")).toBe("KEY-team");
    expect(await keyUsed(client, "staging")).toBe("KEY-staging");
  });

  it("cannot be another, in any tool", async () => {
    const client = await clientOf(server());
    const execution = "arn:aws:states:us-east-1:123456789012:execution:orders:run-1";
    aws().reset();
    for (const [name, args] of Object.entries({
      search_logs: SEARCH,
      diagnose_step_function: { target: execution },
      list_ecs_services: {},
      investigate: { clue: execution },
    })) {
      const { text } = await client.call(name, { ...args, profile: "admin" });
      expect(text).toContain("does not offer the AWS profile `admin`");
    }
    expect(aws().requests).toEqual([]);
  });

  it("are not given away by an error", async () => {
    const client = await clientOf(server());
    const errorFor = (profile) => client.error("describe_log_groups", { profile });
    expect((await errorFor("admin")).replace("admin", "nobody")).toBe(await errorFor("nobody"));
    expect(await errorFor("admn")).not.toContain("admin");
    expect(await errorFor("role")).toMatch(/^(?!.*vault).*doctor command on the server/);
  });

  it("are the default credentials alone over HTTP, and any on stdio, when none is listed", async () => {
    const overHttp = await clientOf(forTest(await serve(env())));
    expect(await keyUsed(overHttp, "default")).toBe("testing");
    expect(await overHttp.error("describe_log_groups", { profile: "team" })).toMatch(/\(denied\)/);
    const onStdio = forTest(await connectToBin("faultline", { env: { BRAIN_PATH, ...env() } }));
    expect(await keyUsed(onStdio, "admin")).toBe("KEY-admin");
  });
});
