import { type Clue, describeClue } from "@faultline-mcp/clues";
import { abbreviate, countOf } from "@faultline-mcp/core";
import { withoutStackTrace } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { Query } from "./query.ts";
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
  // What one service lacks is no gap if another has shown it.
  const open = [...walk.gaps, ...late].filter(
    ({ kind, step }) =>
      kind === "partial" || step.clue.kind === "error" || !isShownElsewhere(walk, step),
  );
  // A search that is down fails alike for every error.
  const keyOf = ({ step: { clue }, call, kind, reason }: Gap): string =>
    clue.kind === "error" ? `${kind} ${call?.tool}` : `${describeClue(clue)} ${reason}`;
  const weight = (gap: Gap): number => (mayHideCause(gap) ? Number(isGuess(gap.step.edge)) : 2);
  const isDown = ({ step }: Gap): boolean => open.some((gap) => gap.step === step && !gap.isAbsent);
  const deepestFirst = open
    .filter((gap) => !(gap.isAbsent && isDown(gap)))
    .sort((a, b) => failureDepth(b.step.edge.parent) - failureDepth(a.step.edge.parent));
  return uniqBy(deepestFirst, keyOf).sort((a, b) => weight(a) - weight(b));
}

function isShownElsewhere(walk: Walk, { clue, edge }: Gap["step"]): boolean {
  const key = describeClue(clue);
  return walk.nodes.some((node) => node !== edge.parent && describeClue(node.subject) === key);
}

/** A search for precedents that fails hides only precedents. */
export function mayHideCause({ step }: Pick<Gap, "step">): boolean {
  return step.clue.kind !== "error" && !step.precedentOf;
}

export function toUnchecked({ step, kind, reason, call }: Gap, sources: Sources): Unchecked {
  const short = sources
    .following(withoutStackTrace(step.clue))
    .find((other) => other.call.tool === call?.tool);
  return {
    what: nameOf(step.clue),
    kind,
    reason: abbreviate(reason, 300),
    ...(short && { call: short.call }),
  };
}

export function restOfQuery({ leftOut }: Query): Unchecked[] {
  const what = `${countOf(leftOut, "more clue")} in the query`;
  const reason = "It holds more than one investigation takes. Give the part that matters.";
  return leftOut > 0 ? [{ what, kind: "limit", reason }] : [];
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
