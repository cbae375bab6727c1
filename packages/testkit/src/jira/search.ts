import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { Refusal, type Routes } from "../routes.ts";
import type { StandInRequest } from "../stand-in.ts";
import { issueOf, listIn } from "./issues.ts";
import { runJql } from "./jql.ts";
import { parseJql } from "./jql-syntax.ts";
import type { Ticket } from "./store.ts";
import type { Json, Site } from "./wire.ts";

const Common = z.strictObject({
  jql: z.string().default(""),
  maxResults: z.coerce.number().int().min(0).default(50),
  fields: z.array(z.string()).default([]),
});

const CloudSearch = Common.extend({
  nextPageToken: z.string().nullish(),
  expand: z.string().default(""),
  reconcileIssues: z.array(z.number()).max(50).optional(),
});

const DataCenterSearch = Common.extend({
  startAt: z.coerce.number().int().min(0).default(0),
  expand: z.array(z.string()).default([]),
  validateQuery: z.coerce.boolean().optional(),
});

function read<Shape extends z.ZodObject>(schema: Shape, request: StandInRequest): z.output<Shape> {
  const { url, method, body } = request;
  const isList = (name: string): boolean => Array.isArray(schema.shape[name].safeParse([]).data);
  const query = [...url.searchParams]
    .filter(([name]) => name in schema.shape)
    .map(([name, value]) => [name, isList(name) ? listIn(url, name) : value]);
  const result = schema.safeParse(method === "GET" ? Object.fromEntries(query) : parseJson(body));
  if (result.success) return result.data;
  throw new Refusal(400, `Invalid request payload. ${z.prettifyError(result.error)}`);
}

function boundedSearch(site: Site, jql: string): Ticket[] {
  const query = parseJql(jql);
  if (query.where) return runJql(site, query);
  throw new Refusal(
    400,
    "Unbounded JQL queries are not allowed here. Please add a search restriction to your query.",
  );
}

function searchCloud(site: Site, request: StandInRequest): Json {
  const { jql, fields, expand, maxResults, nextPageToken } = read(CloudSearch, request);
  if (maxResults < 1 || maxResults > 5000) {
    throw new Refusal(400, "The max results parameter has to be between 1 and 5,000.");
  }
  const tokenFor = (start: number): string => Buffer.from(`${start} ${jql}`).toString("base64url");
  const start = Number.parseInt(Buffer.from(nextPageToken ?? "MA", "base64url").toString(), 10);
  if (nextPageToken && nextPageToken !== tokenFor(start)) {
    throw new Refusal(400, "The provided next page token is invalid or expired.");
  }
  const found = boundedSearch(site, jql);
  const end = start + Math.min(maxResults, site.pageSize);
  const issues = found
    .slice(start, end)
    .map((ticket) =>
      fields.length > 0 ? issueOf(site, ticket, fields, expand.split(",")) : { id: ticket.id },
    );
  const isLast = end >= found.length;
  return { issues, isLast, ...(!isLast && { nextPageToken: tokenFor(end) }) };
}

function searchDataCenter(site: Site, request: StandInRequest): Json {
  const { jql, fields, expand, startAt, maxResults: asked } = read(DataCenterSearch, request);
  const found = runJql(site, parseJql(jql));
  const maxResults = Math.min(asked, site.pageSize);
  const issues = found
    .slice(startAt, startAt + maxResults)
    .map((ticket) => issueOf(site, ticket, fields, expand));
  return { startAt, maxResults, total: found.length, issues };
}

function removed(): never {
  throw new Refusal(
    410,
    "The requested API has been removed. Please migrate to the /rest/api/3/search/jql API.",
  );
}

function getOrPost(path: string, handle: Routes[string]): Routes {
  return { [`GET ${path}`]: handle, [`POST ${path}`]: handle };
}

export function searchRoutes(site: Site, api: string): Routes {
  if (!site.isCloud)
    return getOrPost(`${api}/search`, (request) => searchDataCenter(site, request));
  return {
    ...getOrPost("/rest/api/[23]/search", removed),
    ...getOrPost(`${api}/search/jql`, (request) => searchCloud(site, request)),
    [`POST ${api}/search/approximate-count`]: (request) => ({
      count: boundedSearch(site, read(Common.pick({ jql: true }), request).jql).length,
    }),
  };
}
