import { isOnlyStatus } from "@faultline-mcp/clues";
import { HOUR } from "@faultline-mcp/core/internal";
import { sortBy } from "es-toolkit";
import { leadsOf } from "./leads.ts";
import type { Query } from "./query.ts";
import { isFigure, symptomIn, symptomOf } from "./symptom.ts";
import {
  impactOf,
  isGuess,
  isSameError,
  isSetAside,
  lineage,
  type Node,
  nodesUnder,
  showsTrouble,
  timeOf,
  troubleDepth,
} from "./tree.ts";

/** An error that is only quoted: by a node, or else by the query. */
export interface Quoted {
  error: string;
  node?: Node;
}

export interface Causes {
  /** The deepest failure, or a figure with none beneath it. Without either, `quoted` is all that there is. */
  deepest?: Node;
  quoted?: Quoted;
  /** Trouble beneath the deepest that only a guess leads to. */
  beneath?: Node;
  others: Node[];
}

export function findCauses(nodes: readonly Node[], query: Query): Causes {
  const troubles = sortBy(
    nodes.filter((node) => showsTrouble(node.finding) && !isSetAside(node)),
    [
      ({ finding }) => Number(isFigure(finding)),
      (node) => Number(predatesOnset(node)),
      (node) => -troubleDepth(node),
      ({ finding }) => -(impactOf(finding)?.failed ?? 0),
    ],
  );
  const quotes = quotedErrors(nodes, query);
  const fitsAnyFailure = quotes.every(({ error }) => isOnlyStatus(error));
  // A guess that shows another error than the reported one is likely another incident.
  const credible = troubles.filter(
    (node) => !isGuess(node.edge) || fitsAnyFailure || confirmsQuote(node, quotes),
  );
  const facts = credible.filter(({ edge }) => !isGuess(edge));
  const starts = ofLatestIncident(facts.length > 0 ? facts : credible);
  const ends = starts.map((start) => descend(start, credible));
  const deepest = patternOf(ends.find(isExplanation) ?? ends[0]);
  if (!deepest) return { quoted: quotes[0], others: independent(troubles, undefined) };
  // What another tool found downstream of the same resource lies beneath its failure too.
  const figure = lineage(deepest).find(({ finding }) => isFigure(finding)) ?? deepest;
  const beneath = nodesUnder(figure, troubles).find(
    (node) =>
      isGuess(node.edge) &&
      !isSameError(node.finding.error, deepest.finding.error) &&
      (isDownstream(node, deepest) ||
        (lineage(node.edge.parent).includes(deepest) && symptomOf(node.finding) !== "errors")),
  );
  // Several resources may fail alike, each under a figure of its own.
  const alike = troubles.filter(({ finding }) => isSameError(finding.error, deepest.finding.error));
  const rest = (facts.length > 0 ? facts : troubles).filter(
    (node) => !isFigure(node.finding) || nodesUnder(node, alike).length === 0,
  );
  return { deepest, beneath, others: independent(rest, deepest) };
}

/** An error that came long before the figure above it moved is the last resort, as is all beneath it. */
function predatesOnset(node: Node): boolean {
  return lineage(node).some(({ role, finding, window }) => {
    const earlierMs = Date.parse(window.onset ?? "") - Date.parse(finding.time ?? "");
    return role === "failure" && finding.guess !== undefined && earlierMs > HOUR / 2;
  });
}

/** Goes down from a finding for as long as something beneath it explains more. */
function descend(node: Node, troubles: readonly Node[]): Node {
  const below = nodesUnder(node, troubles).filter((each) => explains(each, node));
  const next = below.find(({ edge }) => !isGuess(edge) && !isFigure(node.finding)) ?? below[0];
  return next ? descend(next, troubles) : node;
}

/** Where one run only shows the error that was counted above it, the count says more. */
function patternOf(run: Node | undefined): Node | undefined {
  const above = run?.edge.parent;
  const isCounted = above?.finding.guess && impactOf(above.finding);
  return isCounted && isSameError(above.finding.error, run?.finding.error) ? above : run;
}

function explains(lower: Node, upper: Node): boolean {
  const isTied = isGuess(lower.edge) === isGuess(upper.edge);
  // Throttling is a cause in itself. Any other figure only says that something is wrong.
  if (isFigure(upper.finding)) return isTied || !isExplanation(upper);
  const { error } = upper.finding;
  // A failure that names no error explains less than what the same call matched beneath it.
  if (!isFigure(lower.finding)) return isTied || (!error && lower.source === upper.source);
  // A limit or a delay lies behind a failure unless its error tells another story.
  const isOfLoad = !error || (symptomIn(error) ?? "errors") !== "errors";
  return isTied && isOfLoad && symptomOf(lower.finding) !== "errors";
}

function isExplanation({ finding }: Node): boolean {
  return !isFigure(finding) || symptomOf(finding) === "throttles";
}

/** A figure that shows the trouble, but neither why it came nor which dependency has it. */
export function isOnlySymptom({ finding }: Node): boolean {
  const symptom = symptomOf(finding);
  return !finding.about && symptom !== undefined && !["throttles", "saturation"].includes(symptom);
}

function isDownstream(node: Node, other: Node): boolean {
  const way = lineage(other);
  return lineage(node).some(
    (each) => isFigure(each.finding) && each.finding.about && !way.includes(each),
  );
}

/** A ticket may also name a failure that was since fixed, and an alarm may have fired for weeks. */
function ofLatestIncident(troubles: readonly Node[]): Node[] {
  const began = (node: Node): number => {
    const outermost = lineage(node).findLast(({ finding }) => showsTrouble(finding)) ?? node;
    return Date.parse(timeOf(outermost.finding) ?? "");
  };
  return troubles.filter((node) => !troubles.some((other) => began(other) - began(node) > HOUR));
}

function confirmsQuote(node: Node, quotes: readonly Quoted[]): boolean {
  return lineage(node).some(
    ({ role, finding }) =>
      role === "failure" && quotes.some(({ error }) => isSameError(error, finding.error)),
  );
}

function quotedErrors(nodes: readonly Node[], query: Query): Quoted[] {
  const inReports = nodes
    .filter(({ role, edge }) => role === "report" && !isGuess(edge))
    .flatMap((node) =>
      leadsOf(node.finding, true).flatMap(({ clue }) =>
        clue.kind === "error" ? { error: clue.signature, node } : [],
      ),
    );
  return [...query.errors.map((error) => ({ error })), ...inReports];
}

/** The deepest trouble of each other branch, each error once. `troubles` come deepest first. */
function independent(troubles: readonly Node[], cause: Node | undefined): Node[] {
  const kept = cause ? [cause] : [];
  for (const node of troubles) {
    const isExplained = kept.some(
      (other) =>
        lineage(other).includes(node) ||
        isSameError(other.finding.error, node.finding.error) ||
        (isFigure(node.finding) && sharesSymptom(node, other)),
    );
    if (!isExplained) kept.push(node);
  }
  return kept.filter((node) => node !== cause);
}

/** Figures that one symptom led to are of one incident. */
function sharesSymptom(figure: Node, other: Node): boolean {
  return lineage(figure).some(
    (node) => showsTrouble(node.finding) && lineage(other).includes(node),
  );
}
