// Several service graphs, one for each slice of time, as one graph whose figures are series.

import { sumBy } from "es-toolkit";
import type { GraphEdge, GraphNode } from "../client/graph.ts";

/** The requests of one slice of time. */
export interface Tally {
  requests: number;
  failures: number;
  totalMs: number;
  /** The sum of their squared distances from the mean time. */
  squaredMs: number;
}

/** One tally for each slice, oldest first. */
export type Series = Tally[];

export interface Component {
  name: string;
  type?: string;
  account?: string;
  series: Series;
  /** What it calls, with the calls as it saw them. */
  calls: Map<Component, Series>;
}

const NO_REQUESTS: Tally = { requests: 0, failures: 0, totalMs: 0, squaredMs: 0 };

export function joinGraphs(graphs: readonly GraphNode[][]): Component[] {
  const components = new Map<string, Component>();
  const emptySeries = (): Series => graphs.map(() => NO_REQUESTS);
  const componentOf = ({ Name: name, Type: type, AccountId: account }: GraphNode): Component => {
    const key = JSON.stringify([name, type, account]);
    const known = components.get(key) ?? {
      name,
      type,
      account,
      series: emptySeries(),
      calls: new Map(),
    };
    components.set(key, known);
    return known;
  };

  for (const [slice, graph] of graphs.entries()) {
    const add = (series: Series, tally: Tally): Series =>
      series.with(slice, sumTallies([series[slice] ?? NO_REQUESTS, tally]));
    // A client node has the name of the service that it calls, and no figures.
    const nodes = graph.filter(({ Type }) => Type !== "client");
    const byReference = new Map(nodes.map((node) => [node.ReferenceId, node]));
    for (const node of nodes) {
      const caller = componentOf(node);
      caller.series = add(caller.series, tallyOf(node, node.Type));
      for (const edge of node.Edges) {
        const target = byReference.get(edge.ReferenceId);
        if (!target) continue;
        const callee = componentOf(target);
        const tally = tallyOf(edge, callee.type);
        caller.calls.set(callee, add(caller.calls.get(callee) ?? emptySeries(), tally));
        // A node without figures of its own is known only through its callers.
        if (!target.SummaryStatistics) callee.series = add(callee.series, tally);
      }
    }
  }
  return [...components.values()];
}

/** Faults and throttles are failures. Another 4xx is the caller's doing, but for Lambda's. */
function tallyOf(measured: GraphEdge, type = ""): Tally {
  const { SummaryStatistics: summary, ResponseTimeHistogram: histogram } = measured;
  if (!summary?.TotalCount) return NO_REQUESTS;
  const { TotalCount: requests, ErrorStatistics: errors, FaultStatistics: faults } = summary;
  // X-Ray counts an exception in a function as an error.
  const refused = type.startsWith("AWS::Lambda") ? errors?.TotalCount : errors?.ThrottleCount;
  const totalMs = summary.TotalResponseTime * 1000;
  return {
    requests,
    failures: Math.min((faults?.TotalCount ?? 0) + (refused ?? 0), requests),
    totalMs,
    squaredMs: sumBy(
      histogram,
      ({ Value, Count }) => Count * (Value * 1000 - totalMs / requests) ** 2,
    ),
  };
}

export function sumTallies(tallies: readonly Tally[]): Tally {
  const sum = (field: keyof Tally): number => sumBy(tallies, (tally) => tally[field]);
  return {
    requests: sum("requests"),
    failures: sum("failures"),
    totalMs: sum("totalMs"),
    squaredMs: sum("squaredMs"),
  };
}
