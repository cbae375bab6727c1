import { type Blocks, code, countOf, formatNumber, paragraph, partial } from "@faultline-mcp/core";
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
import { dollars, percentOf } from "./format.ts";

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

/** The dearest shares, the keyless one and the rest, which together make the total. */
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
