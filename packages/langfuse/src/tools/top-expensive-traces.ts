import {
  attempt,
  type Blocks,
  countOf,
  defineTool,
  type Failure,
  failed,
  formatNumber,
  formatTime,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { WholeTrace } from "../client/model.ts";
import { type LangfuseScan, renderScan } from "../metrics/rankings.ts";
import { knownCost, type Share } from "../metrics/usage.ts";
import { dollars, percent, percentOf } from "../reports/format.ts";
import {
  describeWindow,
  type LangfuseReportWindow,
  type LangfuseUnpriced,
  readSpend,
  readUnpriced,
  renderUnpriced,
  reportScope,
  reportWindow,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

export interface LangfuseExpensiveTrace {
  traceId: string;
  name?: string;
  /** Of its observations that started within the window. */
  totalCost: number | null;
  totalTokens: number;
  observation_count: number;
  timestamp?: string;
  userId?: string;
  tags?: string[];
  metadata?: unknown;
}

export interface LangfuseExpensiveTraces extends LangfuseReportWindow, Partial<LangfuseUnpriced> {
  traces: LangfuseExpensiveTrace[];
  window_cost?: number | null;
  scan?: LangfuseScan;
  total_failure?: Failure;
  details_failure?: Failure;
}

export const topExpensiveTraces = defineTool({
  name: "top_expensive_traces",
  description:
    "Langfuse: the traces that cost most in the whole window. Use it to find runaway loops and huge prompts.",
  effect: "read",
  input: { ...windowInput, limit: limitArgument({ byDefault: 10, max: 100 }) },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseExpensiveTraces> {
    const { api, metrics } = context.service;
    const scope = reportScope(context, args);
    const { shares, scan } = await metrics.rankTraces(context, scope);
    const top = shares.filter(({ cost, tokens }) => cost > 0 || tokens > 0).slice(0, args.limit);
    const ids = top.flatMap(({ key }) => key ?? []);
    const [spend, details] = await Promise.all([
      attempt(() => metrics.read(context, (reader) => readSpend(reader, scope))),
      attempt(() => api.wholeTraces(context, ids, "metadata")),
    ]);
    const records = new Map(
      details.ok ? details.value.map((whole) => [whole.trace.id, whole]) : [],
    );
    return {
      ...(await reportWindow(context, scope)),
      traces: top.map((share) => expensiveTrace(share, records.get(share.key ?? ""))),
      ...(spend.ok
        ? {
            window_cost: knownCost(spend.value.total),
            ...(await readUnpriced(context, scope, spend.value)),
          }
        : { total_failure: spend.failure }),
      scan,
      details_failure: details.ok ? undefined : details.failure,
    };
  },

  render: (result) => [
    paragraph(headline(result)),
    renderScan(result.scan),
    renderTraces(result.traces),
    renderUnpriced(result),
    result.total_failure && failed("the window's total and unpriced models", result.total_failure),
    result.details_failure && failed("the traces' names and users", result.details_failure),
  ],

  clues: ({ traces }) =>
    traces.slice(0, 2).map(({ traceId }) => ({ kind: "trace", id: traceId, vendor: "langfuse" })),
  found: ({ traces }) => traces,
});

function expensiveTrace(share: Share, whole: WholeTrace | undefined): LangfuseExpensiveTrace {
  const record = whole?.trace;
  // Only v3 has a time for the trace itself.
  const start = whole?.observations[0]?.start;
  return {
    traceId: share.key ?? "",
    name: record?.name,
    totalCost: knownCost(share),
    totalTokens: share.tokens,
    observation_count: share.observations,
    timestamp: start === undefined ? undefined : formatTime(start),
    userId: record?.userId,
    tags: record?.tags,
    metadata: record?.metadata,
  };
}

function headline(result: LangfuseExpensiveTraces): string {
  const { traces, window_cost: total, scan } = result;
  const when = `${scan?.complete === false ? "among those read " : ""}${describeWindow(result)}`;
  const [top] = traces;
  if (!top) return `No trace has a cost or tokens ${when}.`;
  if (top.totalCost === null) return `No trace has a price ${when}. These used the most tokens.`;
  const lead = `The dearest trace ${when} cost ${dollars(top.totalCost)}.`;
  if (!total) return lead;
  const shown = sumBy(traces, ({ totalCost }) => totalCost ?? 0);
  return `${lead} Of the window's ${dollars(total)}, ${percent(percentOf(shown, total))} went on the ${countOf(traces.length, "trace")} below.`;
}

function renderTraces(traces: LangfuseExpensiveTrace[]): Blocks {
  return table(traces, {
    noun: "traces",
    columns: {
      Trace: ({ traceId }) => traceId,
      Name: ({ name }) => name,
      Cost: ({ totalCost }) => dollars(totalCost),
      Tokens: ({ totalTokens }) => formatNumber(totalTokens),
      Steps: ({ observation_count }) => formatNumber(observation_count),
      Started: ({ timestamp }) => timestamp,
      User: ({ userId }) => userId,
    },
  });
}
