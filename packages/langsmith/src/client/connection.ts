import { HttpClient } from "@faultline-mcp/core";

export interface Connection {
  /** With or without a trailing `/api` or `/api/v1`. */
  endpoint: string;
  apiKey: string;
  workspaceId?: string;
}

export const LIST_PROJECTS = "GET /api/v1/sessions";
export const QUERY_RUNS_V1 = "POST /api/v1/runs/query";
export const QUERY_RUNS_V2 = "POST /api/v2/runs/query";
export const QUERY_TRACES_V2 = "POST /api/v2/traces/query";
export const TRACE_RUNS_V2 = "GET /api/v2/traces/:trace/runs";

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
    // Queries are POSTs, so the method alone would not keep this client read-only.
    operations: [LIST_PROJECTS, QUERY_RUNS_V1, QUERY_RUNS_V2, QUERY_TRACES_V2, TRACE_RUNS_V2],
    quota: { concurrency: 6, perSecond: 30, burst: 300 },
    advice: { authentication: WRONG_KEY, denied: WRONG_KEY },
  });
}
