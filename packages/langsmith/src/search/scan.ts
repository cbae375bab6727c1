import {
  attempt,
  decodeCursor,
  encodeCursor,
  type Failure,
  type MaskingCall,
} from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { LangSmithApi } from "../client/api.ts";
import {
  allOf,
  anyOf,
  equals,
  inTraces,
  MOST_TRACES_NAMED,
  type RunQuery,
  searchFor,
} from "../client/query.ts";
import { fromTuple, type Position, readRuns, toTuple } from "../runs/read.ts";
import { Matches } from "./matches.ts";

interface SearchPosition {
  roots: Position;
  /** Set when this many roots from there were read already, and their steps only in part. */
  inside?: { roots: number; token?: string };
}

const Cursor = z.tuple([
  fromTuple,
  z.int().min(0),
  z.int().min(1).max(MOST_TRACES_NAMED).optional(),
  z.string().optional(),
]);

/** `shown` is how many of the matches found from that position to pass over. */
export function encodeSearchPosition({ roots, inside }: SearchPosition, shown = 0): string {
  return encodeCursor([toTuple(roots), shown, ...[inside?.roots, inside?.token].filter(Boolean)]);
}

export function decodeSearchPosition(cursor: string): { from: SearchPosition; shown: number } {
  const [position, shown, roots, token] = decodeCursor(cursor, Cursor);
  return { from: { roots: position, inside: roots ? { roots, token } : undefined }, shown };
}

export function isFirstPage({ roots, inside }: SearchPosition): boolean {
  return roots.skip === 0 && roots.token === undefined && inside === undefined;
}

export interface LangSmithCoverage {
  /** Root runs and child runs that were read whole. */
  runs_searched: number;
  steps_searched: number;
  /** Whether the roots that were read have steps that were not. */
  steps_unread: boolean;
  older_runs_unread: boolean;
  /** LangSmith's own search over the whole range, where the scan did not cover it. */
  service_search?: { candidates: number; confirmed: number; has_more: boolean };
  scan_failure?: Failure;
  service_failure?: Failure;
}

interface SearchRequest {
  projectId: string;
  text: string;
  limit: number;
  includeChildren: boolean;
}

const STEPS_PER_PAGE = 500;
const ROOTS_PER_ALLOWANCE = 50;

/**
 * Reads the newest traces whole, as far as a few requests go, and leaves the rest of the range to
 * LangSmith's index. The index alone would miss parts of words and the ends of long values.
 */
export class RunSearch {
  readonly matches: Matches;
  readonly coverage: LangSmithCoverage = {
    runs_searched: 0,
    steps_searched: 0,
    steps_unread: false,
    older_runs_unread: false,
  };
  /** Where the scan goes on. */
  next: SearchPosition | undefined;
  readonly #call: MaskingCall;
  readonly #api: LangSmithApi;
  readonly #request: SearchRequest;
  readonly #query: RunQuery;
  #stepPages = 0;
  /** Selects the traces whose steps were read in part. */
  #unfinished: string | undefined;

  constructor(call: MaskingCall, api: LangSmithApi, request: SearchRequest) {
    this.#call = call;
    this.#api = api;
    this.#request = request;
    this.#query = { projectIds: [request.projectId], content: true };
    this.matches = new Matches(request.text);
  }

  async scan(from: SearchPosition): Promise<void> {
    const { coverage } = this;
    this.next = from;
    const outcome = await attempt(async () => {
      do await this.#scanBatch(this.next ?? from);
      while (this.next && !this.next.inside && coverage.runs_searched < this.#request.limit);
    });
    coverage.steps_unread = this.next?.inside !== undefined;
    if (outcome.ok) return;
    if (coverage.runs_searched === 0) throw toError(outcome.failure);
    coverage.scan_failure = outcome.failure;
  }

  /** One request. It also fetches the failed steps that the scan left, to read their errors whole. */
  async askService({ roots: { range } }: SearchPosition): Promise<void> {
    const { text, includeChildren } = this.#request;
    const failedSteps = this.#unfinished && allOf(equals("status", "error"), this.#unfinished);
    const query = {
      ...this.#query,
      range,
      isRoot: includeChildren ? undefined : true,
      filter: anyOf(searchFor(text), failedSteps),
      pageSize: STEPS_PER_PAGE,
    };
    const outcome = await attempt(async () => {
      const { runs, next } = await this.#api.runs.page(this.#call, query);
      const confirmed = await this.matches.examine(this.#call, runs);
      return { candidates: runs.length, confirmed, has_more: next !== undefined };
    });
    if (outcome.ok) this.coverage.service_search = outcome.value;
    else this.coverage.service_failure = outcome.failure;
  }

  async #scanBatch({ roots: from, inside }: SearchPosition): Promise<void> {
    const { coverage } = this;
    const limit =
      inside?.roots ?? Math.min(MOST_TRACES_NAMED, this.#request.limit - coverage.runs_searched);
    // Roots that an earlier call searched are read again only for their ids.
    const query = { ...this.#query, isRoot: true, content: !inside };
    const { runs, first, next, failure } = await readRuns(this.#call, this.#api, query, {
      from,
      limit,
    });
    if (!inside) await this.matches.examine(this.#call, runs);
    coverage.runs_searched += runs.length;
    coverage.older_runs_unread = next !== undefined;
    if (this.#request.includeChildren && runs.length > 0) {
      this.#unfinished = inTraces(runs.map(({ traceId }) => traceId));
      await this.#scanSteps({ roots: first, inside: { roots: runs.length, token: inside?.token } });
    }
    if (!this.#unfinished) this.next = next && { roots: next };
    if (failure) throw toError(failure);
  }

  async #scanSteps({ roots, inside }: Required<SearchPosition>): Promise<void> {
    this.next = { roots, inside };
    const query = {
      ...this.#query,
      range: roots.range,
      isRoot: false,
      filter: this.#unfinished,
      pageSize: STEPS_PER_PAGE,
    };
    if (!this.#mayReadSteps()) return;
    for await (const { runs, next } of this.#api.runs.pages(this.#call, query, inside.token)) {
      await this.matches.examine(this.#call, runs);
      this.coverage.steps_searched += runs.length;
      this.#stepPages += 1;
      this.next = { roots, inside: { ...inside, token: next } };
      if (next && !this.#mayReadSteps()) return;
    }
    this.#unfinished = undefined;
  }

  /** Keeps 50 roots to five requests, of which finding out that a server is v1 takes one. */
  #mayReadSteps(): boolean {
    const allowance = this.#api.runs.generation === "v2" ? 2 : 1;
    return this.#stepPages < allowance * Math.ceil(this.#request.limit / ROOTS_PER_ALLOWANCE);
  }
}
