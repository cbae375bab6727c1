import {
  type Blocks,
  code,
  countOf,
  formatTime,
  paragraph,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { formatRange } from "@faultline-mcp/core/internal";
import type { WindowArguments } from "../input.ts";
import type { Scope } from "../metrics/query.ts";
import { knownCost } from "../metrics/usage.ts";
import type { Langfuse } from "../service.ts";
import { dollars, percent } from "./format.ts";
import {
  type LangfuseBreakdownRow,
  type LangfuseUnpricedModel,
  renderUnpriced,
  type Spend,
  unpricedIn,
} from "./spend.ts";

/** Where and when a report looked. */
export interface LangfuseReportWindow {
  /** Null when Langfuse would not say. */
  projectId: string | null;
  from: string;
  to: string;
  environment?: string;
  /** Set when traces were counted by their roots, which misses those that have none. */
  counts_roots?: true;
}

export function reportScope(
  context: ToolContext<Langfuse>,
  tool: string,
  args: WindowArguments & { environment?: string },
): Scope {
  return {
    range: context.service.metrics.window(context, tool, args),
    environment: args.environment,
  };
}

/** For after the figures were read, which shows how the server counts. */
export async function reportWindow(
  context: ToolContext<Langfuse>,
  { range, environment }: Scope,
): Promise<LangfuseReportWindow> {
  const { api, metrics } = context.service;
  return {
    projectId: await api.projectId(context),
    from: formatTime(range.start),
    to: formatTime(range.end),
    environment,
    counts_roots: metrics.countsRoots || undefined,
  };
}

export function describeWindow(window: LangfuseReportWindow): string {
  const { from, to, environment } = window;
  const caveat = window.counts_roots ? " (traces without a root are not counted)" : "";
  const where = environment === undefined ? "" : ` in environment ${code(environment)}`;
  return `from ${formatRange({ start: from, end: to })}${where}${caveat}`;
}

/** The arguments that make another tool look at the same data. */
export function sameWindow({
  from,
  to,
  environment,
}: LangfuseReportWindow): Record<string, string> {
  return { from, to, ...(environment !== undefined && { environment }) };
}

export function suggestTopTraces(
  report: LangfuseReportWindow & { totalCost: number | null },
): ToolCall[] {
  return report.totalCost ? [{ tool: "top_expensive_traces", arguments: sameWindow(report) }] : [];
}

/** What a report's rows add up to. */
export interface LangfuseTotals extends LangfuseReportWindow {
  /** Null when all of the usage is unpriced. */
  totalCost: number | null;
  totalTokens: number;
  unpriced_models: LangfuseUnpricedModel[];
}

export function reportTotals(window: LangfuseReportWindow, spend: Spend): LangfuseTotals {
  return {
    ...window,
    totalCost: knownCost(spend.total),
    totalTokens: spend.total.tokens,
    unpriced_models: unpricedIn(spend),
  };
}

export function renderTotals(totals: LangfuseTotals, finding = ""): Blocks {
  const { totalCost, totalTokens } = totals;
  const when = describeWindow(totals);
  if (totalCost === 0) return paragraph(`No cost or tokens were recorded ${when}.`);
  return [
    paragraph(
      `${finding} Total cost: ${dollars(totalCost)} for ${countOf(totalTokens, "token")}, ${when}.`.trim(),
    ),
    renderUnpriced(totals.unpriced_models),
  ];
}

export function describeCostliest(
  label: string,
  { kind, percentage }: LangfuseBreakdownRow,
): string {
  return kind || !percentage
    ? ""
    : `${code(label)} is the dearest, with ${percent(percentage)} of the cost.`;
}
