import { type Call, FaultlineError, HttpClient, type OperationInput } from "@faultline-mcp/core";
import { hasStatus } from "@faultline-mcp/core/internal";
import * as z from "zod";

const ROUTES = [
  "/health",
  "/projects",
  "/models",
  "/models/:id",
  "/v2/prompts",
  "/v2/prompts/:name",
  "/v2/observations",
  "/v2/metrics",
  "/v3/scores",
  "/observations",
  "/observations/:id",
  "/traces",
  "/traces/:id",
  "/metrics",
  "/v2/scores",
] as const;

type Route = (typeof ROUTES)[number];

const WRONG_KEYS =
  "Check both keys, and that --langfuse-base-url is their region's: " +
  "cloud.langfuse.com (EU), or with us., jp. or hipaa. before it.";

/** The routes of Langfuse's public API that may be read. */
export class Connection {
  readonly host: string;
  /** Where the web interface is, without a trailing slash. */
  readonly uiUrl: string;
  readonly #http: HttpClient;

  constructor(baseUrl: string, credential: string) {
    const { host, origin, pathname } = new URL(baseUrl);
    this.host = host;
    this.uiUrl = origin + pathname.replace(/(?:\/api\/public)?(?<!\/)\/*$/, "");
    this.#http = new HttpClient({
      service: "Langfuse",
      baseUrl: new URL(`${this.uiUrl}/api/public`),
      headers: { authorization: `Basic ${credential}` },
      operations: ROUTES.map((route) => `GET ${route}`),
      quota: { concurrency: 6 },
      advice: { authentication: WRONG_KEYS, denied: WRONG_KEYS },
    });
  }

  async get<Reply>(
    call: Call,
    route: Route,
    input: OperationInput,
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    try {
      return await this.#http.json(call, `GET ${route}`, input, schema);
    } catch (error) {
      if (!hasStatus(error, 422)) throw error;
      const advice = "The query is too heavy for it: narrow the window with from and to.";
      throw new FaultlineError(error.kind, `${error.message} ${advice}`, { status: 422 });
    }
  }
}

/** Nothing where the server lacks the thing or the route. Some v3 servers say that with a 501. */
export async function unlessMissing<Reply>(reply: Promise<Reply>): Promise<Reply | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (hasStatus(error, 404, 501)) return undefined;
    throw error;
  }
}

interface NumberedPage<Item> {
  data: Item[];
  meta: { totalItems: number; totalPages: number };
}

export const MAX_NUMBERED_PAGE = 100;

/** Coercion alone would read a null as 0, and so end the list early. */
const count = z.union([z.number(), z.string().transform(Number)]).pipe(z.number());

export function numberedPage<Item>(item: z.ZodType<Item>): z.ZodType<NumberedPage<Item>> {
  const meta = z.object({ totalItems: count, totalPages: count });
  return z.object({ data: z.array(item), meta });
}

export async function* numberedPages<Item>(
  read: (page: number) => Promise<NumberedPage<Item>>,
): AsyncGenerator<{ items: Item[]; hasMore: boolean }, void> {
  for (let page = 1, hasMore = true; hasMore; page++) {
    const { data, meta } = await read(page);
    hasMore = page < meta.totalPages && data.length > 0;
    yield { items: data, hasMore };
  }
}

export async function allPages<Item>(
  read: (page: number) => Promise<NumberedPage<Item>>,
): Promise<Item[]> {
  const all: Item[] = [];
  for await (const { items } of numberedPages(read)) all.push(...items);
  return all;
}
