import { gzipSync } from "node:zlib";
import { forSuite, forTest, startStandIn } from "@faultline-mcp/testkit";
import { afterEach, expect, it, vi } from "vitest";
import * as z from "zod";
import { HttpClient, paginate, Quota } from "../src/index.ts";
import { withDeadline } from "../src/internal.ts";

const service = forSuite(() =>
  startStandIn(({ url }) => ({ json: { id: url.pathname, extra: 1 } })),
);
afterEach(() => {
  service().reset();
  vi.unstubAllEnvs();
});

const clientFor = (url) =>
  new HttpClient({
    service: "Pager",
    baseUrl: new URL(`${url}/base/`),
    headers: { authorization: "Bearer abc" },
    operations: ["GET /alerts/:id"],
    quota: { concurrency: 3 },
    advice: { authentication: "Make a new key." },
  });

function get({ id = "1", query, client = clientFor(service().url), ...limits } = {}) {
  return withDeadline({ timeoutMs: 20_000, ...limits }, (call) =>
    client.json(call, "GET /alerts/:id", { path: { id }, query }, z.object({ id: z.string() })),
  );
}

it("keeps text in a path or a query as text", async () => {
  await get({ id: "../a?b#c", query: { q: "x&y=z", tag: ["a", "b"], absent: undefined } });
  const [{ url, headers }] = service().requests;
  expect(url.pathname + url.search).toBe("/base/alerts/..%2Fa%3Fb%23c?q=x%26y%3Dz&tag=a&tag=b");
  expect(headers.authorization).toBe("Bearer abc");
  await expect(get({ id: ".." })).rejects.toMatchObject({ kind: "invalid_input" });
});

it("sends nothing that is not on the allow-list", async () => {
  const send = (call) => clientFor(service().url).send(call, "DELETE /alerts/:id");
  await expect(withDeadline({ timeoutMs: 5000 }, send)).rejects.toThrow("not among the operations");
  expect(service().requests).toEqual([]);
});

it.each([
  [{ status: 400, json: { message: "bad field" } }, "invalid_input", "400: `bad field`", 1],
  [{ status: 401, body: "" }, "authentication", "answered 401. Make a new key.", 1],
  [{ status: 403, body: "" }, "denied", "403", 1],
  [{ status: 404, body: "<html>x</html>" }, "not_found", "answered 404.", 1],
  [
    { status: 429, headers: { "retry-after": "3600" } },
    "rate_limited",
    "a wait of 1 h, until 2",
    1,
  ],
  [{ status: 503, body: "" }, "upstream", "Tried 3 times", 3],
  ["reset", "upstream", "ECONNRESET", 3],
  [{ body: "<!DOCTYPE html><p>Log in" }, "upstream", "a web page instead of JSON", 1],
  [{ body: '{"id": "' }, "upstream", "cut short", 1],
  [{ json: { id: null } }, "upstream", "unexpected shape (id:", 1],
  [{ body: "[".repeat(201) + "]".repeat(201) }, "upstream", "nested over 200", 1],
  [{ status: 302, headers: { location: "/base/alerts/1" } }, "upstream", "not followed", 6],
])("names the host and the cause of fault %#", async (fault, kind, cause, requests) => {
  service().inject(fault);
  const error = await get().catch((thrown) => thrown);
  expect(error).toMatchObject({ kind, message: expect.stringContaining(cause) });
  expect(error.message).toContain(new URL(service().url).host);
  expect(service().requests).toHaveLength(requests);
});

it.each([{ status: 429, headers: { "retry-after": "0.3" } }, { status: 500 }, "reset"])(
  "recovers from one %j",
  async (fault) => {
    service().inject(fault, { times: 1 });
    expect(await get()).toEqual({ id: "/base/alerts/1" });
  },
);

it("unpacks gzip, and holds the size limit after unpacking", async () => {
  const headers = { "content-encoding": "gzip" };
  service().inject({ headers, body: gzipSync('{"id":"z"}') }, { times: 1 });
  service().inject({ headers, body: gzipSync(Buffer.alloc(65 * 1024 * 1024)) });
  expect(await get()).toEqual({ id: "z" });
  await expect(get()).rejects.toThrow("over the limit of 64 MB");
});

it.each(["hang", "stall"])("gives up at the deadline when replies %s", async (fault) => {
  service().inject(fault);
  await expect(get({ timeoutMs: 1000 })).rejects.toMatchObject({
    kind: "timeout",
    message: expect.stringContaining("No answer in time from 127.0.0.1"),
  });
});

it("hangs up when the call is cancelled", async () => {
  service().inject("hang");
  const cancel = new AbortController();
  const call = get({ signal: cancel.signal });
  await vi.waitFor(() => expect(service().requests).toHaveLength(1));
  cancel.abort(new Error("Never mind"));
  await expect(call).rejects.toThrow("Never mind");
  await vi.waitFor(() => expect(service().requests[0].abandoned).toBe(true));
});

it("never takes credentials to another origin", async () => {
  const other = forTest(await startStandIn(() => ({ json: {} })));
  service().inject({ status: 307, headers: { location: `${other.url}/login?next=1` } });
  await expect(get()).rejects.toThrow(`redirects to ${other.url}/login, which was not followed`);
  expect(other.requests).toEqual([]);
});

it("goes through the configured proxy, except to loopback", async () => {
  const proxy = forTest(await startStandIn(({ url }) => ({ json: { id: url.host } })));
  vi.stubEnv("http_proxy", proxy.url);
  vi.stubEnv("no_proxy", "");
  vi.stubEnv("NO_PROXY", "");
  const client = clientFor("http://pager.localhost:1");
  expect(await get({ client })).toEqual({ id: "pager.localhost:1" });
  expect(await get()).toEqual({ id: "/base/alerts/1" });
});

it("keeps concurrent calls within the quota", async () => {
  service().latencyMs = 100;
  const client = clientFor(service().url);
  await Promise.all(Array.from({ length: 9 }, () => get({ client })));
  expect(service().mostConcurrent).toBe(3);
});

it("spaces requests once a quota's burst is used", async () => {
  vi.useFakeTimers();
  forTest({ close: vi.useRealTimers });
  const quota = new Quota({ concurrency: 10, perSecond: 2, burst: 2 });
  const start = Date.now();
  const run = () => quota.run(new AbortController().signal, async () => Date.now() - start);
  const times = Promise.all([run(), run(), run(), run()]);
  await vi.runAllTimersAsync();
  expect(await times).toEqual([0, 0, 500, 1000]);
});

it("follows page tokens, but not in a circle", async () => {
  const seen = [];
  const walk = async (tokens) => {
    for await (const page of paginate("Pager", async () => ({ next: tokens.shift() }))) {
      seen.push(page.next);
    }
  };
  await walk(["a", "b", null]);
  expect(seen).toEqual(["a", "b", null]);
  await expect(walk(["a", "b", "a"])).rejects.toThrow("Pager sent the same page token twice");
});
