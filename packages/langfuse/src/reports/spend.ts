import {
  type Blocks,
  code,
  countOf,
  formatNumber,
  formatTime,
  paragraph,
  partial,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { formatRange, type WindowArguments } from "@faultline-mcp/core/internal";
import { MODEL, ROW_LIMIT, type Scope } from "../metrics/query.ts";
import type { Reader } from "../metrics/source.ts";
import {
  isUnpriced,
  knownCost,
  labelText,
  readSlices,
  remainingUsage,
  type Share,
  type Slices,
  sharesByKey,
  sumUsage,
  type Usage,
} from "../metrics/usage.ts";
import type { Langfuse } from "../service.ts";
import { dollars, percent, percentOf } from "./format.ts";

/** A window's usage by model. */
export interface Spend {
  total: Usage;
  models: Share[];
  /** Set when there were too many groups to know every model. The total is whole all the same. */
  isCut: boolean;
}

/** A model with tokens but no cost, which no total of costs includes. */
export interface LangfuseUnpricedModel {
  model: string;
  tokens: number;
}

export const NO_MODEL = "(no model)";
const NAMED_MODELS = 5;

export async function readSpend(reader: Reader, scope: Scope): Promise<Spend> {
  return spendByModel(await readSlices(reader, scope, { by: [MODEL] }));
}

export function spendByModel({ slices, total, isCut }: Slices): Spend {
  const models = sharesByKey(slices, (slice) => labelText(slice, MODEL))
    // Spans and tools have no model, and are no calls to one.
    .filter(({ key, cost, tokens }) => key !== null || cost > 0 || tokens > 0);
  return { total, models, isCut };
}

export function unpricedIn({ models }: Spend): LangfuseUnpricedModel[] {
  return models.filter(isUnpriced).map(({ key, tokens }) => ({ model: key ?? NO_MODEL, tokens }));
}

export function renderUnpriced(models: readonly LangfuseUnpricedModel[]): Blocks {
  const named = models
    .slice(0, NAMED_MODELS)
    .map(({ model, tokens }) => `${code(model)} (${countOf(tokens, "token")})`);
  const more = models.length > NAMED_MODELS ? ` and ${models.length - NAMED_MODELS} more` : "";
  return (
    models.length > 0 &&
    paragraph(
      `Costs leave out what is unpriced: ${named.join(", ")}${more}. Langfuse has no price above zero for that usage.`,
    )
  );
}

/** What every row of a breakdown has. */
export interface LangfuseBreakdownRow {
  /** Of the window's cost. */
  percentage: number | null;
  /** `none` is the usage without a model, user or service; `rest` is all that no other row has. */
  kind?: "none" | "rest";
}

interface Line extends LangfuseBreakdownRow, Omit<Usage, "cost"> {
  label: string;
  cost: number | null;
}

interface BreakdownOptions {
  total: Usage;
  limit: number;
  /** The label of the usage that has no key. */
  none: string;
}

/** The costliest shares, the keyless one and the rest, which together make the total. */
export function breakdownRows(shares: Share[], { total, limit, none }: BreakdownOptions): Line[] {
  const named = shares.filter(({ key }) => key !== null);
  const shown = [...named.slice(0, limit), ...shares.filter(({ key }) => key === null)];
  const lineOf = (usage: Usage, label: string, kind?: Line["kind"]): Line => {
    const cost = knownCost(usage);
    const { tokens, observations, traces } = usage;
    const percentage = percentOf(cost, total.cost);
    return { label, cost, tokens, observations, traces, percentage, kind };
  };
  const rest = remainingUsage(total, shown);
  const hasRest = named.length > limit || rest.cost > 0 || rest.tokens > 0;
  return [
    ...shown.map((share) => lineOf(share, share.key ?? none, share.key ? undefined : "none")),
    ...(hasRest ? [lineOf(rest, "(rest)", "rest")] : []),
  ];
}

/** It counts model calls only, so that the row for the rest has no spans in it. */
export function modelBreakdown({ total, models }: Spend, limit: number): Line[] {
  const calls = { ...total, observations: sumUsage(models).observations };
  return breakdownRows(models, { total: calls, limit, none: NO_MODEL });
}

/** Grouped by a field of the trace, v3 drops the steps of traces that began before the window. */
export function unattributedIn(total: Usage, shares: Share[]): number | undefined {
  return remainingUsage(total, shares).cost || undefined;
}

export function renderUnattributed(cost: number | undefined, what: string): Blocks {
  return (
    cost !== undefined &&
    paragraph(
      `The row for the rest includes ${dollars(cost)} that Langfuse gave to no ${what}, so a ${what}'s cost may be that much higher. ` +
        "v3 does this for traces that began before the window: an earlier `from` places them.",
    )
  );
}

export function renderCut(isCut: boolean, what: string): Blocks {
  return (
    isCut &&
    partial(
      `Langfuse returns only the ${formatNumber(ROW_LIMIT)} dearest groups, so the figures by ${what} may be too low or missing. ` +
        "The total is whole. A shorter window has fewer groups.",
    )
  );
}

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

export async function reportTotals(
  context: ToolContext<Langfuse>,
  scope: Scope,
  spend: Spend,
): Promise<LangfuseTotals> {
  return {
    ...(await reportWindow(context, scope)),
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
