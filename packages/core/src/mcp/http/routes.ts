import type { IncomingMessage, ServerResponse } from "node:http";
import type { McpHttpHandler } from "@modelcontextprotocol/server";
import type { Access } from "./access.ts";
import type { Admission } from "./admission.ts";
import { checkBatch } from "./batch.ts";
import { readJsonBody } from "./body.ts";
import { exchange, whenOver } from "./exchange.ts";
import { Refusal, sendJson } from "./refusal.ts";

export const MCP_PATH = "/mcp";
const HEALTH_PATH = "/health";

export interface Endpoint {
  access: Access;
  admission: Admission;
  handler: McpHttpHandler;
}

/** Answers a request, or throws its Refusal. */
export async function route(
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
