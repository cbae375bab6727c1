import { describeClue } from "@faultline-mcp/clues";
import type { Finding, TimedStep } from "@faultline-mcp/core";
import { abbreviate } from "@faultline-mcp/core";
import { formatRounded, MINUTE } from "@faultline-mcp/core/internal";
import { uniq } from "es-toolkit";
import { clipSummary, excerpt, shortSummaryAndError } from "./excerpt.ts";
import type { ChainLink, LinkSteps, TimelineEntry } from "./report.ts";
import { isGuess, lineage, type Node, showsTrouble } from "./tree.ts";

/** Characters of key lines: for the cause, and for all other links together and each. */
const ROOM = { cause: 900, others: 900, each: 700 };
/** The timeline needs no more of an id than tells it from others: its link has the whole. */
const LONG_ID = /\b([0-9a-f]{8})[0-9a-f-]{24,28}\b/g;
const TOLD_ONSET = /(?:, starting at| since|(?<=\brose .{0,200}) at) (\d{4}-[\d-]+T[\d:.]+Z)/g;
const MAX_STEPS = 40;
const MAX_STEPS_OFF_CAUSE = 12;

export function chainOf(
  nodes: readonly Node[],
  cause: Node | undefined,
  onset?: string,
): ChainLink[] {
  const quoting = nodes.filter(
    (node) =>
      node !== cause && node.role !== "change" && !node.setAside && node.finding.lines?.length,
  );
  const share = Math.min(ROOM.each, Math.max(120, Math.floor(ROOM.others / quoting.length)));
  return nodes.map((node, index) => {
    const { finding, source, edge } = node;
    const { error } = finding;
    const { time = finding.time, keyLines = [], ...figures } = figuresOf(finding);
    const aside = showsTrouble(finding) && lineage(node).find((each) => each.setAside)?.setAside;
    const guess = edge.guess ?? (isGuess(edge) ? "reached through a guess" : undefined);
    return {
      id: index + 1,
      parent: edge.parent ? nodes.indexOf(edge.parent) + 1 : null,
      role: node.role,
      server: source.server,
      tool: source.call.tool,
      read: abbreviate(describeClue(node.asked), 120),
      why: abbreviate(edge.why, 120),
      certainty: guess === undefined ? "fact" : "guess",
      ...(guess && { guess: abbreviate(guess, 160) }),
      ...shortSummaryAndError(
        node === cause || finding.role !== "signal"
          ? finding
          : { ...finding, summary: withoutOnset(finding.summary, onset) },
      ),
      lines: excerpt(
        uniq([...keyLines, ...(finding.lines ?? [])]),
        node === cause ? ROOM.cause : share,
        error,
      ),
      ...(time && { time }),
      ...figures,
      ...(aside && { set_aside: aside }),
      ...stepsOf(finding, node === cause ? MAX_STEPS : MAX_STEPS_OFF_CAUSE),
    };
  });
}

/** The report opens with the onset, so a figure that moved in that minute need not repeat it. */
function withoutOnset(summary: string, onset: string | undefined): string {
  return summary.replace(TOLD_ONSET, (phrase, time: string) =>
    isAtOnset(time, onset) ? "" : phrase,
  );
}

export function isAtOnset(time: string, onset: string | undefined): boolean {
  const toMinute = (each: string): number => Math.floor(Date.parse(each) / MINUTE);
  return onset !== undefined && toMinute(time) === toMinute(onset);
}

/** What only one role of finding has, as fields of its link and as lines to show. */
function figuresOf(
  finding: Finding,
): Pick<ChainLink, "impact" | "signal" | "change" | "time"> & { keyLines?: string[] } {
  switch (finding.role) {
    case "signal": {
      const { series: _series, ...signal } = finding.signal;
      const { what, from, to, unit, onset } = signal;
      const moved = `${what}: ${formatRounded(from)} -> ${formatRounded(to)}${unit ? ` ${unit}` : ""}`;
      const { impact } = finding;
      return { signal, time: onset, keyLines: [moved], ...(impact && { impact }) };
    }
    case "change": {
      const { change } = finding;
      const { what, who, when, difference = [] } = change;
      return { change, time: when, keyLines: [who ? `${what}, by ${who}` : what, ...difference] };
    }
    case "failure":
      return finding.impact ? { impact: finding.impact } : {};
    case "healthy":
      return finding.read ? { keyLines: [`Read: ${finding.read}`] } : {};
    default:
      return {};
  }
}

/** The way to the cause, the ways to other failed steps, then the shallowest of the rest. */
export function stepsOf({ steps: all, stepsLeftOut = 0 }: Finding, max = Infinity): LinkSteps {
  if (!all) return {};
  const toFailures: TimedStep[] = [];
  const path: TimedStep[] = [];
  for (const step of all) {
    path.splice(step.depth, path.length, step);
    if (step.is_cause) toFailures.unshift(...path);
    else if (step.failed) toFailures.push(...path);
  }
  const byDepth = all.toSorted((a, b) => a.depth - b.depth);
  const kept = new Set([...new Set([...toFailures, ...byDepth])].slice(0, max));
  const leftOut = stepsLeftOut + all.length - kept.size;
  return {
    steps: all
      .filter((step) => kept.has(step))
      .map((step) => ({ ...step, name: abbreviate(step.name, 60) })),
    ...(leftOut > 0 && { steps_left_out: leftOut }),
  };
}

/** Within one instant, the deeper link comes first, as a cause precedes its effect. */
export function timelineOf(chain: readonly ChainLink[]): TimelineEntry[] {
  return chain
    .flatMap(({ id, time, summary }) =>
      time ? { time, link: id, summary: clipSummary(summary.replace(LONG_ID, "$1…"), 100) } : [],
    )
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time) || b.link - a.link);
}
