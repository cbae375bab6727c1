import { DAY } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { Refusal, type Routes } from "../routes.ts";
import {
  appPath,
  COMMON_FIELDS,
  emptyFields,
  type Fields,
  pick,
  previewOf,
  rolledUp,
} from "./fields.ts";
import { bodyOf, checked, pageOf, queryOf, uuid } from "./http.ts";
import { findRun, findRuns } from "./query.ts";
import {
  type LangSmithStore,
  latencyOf,
  RUN_TYPES,
  type StoredRun,
  statusOf,
  usageOf,
} from "./store.ts";

const FIELDS: Fields = {
  ...COMMON_FIELDS,
  run_type: (run) => run.type.toUpperCase(),
  status: (run) => statusOf(run).toUpperCase(),
  start_time: (run) => new Date(run.start).toISOString(),
  end_time: (run) => (run.end === undefined ? null : new Date(run.end).toISOString()),
  latency_seconds: latencyOf,
  error_preview: (run) => previewOf(run.error),
  project_id: (run) => run.projectId,
  is_root: (run) => run.ancestors.length === 0,
  metadata: (run) => run.metadata,
  manifest: (run) => run.serialized,
  // A run's figures are its own, so most roots have none.
  prompt_tokens: (run) => run.tokens?.prompt,
  completion_tokens: (run) => run.tokens?.completion,
  total_tokens: (run) => usageOf([run]).total,
  total_cost: (run) => run.cost,
  ...emptyFields("app_path attachments share_url is_in_dataset thread_evaluation_time"),
};

const AGGREGATES: Fields = {
  total_tokens: (run) => rolledUp(run).total ?? 0,
  total_cost: (run) => rolledUp(run).cost,
  first_token_time: () => undefined,
};

const MAX_WINDOW_DAYS = 401;

function upperCase(names: readonly string[]): z.ZodType<string> {
  return z.enum(names.map((name) => name.toUpperCase())).transform((name) => name.toLowerCase());
}

const time = z.iso.datetime({ offset: true }).transform(Date.parse).optional();
const text = z.string().optional();
const selects = z.array(upperCase(Object.keys(FIELDS))).default([]);
const Bounds = z.strictObject({ min_start_time: time, max_start_time: time });
const Query = Bounds.extend({ selects, cursor: text, trace_filter: text, tree_filter: text });

const RunsQuery = Query.extend({
  project_ids: z.array(uuid).min(1),
  ids: z.array(uuid).optional(),
  trace_id: uuid.optional(),
  run_type: upperCase(RUN_TYPES).optional(),
  is_root: z.boolean().optional(),
  has_error: z.boolean().optional(),
  filter: text,
  page_size: z.int().min(1).max(1000).default(100),
});

const TracesQuery = Query.extend({
  project_id: uuid,
  trace_ids: z.array(uuid).optional(),
  page_size: z.int().min(1).max(100).default(20),
});

const RunParameters = z.strictObject({ project_id: uuid, selects, start_time: time });
const LinkParameters = z.strictObject({ project_id: uuid, trace_id: uuid, start_time: time });
const TraceParameters = Bounds.extend({ project_id: uuid, selects, filter: text });

export function v2Routes(store: LangSmithStore): Routes {
  return {
    "POST /api/v2/runs/query": (request) => queryRuns(store, bodyOf(request, RunsQuery)),
    "POST /api/v2/traces/query": (request) => queryTraces(store, bodyOf(request, TracesQuery)),
    "GET /api/v2/traces/{id}/runs": (request, id) =>
      readTrace(store, checked(uuid, id), queryOf(request, TraceParameters)),
    "GET /api/v2/runs/{id}": (request, id) => {
      const query = queryOf(request, RunParameters);
      const run = findRun(store, { projects: [query.project_id], ids: [checked(uuid, id)] });
      return write(run, query.selects);
    },
    "GET /api/v2/runs/{id}/url": (request, id) => {
      const { project_id, trace_id } = queryOf(request, LinkParameters);
      const run = findRun(store, { projects: [project_id], traces: [trace_id], ids: [id] });
      return { url: request.url.origin + appPath(store.workspaceId, run) };
    },
  };
}

function write(run: StoredRun, selected: string[]): unknown {
  return pick(FIELDS, ["id", ...selected], run);
}

function windowOf(bounds: z.output<typeof Bounds>): { from: number; to: number } {
  const { min_start_time: from = Date.now() - DAY, max_start_time: to = Date.now() } = bounds;
  if (from > to) throw new Refusal(400, "min_start_time must not be after max_start_time");
  if (to - from > MAX_WINDOW_DAYS * DAY) {
    throw new Refusal(400, `The time range must not exceed ${MAX_WINDOW_DAYS} days`);
  }
  return { from, to };
}

function queryRuns(store: LangSmithStore, query: z.output<typeof RunsQuery>): unknown {
  const runs = findRuns(store, {
    ...query,
    ...windowOf(query),
    projects: query.project_ids,
    traces: query.trace_id ? [query.trace_id] : undefined,
    type: query.run_type,
    failed: query.has_error,
  });
  const { items, next } = pageOf(runs, query.page_size, query.cursor);
  return { items: items.map((run) => write(run, query.selects)), next_cursor: next };
}

function queryTraces(store: LangSmithStore, query: z.output<typeof TracesQuery>): unknown {
  const { from, to } = windowOf(query);
  const scope = { projects: [query.project_id], traces: query.trace_ids, is_root: true };
  const roots = findRuns(store, { ...query, ...scope, from, to: to - 1 });
  const { items, next } = pageOf(roots, query.page_size, query.cursor);
  const summed = query.selects.filter((name) => name in AGGREGATES);
  const own = query.selects.filter((name) => !summed.includes(name));
  const traces = items.map((root) => ({
    root_run: write(root, own),
    trace_aggregates: summed.length > 0 ? pick(AGGREGATES, summed, root) : undefined,
  }));
  return { items: traces, next_cursor: next };
}

function readTrace(
  store: LangSmithStore,
  id: string,
  query: z.output<typeof TraceParameters>,
): unknown {
  const bounded = query.min_start_time !== undefined;
  if (bounded !== (query.max_start_time !== undefined)) {
    throw new Refusal(400, "min_start_time and max_start_time are required together");
  }
  const scope = { projects: [query.project_id], traces: [id], filter: query.filter };
  const runs = findRuns(store, { ...scope, ...(bounded && windowOf(query)) });
  return { items: runs.reverse().map((run) => write(run, query.selects)) };
}
