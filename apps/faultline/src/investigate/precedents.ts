import { type Clue, describeClue } from "@faultline-mcp/clues";
import { abbreviate } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import { clipSummary, excerpt } from "./excerpt.ts";
import type { Precedent } from "./report.ts";
import type { Node } from "./tree.ts";
import type { Match, Walk } from "./walk.ts";

/**
 * The matches for the errors of `owners`, in that order and each once. An undefined owner is the
 * query. What is part of this incident is no precedent for it.
 */
export function rankMatches(walk: Walk, owners: readonly (Node | undefined)[]): Match[] {
  const errors = owners.flatMap((owner) =>
    walk.steps.filter(({ edge }) => edge.parent === owner).map(({ clue }) => describeClue(clue)),
  );
  const given = walk.steps.filter(({ edge }) => !edge.parent).map(({ clue }) => describeClue(clue));
  const isOwn = (about?: Clue): boolean =>
    about !== undefined && (walk.hasRead(about) || given.includes(describeClue(about)));
  const ranked = errors
    .flatMap((key) => walk.matches.filter(({ error }) => describeClue(error) === key))
    .filter(({ finding }) => !isOwn(finding.about));
  return uniqBy(ranked, ({ finding: { about, summary } }) =>
    about ? describeClue(about) : summary,
  );
}

/** `rooms` has the characters of key lines for each precedent that is kept. */
export function precedentsOf(
  matches: readonly Match[],
  role: "past_fix" | "similar_ticket",
  rooms: readonly number[],
): Precedent[] {
  return matches
    .filter(({ finding }) => finding.kind === role)
    .slice(0, rooms.length)
    .map(({ finding, source, error }, index) => ({
      server: source.server,
      tool: source.call.tool,
      summary: clipSummary(finding.summary),
      guess: abbreviate(finding.guess ?? "matched by similar text", 120),
      matches: abbreviate(error.kind === "error" ? error.signature : describeClue(error), 200),
      lines: excerpt(finding.lines ?? [], rooms[index] ?? 0),
      ...(finding.time && { time: finding.time }),
    }));
}
