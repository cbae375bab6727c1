import { type Call, FaultlineError } from "@faultline-mcp/core";
import { isErrorOfKind, Once } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Connection } from "./connection.ts";
import { detect, readMyself } from "./detect.ts";
import { download } from "./download.ts";
import type { Endpoint, Request } from "./jira-js.ts";
import type { Access, Deployment } from "./site.ts";
import type { Download, FilePart } from "./wire.ts";
import {
  type Attachment,
  type Change,
  type Comment,
  changesSchema,
  commentsSchema,
  expandedChangesSchema,
  fieldNamesSchema,
  type Issue,
  issueSchema,
  searchSchema,
  type User,
  userSchema,
} from "./wire.ts";

interface Span {
  startAt: number;
  maxResults: number;
}

/** Jira may send fewer items than were asked for, also before the end. */
interface Page<Item> {
  items: Item[];
  total?: number;
}

interface Search {
  jql: string;
  fields: string[];
  maxResults: number;
  /** The `next` of the page before. */
  token?: string;
}

interface SearchPage {
  issues: Issue[];
  next?: string;
  /** Only Data Center counts as it searches. */
  total?: number;
}

const MAX_USERS = 50;

/** Jira Cloud and Data Center behind one interface. The first request finds out which it is. */
export class JiraApi {
  readonly #site: string;
  readonly #connection: Once<Connection>;

  constructor(access: Access) {
    this.#site = access.site;
    this.#connection = new Once((call) => detect(call, access));
  }

  async deployment(call: Call): Promise<Deployment> {
    return (await this.#connection.get(call)).deployment;
  }

  async myself(call: Call): Promise<User> {
    return readMyself(call, await this.#connection.get(call));
  }

  /** Without `fields`, all of them. A moved ticket comes back under its new key. */
  issue(
    call: Call,
    key: string,
    parts: { fields?: string[]; expand?: string[] } = {},
  ): Promise<Issue> {
    return this.#issue(call, key, parts, issueSchema);
  }

  /** Each field's name by its id. */
  async fieldNames(call: Call): Promise<Issue["names"]> {
    const all = await this.#json(call, { operation: "GET /rest/api/3/field" }, fieldNamesSchema);
    return Object.fromEntries(all.map(({ id, name }) => [id, name]));
  }

  async comments(
    call: Call,
    key: string,
    span: Span & { orderBy: "created" | "-created" },
  ): Promise<Page<Comment>> {
    const request: Endpoint = (jira, client) =>
      jira.getComments(client, { issueIdOrKey: ":key", ...span, expand: "properties" });
    const { comments, total } = await this.#ofTicket(call, key, request, commentsSchema);
    return { items: comments, total };
  }

  /** Oldest first. Data Center cannot page, so it gives everything from `startAt` on. */
  async changelog(call: Call, key: string, span: Span): Promise<Page<Change>> {
    if (!(await this.#isCloud(call))) {
      const parts = { fields: ["created"], expand: ["changelog"] };
      const { histories } = (await this.#issue(call, key, parts, expandedChangesSchema)).changelog;
      return { items: histories.slice(span.startAt), total: histories.length };
    }
    const request: Endpoint = (jira, client) =>
      jira.getChangeLogs(client, { issueIdOrKey: ":key", ...span });
    const { values, total } = await this.#ofTicket(call, key, request, changesSchema);
    return { items: values, total };
  }

  /** One page, which may be short or empty although more follow. */
  async search(call: Call, { token, ...search }: Search): Promise<SearchPage> {
    if (await this.#isCloud(call)) {
      const request: Endpoint = (jira, client) =>
        jira.searchIssues(client, { ...search, nextPageToken: token });
      const { issues, nextPageToken } = await this.#json(call, request, searchSchema);
      return { issues, next: nextPageToken ?? undefined };
    }
    const startAt = Number(token ?? 0);
    const request = { operation: "POST /rest/api/2/search", json: { ...search, startAt } };
    const { issues, total } = await this.#json(call, request, searchSchema);
    const end = startAt + issues.length;
    const hasMore = issues.length > 0 && end < (total ?? Number.POSITIVE_INFINITY);
    return { issues, next: hasMore ? String(end) : undefined, total: total ?? undefined };
  }

  /** Cloud's estimate. Data Center has none: each page of a search has the exact `total`. */
  async approximateCount(call: Call, jql: string): Promise<number | undefined> {
    if (!(await this.#isCloud(call))) return undefined;
    const request: Endpoint = (jira, client) => jira.countIssues(client, { jql });
    return (await this.#json(call, request, z.object({ count: z.number() }))).count;
  }

  /** People whose name or e-mail address starts like this. */
  async users(call: Call, text: string): Promise<User[]> {
    const by = (await this.#isCloud(call)) ? { query: text } : { username: text };
    const request: Endpoint = (jira, client) =>
      jira.findUsers(client, { ...by, maxResults: MAX_USERS });
    return this.#json(call, request, z.array(userSchema));
  }

  async attachment(call: Call, file: Attachment, part: FilePart): Promise<Download> {
    return download(call, await this.#connection.get(call), file, part);
  }

  async #isCloud(call: Call): Promise<boolean> {
    return (await this.#connection.get(call)).isCloud;
  }

  async #json<Reply>(
    call: Call,
    request: Request | Endpoint,
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    return (await this.#connection.get(call)).json(call, request, schema);
  }

  #issue<Reply>(
    call: Call,
    key: string,
    parts: { fields?: string[]; expand?: string[] },
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    const request: Endpoint = (jira, client) =>
      jira.getIssue(client, { issueIdOrKey: ":key", ...parts });
    return this.#ofTicket(call, key, request, schema);
  }

  async #ofTicket<Reply>(
    call: Call,
    key: string,
    request: Endpoint,
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    try {
      return await (await this.#connection.get(call)).json(call, request, schema, { key });
    } catch (error) {
      if (!isErrorOfKind(error, "not_found")) throw error;
      throw new FaultlineError(
        "not_found",
        `Ticket ${key} is missing from ${this.#site}, or is not visible to this account. Check the key, or look for it with search_jira_tickets.`,
        { status: 404 },
      );
    }
  }
}
