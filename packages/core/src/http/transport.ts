import { currentScope } from "../call-log/scope.ts";
import { messageOf } from "../errors/error.ts";
import { exchange } from "./exchange.ts";
import type { HttpRequest, HttpResponse } from "./message.ts";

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
