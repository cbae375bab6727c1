import { defineTool, formatNumber, type ToolContext, table } from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import { usageColumns } from "../reports/format.ts";
import {
  describeCostliest,
  type LangfuseBreakdownRow,
  type LangfuseTotals,
  modelBreakdown,
  readSpend,
  renderCut,
  renderTotals,
  reportScope,
  reportTotals,
  suggestTopTraces,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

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
  input: { ...windowInput, limit: limitArgument({ byDefault: 20, max: 1000 }) },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseUsageByModel> {
    const scope = reportScope(context, args);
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
      ...(await reportTotals(context, scope, spend)),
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
          ...usageColumns,
          Calls: ({ observationCount }) => formatNumber(observationCount),
        },
      }),
      renderCut(usage.is_cut, "model"),
    ];
  },

  evidence: (report) => ({ calls: suggestTopTraces(report) }),
  found: ({ models }) => models,
});
