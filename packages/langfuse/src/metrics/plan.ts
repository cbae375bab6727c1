import { FaultlineError } from "@faultline-mcp/core";
import { sumBy, uniqBy } from "es-toolkit";
import {
  amountIn,
  COST,
  COUNT,
  columnOf,
  DISTINCT_TRACES,
  figureIn,
  IS_ROOT,
  isRoot,
  type Measure,
  type Query,
  type Row,
  TOKENS,
} from "./query.ts";
import type { Reader } from "./source.ts";

/** How to answer a query: what to send, and how to get each figure from the rows of one group. */
export interface Plan {
  query: Query;
  figureOf(rows: Row[], measure: Measure): number | null;
  /** Set when a group spans several rows, so that a cut would leave it with wrong figures. */
  splitsGroups?: boolean;
}

export function directPlan(query: Query): Plan {
  return {
    query,
    figureOf([row], measure) {
      const isAmount = ["sum", "count", "uniq"].includes(measure.aggregation);
      if (!row) return isAmount ? 0 : null;
      return isAmount ? amountIn(row, measure) : figureIn(row, measure);
    },
  };
}

/** Each field of a trace, by its name among observations. */
const FIELDS = new Map([
  ["id", "traceId"],
  ["name", "traceName"],
  ["tags", "tags"],
  ["userId", "userId"],
  ["sessionId", "sessionId"],
  ["release", "traceRelease"],
  ["version", "traceVersion"],
  ["environment", "environment"],
  ["timestampMonth", "startTimeMonth"],
]);

/** What a trace has as the sum over its observations. */
const SUMS = new Map([
  ["totalCost", COST],
  ["totalTokens", TOKENS],
  ["observationsCount", COUNT],
]);

export function planTracesView(query: Query, reader: Reader): Plan {
  return reader.isLegacy ? legacyPlan(query) : observationsPlan(query, reader);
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
        ? perTrace(sumColumn(rows, sent(measure)), sumColumn(rows, COUNT))
        : plan.figureOf(rows, sent(measure)),
  };
}

/** v2 has no view of traces, but their counts, sums and means follow from observations. */
function observationsPlan(query: Query, { countsRoots }: Reader): Plan {
  const dimensions = query.dimensions.map(observationField);
  const filters = query.filters.map((filter) => ({
    ...filter,
    column: observationField(filter.column),
  }));
  const traces = countsRoots ? COUNT : DISTINCT_TRACES;
  const measures = distinct([
    ...query.measures.map((each) => observationSum(each) ?? traces),
    traces,
  ]);
  const tracesIn = (rows: Row[]): number =>
    sumColumn(countsRoots ? rows.filter(isRoot) : rows, traces);
  return {
    query: {
      ...query,
      ...{ view: "observations", measures, filters },
      dimensions: countsRoots ? [...dimensions, IS_ROOT] : dimensions,
    },
    splitsGroups: countsRoots,
    figureOf(rows, measure) {
      const sum = observationSum(measure);
      if (!sum) return tracesIn(rows);
      const total = sumColumn(rows, sum);
      return measure.aggregation === "avg" ? perTrace(total, tracesIn(rows)) : total;
    },
  };
}

/** The sum over observations that gives a measure of traces. Their count needs none. */
function observationSum({ measure, aggregation }: Measure): Measure | undefined {
  if (isTraceCount({ measure, aggregation })) return undefined;
  const sum = SUMS.get(measure);
  if (sum && ["sum", "avg"].includes(aggregation)) return sum;
  throw new FaultlineError(
    "invalid_input",
    `This Langfuse aggregates observations, not traces, so it cannot give the ${aggregation} of ${measure} per trace. ` +
      `The traces view has count, and the sum or avg of ${[...SUMS.keys()].join(", ")}. ` +
      `For latency, use view "observations" with the filter ${IS_ROOT} = true, which times each trace's root; ` +
      "for the highest costs, top_expensive_traces.",
  );
}

function isTraceCount({ measure, aggregation }: Measure): boolean {
  return measure === "count" && ["count", "sum"].includes(aggregation);
}

function observationField(name: string): string {
  const field = FIELDS.get(name);
  if (field) return field;
  throw new FaultlineError(
    "invalid_input",
    `The traces view has no field "${name}" on this Langfuse. It has ${[...FIELDS.keys()].join(", ")}. ` +
      'For models and steps, use view "observations".',
  );
}

function distinct(measures: Measure[]): Measure[] {
  return uniqBy(measures, columnOf);
}

function sumColumn(rows: Row[], measure: Measure): number {
  return sumBy(rows, (row) => amountIn(row, measure));
}

function perTrace(total: number, traces: number): number | null {
  return traces === 0 ? null : total / traces;
}
