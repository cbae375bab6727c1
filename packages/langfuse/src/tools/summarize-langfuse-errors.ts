import {
  type ArgumentsOf,
  again,
  attempt,
  type Call,
  code,
  countOf,
  defineTool,
  type Failure,
  failed,
  formatTime,
  type IsoRange,
  partial,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  formatRange,
  groupBy,
  limitArgument,
  toError,
  toIsoRange,
} from "@faultline-mcp/core/internal";
import {
  buildTree,
  findFailures,
  type SignSummary,
  type Step,
  type Trace,
  type TraceErrors,
} from "@faultline-mcp/traces";
import {
  type ErrorCoverage,
  errorSummaryTool,
  type FailuresRead,
  offsetInput,
  type RecentTraces,
} from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { backend } from "../backend.ts";
import type { LangfuseApi } from "../client/api.ts";
import { type Observation, type ObservationQuery, observationKey } from "../client/model.ts";
import type { Langfuse } from "../service.ts";
import { toStep } from "../traces/loader.ts";
import { requestedRange, windowInput } from "../window.ts";

export interface LangfuseErrorSummary extends TraceErrors, Partial<SignSummary> {
  range: IsoRange;
  environment?: string;
  name?: string;
  observations_read: number;
  /** Traces with several errors, of which one may have been counted wrongly as passed up or not. */
  unchecked_trace_count: number;
  /** Set when older errors were not read: the start of the oldest one that was. */
  read_back_to?: string;
  observations_failure?: Failure;
}

const input = {
  ...windowInput,
  name: z.string().optional().describe("An observation's exact name."),
  limit: limitArgument({ byDefault: 1000, max: 20_000 }).describe("Observations to read."),
  offset: offsetInput,
};

export const summarizeLangfuseErrors = defineTool({
  name: "summarize_langfuse_errors",
  description:
    "Langfuse: group recent ERROR observations by pattern, and count suspicious steps in traces that passed. Use it first, to see what is failing.",
  input,

  ...errorSummaryTool(backend, {
    read: readFailures,
    coverage,
    // The window is pinned, so that new errors do not reorder the groups.
    resume: ({ range }, offset) => again({ from: range.start, to: range.end, offset }),
  }),
});

async function readFailures(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<Langfuse>,
): Promise<FailuresRead<LangfuseErrorSummary>> {
  const { api } = context.service;
  const { environment, name } = args;
  const window = requestedRange(context, args);
  const read = await readNewest(
    context,
    api,
    { window, environment, name, level: "ERROR" },
    args.limit,
  );
  const { traces, unchecked } = await tracesOfErrors(context, api, read.observations);
  const oldest = read.hasMore ? read.observations.at(-1) : undefined;
  const toResult = (errors: TraceErrors): LangfuseErrorSummary => ({
    range: toIsoRange(window),
    environment,
    name,
    ...errors,
    observations_read: read.observations.length,
    unchecked_trace_count: unchecked,
    read_back_to: oldest && formatTime(oldest.start),
    observations_failure: read.failure,
  });
  const readRecent = async (): Promise<RecentTraces> => {
    const all = { window, environment, content: "all" } as const;
    const { observations, ...rest } = await readNewest(context, api, all, args.limit);
    return { traces: groupIntoTraces(observations), name, ...rest };
  };
  return { traces, offset: args.offset, readRecent, toResult };
}

function coverage(summary: LangfuseErrorSummary): ErrorCoverage {
  const { name, environment, read_back_to, observations_failure, unchecked_trace_count } = summary;
  const named = name ? `named ${code(name)} ` : "";
  const inside = environment ? `environment ${code(environment)}` : "any environment";
  const where = `${named}in ${inside}, ${formatRange(summary.range)}`;
  const errors = countOf(summary.observations_read, "ERROR observation");
  const advice = observations_failure ? "" : " Raise limit to count the older ones.";
  return {
    whenNone: `No ERROR observations ${where}.`,
    whenSome: `Read ${errors} ${where}.`,
    unread: [
      read_back_to &&
        partial(`This counts the newest ${errors}, back to ${read_back_to}.${advice}`),
      observations_failure && failed("the older errors", observations_failure),
    ],
    guessed:
      unchecked_trace_count > 0 &&
      `For ${countOf(unchecked_trace_count, "trace")} with several errors, the steps between them were not read. ` +
        "Which of those errors were passed up is a guess; a narrower window has them checked.",
  };
}

const MOST_TRACES_CHECKED = 200;

interface ObservationsRead {
  /** Newest first. */
  observations: Observation[];
  hasMore: boolean;
  /** Why the reading stopped early. */
  failure?: Failure;
}

async function readNewest(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  limit: number,
): Promise<ObservationsRead> {
  // A list by page number repeats rows when new ones arrive.
  const found = new Map<string, Observation>();
  const read = await attempt(async () => {
    for await (const page of api.observations(call, {
      ...query,
      pageSize: limit,
    })) {
      for (const each of page.observations) found.set(observationKey(each), each);
      if (found.size >= limit) return page.hasMore || found.size > limit;
    }
    return false;
  });
  const observations = [...found.values()].slice(0, limit);
  if (read.ok) return { observations, hasMore: read.value };
  if (observations.length === 0) throw toError(read.failure);
  return { observations, hasMore: true, failure: read.failure };
}

/**
 * The traces of some errors. Where the errors alone do not tell whether one is another passed up,
 * the steps around them are read too. `unchecked` counts the traces for which that was not done.
 */
async function tracesOfErrors(
  call: Call,
  api: LangfuseApi,
  errors: Observation[],
): Promise<{ traces: Trace[]; unchecked: number }> {
  const traces = groupIntoTraces(errors);
  const unclear = traces.filter(isUnclear).map(({ id }) => id);
  const read = await attempt(() => api.wholeTraces(call, unclear.slice(0, MOST_TRACES_CHECKED)));
  const whole = new Map((read.ok ? read.value : []).map((each) => [each.trace.id, each]));
  return {
    traces: traces.map(({ id, steps }) => ({
      id,
      steps: [...steps, ...stepsAround(steps, whole.get(id)?.observations)],
    })),
    unchecked: unclear.length - whole.size,
  };
}

function groupIntoTraces(observations: Observation[]): Trace[] {
  return groupBy(observations, ({ traceId }) => traceId).map((group) => ({
    id: group[0].traceId,
    steps: group.map(toStep),
  }));
}

function isUnclear(trace: Trace): boolean {
  const tree = buildTree(trace);
  return tree.roots.length > 1 || findFailures(tree).some(({ inferred }) => inferred);
}

/** They only give the tree its shape: an error outside the query must not be counted. */
function stepsAround(errors: Step[], observations: Observation[] = []): Step[] {
  const ids = new Set(errors.map(({ id }) => id));
  return observations
    .filter(({ id }) => !ids.has(id))
    .map((each) => ({ ...toStep(each), status: "ok" }));
}
