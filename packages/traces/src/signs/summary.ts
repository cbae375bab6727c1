// The signs of many traces, counted.

import {
  abbreviate,
  type Blocks,
  bullets,
  code,
  countOf,
  type Failure,
  failed,
  formatNumber,
  type Mask,
  paragraph,
  partial,
  section,
} from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import type { Trace } from "../model.ts";
import { buildTree } from "../tree/build.ts";
import { describeSighting, findSigns } from "./find.ts";
import { SIGNS, type Sign, type SuspiciousStep } from "./sign.ts";

/** The newest steps of a window with their content, whether they failed or not. */
export interface RecentTraces {
  traces: Trace[];
  hasMore: boolean;
  failure?: Failure;
  /** Only the signs of steps or tools with this name count. */
  name?: string;
}

export interface SignCount {
  sign: Sign;
  /** Of the tool, or else of the step. */
  name: string;
  count: number;
  trace_count: number;
  /** How many of them a later try made good. */
  recovered_count: number;
  example: SuspiciousStep & { trace_id: string };
}

export interface SignSummary {
  /** Those in the most traces first. */
  suspicious: SignCount[];
  suspicious_coverage: {
    traces_read: number;
    traces_with_signs: number;
    /** No step of these has an input or an output, so only their errors could be checked. */
    traces_without_content: number;
    /** Counts beyond those listed. */
    more_counts: number;
    older_unread: boolean;
    failure?: Failure;
  };
}

const MOST_COUNTS = 15;

export function countSigns(
  { traces, hasMore, failure, name }: RecentTraces,
  mask: Mask,
): SignSummary {
  const found = traces.flatMap((trace) => {
    const tree = buildTree(trace);
    const isWhole = !trace.incomplete && !(hasMore && tree.roots.some(({ detached }) => detached));
    return findSigns(tree, isWhole)
      .map((sighting) => ({
        ...sighting,
        traceId: trace.id,
        name: sighting.tool ?? sighting.node.step.name,
      }))
      .filter((sighting) => name === undefined || sighting.name === name);
  });
  const tracesOf = (some: typeof found): number => new Set(some.map(({ traceId }) => traceId)).size;
  const groups = groupBy(found, (each) => `${each.sign} ${each.name}`)
    .map((alike) => ({ alike, traceCount: tracesOf(alike) }))
    .sort((a, b) => b.traceCount - a.traceCount);
  return {
    suspicious: groups.slice(0, MOST_COUNTS).map(({ alike, traceCount }) => {
      const [first] = alike;
      const example = { ...describeSighting(first, 1, mask), trace_id: first.traceId };
      return {
        sign: first.sign,
        name: example.tool ?? example.name,
        count: alike.length,
        trace_count: traceCount,
        recovered_count: alike.filter(({ laterTry }) => laterTry === "succeeded").length,
        example,
      };
    }),
    suspicious_coverage: {
      traces_read: traces.length,
      traces_with_signs: tracesOf(found),
      traces_without_content: traces.filter(lacksContent).length,
      more_counts: Math.max(groups.length - MOST_COUNTS, 0),
      older_unread: hasMore,
      failure,
    },
  };
}

function lacksContent({ steps }: Trace): boolean {
  return steps.every(({ input, output }) => (input ?? output ?? null) === null);
}

export function renderSignSummary({
  suspicious = [],
  suspicious_coverage,
}: Partial<SignSummary>): Blocks {
  if (!suspicious_coverage) return undefined;
  const { traces_read, traces_with_signs, more_counts, older_unread, failure } =
    suspicious_coverage;
  const read = `the ${older_unread ? "newest " : ""}${countOf(traces_read, "trace")}`;
  const unread = failure
    ? failed("the steps' content, for suspicious signs", failure)
    : older_unread &&
      partial("Older traces were not read for suspicious signs. Raise limit for more.");
  const bare = suspicious_coverage.traces_without_content;
  const unchecked =
    bare > 0 &&
    paragraph(
      `${countOf(bare, "trace")} came without inputs and outputs, in which most signs are.`,
    );
  if (suspicious.length === 0) {
    return [traces_read > bare && paragraph(`Nothing suspicious in ${read}.`), unchecked, unread];
  }
  return section("Suspicious", [
    paragraph(`Signs of trouble in ${formatNumber(traces_with_signs)} of ${read}.`),
    bullets(suspicious, { noun: "signs", line: countLine }),
    more_counts > 0 && paragraph(`And ${countOf(more_counts, "rarer sign")}.`),
    unchecked,
    unread,
  ]);
}

function countLine({
  sign,
  name,
  count,
  trace_count,
  recovered_count,
  example,
}: SignCount): string {
  const recovered =
    recovered_count > 0 ? ` (${formatNumber(recovered_count)} made good by a later try)` : "";
  return (
    `${code(abbreviate(name, 60))}: ${SIGNS[sign]}, ${countOf(count, "time")} in ${countOf(trace_count, "trace")}${recovered}. ` +
    `In trace ${example.trace_id}: ${code(abbreviate(example.quote, 120))}`
  );
}
