import { FaultlineError, sendHttp } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";

interface SdkRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string | string[] | null>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

/** A type and not an interface, so that it is also the plain record that SDK clients accept. */
export type RequestHandler = {
  handle(
    request: SdkRequest,
    options?: { abortSignal?: AbortSignal },
  ): Promise<{ response: { statusCode: number; headers: Record<string, string>; body: Buffer } }>;
};

/** The SDK's own requests, to assume a role for one, belong to no call and have no deadline. */
const CREDENTIALS_TIMEOUT_MS = 20 * SECOND;

/** Sends the SDK's signed requests through core, for its proxies, size limit and cancellation. */
export const requestHandler: RequestHandler = {
  async handle(request, options) {
    const { method, headers, body } = request;
    const signal = options?.abortSignal ?? credentialsDeadline();
    const { status, ...reply } = await sendHttp(
      { method, url: urlOf(request), headers, body },
      signal,
    );
    return { response: { statusCode: status, ...reply } };
  },
};

/** `AbortSignal.timeout` has a reason that names no host and would pass for a bad login. */
function credentialsDeadline(): AbortSignal {
  const controller = new AbortController();
  const reason = new FaultlineError("timeout", "Check the network and the proxy settings.");
  setTimeout(() => controller.abort(reason), CREDENTIALS_TIMEOUT_MS).unref();
  return controller.signal;
}

function urlOf({ protocol, hostname, port, path, query = {} }: SdkRequest): URL {
  const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ""}${path}`);
  // Not URLSearchParams: the signature covers %20 for a space, where it writes a plus.
  url.search = Object.entries(query)
    .flatMap(([name, values]) =>
      [values].flat().map((value) => [name, value ?? ""].map(encodeURIComponent).join("=")),
    )
    .join("&");
  return url;
}
