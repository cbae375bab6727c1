// Kept out of the published types, since users do not have the SDK's.
import {
  type Call,
  type HttpClient,
  jsonOf,
  type OperationInput,
  parseReply,
} from "@faultline-mcp/core";
import type { Langsmith } from "langsmith/client.mjs";
import type * as z from "zod";

type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/**
 * Sends one request of LangSmith's SDK through our HTTP client, and checks the reply. `path` fills
 * placeholders such as `:trace`, which keep the request recognisable to the allow-list.
 */
export async function readThroughSdk<Reply>(
  http: HttpClient,
  call: Call,
  request: (sdk: Langsmith) => { asResponse(): Promise<Response> },
  schema: z.ZodType<Reply>,
  path?: OperationInput["path"],
): Promise<Reply> {
  // The SDK replaces whatever its fetch throws with a general error, so ours is kept here.
  let failure: unknown;
  const sdk = await createSdk((url, init) =>
    send(http, call, new Request(url, init), path).catch((error: unknown) => {
      failure = error;
      throw error;
    }),
  );
  // The SDK's own parsing would read a login page with status 200 as an empty list.
  const response = await request(sdk)
    .asResponse()
    .catch((error: unknown) => {
      throw failure ?? error;
    });
  const body = Buffer.from(await response.arrayBuffer());
  const json = jsonOf(http.source, { status: response.status, headers: {}, body });
  return parseReply(http.source, json, schema);
}

/** The address, credentials, retries and deadline are our HTTP client's, so the SDK gets none. */
async function createSdk(fetch: Fetch): Promise<Langsmith> {
  // The main entry would also bring the half of the SDK that sends traces.
  const { Langsmith } = await import("langsmith/client.mjs");
  // An option that is left out would be read from the environment.
  const sdk = new Langsmith({
    fetch,
    baseURL: "https://unused.invalid",
    apiKey: "unused",
    tenantID: null,
    maxRetries: 0,
    logLevel: "off",
  });
  // biome-ignore lint/complexity/useLiteralKeys: No option turns LANGCHAIN_CUSTOM_HEADERS off, and a malformed one would fail every request.
  sdk["_options"].defaultHeaders = undefined;
  return sdk;
}

/** The SDK's headers are not passed on: they only report this machine's platform and runtime. */
async function send(
  http: HttpClient,
  call: Call,
  request: Request,
  path: OperationInput["path"],
): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const names = [...searchParams.keys()];
  const { status, body } = await http.send(call, `${request.method} ${pathname}`, {
    path,
    query: Object.fromEntries(names.map((name) => [name, searchParams.getAll(name)])),
    json: request.body ? await request.json() : undefined,
  });
  return new Response(body.length > 0 ? body : null, { status });
}
