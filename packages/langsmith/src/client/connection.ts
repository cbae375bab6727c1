import {
  type Call,
  HttpClient,
  jsonOf,
  type OperationInput,
  parseReply,
} from "@faultline-mcp/core";
import type { Langsmith } from "langsmith/client.mjs";
import type * as z from "zod";

export interface Connection {
  /** With or without a trailing `/api` or `/api/v1`. */
  endpoint: string;
  apiKey: string;
  workspaceId?: string;
}

// Queries are POSTs, so the method alone would not keep this client read-only.
const OPERATIONS = [
  "GET /api/v1/sessions",
  "POST /api/v1/runs/query",
  "POST /api/v2/runs/query",
  "POST /api/v2/traces/query",
  "GET /api/v2/traces/:trace/runs",
];

const WRONG_KEY =
  "Check the key, and that the endpoint is its region's (eu., apac. or aws.api.smith.langchain.com). " +
  "An organization-wide key also needs the workspace: --langsmith-workspace-id.";

export function baseUrlOf(endpoint: string): URL {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(?:\/api(?:\/v[12])?)?(?<!\/)\/*$/, "");
  return url;
}

export function httpClientFor({ endpoint, apiKey, workspaceId }: Connection): HttpClient {
  return new HttpClient({
    service: "LangSmith",
    baseUrl: baseUrlOf(endpoint),
    headers: { "x-api-key": apiKey, ...(workspaceId && { "x-tenant-id": workspaceId }) },
    operations: OPERATIONS,
    quota: { concurrency: 6, perSecond: 30, burst: 300 },
    advice: { authentication: WRONG_KEY, denied: WRONG_KEY },
  });
}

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
