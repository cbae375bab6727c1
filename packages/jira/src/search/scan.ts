import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import {
  type Cursor,
  defineCursor,
  isRecord,
  searchTerms,
  toError,
} from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import * as z from "zod";
import type { JiraApi } from "../client/api.ts";
import type { Issue } from "../client/wire.ts";
import { ROW_FIELDS } from "../ticket/row.ts";
import { isByRelevance, jqlOf, LEVELS, type Query } from "./jql.ts";
import { MAX_WORDS, SAFE_WORD, weightOf } from "./words.ts";

/** Where a search goes on: `skip` tickets after the start of the batch that `token` opens. */
export interface Position extends Query {
  token?: string;
  skip: number;
}

export const searchCursor: Cursor<Position> = defineCursor({
  filters: z.array(z.string()),
  order: z.string(),
  words: z.array(z.string().regex(SAFE_WORD)).max(MAX_WORDS),
  level: z.enum(LEVELS),
  token: z.string().optional(),
  skip: z.int().min(0),
});

/** Tickets are ranked in batches of one size, so that a cursor finds the same order again. */
const BATCH_SIZE = 50;

const ENDLESS: Failure = {
  kind: "upstream",
  message: "Jira sent the same page token twice, so its pages would never end.",
};

export interface Scan {
  issues: Issue[];
  next?: Position;
  /** The number of matches, where Jira said it or every one was seen. */
  total?: number;
  /** How many matches were seen, shown or not. */
  seen: number;
  /** Why the pages stopped before their end. */
  failure?: Failure;
}

/** Reads a search's pages, however short they are, as batches. */
class Batches {
  token: string | undefined;
  total: number | undefined;
  failure: Failure | undefined;
  readonly keys = new Set<string>();
  readonly #tokens = new Set<string | undefined>();
  readonly #api: JiraApi;
  readonly #query: Query;

  constructor(api: JiraApi, { token, ...query }: Position) {
    this.#api = api;
    this.#query = query;
    this.token = token;
  }

  get hasMore(): boolean {
    return !this.failure && (this.token !== undefined || this.#tokens.size === 0);
  }

  async next(call: Call): Promise<Issue[]> {
    const batch: Issue[] = [];
    while (this.hasMore && batch.length < BATCH_SIZE) {
      const page = await attempt(() => this.#page(call, BATCH_SIZE - batch.length));
      if (page.ok) batch.push(...page.value);
      else this.failure = page.failure;
    }
    return isByRelevance(this.#query) ? bestFirst(batch, this.#query.words) : batch;
  }

  async #page(call: Call, maxResults: number): Promise<Issue[]> {
    const fields = isByRelevance(this.#query) ? [...ROW_FIELDS, "description"] : ROW_FIELDS;
    const jql = jqlOf(this.#query);
    const page = await this.#api.search(call, { jql, fields, maxResults, token: this.token });
    this.#tokens.add(this.token);
    this.token = page.next || undefined;
    this.total = page.total;
    if (this.token && this.#tokens.has(this.token)) this.failure = ENDLESS;
    const fresh = page.issues.filter(({ key }) => !this.keys.has(key));
    for (const { key } of fresh) this.keys.add(key);
    return fresh;
  }
}

/** Up to `limit` tickets from a position on. A failure after the first of them is reported. */
export async function scan(call: Call, api: JiraApi, from: Position, limit: number): Promise<Scan> {
  const batches = new Batches(api, from);
  const issues: Issue[] = [];
  let next: Position | undefined = from;
  while (next && issues.length < limit) {
    const batch = await batches.next(call);
    const wanted = limit - issues.length;
    issues.push(...batch.slice(next.skip).slice(0, wanted));
    next = positionAfter(next, wanted, batch.length, batches);
  }
  const { failure, keys } = batches;
  if (failure && issues.length === 0) throw toError(failure);
  const sawAll = !from.token && !batches.token && !failure;
  return { issues, next, total: sawAll ? keys.size : batches.total, seen: keys.size, failure };
}

function positionAfter(
  start: Position,
  wanted: number,
  batchSize: number,
  { failure, hasMore, token }: Batches,
): Position | undefined {
  // A batch that a failure cut short would be ranked differently next time, so it gets no cursor.
  if (failure && failure !== ENDLESS && isByRelevance(start)) return undefined;
  if (start.skip + wanted < batchSize) return { ...start, skip: start.skip + wanted };
  return hasMore ? { ...start, token, skip: Math.max(0, start.skip - batchSize) } : undefined;
}

/** Puts first the tickets that hold most of the words, above all in their summary. Ties keep Jira's order. */
function bestFirst(issues: Issue[], words: readonly string[]): Issue[] {
  return issues
    .map((issue) => ({ issue, score: scoreOf(issue, words) }))
    .sort((a, b) => b.score - a.score)
    .map(({ issue }) => issue);
}

function scoreOf({ fields }: Issue, words: readonly string[]): number {
  const summary = textIn(fields.summary);
  return 2 * weightIn(`${summary} ${textIn(fields.description)}`, words) + weightIn(summary, words);
}

function weightIn(text: string, words: readonly string[]): number {
  // In lower case first, so that a typed `typeerror` matches `TypeError`, as it does in Jira.
  const spaced = (value: string): string => ` ${searchTerms(value.toLowerCase()).join(" ")} `;
  const held = spaced(text);
  return sumBy(words, (word) => (held.includes(spaced(word)) ? weightOf(word) : 0));
}

/** The bare words of plain text or of an ADF node. */
function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join(" ");
  return isRecord(value) ? textIn(value.text ?? value.content) : "";
}
