import type { ToolCall } from "@faultline-mcp/core";
import { abbreviate, countOf } from "@faultline-mcp/core";
import { groupBy, withoutStackTrace } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import { type Causes, findCauses } from "./causes.ts";
import { chainOf, stepsOf, timelineOf } from "./chain.ts";
import { clipSummary, shortSummaryAndError } from "./excerpt.ts";
import { isOnlyOffered } from "./leads.ts";
import { findTrigger, onsetOf } from "./onset.ts";
import { precedentsOf, rankMatches } from "./precedents.ts";
import type { Query } from "./query.ts";
import type { Cause, Investigation } from "./report.ts";
import type { Sources } from "./sources.ts";
import { isGuess, lineage, type Node, readingOrder } from "./tree.ts";
import { emptySearches, gapsOf, mayHideCause, toUnchecked } from "./unchecked.ts";
import type { Gap, Match, Walk } from "./walk.ts";

const MAX_NEXT_CALLS = 3;

/** Turns a finished walk into the report. */
export function conclude(query: Query, walk: Walk, sources: Sources): Investigation {
  const causes = findCauses(walk.nodes, query);
  const { deepest, quoted, beneath, others } = causes;
  const lead = deepest ?? quoted?.node;
  const nodes = readingOrder(walk.nodes, lead);
  const chain = chainOf(nodes, lead);
  const idOf = (node: Node): number => nodes.indexOf(node) + 1;
  const owners = [lead, beneath, ...lineage(lead), ...(deepest ? others : [])];
  const matches = rankMatches(walk, [
    ...owners.filter((node) => node !== undefined),
    undefined,
    ...(lead || quoted ? [] : nodes),
  ]);
  const gaps = gapsOf(walk);
  const onset = onsetOf(deepest);
  const impact = lineage(deepest)
    .map((node) => chain[idOf(node) - 1]?.impact)
    .find(Boolean);
  const trigger = findTrigger(nodes, deepest);
  return {
    query: query.text,
    query_kind: query.kind,
    verdict: [outcome(causes, matches, walk), ...caveats(causes, gaps, idOf)].join(" "),
    cause: deepest ? causeAt(deepest, idOf) : reportedCause(causes, idOf),
    ...(onset && { onset }),
    ...(impact && { impact }),
    ...(trigger && {
      trigger: {
        link: idOf(trigger.node),
        summary: clipSummary(trigger.node.finding.summary),
        guess: trigger.guess,
      },
    }),
    ...(beneath && { possibly_deeper: causeAt(beneath, idOf) }),
    other_failures: others.map((node) => causeAt(node, idOf)),
    chain,
    timeline: timelineOf(chain),
    past_fixes: precedentsOf(matches, "past_fix", [450, 160]),
    similar_tickets: precedentsOf(matches, "similar_ticket", [200, 100, 100]),
    nothing_in: emptySearches(walk),
    unchecked: [...gaps.map((gap) => toUnchecked(gap, sources)), ...query.unchecked],
    next_calls: nextCalls(walk, [lead, beneath, others[0]], matches, sources),
    page_only: nodes.map(({ finding }) => stepsOf(finding)),
  };
}

function causeAt(node: Node, idOf: (node: Node) => number): Cause {
  return {
    certainty: isGuess(node.edge) ? "guess" : "fact",
    link: idOf(node),
    ...shortSummaryAndError(node.finding),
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

function outcome({ deepest, quoted }: Causes, matches: Match[], { nodes, empty }: Walk): string {
  if (deepest) {
    const guess = lineage(deepest).findLast(({ edge }) => edge.guess)?.edge.guess;
    if (!guess && deepest.role === "signal")
      return "This figure moved, and no failure was found beneath it.";
    return guess
      ? `This is a guess: ${abbreviate(guess, 160).replace(/\.$/, "")}.`
      : "This is the deepest failure that ids tie to the query.";
  }
  if (quoted) return "The error is only quoted: no service confirmed it.";
  if (matches.length > 0) return "No cause was found, only notes or tickets with similar text.";
  return nodes.length + empty.length > 0
    ? "No cause was found in what was read."
    : "No cause was found, as nothing could be read.";
}

function caveats(causes: Causes, gaps: Gap[], idOf: (node: Node) => number): string[] {
  const { deepest, quoted, beneath, others } = causes;
  const hiding = new Set(gaps.filter(mayHideCause).map(({ step }) => step)).size;
  const consequence = deepest || quoted ? "the cause may lie deeper" : "a failure may lie there";
  const links = others.map((node) => `link ${idOf(node)}`).join(", ");
  const [other] = others;
  return [
    beneath && `A guess leads deeper, to link ${idOf(beneath)}.`,
    other &&
      (isGuess(other.edge)
        ? `A guess led to another failure, which may be unrelated: ${links}.`
        : `There is another failure, which this one does not explain: ${links}.`),
    hiding > 0 && `${countOf(hiding, "lead")} could not be checked in full, so ${consequence}.`,
    !gaps.every(mayHideCause) && "The search for past fixes and similar tickets is incomplete.",
  ].filter((sentence) => typeof sentence === "string");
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
