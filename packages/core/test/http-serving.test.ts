import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { connect as connectSocket } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  connect,
  connectOverHttp,
  forSuite,
  forTest,
  serveOverHttp,
  tempFolder,
} from "@faultline-mcp/testkit";
import { beforeEach, describe, expect, it } from "vitest";
import { sampleServer, world } from "./sample-server.ts";

const TOKEN = "a-long-token-for-the-team";
const BEARER = { authorization: `Bearer ${TOKEN}` };
const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
const MIB = 1024 * 1024;
const PATIENT = { timeout: 10_000 };

const serve = async (...args) => forTest(await serveOverHttp(sampleServer, { args }));
const serveOpenly = (...args) => serve("--no-http-token", ...args);
const clientOf = async ({ url }, options = {}) => forTest(await connectOverHttp(url, options));
const callOf = (name, args, id = 1) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});
const ECHO = JSON.stringify(callOf("echo", { text: "hello" }));

/** Unlike fetch, this can set Host. A list of chunks is sent without a length. */
async function send({ url }, { path = "/mcp", method = "POST", headers = {}, body = ECHO } = {}) {
  const sent = request(new URL(path, url), { method, headers: { ...HEADERS, ...headers } });
  if (Array.isArray(body)) for (const chunk of body) sent.write(chunk);
  sent.end(method === "POST" && !Array.isArray(body) ? body : undefined);
  const [reply] = await once(sent, "response");
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

/** Resolves once the call is running. It runs until its deadline. */
async function startWaiting(client) {
  let result: Promise<unknown> | undefined;
  await new Promise((onprogress) => {
    result = client.call("misbehave", { how: "wait" }, { onprogress }).catch((error) => error);
  });
  return { result };
}

beforeEach(() => void Object.assign(world, { stopped: 0, closed: 0 }));

describe.each(["2025", "2026"])("a %s client", (era) => {
  it("gets the tools, results and errors that it gets on stdio", async () => {
    const overHttp = await clientOf(await serveOpenly(), { era });
    const onStdio = forTest(await connect(sampleServer, { era }));
    expect(await overHttp.tools()).toEqual(await onStdio.tools());
    expect(overHttp.instructions).toBe("Use the sample.");
    for (const args of [{ text: "héllo 🌍" }, { txet: "x" }]) {
      expect(await overHttp.call("echo", args)).toEqual(await onStdio.call("echo", args));
    }
    await expect(overHttp.call("ehco")).rejects.toThrow(/no tool "ehco"/);
  });

  it("hears progress, is refused past the cap, and frees its slot by disconnecting", async () => {
    const server = await serveOpenly("--max-concurrent-calls", "1");
    const [first, second] = [await clientOf(server, { era }), await clientOf(server, { era })];
    await startWaiting(first);
    await expect(second.call("echo", { text: "x" })).rejects.toThrow(/at most 1 call at once/);
    expect(await send(server)).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
    expect(await second.toolNames()).toContain("echo");

    await first.close();
    await expect.poll(() => world.stopped, PATIENT).toBe(1);
    expect(await second.text("echo", { text: "free" })).toContain("free");
  });

  it("gets its answer through a stop, while new work is refused", async () => {
    const server = await serveOpenly("--timeout", "3");
    const { result } = await startWaiting(await clientOf(server, { era }));
    const stopped = server.close();
    const health = await send(server, { method: "GET", path: "/health" });
    expect(health).toMatchObject({ status: 503, body: '{"status":"stopping"}' });
    expect(await send(server)).toMatchObject({
      status: 503,
      body: expect.stringMatching(/stopping/),
    });
    expect(world.closed).toBe(0);

    expect((await result).text).toMatch(/^Error \(timeout\)/);
    expect(await stopped).toBe(0);
    expect(world.closed).toBe(1);
    await expect(send(server)).rejects.toThrow(/ECONNREFUSED|ECONNRESET|socket hang up/);
  });

  it("needs the token, which no result or log shows", async () => {
    const folder = forTest(tempFolder()).path;
    const server = await serve("--http-token", TOKEN, "--debug", "--debug-dir", folder);
    await expect(connectOverHttp(server.url, { era })).rejects.toThrow();
    const client = await clientOf(server, { era, token: TOKEN });
    expect(await client.text("echo", { text: `it is ${TOKEN}` })).toMatch(/it is (?!a-long)/);
    await server.close();

    const file = readdirSync(folder).find((name) => name.endsWith(".jsonl"));
    const log = readFileSync(join(folder, file), "utf8");
    expect(log).toMatch(/"tool_call_start".*"echo".*\n.*"tool_call_finish"/);
    expect(log + server.stderr()).not.toContain(TOKEN);
  });
});

describe("a request that is not a call", () => {
  const server = forSuite(() => serveOverHttp(sampleServer, { args: ["--no-http-token"] }));
  const big = JSON.stringify(callOf("echo", { text: "x".repeat(5 * MIB) }));
  const cancel = '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}';

  it.each([
    ["cut JSON", { body: '{"jsonrpc":' }, 400, /-32700.*not valid JSON/],
    ["no body", { body: "" }, 400, /-32700/],
    ["JSON that is no message", { body: "null" }, 400, /-32600/],
    ["a batch that repeats an id", { body: `[${ECHO},${ECHO}]` }, 400, /-32600.*its own id/],
    ["a batch that cancels itself", { body: `[${ECHO},${cancel}]` }, 400, /-32600.*cannot cancel/],
    ["an Accept without streams", { headers: { accept: "application/json" } }, 406, /event-stream/],
    ["another media type", { headers: { "content-type": "text/plain" } }, 415, /application\/json/],
    ["a body over the limit", { body: big }, 413, /limit of 4 MiB/],
    ["the same in chunks", { body: big.match(/.{1,65536}/g) }, 413, /limit of 4 MiB/],
    ["GET", { method: "GET" }, 405, /Use POST/],
    ["DELETE", { method: "DELETE" }, 405, /Use POST/],
    ["POST for health", { path: "/health" }, 405, /Use GET/],
    ["an unknown path", { path: "/sse" }, 404, /MCP is at \/mcp/],
    ["another Host", { headers: { host: "evil.test" } }, 403, /Host: evil.test.*--allowed-hosts/],
    ["another Origin", { headers: { origin: "http://evil.test" } }, 403, /Origin: evil.test/],
    ["an opaque Origin", { headers: { origin: "null" } }, 403, /Origin/],
  ])("is answered: %s", async (_name, options, status, message) => {
    const reply = await send(server(), options);
    expect(reply.status).toBe(status);
    expect(reply.body).toMatch(message);
    expect(JSON.parse(reply.body).jsonrpc).toBe("2.0");
    expect((await send(server(), { path: "/mcp/?from=test" })).body).toContain("hello");
  });
});

describe("the cap", () => {
  it("counts each call of a batch", async () => {
    const server = await serveOpenly("--max-concurrent-calls", "2");
    const batch = (...ids) => JSON.stringify(ids.map((id) => callOf("echo", { text: "x" }, id)));
    expect((await send(server, { body: batch(1, 2) })).body.match(/"result"/g)).toHaveLength(2);
    const client = await clientOf(server);
    await startWaiting(client);
    expect((await send(server, { body: batch(1, 2) })).status).toBe(429);
    await client.close();
  });

  it("does not ask for a retry of a batch that can never fit", async () => {
    const server = await serveOpenly("--max-concurrent-calls", "1");
    const body = JSON.stringify([1, 2].map((id) => callOf("echo", { text: "x" }, id)));
    const reply = await send(server, { body });
    expect(reply.status).toBe(413);
    expect(reply.body).toMatch(/has 2 calls.*at most 1 at once.*smaller batches/);
    expect(reply.headers["retry-after"]).toBeUndefined();
  });

  it("gets back the slots of pipelined calls whose client has gone", async () => {
    const server = await serveOpenly("--max-concurrent-calls", "2");
    const body = JSON.stringify(callOf("misbehave", { how: "wait" }));
    const headers = Object.entries({
      ...HEADERS,
      host: "localhost",
      "content-length": body.length,
    });
    const head = ["POST /mcp HTTP/1.1", ...headers.map((each) => each.join(": "))].join("\r\n");
    const socket = connectSocket(Number(new URL(server.url).port), "127.0.0.1");
    socket.write(`${head}\r\n\r\n${body}`.repeat(2));
    await once(socket, "data");
    expect((await send(server)).status).toBe(429);
    socket.destroy();
    await expect.poll(() => world.stopped, PATIENT).toBe(2);
    expect((await send(server, { body: `[${ECHO},${ECHO.replace("1", "2")}]` })).status).toBe(200);
  });
});

describe("with no token given", () => {
  it("makes a new one for each run, and prints it once, in a client's configuration", async () => {
    const [server, other] = [await serve(), await serve()];
    const { mcpServers } = JSON.parse(/\{.*\}/.exec(server.stderr())[0]);
    expect(mcpServers.test).toEqual({
      type: "http",
      url: server.url,
      headers: { Authorization: expect.stringMatching(/^Bearer [\da-f]{64}$/) },
    });
    const { headers } = mcpServers.test;
    expect((await send(server)).status).toBe(401);
    expect((await send(other, { headers })).status).toBe(401);
    const body = JSON.stringify(callOf("echo", { text: `it is ${server.token}` }));
    expect((await send(server, { headers, body })).body).toContain("it is [masked:credential]");
  });
});

describe("with a token", () => {
  it("answers 401 to any other, and leaves health open to a probe", async () => {
    const env = { FAULTLINE_HTTP_TOKEN: TOKEN };
    const server = forTest(await serveOverHttp(sampleServer, { env }));
    for (const given of ["", `Basic ${TOKEN}`, "Bearer x", `Bearer ${TOKEN}x`]) {
      const { status, headers } = await send(server, { headers: { authorization: given } });
      expect(status).toBe(401);
      expect(headers["www-authenticate"]).toMatch(/^Bearer realm=/);
    }
    expect((await send(server, { headers: { authorization: `bearer ${TOKEN}` } })).status).toBe(
      200,
    );
    const probe = { method: "GET", path: "/health", headers: { host: "replica-7.test:3000" } };
    expect(await send(server, probe)).toMatchObject({ status: 200, body: '{"status":"ok"}' });
  });

  it.each([
    ["", { host: "mcp.team.test" }, 403],
    ["--allowed-hosts mcp.team.test", { host: "MCP.team.test:443" }, 200],
    ["--allowed-hosts mcp.team.test", { origin: "https://mcp.team.test" }, 200],
    ["--allowed-hosts mcp.team.test", { host: "evil.test" }, 403],
    ["--host 0.0.0.0", { host: "mcp.team.test" }, 200],
    ["--host 0.0.0.0", { host: "evil.test", origin: "http://evil.test" }, 403],
    ["--host 0.0.0.0 --allowed-hosts mcp.team.test", { host: "evil.test" }, 403],
  ])("and flags %j, answers %j with %i", async (flags, headers, status) => {
    const server = await serve("--http-token", TOKEN, ...flags.split(" ").filter(Boolean));
    expect((await send(server, { headers: { ...BEARER, ...headers } })).status).toBe(status);
  });
});

describe("the command line", () => {
  it.each([
    ["--no-http-token --host 0.0.0.0", /other machines.*Leave out --no-http-token/],
    ["--no-http-token --host 127.evil.test", /other machines.*--no-http-token/],
    [
      "--no-http-token --allowed-hosts mcp.team.test",
      /--allowed-hosts lets a proxy.*--no-http-token/,
    ],
    [`--no-http-token --http-token ${TOKEN}`, /not both/],
    [
      "--http-token 15-characters-x",
      /--http-token \(or FAULTLINE_HTTP_TOKEN\) is under 16 characters/,
    ],
    ["--allowed-hosts https://mcp.team.test", /without scheme, port/],
    ["--http-token naïve", /--http-token is not valid\.\n$/],
    ["--http-token=", /--http-token is empty/],
    ["--no-http-token --host [::]", /--host :: can be reached/],
    ["--http 65536", /--http must be at most 65,?535/],
    ["--http eighty", /--http must be/],
    ["tools", /cannot go with "tools"/],
    // Getting as far as this complaint shows that a bare --http took no value.
    ["--no-http-token --http --host 0.0.0.0", /--host 0.0.0.0 can be reached/],
    ["--no-http-token --host 0.0.0.0 --http", /--host 0.0.0.0 can be reached/],
  ])("refuses %s", async (flags, message) => {
    await expect(serve(...flags.split(" "))).rejects.toThrow(message);
  });

  it("says that a port is in use", async () => {
    const { port } = new URL((await serveOpenly()).url);
    await expect(serve("--http", port)).rejects.toThrow(
      `Exit code 2: test: Cannot listen on 127.0.0.1:${port}: the port is in use.`,
    );
  });

  it("does not serve on stdio when a flag was meant for HTTP", async () => {
    const args = ["--http-token", TOKEN];
    await expect(connect(sampleServer, { args })).rejects.toThrow("--http-token needs --http.");
  });
});
