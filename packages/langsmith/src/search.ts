import { attempt, type Failure, type MaskingCall } from "@faultline-mcp/core";
import { defineCursor, toError } from "@faultline-mcp/core/internal";
import { searchTrace, type TraceHit } from "@faultline-mcp/traces";
import * as z from "zod";
import type { LangSmithApi } from "./client/api.ts";
import {
  allOf,
  anyOf,
  equals,
  inTraces,
  MOST_TRACES_NAMED,
  type RunQuery,
  searchFor,
} from "./client/query.ts";
import { FIELD_NAMES, type Run, toStep } from "./client/run.ts";
import { type Position, positionFields, readRuns } from "./runs/read.ts";
import { timingFields } from "./runs/rows.ts";

interface SearchPosition {
  roots: Position;
  /** Set when this many roots from there were read already, and their steps only in part. */
  inside?: { roots: number; token?: string };
}

const searchCursor = defineCursor({
  ...positionFields,
  shown: z.int().min(0),
  rootsRead: z.int().min(1).max(MOST_TRACES_NAMED).optional(),
  stepsToken: z.string().optional(),
});

/** `shown` is how many of the matches found from that position to pass over. */
export function encodeSearchPosition({ roots, inside }: SearchPosition, shown = 0): string {
  return searchCursor.encode({
    ...roots,
    shown,
    rootsRead: inside?.roots,
    stepsToken: inside?.token,
  });
}

export function decodeSearchPosition(cursor: string): { from: SearchPosition; shown: number } {
  const { shown, rootsRead, stepsToken, ...roots } = searchCursor.decode(cursor);
  const inside = rootsRead ? { roots: rootsRead, token: stepsToken } : undefined;
  return { from: { roots, inside }, shown };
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

  /** A search of 50 roots makes at most five requests. On v1, one went on detecting the version. */
  #mayReadSteps(): boolean {
    const allowance = this.#api.runs.generation === "v2" ? 2 : 1;
    return this.#stepPages < allowance * Math.ceil(this.#request.limit / ROOTS_PER_ALLOWANCE);
  }
}

/** One trace that holds the text, and the step where it most likely arose. */
export interface LangSmithMatch {
  /** The trace's root. Its name is null when the search did not read the root. */
  run_id: string;
  run_name: string | null;
  matched: true;
  step_id: string;
  step_name: string;
  /** A field path that starts at the step. */
  match_location: string;
  context_snippet: string;
  matching_steps: number;
  start_time: string | null;
  link: string;
}

/** A run without its content, which would keep every page in memory. */
type Seen = Pick<Run, "id" | "name" | "start">;

interface Found {
  step: Seen;
  hit: TraceHit;
  rank: number;
  count: number;
}

/** Added to a step's depth, so that a step with the text in its error outranks any other. */
const ERROR_RANK = 1e6;

const TEXT_FIELDS = [...Object.values(FIELD_NAMES), "id", "name", "warning"];

/** Looks for one text in runs, each once, and keeps the best hit of each trace. */
class Matches {
  readonly #text: string;
  readonly #holdsText = new Map<string, boolean>();
  readonly #roots = new Map<string, Seen>();
  readonly #byTrace = new Map<string, Found>();

  constructor(text: string) {
    this.#text = text;
  }

  /** Returns how many of the runs hold the text. */
  async examine(call: MaskingCall, runs: Run[]): Promise<number> {
    for (const run of runs) {
      if (this.#holdsText.has(run.id)) continue;
      const step = { id: run.id, name: run.name, start: run.start };
      if (run.id === run.traceId) this.#roots.set(run.id, step);
      const hit = await this.#hitIn(call, run);
      this.#holdsText.set(run.id, hit !== undefined);
      if (!hit) continue;
      const rank = run.ancestorIds.length + (hit.path === FIELD_NAMES.error ? ERROR_RANK : 0);
      const known = this.#byTrace.get(run.traceId);
      // Runs come newest first, so among equals the last one is where the text first stood.
      const best = known && known.rank > rank ? known : { step, hit, rank };
      this.#byTrace.set(run.traceId, { ...best, count: (known?.count ?? 0) + 1 });
    }
    return runs.filter(({ id }) => this.#holdsText.get(id)).length;
  }

  /** Newest first. */
  list(linkTo: (runId: string) => string): LangSmithMatch[] {
    return [...this.#byTrace]
      .map(([id, found]) => ({ id, found, first: this.#roots.get(id) ?? found.step }))
      .sort((a, b) => (b.first.start ?? 0) - (a.first.start ?? 0))
      .map(({ id, found: { step, hit, count }, first }) => ({
        run_id: id,
        run_name: this.#roots.get(id)?.name ?? null,
        matched: true,
        step_id: step.id,
        step_name: step.name,
        match_location: hit.path,
        context_snippet: hit.snippet,
        matching_steps: count,
        start_time: timingFields(first).start_time,
        link: linkTo(id),
      }));
  }

  async #hitIn(call: MaskingCall, run: Run): Promise<TraceHit | undefined> {
    const trace = { id: run.traceId, steps: [toStep(run)] };
    const { results } = await searchTrace(
      call,
      { trace, names: FIELD_NAMES, stepId: run.id },
      { query: this.#text, type: "keyword", maxResults: 20 },
    );
    const hits = results.filter(isContent);
    return hits.find(({ path }) => path === FIELD_NAMES.error) ?? hits[0];
  }
}

/** Every run has a `status` and a key `inputs`, so those say nothing about one. */
function isContent({ path, match_type }: TraceHit): boolean {
  return /[.[]/.test(path) || (match_type === "exact" && TEXT_FIELDS.includes(path));
}
