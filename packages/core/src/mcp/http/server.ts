import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { errorCode, FaultlineError, messageOf } from "../../errors/error.ts";
import { untilAborted } from "../../pipeline/deadline.ts";
import type { Product } from "../../server/server.ts";
import type { Toolbox } from "../../server/toolbox.ts";
import type { HttpSettings } from "../../settings/http.ts";
import { SECOND } from "../../time/parse.ts";
import { createProtocolServer } from "../protocol-server.ts";
import { Access, hostInUrl } from "./access.ts";
import { Admission } from "./admission.ts";
import { Refusal } from "./refusal.ts";
import { type Endpoint, MCP_PATH, route } from "./routes.ts";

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
