// The outcome in our own words: how sure it is, or why there is none.
import { abbreviate, code, countOf } from "@faultline-mcp/core";
import { type Causes, isOnlySymptom } from "./causes.ts";
import type { Query } from "./query.ts";
import { isFigure } from "./symptom.ts";
import { isGuess, lineage, type Node } from "./tree.ts";
import { mayHideCause } from "./unchecked.ts";
import type { Gap, Walk } from "./walk.ts";

const MOST_NAMED = 3;

export const BLAMED_ON_CHANGE = "No error was found, and only its time ties the change to this.";

export function outcome({ deepest, quoted }: Causes, query: Query, walk: Walk): string {
  if (deepest) return certaintyOf(deepest);
  if (quoted) return "The error is only quoted: no service confirmed it.";
  if (query.candidates.length > 0)
    return "None was picked, so no cause was looked for. Investigate the one that you mean.";
  if (query.recognised.length === 0) {
    const unknown = query.unknownNames.length > 0 ? `, such as ${some(query.unknownNames)}` : "";
    return (
      `Nothing in the query is known to a server that answered${unknown}. ` +
      "No alarm, metric or log was read, so no cause was looked for. " +
      'Give an exact name, an ARN, a link or an id, or ask "what is broken?".'
    );
  }
  const understood = `The query was read as ${some(query.recognised)}.`;
  return walk.nodes.length + walk.empty.length > 0
    ? `${understood} No cause was found in what was read.`
    : `${understood} No cause was found, as nothing could be read.`;
}

function certaintyOf(cause: Node): string {
  const guess = lineage(cause).findLast(({ edge }) => edge.guess)?.edge.guess;
  const doubt = guess ? `Not confirmed: ${abbreviate(guess, 160).replace(/\.$/, "")}.` : "";
  if (isOnlySymptom(cause)) return `No error that was read explains this figure. ${doubt}`.trim();
  if (doubt) return doubt;
  return isFigure(cause.finding)
    ? "No failure was found beneath this figure."
    : "This is the deepest failure that ids tie to the query.";
}

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).map(code).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function caveats(causes: Causes, gaps: Gap[], idOf: (node: Node) => number): string[] {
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
  ].filter((sentence) => typeof sentence === "string");
}
