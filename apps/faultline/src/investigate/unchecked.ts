import { type Clue, describeClue, kindOf, packageFor } from "@faultline-mcp/clues";
import { abbreviate } from "@faultline-mcp/core";
import { withoutStackTrace } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import { isSearch } from "./leads.ts";
import type { EmptySearch, Unchecked } from "./report.ts";
import type { Sources } from "./sources.ts";
import { isGuess, isSetAside, troubleDepth } from "./tree.ts";
import type { Gap, Walk } from "./walk.ts";

/** What was not checked, each once, with what could hide the cause first. */
export function gapsOf(walk: Walk, hasCause: boolean): Gap[] {
  const late = walk.wanted
    .filter(({ step }) => !step.extentOf)
    .map(
      (visit): Gap => ({
        ...visit,
        kind: "limit",
        reason: "The time or the calls allowed ran out.",
      }),
    );
  const open = [...walk.gaps, ...late].filter(
    (gap) => bearsOnClue(gap, hasCause) && !isShownElsewhere(walk, gap),
  );
  // A source that is denied or down fails alike for every clue, and a search for every error.
  const keyOf = ({ step: { clue }, source, kind, reason }: Gap): string => {
    if (isSearch(clue)) return `${kind} ${source?.call.tool}`;
    return kind === "failed" || kind === "partial" ? reason : `${describeClue(clue)} ${reason}`;
  };
  const weight = (gap: Gap): number => (mayHideCause(gap) ? Number(isGuess(gap.step.edge)) : 2);
  const isDown = ({ step }: Gap): boolean => open.some((gap) => gap.step === step && !gap.isAbsent);
  const deepestFirst = open
    .filter((gap) => !(gap.isAbsent && isDown(gap)))
    .sort((a, b) => troubleDepth(b.step.edge.parent) - troubleDepth(a.step.edge.parent));
  return uniqBy(deepestFirst, keyOf).sort((a, b) => weight(a) - weight(b));
}

/** A server that is off is worth a hint only if the cause may lie there. */
function bearsOnClue({ kind, step, isAbsent }: Gap, hasCause: boolean): boolean {
  const { parent, guess } = step.edge;
  // A resource that was only guessed at need not exist.
  if (isAbsent && hasCause && isGuess(step.edge) && kindOf(step.clue).isResource) return false;
  if (parent && isSetAside(parent)) return false;
  // A bare id in the query could be of several servers.
  const isDoubtful = guess !== undefined || (!parent && !packageFor(step.clue));
  return kind !== "off" || !(hasCause && isDoubtful);
}

/** A trace that one service lacks is no gap if another has it. Each tool's view of a resource counts. */
function isShownElsewhere(walk: Walk, { step, kind, isAbsent }: Gap): boolean {
  const { clue, edge } = step;
  if (kind === "partial" || isSearch(clue)) return false;
  const isOneThing = isAbsent || kind === "off" || kindOf(clue).isPerRequest;
  return walk.nodes.some(
    (node) =>
      node !== edge.parent &&
      node.role !== "change" &&
      describeClue(node.subject) === describeClue(clue) &&
      (isOneThing || (node.asked !== clue && node.role === "failure" && !step.isOwner)),
  );
}

export function isForPrecedents({ step }: Pick<Gap, "step">): boolean {
  return isSearch(step.clue) || step.precedentOf !== undefined;
}

/** A search for precedents or changes that fails hides only those. */
export function mayHideCause(gap: Gap): boolean {
  return !isForPrecedents(gap) && !gap.source?.findsChanges;
}

export function toUnchecked({ step, kind, reason, source }: Gap, sources: Sources): Unchecked {
  const short = sources
    .following(withoutStackTrace(step.clue), step.window)
    .find((other) => other.call.tool === source?.call.tool);
  return {
    what: nameOf(step.clue),
    kind,
    reason: abbreviate(reason, 300),
    ...(short && { call: short.call }),
  };
}

export function emptySearches(walk: Walk): EmptySearch[] {
  const telling = walk.empty.filter(
    ({ step: { edge } }) => !edge.parent || !isSetAside(edge.parent),
  );
  return telling.map(({ step, source }) => ({
    server: source.server,
    tool: source.call.tool,
    what: nameOf(step.clue),
  }));
}

function nameOf(clue: Clue): string {
  return clue.kind === "error"
    ? `the text "${abbreviate(clue.signature, 80)}"`
    : abbreviate(describeClue(clue), 200);
}
