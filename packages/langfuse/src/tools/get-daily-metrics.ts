import {
  again,
  defineTool,
  formatNumber,
  formatTime,
  type ToolCall,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { readSlices, rounded } from "../metrics/usage.ts";
import { dayLabel, type LangfuseDay, renderTrend, usageByDay } from "../reports/days.ts";
import { dollars } from "../reports/format.ts";
import {
  type LangfuseTotals,
  readSpend,
  renderTotals,
  reportScope,
  reportTotals,
  suggestTopTraces,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

export interface LangfuseDailyUsage extends LangfuseDay {
  totalCost: number | null;
  totalTokens: number;
  totalTraces: number;
  totalObservations: number;
  /** The averages are null on a day when there was no trace. */
  avgCostPerTrace: number | null;
  avgTokensPerTrace: number | null;
}

export interface LangfuseDailyMetrics extends LangfuseTotals {
  dailyData: LangfuseDailyUsage[];
}

export const getDailyMetrics = defineTool({
  name: "get_daily_metrics",
  description:
    "Langfuse: cost, tokens and traces for each UTC day, with a chart. Use it to find when usage changed.",
  effect: "read",
  input: { ...windowInput, fillMissingDays: z.boolean().default(true) },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseDailyMetrics> {
    const scope = reportScope(context, args);
    const [spend, { slices }] = await context.service.metrics.read(context, (reader) =>
      Promise.all([
        readSpend(reader, scope),
        readSlices(reader, scope, { by: [], daily: true, withTraces: true }),
      ]),
    );
    const dailyData = usageByDay(slices, scope.range, context.startedAt)
      .filter(({ observations, traces }) => args.fillMissingDays || observations + traces > 0)
      .map(({ date, partial, cost, tokens, traces, observations }) => ({
        date,
        partial,
        totalCost: cost,
        totalTokens: tokens,
        totalTraces: traces,
        totalObservations: observations,
        avgCostPerTrace: cost === null || traces === 0 ? null : rounded(cost / traces),
        avgTokensPerTrace: traces === 0 ? null : rounded(tokens / traces),
      }));
    return {
      ...(await reportTotals(context, scope, spend)),
      dailyData,
    };
  },

  render: (metrics) => [
    renderTotals(metrics),
    renderTrend(metrics.dailyData.map((day) => ({ ...day, cost: day.totalCost }))),
    metrics.dailyData.some((day) => day.totalObservations + day.totalTraces > 0) &&
      table(metrics.dailyData, {
        noun: "days",
        resume: ({ date }, index) => again({ from: index ? date : metrics.from, to: metrics.to }),
        columns: {
          Day: dayLabel,
          Cost: ({ totalCost }) => dollars(totalCost),
          Tokens: ({ totalTokens }) => formatNumber(totalTokens),
          Traces: ({ totalTraces }) => formatNumber(totalTraces),
          Observations: ({ totalObservations }) => formatNumber(totalObservations),
          "Per trace": ({ avgCostPerTrace: cost }) => (cost === null ? null : dollars(cost)),
        },
      }),
  ],

  evidence: (report) => ({ calls: suggestPeakDay(report) }),
  found: ({ dailyData }) => dailyData,
});

function suggestPeakDay(metrics: LangfuseDailyMetrics): ToolCall[] {
  const [peak] = metrics.dailyData.toSorted((a, b) => (b.totalCost ?? 0) - (a.totalCost ?? 0));
  if (!peak) return [];
  const midnight = Date.parse(peak.date);
  const from = formatTime(Math.max(midnight, Date.parse(metrics.from)));
  const to = formatTime(Math.min(midnight + DAY, Date.parse(metrics.to)));
  return suggestTopTraces({ ...metrics, from, to });
}
