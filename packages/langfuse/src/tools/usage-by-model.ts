import { defineTool, formatNumber, type ToolContext, table } from "@faultline-mcp/core";
import * as z from "zod";
import { windowInput } from "../input.ts";
import { totalColumns } from "../reports/format.ts";
import {
  type LangfuseBreakdownRow,
  modelBreakdown,
  readSpend,
  renderCut,
} from "../reports/spend.ts";
import {
  describeCostliest,
  type LangfuseTotals,
  renderTotals,
  reportScope,
  reportTotals,
  reportWindow,
  suggestTopTraces,
} from "../reports/totals.ts";
import type { Langfuse } from "../service.ts";

export interface LangfuseModelUsage extends LangfuseBreakdownRow {
  model: string;
  totalCost: number | null;
  totalTokens: number;
  observationCount: number;
}

export interface LangfuseUsageByModel extends LangfuseTotals {
  models: LangfuseModelUsage[];
  is_cut: boolean;
}

export const usageByModel = defineTool({
  name: "usage_by_model",
  description: "Langfuse: cost, tokens and calls by model. Use it to see which model costs most.",
  effect: "read",
  input: { ...windowInput, limit: z.int().min(1).max(1000).default(20) },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseUsageByModel> {
    const scope = reportScope(context, "usage_by_model", args);
    const spend = await context.service.metrics.read(context, (reader) => readSpend(reader, scope));
    const models = modelBreakdown(spend, args.limit).map((line) => ({
      model: line.label,
      totalCost: line.cost,
      totalTokens: line.tokens,
      observationCount: line.observations,
      percentage: line.percentage,
      kind: line.kind,
    }));
    return {
      ...reportTotals(await reportWindow(context, scope), spend),
      models,
      is_cut: spend.isCut,
    };
  },

  render(usage) {
    const [top] = usage.models;
    return [
      renderTotals(usage, top && describeCostliest(top.model, top)),
      table(usage.models, {
        noun: "models",
        columns: {
          Model: ({ model }) => model,
          ...totalColumns,
          Calls: ({ observationCount }) => formatNumber(observationCount),
        },
      }),
      renderCut(usage.is_cut, "model"),
    ];
  },

  evidence: (report) => ({ calls: suggestTopTraces(report) }),
  found: ({ models }) => models,
});
