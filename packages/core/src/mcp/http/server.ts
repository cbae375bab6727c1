import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import { untilAborted } from "../../call/deadline.ts";
import { errorCode, FaultlineError, messageOf } from "../../errors.ts";
import type { Product } from "../../server/server.ts";
import type { Toolbox } from "../../server/toolbox.ts";
import type { HttpSettings } from "../../settings/common.ts";
import { SECOND } from "../../time/parse.ts";
import { createProtocolServer } from "../protocol-server.ts";
import { Access, hostInUrl } from "./access.ts";
import { Admission, checkBatch } from "./admission.ts";
import { exchange, readJsonBody, whenOver } from "./exchange.ts";
import { Refusal, sendJson } from "./refusal.ts";

/** Longer than a load balancer's usual 60 s, so that it never reuses a connection as we close it. */
const KEEP_ALIVE_MS = 75 * SECOND;
/** How long after its deadline a call's answer may take to reach a slow reader. */
const DELIVERY_MS = 2 * SECOND;

export interface HttpService {
  url: string;
  /** The token that was made because none was given. */
  madeToken: string | undefined;
  /** Fails the health check, refuses new work, and waits for the calls in flight. */
  stop(): Promise<void>;
}

/** Serves 2025 and 2026 clients, keeping nothing about them between requests. */
export async function startHttpService(
  product: Product,
  toolbox: Toolbox,
  settings: HttpSettings,
  onerror: (error: unknown) => void,
): Promise<HttpService> {
  const endpoint: Endpoint = {
    access: new Access(settings, toolbox),
    admission: new Admission(settings.maxConcurrentCalls),
    handler: createMcpHandler(() => createProtocolServer(product, toolbox), { onerror }),
  };
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    route(endpoint, request, response).catch((error: unknown) => {
      if (!request.socket.destroyed) answerFailure(response, error, onerror);
    });
  });
  const port = await listen(server, settings);
  server.on("error", onerror);
  return {
    url: `http://${hostInUrl(settings.host)}:${port}${MCP_PATH}`,
    madeToken: endpoint.access.madeToken,
    async stop(): Promise<void> {
      const longestMs = Math.ceil(toolbox.settings.timeout * SECOND) + DELIVERY_MS;
      await untilAborted(endpoint.admission.stop(), AbortSignal.timeout(longestMs)).catch(onerror);
      await endpoint.handler.close();
      server.close().closeAllConnections();
    },
  };
}

function answerFailure(
  response: ServerResponse,
  error: unknown,
  onerror: (error: unknown) => void,
): void {
  if (error instanceof Refusal) {
    error.send(response);
    return;
  }
  onerror(error);
  if (response.headersSent) response.destroy();
  else new Refusal(500, "The server failed. Its stderr has the cause.").send(response);
}

async function listen(server: Server, { host, http: port = 0 }: HttpSettings): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const problem =
      errorCode(error) === "EADDRINUSE"
        ? "the port is in use. Give --http another, or 0 for a free one"
        : `${messageOf(error)}. Check --host and --http`;
    const place = `${hostInUrl(host)}:${port}`;
    throw new FaultlineError("not_configured", `Cannot listen on ${place}: ${problem}.`);
  }
  const address = server.address();
  return typeof address === "object" && address ? address.port : port;
}

const MCP_PATH = "/mcp";
const HEALTH_PATH = "/health";

export interface Endpoint {
  access: Access;
  admission: Admission;
  handler: McpHttpHandler;
}

/** Answers a request, or throws its Refusal. */
async function route(
  { access, admission, handler }: Endpoint,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = request.url?.split("?", 1)[0]?.replace(/\/$/, "");
  if (path === HEALTH_PATH) {
    // Open to all: a probe has no token, and names the replica by its address.
    requireMethod(request, "GET", "HEAD");
    if (admission.isStopping) sendJson(response, 503, { status: "stopping" });
    else sendJson(response, 200, { status: "ok" });
    return;
  }
  if (path !== MCP_PATH) {
    throw new Refusal(404, `Not found. MCP is at ${MCP_PATH}, and health at ${HEALTH_PATH}.`);
  }
  access.check(request.headers);
  // Without sessions there is no stream to GET and nothing to DELETE.
  requireMethod(request, "POST");
  const body = await readJsonBody(request);
  if (request.socket.destroyed) return;
  checkBatch(body);
  whenOver(request, response, admission.admit(body));
  await exchange(handler, request, body, response);
}

function requireMethod({ method = "" }: IncomingMessage, ...allowed: string[]): void {
  if (allowed.includes(method)) return;
  const headers = { allow: allowed.join(", ") };
  throw new Refusal(405, `${method} is not allowed here. Use ${allowed[0]}.`, { headers });
}
