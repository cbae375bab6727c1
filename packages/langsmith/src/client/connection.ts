import { HttpClient } from "@faultline-mcp/core";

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
