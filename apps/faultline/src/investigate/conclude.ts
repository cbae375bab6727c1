import type { ToolCall } from "@faultline-mcp/core";
import { groupBy, withoutStackTrace } from "@faultline-mcp/core/internal";
import { maxBy, pick, uniqBy } from "es-toolkit";
import { arrange } from "./arrange.ts";
import { type BlamedChange, blameChange } from "./blamed-change.ts";
import { type Causes, findCauses, isOnlySymptom } from "./causes.ts";
import { chainOf, stepsOf, timelineOf } from "./chain.ts";
import { clipSummary, shortSummaryAndError } from "./excerpt.ts";
import { isOnlyOffered } from "./leads.ts";
import { findChanges, type NearChange, onsetOf } from "./onset.ts";
import { precedentsOf, rankMatches } from "./precedents.ts";
import type { Query } from "./query.ts";
import type { Cause, Investigation, NearbyChange } from "./report.ts";
import type { Sources } from "./sources.ts";
import { impactOf, isGuess, isSetAside, lineage, type Node, readingOrder } from "./tree.ts";
import { emptySearches, gapsOf, toUnchecked } from "./unchecked.ts";
import { BLAMED_ON_CHANGE, caveats, outcome } from "./verdict.ts";
import type { Match, Walk } from "./walk.ts";

const MAX_NEXT_CALLS = 3;

/** Turns a finished walk into the report. */
export function conclude(query: Query, walk: Walk, sources: Sources): Investigation {
  arrange(walk.nodes, query);
  const causes = findCauses(walk.nodes, query);
  const { deepest, quoted, beneath, others } = causes;
  const lead = deepest ?? quoted?.node;
  const nodes = readingOrder(walk.nodes, lead);
  const onset = onsetOf(deepest);
  const chain = chainOf(nodes, lead, onset);
  const idOf = (node: Node): number => nodes.indexOf(node) + 1;
  const owners = [lead, beneath, ...lineage(lead), ...(deepest ? others : [])];
  const matches = rankMatches(walk, [
    ...owners.filter((node) => node !== undefined),
    undefined,
    ...(lead || quoted ? [] : nodes.filter((node) => !isSetAside(node))),
  ]);
  const gaps = gapsOf(walk, deepest !== undefined);
  const impacts = lineage(deepest?.extent ?? deepest).flatMap(
    ({ finding }) => impactOf(finding) ?? [],
  );
  const impact = maxBy(impacts, ({ failed, total }) => (total ? failed / total : 0));
  const near = findChanges(nodes, causes);
  const blamed = blameChange(deepest, near);
  const changes = describeChanges(
    uniqBy(blamed ? [blamed, ...near] : near, ({ node }) => node),
    idOf,
  );
  const [trigger] = changes;
  const isNotUnderstood = query.recognised.length + query.candidates.length === 0;
  return {
    query: query.text,
    query_kind: query.kind,
    recognised: query.recognised,
    ...(query.candidates.length > 0 && !deepest && { candidates: query.candidates }),
    verdict: [
      blamed ? BLAMED_ON_CHANGE : outcome(causes, query, walk),
      ...caveats(causes, gaps, idOf),
    ].join(" "),
    cause: deepest ? causeAt(deepest, idOf, blamed) : reportedCause(causes, idOf),
    ...(onset && { onset }),
    ...(impact && { impact }),
    changes,
    ...(trigger && { trigger: pick(trigger, ["link", "summary", "guess"]) }),
    ...(beneath && { possibly_deeper: causeAt(beneath, idOf) }),
    other_failures: others.map((node) => causeAt(node, idOf)),
    chain,
    timeline: timelineOf(chain),
    past_fixes: precedentsOf(matches, "past_fix", [450, 160]),
    similar_tickets: precedentsOf(matches, "similar_ticket", [200, 100, 100]),
    nothing_in: emptySearches(walk),
    unchecked: [
      ...gaps.map((gap) => toUnchecked(gap, sources)),
      ...(deepest ? [] : query.notLookedUp),
      ...query.unchecked,
    ],
    next_calls: [
      ...(isNotUnderstood ? sources.following({ kind: "overview" }).map(({ call }) => call) : []),
      ...nextCalls(walk, [lead, beneath, others[0]], matches, sources),
    ],
    page_only: nodes.map(({ finding }) => ({
      ...stepsOf(finding),
      ...(finding.role === "signal" && { series: finding.signal.series }),
    })),
  };
}

function describeChanges(
  near: readonly NearChange[],
  idOf: (node: Node) => number,
): NearbyChange[] {
  return near.flatMap(({ node, guess }) => {
    if (node.finding.role !== "change") return [];
    const { summary, change } = node.finding;
    return {
      link: idOf(node),
      summary: clipSummary(summary),
      guess,
      ...change,
      difference: change.difference ?? [],
    };
  });
}

function causeAt(node: Node, idOf: (node: Node) => number, blamed?: BlamedChange): Cause {
  if (blamed) {
    const what =
      blamed.how === "changed"
        ? "It, or something on the way to it,"
        : "Something that it depends on";
    const summary = `${clipSummary(node.finding.summary)} ${what} was ${blamed.how} just before.`;
    return { certainty: "guess", link: idOf(node), summary };
  }
  return {
    certainty: isGuess(node.edge) ? "guess" : "fact",
    link: idOf(node),
    ...shortSummaryAndError(node.finding),
    ...(isOnlySymptom(node) && { is_symptom: true }),
  };
}

function reportedCause({ quoted }: Causes, idOf: (node: Node) => number): Cause | null {
  if (!quoted) return null;
  const { node, error } = quoted;
  return {
    certainty: "reported",
    link: node ? idOf(node) : null,
    ...shortSummaryAndError({
      summary: node?.finding.summary ?? "The query quotes this error.",
      error,
    }),
  };
}

/** The failures in full, the best precedents in full, then tickets that were only mentioned. */
function nextCalls(
  walk: Walk,
  failures: (Node | undefined)[],
  matches: Match[],
  sources: Sources,
): ToolCall[] {
  const inFull = failures.flatMap((node) => {
    if (!node) return [];
    const own = sources.following(node.subject, node.window);
    return (
      own.find(({ call }) => call.tool === node.source.call.tool) ??
      own.find(({ server }) => server === node.source.server) ??
      own[0] ??
      node.source
    ).call;
  });
  const precedents = groupBy(matches, ({ finding }) => finding.kind).flatMap(([best]) => {
    const { about } = best.finding;
    const calls = sources.following(about ?? withoutStackTrace(best.error));
    return calls.find(({ server }) => server === best.source.server)?.call ?? [];
  });
  const mentioned = walk.steps
    .filter(({ clue, edge }) => isOnlyOffered(clue) && edge.parent && !walk.hasRead(clue))
    .flatMap(({ clue }) => sources.following(clue).map(({ call }) => call));
  const calls = [...inFull, ...precedents, ...mentioned];
  return uniqBy(calls, (call) => JSON.stringify(call)).slice(0, MAX_NEXT_CALLS);
}
