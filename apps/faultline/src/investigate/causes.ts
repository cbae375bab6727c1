import { isOnlyStatus } from "@faultline-mcp/clues";
import { HOUR } from "@faultline-mcp/core/internal";
import { leadsOf } from "./leads.ts";
import type { Query } from "./query.ts";
import { failureDepth, isGuess, isSameError, lineage, type Node } from "./tree.ts";

/** An error that is only quoted: by a node, or else by the query. */
export interface Quoted {
  error: string;
  node?: Node;
}

export interface Causes {
  /** The deepest failure, or a signal with none beneath it. Without either, `quoted` is all that there is. */
  deepest?: Node;
  quoted?: Quoted;
  /** A failure beneath the deepest that only a guess leads to. */
  beneath?: Node;
  others: Node[];
}

export function findCauses(nodes: readonly Node[], query: Query): Causes {
  const failures = nodes
    .filter(({ role }) => role === "failure")
    .sort((a, b) => failureDepth(b) - failureDepth(a));
  const facts = failures.filter(({ edge }) => !isGuess(edge));
  const quotes = quotedErrors(nodes, query);
  const confirmsQuote = (node: Node): boolean =>
    lineage(node).some(
      ({ role, finding }) =>
        role === "failure" && quotes.some(({ error }) => isSameError(error, finding.error)),
    );
  // A guess that shows another error than the reported one is likely another incident.
  const fitsAnyFailure = quotes.every(({ error }) => isOnlyStatus(error));
  const signals = unexplainedSignals(nodes, failures);
  const surest =
    deepestOfLatest(facts) ??
    signals.find(({ edge }) => !isGuess(edge)) ??
    failures.find((node) => fitsAnyFailure || confirmsQuote(node)) ??
    (fitsAnyFailure ? signals[0] : undefined);
  if (!surest) return { quoted: quotes[0], others: independent(failures, undefined) };
  const under = (above: Node): Node | undefined =>
    failures.find((node) => lineage(node.edge.parent).includes(above));
  // A failure that names no error explains less than what the same call matched beneath it.
  const next = surest.finding.error ? undefined : under(surest);
  const deepest = next?.source === surest.source ? next : surest;
  return {
    deepest,
    beneath: under(deepest),
    others: independent(facts.length > 0 ? facts : failures, deepest),
  };
}

/** The signals with no failure beneath them, such as throttling, deepest first. */
function unexplainedSignals(nodes: readonly Node[], failures: readonly Node[]): Node[] {
  return nodes
    .filter(
      (node) =>
        node.role === "signal" && !failures.some((failure) => lineage(failure).includes(node)),
    )
    .sort((a, b) => lineage(b).length - lineage(a).length);
}

/** The deepest failure of the latest incident: a ticket may also name one that was since fixed. */
function deepestOfLatest(facts: readonly Node[]): Node | undefined {
  const timeOf = (node: Node): number =>
    Date.parse(lineage(node).findLast(({ role }) => role === "failure")?.finding.time ?? "");
  return facts.find((node) => !facts.some((other) => timeOf(other) - timeOf(node) > HOUR));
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

/** The deepest failure of each other branch, each error once. `failures` come deepest first. */
function independent(failures: Node[], cause: Node | undefined): Node[] {
  const kept = cause ? [cause] : [];
  for (const node of failures) {
    const isExplained = kept.some(
      (other) =>
        lineage(other).includes(node) || isSameError(other.finding.error, node.finding.error),
    );
    if (!isExplained) kept.push(node);
  }
  return kept.filter((node) => node !== cause);
}
