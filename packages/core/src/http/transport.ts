import { Agent as HttpAgent, request as httpRequest, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent, request as httpsRequest } from "node:https";
import { pipeline, type Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import { getProxyForUrl } from "proxy-from-env";
import { currentScope } from "../call/call.ts";
import { errorCode, FaultlineError, isErrorOfKind, messageOf } from "../errors.ts";

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  /** Answers once this much of the body has come, and leaves what follows in `rest`. */
  firstBytes?: number;
}

export interface HttpResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** Decompressed, and whole unless there is a `rest`. */
  body: Buffer;
  /** What follows `firstBytes`, with no limit. The request's signal closes it. */
  rest?: AsyncIterable<Buffer>;
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

/**
 * Sends one request and reads its whole reply, whatever the status. Every upstream request goes
 * through here, so proxies, the size limit, cancellation and the call log hold for vendor SDKs too.
 */
export async function sendHttp(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  const startedAt = performance.now();
  try {
    const reply = await exchange(request, signal);
    logRequest(request, startedAt, { status: reply.status });
    return reply;
  } catch (error) {
    logRequest(request, startedAt, { status: null, error: messageOf(error) });
    throw error;
  }
}

/** Headers, the query and bodies are left out, since any of them may hold a secret. */
function logRequest({ method, url }: HttpRequest, startedAt: number, outcome: object): void {
  const scope = currentScope();
  scope?.log("upstream_request", {
    method,
    host: url.host,
    path: url.pathname,
    retry: 0,
    ...scope.request,
    ...outcome,
    duration_ms: Math.round(performance.now() - startedAt),
  });
}

const MAX_BODY_BYTES = 64 * 1024 * 1024;

/** Some firewalls refuse a request without one. It says nothing about the machine. */
const USER_AGENT = "faultline-mcp";

const BROKEN_CONNECTION = /^(?:ECONN(?:RESET|REFUSED|ABORTED)|EPIPE|ETIMEDOUT|EAI_AGAIN)$/;

async function exchange(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  const route = await routeTo(request.url);
  try {
    signal.throwIfAborted();
    const reply = await open(request, route, signal);
    const { "content-encoding": encoding = "", ...headers } = joinedHeaders(reply);
    if (
      Math.min(Number(headers["content-length"]), request.firstBytes ?? Infinity) > MAX_BODY_BYTES
    ) {
      reply.destroy();
      throw tooLarge(route);
    }
    const isCompressed = /^(?:gzip|deflate)$/i.test(encoding);
    const body = isCompressed ? pipeline(reply, createUnzip(), () => undefined) : reply;
    const chunks = chunksOf(body, route, signal);
    return {
      status: reply.statusCode ?? 0,
      headers,
      ...(await readBody(chunks, route, request.firstBytes)),
    };
  } catch (error) {
    throw explain(signal.aborted ? signal.reason : error, route, signal);
  }
}

function open(
  { method, url, headers, body }: HttpRequest,
  { agent }: Route,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const send = url.protocol === "https:" ? httpsRequest : httpRequest;
  return new Promise((resolve, reject) => {
    // A request that still waits for its proxy has no socket, and reports no abort by itself.
    const onAbort = (): void => reject(signal.reason);
    send(url, { method, headers: { "user-agent": USER_AGENT, ...headers }, agent, signal }, resolve)
      .on("error", reject)
      .on("close", () => signal.removeEventListener("abort", onAbort))
      .end(body);
    signal.addEventListener("abort", onAbort, { once: true });
  });
}

function joinedHeaders({ headersDistinct }: IncomingMessage): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(", ")]),
  );
}

async function* chunksOf(
  stream: Readable,
  route: Route,
  signal: AbortSignal,
): AsyncGenerator<Buffer, void> {
  try {
    yield* stream;
  } catch (error) {
    throw explain(signal.aborted ? signal.reason : error, route, signal);
  }
}

async function readBody(
  rest: AsyncGenerator<Buffer, void>,
  route: Route,
  firstBytes = Infinity,
): Promise<Pick<HttpResponse, "body" | "rest">> {
  const chunks: Buffer[] = [];
  for (let size = 0; size < firstBytes; ) {
    const next = await rest.next();
    if (next.done) return { body: Buffer.concat(chunks) };
    size += next.value.length;
    if (size > MAX_BODY_BYTES) {
      await rest.return();
      throw tooLarge(route);
    }
    chunks.push(next.value);
  }
  return { body: Buffer.concat(chunks), rest };
}

export class ReplyTooLarge extends FaultlineError {}

function tooLarge({ description }: Route): FaultlineError {
  return new ReplyTooLarge(
    "upstream",
    `The reply from ${description} is over the limit of 64 MB. Ask for less.`,
  );
}

function explain(error: unknown, { description }: Route, signal: AbortSignal): unknown {
  if (isErrorOfKind(error, "timeout")) {
    return new FaultlineError("timeout", `No answer in time from ${description}. ${error.message}`);
  }
  if (signal.aborted || error instanceof FaultlineError) return error;
  const code = errorCode(error) ?? "";
  const advice = code.includes("CERT")
    ? "If it uses a private certificate authority, set NODE_EXTRA_CA_CERTS."
    : "Check the address, the network and the proxy settings.";
  const said = messageOf(error);
  const reason = said.includes(code) ? said : [said, code].filter(Boolean).join(", ");
  return new FaultlineError(
    "upstream",
    `The connection to ${description} failed (${reason}). ${advice}`,
    { cause: error, retry: BROKEN_CONNECTION.test(code) ? {} : undefined },
  );
}

export interface Route {
  agent: HttpAgent;
  /** The host, and the proxy if there is one, for errors. */
  description: string;
}

// Idle sockets close before most servers would close them under us.
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

const agents = new Map<string, HttpAgent>();

/** Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Loopback is never sent to a proxy. */
async function routeTo(url: URL): Promise<Route> {
  const proxy = isLoopback(url) ? undefined : proxyFor(url);
  const key = `${url.protocol} ${proxy}`;
  const agent = agents.get(key) ?? (await createAgent(url.protocol === "https:", proxy));
  agents.set(key, agent);
  return { agent, description: proxy ? `${url.host} through the proxy ${proxy.host}` : url.host };
}

function proxyFor(url: URL): URL | undefined {
  const proxy = getProxyForUrl(url.href);
  if (!proxy) return undefined;
  if (URL.canParse(proxy) && /^https?:/i.test(proxy)) return new URL(proxy);
  throw new FaultlineError(
    "not_configured",
    `The proxy set for ${url.host} is no http:// or https:// URL. Check HTTPS_PROXY and HTTP_PROXY.`,
  );
}

async function createAgent(secure: boolean, proxy: URL | undefined): Promise<HttpAgent> {
  if (!proxy) return secure ? new HttpsAgent(KEEP_ALIVE) : new HttpAgent(KEEP_ALIVE);
  return secure
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, KEEP_ALIVE)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, KEEP_ALIVE);
}
