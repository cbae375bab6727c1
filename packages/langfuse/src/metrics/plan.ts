import { FaultlineError } from "@faultline-mcp/core";
import { partition, uniqBy } from "es-toolkit";
import {
  amountIn,
  COST,
  COUNT,
  columnOf,
  type Filter,
  fieldsIn,
  figureIn,
  IS_ROOT,
  labelIn,
  type Measure,
  MODEL,
  overObservations,
  type Query,
  type Row,
  TOKENS,
  TRACE_FIELDS,
} from "./query.ts";
import type { Reader } from "./source.ts";
import { isUnpriced, usageIn } from "./usage.ts";

/** One group's row of each reply, where that has one. */
export type GroupRows = (Row | undefined)[];

/** How to answer a query: what to send, and how to get each figure from the rows of one group. */
export interface Plan {
  queries: Query[];
  figureOf(rows: GroupRows, measure: Measure): number | null;
}

export async function planFor(query: Query, reader: Reader): Promise<Plan> {
  if (query.view === "traces") return planTracesView(query, reader);
  return query.view === "observations" ? planObservationsView(query, reader) : directPlan(query);
}

function directPlan(query: Query): Plan {
  return { queries: [query], figureOf: ([row], measure) => measured(row, measure) };
}

/** No usage adds up to 0. A time or a score that nothing recorded has no sum. */
function measured(row: Row | undefined, measure: Measure): number | null {
  const isUsage = measure.aggregation === "sum" && /count|cost|tokens$/i.test(measure.measure);
  if (isUsage || measure.aggregation === "count") return row ? amountIn(row, measure) : 0;
  return row ? figureIn(row, measure) : null;
}

const MODEL_CALLS: Filter = {
  column: "type",
  operator: "any of",
  type: "stringOptions",
  value: ["GENERATION", "EMBEDDING"],
};

/** Langfuse stores 0 for what a span or an unpriced call lacks, which would pull a mean down. */
async function planObservationsView(query: Query, reader: Reader): Promise<Plan> {
  const [perCall, others] = partition(query.measures, isUsagePerCall);
  const [costs, tokens] = partition(perCall, isCost);
  const calls = fieldsIn(query).includes("type") ? query.filters : [...query.filters, MODEL_CALLS];
  const priced = costs.length > 0 ? await withoutUnpricedModels(query, reader) : [];
  const queries = [
    { ...query, measures: others },
    { ...query, measures: tokens, filters: calls },
    { ...query, measures: costs, filters: [...calls, ...priced] },
  ].filter(({ measures }) => measures.length > 0);
  const askedIn = (measure: Measure): number =>
    queries.findIndex(({ measures }) => measures.map(columnOf).includes(columnOf(measure)));
  return { queries, figureOf: (rows, measure) => measured(rows[askedIn(measure)], measure) };
}

function isUsagePerCall({ measure, aggregation }: Measure): boolean {
  return /(?:Cost|Tokens)$/.test(measure) && !["sum", "count", "max"].includes(aggregation);
}

async function withoutUnpricedModels(
  { view, range, filters }: Query,
  reader: Reader,
): Promise<Filter[]> {
  const rows = await reader.rows({
    view,
    range,
    filters,
    measures: [COST, TOKENS],
    dimensions: [MODEL],
  });
  const value = rows
    .filter((row) => isUnpriced(usageIn(row)))
    .flatMap((row) => labelIn(row, MODEL) ?? []);
  return value.length > 0
    ? [{ column: MODEL, operator: "none of", type: "stringOptions", value }]
    : [];
}

/** What a trace has as the sum over its observations. */
const SUMS = new Map([
  ["totalCost", COST],
  ["totalTokens", TOKENS],
  ["observationsCount", COUNT],
]);

function planTracesView(query: Query, reader: Reader): Plan {
  const isFromSums =
    query.measures.every((each) => isTraceCount(each) || observationSum(each)) &&
    fieldsIn(query).every((field) => TRACE_FIELDS.has(field));
  if (isFromSums) return sumsPlan(query);
  if (reader.isLegacy) return legacyPlan(query);
  throw beyondObservations(query);
}

/** The server's own mean skips traces without a cost, and its sum of `count` counts observations. */
function legacyPlan(query: Query): Plan {
  const isMean = ({ aggregation, measure }: Measure): boolean =>
    aggregation === "avg" && SUMS.has(measure);
  const sent = (measure: Measure): Measure => {
    if (isTraceCount(measure)) return COUNT;
    return isMean(measure) ? { ...measure, aggregation: "sum" } : measure;
  };
  const divisor = query.measures.some(isMean) ? [COUNT] : [];
  const plan = directPlan({
    ...query,
    measures: distinct([...query.measures.map(sent), ...divisor]),
  });
  return {
    ...plan,
    figureOf: (rows, measure) =>
      isMean(measure)
        ? perTrace(measured(rows[0], sent(measure)), measured(rows[0], COUNT))
        : plan.figureOf(rows, sent(measure)),
  };
}

/** As in the reports, a trace counts where it began and its usage where that happened. */
function sumsPlan(query: Query): Plan {
  const sums = distinct(query.measures.flatMap((each) => observationSum(each) ?? []));
  const counting = { ...query, measures: [COUNT] };
  const summing = { ...overObservations(query), measures: sums };
  return {
    queries: sums.length > 0 ? [counting, summing] : [counting],
    figureOf([counted, summed], measure) {
      const [traces, sum] = [measured(counted, COUNT), observationSum(measure)];
      if (!sum) return traces;
      const total = measured(summed, sum);
      return measure.aggregation === "avg" ? perTrace(total, traces) : total;
    },
  };
}

/** The sum over observations that gives a measure of traces, if one does. */
function observationSum({ measure, aggregation }: Measure): Measure | undefined {
  return ["sum", "avg"].includes(aggregation) ? SUMS.get(measure) : undefined;
}

function isTraceCount({ measure, aggregation }: Measure): boolean {
  return measure === "count" && ["count", "sum"].includes(aggregation);
}

function beyondObservations(query: Query): FaultlineError {
  const field = fieldsIn(query).find((name) => !TRACE_FIELDS.has(name));
  const other = query.measures.find((each) => !isTraceCount(each) && !observationSum(each));
  return new FaultlineError(
    "invalid_input",
    field === undefined
      ? `This Langfuse aggregates observations, not traces, so it cannot give the ${other?.aggregation} of ${other?.measure} per trace. ` +
          `The traces view has count, and the sum or avg of ${[...SUMS.keys()].join(", ")}. ` +
          `For latency, use view "observations" with the filter ${IS_ROOT} = true, which times each trace's root; ` +
          "for the highest costs, top_expensive_traces."
      : `The traces view has no field "${field}" on this Langfuse. It has ${[...TRACE_FIELDS.keys()].join(", ")}. ` +
          'For models and steps, use view "observations".',
  );
}

export function isCost({ measure, aggregation }: Measure): boolean {
  return measure.endsWith("Cost") && aggregation !== "count";
}

export function distinct(measures: Measure[]): Measure[] {
  return uniqBy(measures, columnOf);
}

function perTrace(total: number | null, traces: number | null): number | null {
  return total === null || !traces ? null : total / traces;
}
