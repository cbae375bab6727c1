// Work that stops arriving, or is no longer taken, leaves no error. A change can explain it.
import type { Finding } from "@faultline-mcp/core";
import type { NearChange } from "./onset.ts";
import { isSilence, symptomOf } from "./symptom.ts";
import type { Node } from "./tree.ts";

export interface Stop extends NearChange {
  how: "disabled" | "removed";
}

const DISABLES = /\bDisable[A-Z]|\benabled = false\b|\bstate = DISABLED\b/;
const REMOVES = /\b(?:Delete|Remove|Detach)[A-Z]|\bUnsubscribe\b/;

/** The nearest of `changes` that switched something off, if `figure` is of work that is not done. */
export function findStop(
  figure: Node | undefined,
  changes: readonly NearChange[],
): Stop | undefined {
  if (!figure || !(isSilence(figure.finding) || symptomOf(figure.finding) === "backlog")) {
    return undefined;
  }
  return changes.flatMap((change) => {
    const how = howItStops(change.node.finding);
    return how ? { ...change, how } : [];
  })[0];
}

function howItStops(finding: Finding): Stop["how"] | undefined {
  if (finding.role !== "change") return undefined;
  const { what, difference = [] } = finding.change;
  if (DISABLES.test([what, ...difference].join("\n"))) return "disabled";
  return REMOVES.test(what) ? "removed" : undefined;
}
