// The six tools that every tracing vendor has, each made from its TraceBackend.

import {
  type ArgumentsOf,
  again,
  attempt,
  type Blocks,
  type Continuation,
  type Evidence,
  paragraph,
  partial,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { takePage } from "@faultline-mcp/core/internal";
import { type searchInput, type TraceBackend, traceLinks, type turnsInput } from "./backend.ts";
import { diffClues, errorGroupClues, failedTraceClues, signClues, viewClues } from "./clues.ts";
import { diffTraces, renderDiff, type TraceDiff, type TraceSide } from "./diff/diff.ts";
import { groupErrors, renderErrorGroups, type TraceErrors } from "./error-groups.ts";
import { readField, renderField, type TraceField } from "./fields/read.ts";
import type { Trace } from "./model.ts";
import type { TraceLinks } from "./outline/data.ts";
import { evidenceInTrace, stepTimings, type TraceView } from "./outline/evidence.ts";
import { renderOutline } from "./outline/render-outline.ts";
import { renderStep } from "./outline/step.ts";
import { renderSearch, searchTrace, type TraceSearch } from "./search/search.ts";
import {
  countSigns,
  type RecentTraces,
  renderSignSummary,
  type SignSummary,
} from "./signs/summary.ts";
import { renderTurns, type TraceTurn } from "./turns.ts";

/** What a tool does. A server spreads it into `defineTool`, beside its own name and arguments. */
interface SharedTool<Service, Args, Data> {
  effect: "read";
  pasted?: readonly string[];
  run(args: Args, context: ToolContext<Service>): Promise<Data>;
  render(data: Data, args: Args): Blocks;
  evidence?(data: Data): Evidence;
  found?(data: Data): readonly unknown[];
  omitFromResult?: readonly string[];
}

/** Outlines a trace, or opens one step of it. */
export function outlineTool<
  Service,
  Reference,
  Origin,
  Address extends Origin,
  Args,
  Data extends Origin & TraceView,
>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
  vendor: {
    /** `details` holds `outlineTrace` or `openStep` of the trace, with the vendor's own fields. */
    read(args: Args, context: ToolContext<Service>): Promise<{ trace: Trace; details: Data }>;
    links?(details: Data): Partial<TraceLinks>;
    renderOwnFields(details: Data): Blocks;
    nextCalls?(details: Data): ToolCall[];
  },
): SharedTool<Service, Args, Data> {
  return {
    effect: "read",
    async run(args, context) {
      const { trace, details } = await vendor.read(args, context);
      return { ...details, timings: stepTimings(trace, details) };
    },
    render(details) {
      const view: TraceView = details;
      const links = { ...traceLinks(backend, details, view.trace_id), ...vendor.links?.(details) };
      return [
        renderNotes(backend.note?.(details)),
        "step" in view ? renderStep(view, links) : renderOutline(view, links),
        vendor.renderOwnFields(details),
      ];
    },
    omitFromResult: ["timings"],
    evidence: (details) => ({
      ...evidenceInTrace(details),
      mentions: viewClues(details, backend.vendor),
      calls: vendor.nextCalls?.(details),
    }),
  };
}

export function searchTool<Service, Reference, Origin, Address extends Origin>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
): SharedTool<Service, Reference & ArgumentsOf<typeof searchInput>, Address & TraceSearch> {
  return {
    effect: "read",
    pasted: ["query"],
    async run(args, context) {
      const { address, scope } = await backend.open(context, args);
      const { query, search_type: type, max_results: maxResults } = args;
      const request = { query, type, maxResults, embeddings: backend.embeddings(context.service) };
      return { ...address, ...(await searchTrace(context, scope, request)) };
    },
    render: (search) => [
      renderNotes(backend.note?.(search)),
      renderSearch(search, { field: (path) => backend.fieldCall(search, path) }),
    ],
    found: ({ results }) => results,
  };
}

export function fieldTool<Service, Reference, Origin, Address extends Origin>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
): SharedTool<Service, Reference & { field_path: string; offset: number }, Address & TraceField> {
  return {
    effect: "read",
    async run(args, context) {
      const { address, scopeForField } = await backend.open(context, args);
      const { field_path: path, offset } = args;
      return { ...address, ...readField(scopeForField(path), path, offset) };
    },
    render: (field) => [
      renderNotes(backend.note?.(field)),
      renderField(field, { field: (path) => backend.fieldCall(field, path) }),
    ],
  };
}

export function compareTool<Service, Reference, Origin, Address extends Origin, Args, Sides>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
  vendor: {
    references(args: Args): [Reference, Reference];
    /** The result's fields that name the two sides, and the way back from them. */
    nameSides(a: Address, b: Address): Sides;
    side(diff: Sides & TraceDiff, side: TraceSide): { origin: Origin; traceId: string };
  },
): SharedTool<Service, Args & { offset: number }, Sides & TraceDiff> {
  return {
    effect: "read",
    async run(args, context) {
      const [one, other] = vendor.references(args);
      const [a, b] = await Promise.all([backend.open(context, one), backend.open(context, other)]);
      const diff = diffTraces(a.scope, b.scope, args.offset);
      return { ...diff, ...vendor.nameSides(a.address, b.address) };
    },
    render(diff) {
      const sides = { a: vendor.side(diff, "a"), b: vendor.side(diff, "b") };
      return [
        renderNotes(backend.note?.(sides.a.origin), backend.note?.(sides.b.origin)),
        renderDiff(diff, {
          field: (side, stepId, path) =>
            traceLinks(backend, sides[side].origin, sides[side].traceId).field(stepId, path),
          resume: (offset) => again({ offset }),
        }),
      ];
    },
    evidence: (diff) => ({ mentions: diffClues(diff, backend.vendor) }),
  };
}

export interface FailuresRead<Data> {
  /** A trace may hold its failed steps alone. */
  traces: Trace[];
  /** How many groups to pass over. */
  offset: number;
  /** Signs are in steps that did not fail, so they take a reading of their own. */
  readRecent(): Promise<RecentTraces>;
  toResult(errors: TraceErrors): Data;
}

/** What a summary says of its coverage, in the vendor's words. */
export interface ErrorCoverage {
  whenNone: string;
  whenSome: string;
  /** What was left unread, and why. */
  unread: Blocks;
  /** Set when some errors could only be guessed to be the same error passed up. */
  guessed: string | false;
}

export function errorSummaryTool<
  Service,
  Reference,
  Origin,
  Address extends Origin,
  Args,
  Data extends Origin & Omit<TraceErrors, "next_offset"> & Partial<SignSummary>,
>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
  vendor: {
    read(args: Args, context: ToolContext<Service>): Promise<FailuresRead<Data>>;
    coverage(summary: Data): ErrorCoverage;
    resume(summary: Data, offset: number): Continuation;
  },
): SharedTool<Service, Args, Data> {
  return {
    effect: "read",
    async run(args, context) {
      const { traces, offset, toResult, readRecent } = await vendor.read(args, context);
      const errors = toResult(groupErrors(traces, offset, context));
      if (offset > 0) return errors;
      const read = await attempt(readRecent);
      const recent = read.ok ? read.value : { traces: [], hasMore: true, failure: read.failure };
      return { ...errors, ...countSigns(recent, context.mask) };
    },
    render(summary) {
      const { whenNone, whenSome, unread, guessed } = vendor.coverage(summary);
      const end = summary.offset + summary.groups.length;
      const errors = { ...summary, next_offset: end < summary.group_count ? end : undefined };
      return [
        renderNotes(backend.note?.(summary)),
        summary.failure_count === 0 && paragraph(whenNone),
        unread,
        renderErrorGroups(errors, {
          open: ({ trace_id, step_id }) => backend.stepCall(summary, trace_id, step_id),
          resume: (offset) => vendor.resume(summary, offset),
        }),
        summary.failure_count > 0 && paragraph(whenSome),
        guessed && partial(guessed),
        renderSignSummary(summary),
      ];
    },
    evidence: ({ groups, suspicious = [] }) => ({
      mentions: [
        ...errorGroupClues(groups, backend.vendor),
        ...signClues(suspicious, backend.vendor),
      ],
    }),
    found: ({ groups, suspicious = [] }) => [...groups, ...suspicious],
  };
}

export interface ConversationPage {
  turn_count: number;
  /** Counted from 1. */
  failed_turns: number[];
  /** The conversation has turns before these, which are not counted. */
  older_turns_unread: boolean;
  next_offset: number | null;
}

export interface ConversationRead<Item, Page> {
  /** One item for each turn, the earliest first, without its content. */
  all: Item[];
  hasOlder: boolean;
  hasFailed(item: Item): boolean;
  readContent(page: Item[]): Promise<Page>;
}

/** Reads a thread or a session, one turn for each trace. */
export function conversationTool<
  Service,
  Reference,
  Origin,
  Address extends Origin,
  Args,
  Item,
  Page extends Origin & { turns: TraceTurn[] },
>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
  vendor: {
    read(args: Args, context: ToolContext<Service>): Promise<ConversationRead<Item, Page>>;
    describe(page: Page & ConversationPage): {
      headline: string;
      unread: Blocks;
      whereAllIs: string;
    };
    renderTurn(turn: Page["turns"][number], origin: Origin): Blocks;
  },
): SharedTool<Service, Args & ArgumentsOf<typeof turnsInput>, Page & ConversationPage> {
  return {
    effect: "read",
    async run(args, context) {
      const { all, hasOlder, hasFailed, readContent } = await vendor.read(args, context);
      const { items, next_offset } = takePage(all, args);
      return {
        turn_count: all.length,
        failed_turns: all.flatMap((item, index) => (hasFailed(item) ? index + 1 : [])),
        older_turns_unread: hasOlder,
        ...(await readContent(items)),
        next_offset,
      };
    },
    render(page, { offset }) {
      const { headline, unread, whereAllIs } = vendor.describe(page);
      return [
        renderNotes(backend.note?.(page)),
        paragraph(headline),
        page.older_turns_unread && partial("Its older turns were not read, and are not counted."),
        page.turns.length === 0 && paragraph(`Nothing at offset ${offset}.`),
        unread,
        page.turns.some(({ input, output }) => input?.shortened || output?.shortened) &&
          paragraph(`A turn shows what it added, and long text is shortened. ${whereAllIs}`),
        renderTurns(page, (turn) => vendor.renderTurn(turn, page)),
      ];
    },
    evidence: ({ turns }) => ({ mentions: failedTraceClues(turns, backend.vendor) }),
    found: ({ turns }) => turns,
  };
}

function renderNotes(...notes: (string | undefined)[]): Blocks {
  return [...new Set(notes)].map((note) => note && paragraph(note));
}
