// Work that stops or slows down leaves no error. A change can explain it.
import type { Finding } from "@faultline-mcp/core";
import { isOnlySymptom } from "./causes.ts";
import type { NearChange } from "./onset.ts";
import { isSilence, symptomOf } from "./symptom.ts";
import type { Node } from "./tree.ts";

export interface BlamedChange extends NearChange {
  how: "disabled" | "removed" | "changed";
}

const DISABLES = /\bDisable[A-Z]|\benabled = false\b|\bstate = DISABLED\b/;
const REMOVES = /\b(?:Delete|Remove|Detach)[A-Z]|\bUnsubscribe\b/;

/** For slowness, the nearest of `changes`. For work that is not done, the nearest that switched something off. */
export function blameChange(
  figure: Node | undefined,
  changes: readonly NearChange[],
): BlamedChange | undefined {
  if (!figure || !changes[0]) return undefined;
  const symptom = symptomOf(figure.finding);
  if (symptom === "latency" && isOnlySymptom(figure)) return { ...changes[0], how: "changed" };
  if (symptom !== "backlog" && !isSilence(figure.finding)) return undefined;
  return changes.flatMap((change) => {
    const how = howItStops(change.node.finding);
    return how ? { ...change, how } : [];
  })[0];
}

function howItStops(finding: Finding): BlamedChange["how"] | undefined {
  if (finding.role !== "change") return undefined;
  const { what, difference = [] } = finding.change;
  if (DISABLES.test([what, ...difference].join("\n"))) return "disabled";
  return REMOVES.test(what) ? "removed" : undefined;
}
