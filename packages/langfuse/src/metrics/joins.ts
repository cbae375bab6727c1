import type { Call } from "@faultline-mcp/core";
import { DAY, hasStatus } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { aggregate, canAggregate } from "./aggregate.ts";
import { type Census, type Censuses, type Extent, MOST_READ_WHOLE } from "./census.ts";
import {
  amountIn,
  COST,
  COUNT,
  columnOf,
  DISTINCT_TRACES,
  type Filter,
  fieldsIn,
  figureIn,
  IS_ROOT,
  labelIn,
  type Measure,
  overObservations,
  type Query,
  type Row,
  type Scope,
} from "./query.ts";
import type { LangfuseGaps, RowSource } from "./source.ts";
import { BY_MODEL, usageQuery } from "./usage.ts";

/** What an SDK may set on a trace's root alone. */
const ATTRIBUTES = ["traceName", "userId", "sessionId", "tags"];
const ROOTS: Filter = { column: IS_ROOT, operator: "=", value: true, type: "boolean" };
const LONGEST_TRACE_MS = 30 * DAY;

/** v3 joins only the traces that began in the window. So that is widened, and a filter keeps to it. */
export function withEarlierTraces(query: Query): Query {
  const joined = [...ATTRIBUTES, "traceRelease", "traceVersion"];
  const isJoined = fieldsIn(query).some((field) => joined.includes(field));
  if (query.view !== "observations" || !isJoined) return query;
  const { start, end } = query.range;
  const value = new Date(start).toISOString();
  return {
    ...query,
    range: { start: start - LONGEST_TRACE_MS, end },
    filters: [...query.filters, { column: "start_time", operator: ">=", value, type: "datetime" }],
  };
}

/**
 * Answers one call's queries on v2, which has no traces to count or to join. A window that is
 * small enough is read whole and aggregated here. A larger one is left to Langfuse where that
 * gives the same figures, and `gaps` says where it may not.
 */
export class V2Joins {
  readonly #call: Call;
  readonly #source: RowSource;
  readonly #censuses: Censuses;
  readonly #gaps: LangfuseGaps;

  constructor(call: Call, source: RowSource, censuses: Censuses, gaps: LangfuseGaps) {
    this.#call = call;
    this.#source = source;
    this.#censuses = censuses;
    this.#gaps = gaps;
  }

  /** Of the `traces` view, only the count can be asked for. */
  async rows(query: Query): Promise<Row[]> {
    if (query.view === "traces") {
      const renamed = overObservations(query);
      return (await this.#countTraces(renamed)).map((row) => ({
        ...row,
        ...Object.fromEntries(
          query.dimensions.map((field, at) => [field, row[renamed.dimensions[at] ?? field]]),
        ),
      }));
    }
    const attributes = fieldsIn(query).filter((field) => ATTRIBUTES.includes(field));
    if (query.view !== "observations" || attributes.length === 0) return this.#ask(query);
    const census = await this.#wholeWindow(query);
    return census ? aggregate(census.observations, query) : this.#inLargeWindow(query, attributes);
  }

  #ask(query: Query): Promise<Row[]> {
    return this.#source.rows(this.#call, query);
  }

  /** Nothing where the server refuses it, as some do what their docs do not promise. */
  #askIfAllowed(query: Query): Promise<Row[] | undefined> {
    return this.#ask(query).catch((error: unknown) => {
      if (!hasStatus(error, 400)) throw error;
      return undefined;
    });
  }

  /** Nothing where the server does not count them. */
  async #distinctTraces(query: Query): Promise<Row[] | undefined> {
    const rows = await this.#askIfAllowed({ ...query, measures: [DISTINCT_TRACES] });
    return rows?.some((row) => figureIn(row, DISTINCT_TRACES) === null) ? undefined : rows;
  }

  /** From the query that the reports make anyway, which spares the quota. */
  async #total(scope: Scope, measure: Measure): Promise<number> {
    return sumBy(await this.#ask(usageQuery(scope, BY_MODEL)), (row) => amountIn(row, measure));
  }

  async #census(scope: Scope, extent: Extent): Promise<Census> {
    const census = await this.#censuses.take(this.#call, scope, extent);
    this.#gaps.observations_failure ??= census.failure;
    // Cost can escape the lists, as that of a call without tokens does.
    const read = sumBy(census.observations, ({ cost }) => cost ?? 0);
    const hasAllCost = (await this.#total(scope, COST)) - read < 1e-6;
    return { ...census, isWhole: census.isWhole && hasAllCost };
  }

  async #wholeWindow(query: Query): Promise<Census | undefined> {
    const scope = scopeOf(query);
    if (!canAggregate(query) || (await this.#total(scope, COUNT)) > MOST_READ_WHOLE)
      return undefined;
    const census = await this.#census(scope, "all");
    return census.isWhole ? census : undefined;
  }

  async #countTraces(query: Query): Promise<Row[]> {
    const census = await this.#wholeWindow(query);
    if (census) return aggregate(census.beginnings, query);
    this.#gaps.counts_roots = true;
    const roots = { ...query, filters: [...query.filters, ROOTS] };
    // A trace that spans services has a root in each.
    const distinct = await this.#distinctTraces(roots);
    if (!distinct) return this.#ask(roots);
    return distinct.map((row) => ({ ...row, [columnOf(COUNT)]: amountIn(row, DISTINCT_TRACES) }));
  }

  async #inLargeWindow(query: Query, attributes: string[]): Promise<Row[]> {
    const scope = scopeOf(query);
    const needsOnlyCalls = canAggregate(query) && query.measures.every(isUsageSum);
    const asked = await (needsOnlyCalls ? this.#askIfAllowed(query) : this.#ask(query));
    if (asked && (await this.#arePropagated(scope, attributes))) return asked;

    const calls = needsOnlyCalls ? await this.#census(scope, "calls") : undefined;
    const joined = aggregate(calls?.observations ?? [], query);
    if (calls?.isWhole) return joined;

    this.#gaps.incomplete =
      `Not every observation has its trace's ${attributes.join(" and ")}, and not all could be read to match them, ` +
      "so such figures may be too low or missing. Narrow the window, or retry after a rate limit.";
    // Both are lower bounds. What has no label in them may yet belong to any other row.
    const labelled = (rows: Row[]): Row[] =>
      rows.filter((row) =>
        query.dimensions.every((field) => !attributes.includes(field) || hasLabel(row, field)),
      );
    const size = (rows: Row[]): number =>
      sumBy(rows, (row) => amountIn(row, query.measures[0] ?? COST));
    const [own, read] = [labelled(asked ?? []), labelled(joined)];
    return size(read) > size(own) ? read : own;
  }

  /** They are, if each trace with an observation that lacks one has a root that lacks it too. */
  async #arePropagated(scope: Scope, attributes: string[]): Promise<boolean> {
    for (const column of attributes) {
      const [all, roots] = await Promise.all(
        [[], [ROOTS]].map((more) => this.#tracesLacking(scope, column, more)),
      );
      if (all === undefined || all !== roots) return false;
    }
    return true;
  }

  async #tracesLacking(scope: Scope, column: string, more: Filter[]): Promise<number | undefined> {
    // No filter selects an empty list of tags, and not every server groups by user.
    const isList = column === "tags";
    const query = usageQuery(scope, isList ? [column] : []);
    const lacking = isList ? [] : [{ column, operator: "is null", value: "", type: "null" }];
    const filters = [...query.filters, ...lacking, ...more];
    const rows = await this.#distinctTraces({ ...query, filters });
    return (
      rows && sumBy(rows, (row) => (hasLabel(row, column) ? 0 : amountIn(row, DISTINCT_TRACES)))
    );
  }
}

function scopeOf({ range, filters }: Query): Scope {
  const only = filters.find(({ column, operator }) => column === "environment" && operator === "=");
  return { range, environment: only && String(only.value) };
}

function isUsageSum({ measure, aggregation }: Measure): boolean {
  return aggregation === "sum" && /(?:Cost|Tokens)$/.test(measure);
}

function hasLabel(row: Row, field: string): boolean {
  return Boolean(labelIn(row, field)?.length);
}
