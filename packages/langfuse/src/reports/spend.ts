import {
  attempt,
  type Blocks,
  code,
  countOf,
  type Failure,
  failed,
  formatNumber,
  formatTime,
  paragraph,
  partial,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { formatRange, type WindowArguments } from "@faultline-mcp/core/internal";
import { isModelCall } from "../client/model.ts";
import { MODEL, ROW_LIMIT, type Scope } from "../metrics/query.ts";
import type { LangfuseGaps, Reader } from "../metrics/source.ts";
import type { LangfuseUnpricedModel } from "../metrics/unpriced.ts";
import {
  BY_MODEL,
  isUnpriced,
  knownCost,
  labelText,
  readSlices,
  remainingUsage,
  type Share,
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

export interface LangfuseUnpriced {
  unpriced_models: LangfuseUnpricedModel[];
  /** Set when the models that have a cost could not be checked for calls without one. */
  unpriced_failure?: Failure;
}

export const NO_MODEL = "(no model)";
const NAMED_MODELS = 5;

export async function readSpend(reader: Reader, scope: Scope): Promise<Spend> {
  const { slices, total, isCut } = await readSlices(reader, scope, { by: BY_MODEL });
  const calls = slices.filter((slice) => isModelCall(labelText(slice, "type"), slice));
  const models = sharesByKey(calls, (slice) => labelText(slice, MODEL)).filter(
    ({ key, cost, tokens }) => key !== null || cost > 0 || tokens > 0,
  );
  return { total, models, isCut };
}

export async function readUnpriced(
  context: ToolContext<Langfuse>,
  scope: Scope,
  { models }: Spend,
): Promise<LangfuseUnpriced> {
  const priced = models.flatMap(({ key, cost }) => (key && cost > 0 ? key : []));
  const partly = await attempt(() =>
    context.service.metrics.unpricedCalls.of(context, scope, priced),
  );
  const wholly = models
    .filter(isUnpriced)
    .map(({ key, tokens }) => ({ model: key ?? NO_MODEL, tokens }));
  return {
    unpriced_models: [...wholly, ...(partly.ok ? partly.value : [])].sort(
      (a, b) => b.tokens - a.tokens,
    ),
    unpriced_failure: partly.ok ? undefined : partly.failure,
  };
}

export function renderUnpriced(unpriced: Partial<LangfuseUnpriced>): Blocks {
  const { unpriced_models: models = [], unpriced_failure } = unpriced;
  const named = models.slice(0, NAMED_MODELS).map(({ model, tokens, partly, at_least }) => {
    const amount = `${at_least ? "at least " : ""}${countOf(tokens, "token")}`;
    return `${partly ? "some calls of " : ""}${code(model)} (${amount})`;
  });
  const more = models.length > NAMED_MODELS ? ` and ${models.length - NAMED_MODELS} more` : "";
  return [
    models.length > 0 &&
      paragraph(
        `Costs leave out what is unpriced: ${named.join(", ")}${more}. Langfuse has no price above zero for that usage.`,
      ),
    unpriced_failure && failed("which calls of the priced models lack a price", unpriced_failure),
  ];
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
  /** Not all usage was matched to a share, so one that got none is unknown rather than free. */
  isPartial?: boolean;
}

/** The costliest shares, the keyless one and the rest, which together make the total. */
export function breakdownRows(
  all: Share[],
  { total, limit, none, isPartial }: BreakdownOptions,
): Line[] {
  const shares = isPartial ? all.filter(({ cost, tokens }) => cost > 0 || tokens > 0) : all;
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

/** The cost that no share has, since it could not be matched to its trace. */
export function unattributedIn(total: Usage, shares: Share[]): number | undefined {
  return remainingUsage(total, shares).cost || undefined;
}

export function renderUnattributed(cost: number | undefined, what: string): Blocks {
  return (
    cost !== undefined &&
    paragraph(
      `The row for the rest includes ${dollars(cost)} that could not be matched to its trace, so a ${what}'s cost may be that much higher.`,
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
export interface LangfuseReportWindow extends LangfuseGaps {
  /** Null when Langfuse would not say. */
  projectId: string | null;
  from: string;
  to: string;
  environment?: string;
}

export function reportScope(
  context: ToolContext<Langfuse>,
  args: WindowArguments & { environment?: string },
): Scope {
  return {
    range: context.service.metrics.window(context, args),
    environment: args.environment,
  };
}

/** For after the figures were read, which shows where they fall short. */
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
    ...metrics.gaps(context),
  };
}

export function renderGaps({ incomplete, observations_failure }: LangfuseGaps): Blocks {
  return [
    incomplete && partial(incomplete),
    observations_failure && failed("the window's observations", observations_failure),
  ];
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
export interface LangfuseTotals extends LangfuseReportWindow, LangfuseUnpriced {
  /** Null when all of the usage is unpriced. */
  totalCost: number | null;
  totalTokens: number;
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
    ...(await readUnpriced(context, scope, spend)),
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
    renderGaps(totals),
    renderUnpriced(totals),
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
