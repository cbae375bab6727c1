import {
  attempt,
  type Blocks,
  defineTool,
  type Failure,
  failed,
  formatNumber,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Ranking, rankUsers } from "../metrics/rankings.ts";
import { readSlices, sumUsage, type Usage } from "../metrics/usage.ts";
import {
  compareWindows,
  type LangfuseCompared,
  renderComparison,
  scopeBefore,
} from "../reports/comparison.ts";
import { dayLabel, type LangfuseDay, renderTrend, usageByDay } from "../reports/days.ts";
import { dollars, usageColumns } from "../reports/format.ts";
import {
  breakdownRows,
  type LangfuseBreakdownRow,
  type LangfuseTotals,
  modelBreakdown,
  readSpend,
  renderCut,
  renderTotals,
  renderUnattributed,
  reportScope,
  reportTotals,
  sameWindow,
  suggestTopTraces,
  unattributedIn,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

interface Spent {
  cost: number | null;
  tokens: number;
}

type ModelRow = LangfuseBreakdownRow & Spent & { model: string; observations: number };
/** The row for the rest has no count of traces when some users are unknown. */
type UserRow = LangfuseBreakdownRow & Spent & { userId: string; traces: number | null };
type DayRow = LangfuseDay & Spent & { traces: number };

export interface LangfuseCostAnalysis extends LangfuseTotals, LangfuseCompared {
  breakdown: { byModel?: ModelRow[]; byUser?: UserRow[]; byDay?: DayRow[] };
  is_cut: boolean;
  /** The part of the users' row for the rest that could not be matched to its trace. */
  unattributed_cost?: number;
  user_failure?: Failure;
  day_failure?: Failure;
}

export const getCostAnalysis = defineTool({
  name: "get_cost_analysis",
  description:
    "Langfuse: cost by model, user and day, and what drove the change from the window before. Use it to explain a bill.",
  effect: "read",
  input: {
    ...windowInput,
    includeModelBreakdown: z.boolean().default(true),
    includeUserBreakdown: z.boolean().default(true),
    includeDailyBreakdown: z.boolean().default(true),
    limit: limitArgument({ byDefault: 20, max: 100 }),
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseCostAnalysis> {
    const { metrics } = context.service;
    const scope = reportScope(context, args);
    const [spend, daily, before, users] = await metrics.read(context, (reader) =>
      Promise.all([
        readSpend(reader, scope),
        args.includeDailyBreakdown
          ? attempt(() => readSlices(reader, scope, { by: [], daily: true, withTraces: true }))
          : undefined,
        attempt(() => readSpend(reader, scopeBefore(scope))),
        args.includeUserBreakdown ? attempt(() => rankUsers(reader, scope)) : undefined,
      ]),
    );
    const hasAllUsers = users?.ok && !users.value.isCut && !metrics.gaps(context).incomplete;
    const byModel = modelBreakdown(spend, args.limit).map(({ label, traces, ...line }) => ({
      model: label,
      ...line,
    }));
    const days = daily?.ok
      ? usageByDay(daily.value.slices, scope.range, context.startedAt)
      : undefined;
    return {
      ...(await reportTotals(context, scope, spend)),
      ...compareWindows(scope, spend, before),
      breakdown: {
        byModel: args.includeModelBreakdown ? byModel : undefined,
        byUser: users?.ok
          ? userRows({ ...users.value, isCut: !hasAllUsers }, spend.total, args.limit)
          : undefined,
        byDay: days?.map(({ observations, ...day }) => day),
      },
      is_cut: spend.isCut,
      unattributed_cost:
        users?.ok && !users.value.isCut
          ? unattributedIn(spend.total, users.value.shares)
          : undefined,
      user_failure: users?.ok ? undefined : users?.failure,
      day_failure: daily?.ok ? undefined : daily?.failure,
    };
  },

  render: (analysis) => [
    renderTotals(analysis),
    renderComparison(analysis),
    analysis.user_failure && failed("the cost by user", analysis.user_failure),
    analysis.day_failure && failed("the cost by day", analysis.day_failure),
    analysis.totalCost !== 0 && renderBreakdowns(analysis),
  ],

  evidence: (report) => ({ calls: suggestTopTraces(report) }),
});

function userRows(ranking: Ranking, whole: Usage, limit: number): UserRow[] {
  const { shares } = ranking;
  const total = { ...whole, traces: sumUsage(shares).traces };
  return breakdownRows(shares, { total, limit, none: "(no user)", isPartial: ranking.isCut }).map(
    ({ label, observations, traces, ...line }) => ({
      userId: label,
      ...line,
      traces: line.kind === "rest" && ranking.isCut ? null : traces,
    }),
  );
}

/** Beyond this the chart says more than a table, which get_daily_metrics has. */
const DAY_TABLE_CHARS = 1800;

function renderBreakdowns(analysis: LangfuseCostAnalysis): Blocks {
  const { byModel = [], byUser = [], byDay = [] } = analysis.breakdown;
  return [
    table(byModel, {
      noun: "models",
      columns: {
        Model: ({ model }) => model,
        ...usageColumns,
        Calls: ({ observations }) => formatNumber(observations),
      },
    }),
    renderCut(analysis.is_cut && !analysis.previous, "model"),
    table(byUser, {
      noun: "users",
      columns: {
        User: ({ userId }) => userId,
        ...usageColumns,
        Traces: ({ traces }) => (traces === null ? null : formatNumber(traces)),
      },
    }),
    renderUnattributed(analysis.unattributed_cost, "user"),
    renderTrend(byDay),
    table(byDay, {
      noun: "days",
      maxChars: DAY_TABLE_CHARS,
      resume: ({ date }, index) => ({
        tool: "get_daily_metrics",
        arguments: sameWindow({ ...analysis, from: index ? date : analysis.from }),
      }),
      columns: {
        Day: dayLabel,
        Cost: ({ cost }) => dollars(cost),
        Tokens: ({ tokens }) => formatNumber(tokens),
        Traces: ({ traces }) => formatNumber(traces),
      },
    }),
  ];
}
