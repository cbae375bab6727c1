import {
  attempt,
  type Blocks,
  countOf,
  defineTool,
  formatNumber,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { knownCost, labelText, readSlices, sharesByKey } from "../metrics/usage.ts";
import {
  compareWindows,
  type LangfuseCompared,
  renderComparison,
  scopeBefore,
} from "../reports/comparison.ts";
import { dollars, usageColumns } from "../reports/format.ts";
import {
  breakdownRows,
  describeWindow,
  type LangfuseBreakdownRow,
  type LangfuseReportWindow,
  type LangfuseUnpriced,
  readSpend,
  readUnpriced,
  renderCut,
  renderGaps,
  renderUnpriced,
  reportScope,
  reportWindow,
  sameWindow,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

export interface LangfuseEnvironmentUsage extends LangfuseBreakdownRow {
  environment: string;
  cost: number | null;
  tokens: number;
  traces: number;
}

export interface LangfuseOverview extends LangfuseReportWindow, LangfuseCompared, LangfuseUnpriced {
  /** Here and in every report, a cost is null when all of its usage is unpriced. */
  totalCostUsd: number | null;
  totalTokens: number;
  totalTraces: number;
  total_observations: number;
  byEnvironment: LangfuseEnvironmentUsage[];
  is_cut: boolean;
}

const ENVIRONMENTS = 20;

export const projectOverview = defineTool({
  name: "project_overview",
  description:
    "Langfuse: total cost, tokens and traces by environment, and what drove the change from the window before. Start here for usage.",
  effect: "read",
  input: windowInput,

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseOverview> {
    const scope = reportScope(context, args);
    const [now, spend, before] = await context.service.metrics.read(context, (reader) =>
      Promise.all([
        readSlices(reader, scope, { by: ["environment"], withTraces: true }),
        readSpend(reader, scope),
        attempt(() => readSpend(reader, scopeBefore(scope))),
      ]),
    );
    const { total, slices } = now;
    const shares = sharesByKey(slices, (slice) => labelText(slice, "environment"));
    const lines = breakdownRows(shares, { total, limit: ENVIRONMENTS, none: "(no environment)" });
    return {
      ...(await reportWindow(context, scope)),
      totalCostUsd: knownCost(total),
      totalTokens: total.tokens,
      totalTraces: total.traces,
      total_observations: total.observations,
      byEnvironment: lines.map(({ label, observations, ...line }) => ({
        environment: label,
        ...line,
      })),
      ...(await readUnpriced(context, scope, spend)),
      is_cut: now.isCut,
      ...compareWindows(scope, spend, before),
    };
  },

  render: (overview) => [
    paragraph(headline(overview)),
    renderGaps(overview),
    renderUnpriced(overview),
    renderComparison(overview),
    renderEnvironments(overview.byEnvironment),
    renderCut(overview.is_cut, "environment"),
  ],

  evidence: (overview) => ({
    calls: overview.totalCostUsd
      ? ["get_cost_analysis", "top_expensive_traces"].map((tool) => ({
          tool,
          arguments: sameWindow(overview),
        }))
      : [],
  }),
  found: ({ byEnvironment }) => byEnvironment,
});

function headline(overview: LangfuseOverview): string {
  const { totalCostUsd, totalTokens, totalTraces, total_observations } = overview;
  const when = describeWindow(overview);
  if (totalTraces + total_observations === 0) return `No traces ${when}.`;
  return `Cost: ${dollars(totalCostUsd)} for ${countOf(totalTokens, "token")} in ${countOf(totalTraces, "trace")}, ${when}.`;
}

function renderEnvironments(rows: LangfuseEnvironmentUsage[]): Blocks {
  return table(rows, {
    noun: "environments",
    columns: {
      Environment: ({ environment }) => environment,
      ...usageColumns,
      Traces: ({ traces }) => formatNumber(traces),
    },
  });
}
