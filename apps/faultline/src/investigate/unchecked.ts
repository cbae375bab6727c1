import { type Clue, describeClue } from "@faultline-mcp/clues";
import { abbreviate } from "@faultline-mcp/core";
import { withoutStackTrace } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import { isSearch } from "./leads.ts";
import type { EmptySearch, Unchecked } from "./report.ts";
import type { Sources } from "./sources.ts";
import { failureDepth, isGuess } from "./tree.ts";
import type { Gap, Walk } from "./walk.ts";

/** What was not checked, each once, with what could hide the cause first. */
export function gapsOf(walk: Walk): Gap[] {
  const late = walk.wanted.map(
    ({ step, source }): Gap => ({
      step,
      kind: "limit",
      reason: "The time or the calls allowed ran out.",
      call: source.call,
    }),
  );
  // A trace that one service lacks is no gap if another has it. A figure or a change is not enough.
  const open = [...walk.gaps, ...late].filter(
    ({ kind, step }) => kind === "partial" || isSearch(step.clue) || !isShownElsewhere(walk, step),
  );
  // A search that is down fails alike for every error.
  const keyOf = ({ step: { clue }, call, kind, reason }: Gap): string =>
    isSearch(clue) ? `${kind} ${call?.tool}` : `${describeClue(clue)} ${reason}`;
  const weight = (gap: Gap): number => (mayHideCause(gap) ? Number(isGuess(gap.step.edge)) : 2);
  const isDown = ({ step }: Gap): boolean => open.some((gap) => gap.step === step && !gap.isAbsent);
  const deepestFirst = open
    .filter((gap) => !(gap.isAbsent && isDown(gap)))
    .sort((a, b) => failureDepth(b.step.edge.parent) - failureDepth(a.step.edge.parent));
  return uniqBy(deepestFirst, keyOf).sort((a, b) => weight(a) - weight(b));
}

function isShownElsewhere(walk: Walk, { clue, edge }: Gap["step"]): boolean {
  const key = describeClue(clue);
  return walk.nodes.some(
    (node) =>
      node !== edge.parent &&
      node.role !== "signal" &&
      node.role !== "change" &&
      describeClue(node.subject) === key,
  );
}

/** A search for precedents that fails hides only precedents. */
export function mayHideCause({ step }: Pick<Gap, "step">): boolean {
  return !isSearch(step.clue) && !step.precedentOf;
}

export function toUnchecked({ step, kind, reason, call }: Gap, sources: Sources): Unchecked {
  const short = sources
    .following(withoutStackTrace(step.clue), step.window)
    .find((other) => other.call.tool === call?.tool);
  return {
    what: nameOf(step.clue),
    kind,
    reason: abbreviate(reason, 300),
    ...(short && { call: short.call }),
  };
}

export function emptySearches(walk: Walk): EmptySearch[] {
  return walk.empty.map(({ step, source }) => ({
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
