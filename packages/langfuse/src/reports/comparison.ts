import {
  type Attempt,
  type Blocks,
  bullets,
  code,
  countOf,
  type Failure,
  failed,
  formatDuration,
  formatNumber,
  formatTime,
  paragraph,
} from "@faultline-mcp/core";
import type { Scope } from "../metrics/query.ts";
import { isUnpriced, knownCost, NO_USAGE, rounded, type Usage } from "../metrics/usage.ts";
import { dollars, percentOf } from "./format.ts";
import { NO_MODEL, renderCut, type Spend } from "./spend.ts";

type Cause =
  | "new_model"
  | "no_longer_used"
  | "newly_priced"
  | "no_longer_priced"
  | "more_calls"
  | "fewer_calls"
  | "dearer_calls"
  | "cheaper_calls";

interface Calls {
  calls: number;
  cost: number | null;
  tokens: number;
}

/** A model whose cost changed, and what accounts for most of that. */
export interface LangfuseCostDriver {
  model: string;
  cost_change: number;
  cause: Cause;
  before: Calls;
  now: Calls;
}

/** The equally long window that ends where the report's starts. */
export interface LangfuseWindowBefore {
  from: string;
  to: string;
  cost: number | null;
  tokens: number;
  cost_change: number;
  cost_change_percent: number | null;
  /** The largest in the direction of the whole change, then the next largest either way. */
  drivers: LangfuseCostDriver[];
  /** Set when there were too many models to name the drivers. */
  is_cut: boolean;
}

export interface LangfuseCompared {
  previous?: LangfuseWindowBefore;
  previous_failure?: Failure;
}

const DRIVERS = 3;

export function scopeBefore({ range: { start, end }, environment }: Scope): Scope {
  return { range: { start: 2 * start - end, end: start }, environment };
}

export function compareWindows(
  scope: Scope,
  now: Spend,
  earlier: Attempt<Spend>,
): LangfuseCompared {
  if (!earlier.ok) return { previous_failure: earlier.failure };
  const before = earlier.value;
  const { start, end } = scopeBefore(scope).range;
  const change = rounded(now.total.cost - before.total.cost);
  const isCut = now.isCut || before.isCut;
  const previous = {
    from: formatTime(start),
    to: formatTime(end),
    cost: knownCost(before.total),
    tokens: before.total.tokens,
    cost_change: change,
    cost_change_percent: percentOf(change, before.total.cost),
    drivers: isCut || before.total.observations === 0 ? [] : costDrivers(before, now, change),
    is_cut: isCut,
  };
  return { previous };
}

function costDrivers(before: Spend, now: Spend, change: number): LangfuseCostDriver[] {
  const usageIn = ({ models }: Spend, model: string | null): Usage =>
    models.find(({ key }) => key === model) ?? NO_USAGE;
  const models = new Set([...now.models, ...before.models].map(({ key }) => key));
  const drivers = [...models]
    .map((model) => costDriver(model ?? NO_MODEL, usageIn(before, model), usageIn(now, model)))
    .filter(({ cost_change }) => cost_change !== 0)
    .sort((a, b) => Math.abs(b.cost_change) - Math.abs(a.cost_change));
  const main = drivers.find(({ cost_change }) => cost_change * change > 0);
  return [...new Set(main ? [main, ...drivers] : drivers)].slice(0, DRIVERS);
}

function costDriver(model: string, before: Usage, now: Usage): LangfuseCostDriver {
  const callsOf = (usage: Usage): Calls => ({
    calls: usage.observations,
    cost: knownCost(usage),
    tokens: usage.tokens,
  });
  const cost_change = rounded(now.cost - before.cost);
  return {
    model,
    cost_change,
    cause: changeCause(before, now),
    before: callsOf(before),
    now: callsOf(now),
  };
}

/** Cost is calls times cost per call. The cause is the factor that moved further. */
function changeCause(before: Usage, now: Usage): Cause {
  if (before.observations === 0) return "new_model";
  if (now.observations === 0) return "no_longer_used";
  if (isUnpriced(before)) return "newly_priced";
  if (isUnpriced(now)) return "no_longer_priced";
  const calls = Math.log(now.observations / before.observations);
  const perCall = Math.log(now.cost / before.cost) - calls;
  if (Math.abs(calls) > Math.abs(perCall)) return calls > 0 ? "more_calls" : "fewer_calls";
  return perCall > 0 ? "dearer_calls" : "cheaper_calls";
}

export function renderComparison({ previous, previous_failure }: LangfuseCompared): Blocks {
  if (!previous) return previous_failure && failed("the window before", previous_failure);
  return [
    paragraph(describeChange(previous)),
    bullets(previous.drivers, { noun: "models", line: describeDriver }),
    renderCut(previous.is_cut, "model"),
  ];
}

function describeChange(previous: LangfuseWindowBefore): string {
  const { cost_change: change, cost_change_percent: share, drivers } = previous;
  const before = `the ${formatDuration(Date.parse(previous.to) - Date.parse(previous.from))} before`;
  if (share === null) return `Nothing priced was used in ${before}.`;
  const moved = `${change > 0 ? "Up" : "Down"} ${dollars(Math.abs(change))} (${formatNumber(Math.abs(share))}%) from`;
  const lead = drivers.length > 0 ? " What drove it:" : "";
  return `${change === 0 ? "The same as" : moved} ${dollars(previous.cost)} in ${before}.${lead}`;
}

function describeDriver({ model, cost_change, cause, before, now }: LangfuseCostDriver): string {
  const change = `${cost_change > 0 ? "+" : "-"}${dollars(Math.abs(cost_change))}`;
  const calls = [before, now].filter(({ calls }) => calls > 0).map(describeCalls);
  return `${code(model)} ${change}, ${cause.replaceAll("_", " ")}: ${calls.join(" → ")}`;
}

function describeCalls({ calls, cost, tokens }: Calls): string {
  const price = cost === null ? "" : ` and ${dollars(cost / calls)}`;
  return `${countOf(calls, "call")} of ${countOf(Math.round(tokens / calls), "token")}${price} each`;
}
