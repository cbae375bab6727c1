import type { Clue } from "@faultline-mcp/clues";
import type { Finding, Impact, IncidentWindow, ToolCall } from "@faultline-mcp/core";
import { formatDuration } from "@faultline-mcp/core";
import { MINUTE } from "@faultline-mcp/core/internal";
import type { ChainLink } from "./report.ts";

/** A failure that causes another is seldom further from it than this. */
const SAME_MOMENT_MS = 2 * MINUTE;

/** A call, with the server that answers it. */
export interface Source {
  server: string;
  call: ToolCall;
  findsChanges?: boolean;
  takesLong?: boolean;
}

/** How one thing led to another. Without a parent, the query did. */
export interface Edge {
  parent: Node | undefined;
  why: string;
  guess: string | undefined;
}

/** A finding in the tree of what was read. */
export interface Node {
  finding: Finding;
  role: ChainLink["role"];
  subject: Clue;
  /** The clue that was followed, which its subject may be only a part of. */
  asked: Clue;
  source: Source;
  edge: Edge;
  /** The window with which it was read. */
  window: IncidentWindow;
  /** As its result, or one before it, showed. */
  onset: string | undefined;
  /** As its own result showed. */
  ownOnset: string | undefined;
  /** On one request's failure: how often, and since when, its resource has had the same error. */
  extent?: Node;
  /** Why it does not explain the symptom. */
  setAside?: string;
}

/** A node and everything that led to it, from the inside out. */
export function lineage(node: Node | undefined): Node[] {
  return node ? [node, ...lineage(node.edge.parent)] : [];
}

export function nodesUnder(above: Node, nodes: readonly Node[]): Node[] {
  return nodes.filter((node) => lineage(node.edge.parent).includes(above));
}

export function isGuess({ guess, parent }: Edge): boolean {
  return guess !== undefined || (parent !== undefined && isGuess(parent.edge));
}

export function isSetAside(node: Node): boolean {
  return lineage(node).some(({ setAside }) => setAside);
}

/** How many failures and signals lie on the way to a node, its own included. */
export function troubleDepth(node: Node | undefined): number {
  return lineage(node).filter(({ finding }) => showsTrouble(finding)).length;
}

export function impactOf(finding: Finding): Impact | undefined {
  return "impact" in finding ? finding.impact : undefined;
}

export function timeOf(finding: Finding): string | undefined {
  return finding.role === "signal" ? finding.signal.onset : finding.time;
}

/** Whether something is wrong here, so that what follows it in a result lies beneath it. */
export function showsTrouble({ role }: Finding): boolean {
  return role === "failure" || role === "signal";
}

/** One service often wraps or cuts the message of another. */
export function isSameError(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b) return false;
  const [first, second] = [a.replace(/…$/, ""), b.replace(/…$/, "")];
  return first.includes(second) || second.includes(first);
}

/** A log may name an unrelated run. Another error at another time makes the edge a guess. */
export function doubtIfUnrelated(edge: Edge, { role, time = "", error }: Finding): Edge {
  const above = edge.parent?.finding;
  if (edge.guess || role !== "failure" || above?.role !== "failure" || above.symptom) return edge;
  const apartMs = Math.abs(Date.parse(time) - Date.parse(above.time ?? ""));
  return apartMs > SAME_MOMENT_MS && !isSameError(error, above.error)
    ? { ...edge, guess: `it failed ${formatDuration(apartMs)} apart, so it may be other work` }
    : edge;
}

/**
 * Moves a node that was reached a second time, if the new way is surer or explains more: a trace
 * that a ticket names belongs beneath the invocation that logged its id.
 */
export function reparentIfBetter(node: Node, edge: Edge): void {
  if (lineage(edge.parent).includes(node)) return;
  const isBetter =
    isGuess(edge) === isGuess(node.edge)
      ? troubleDepth(edge.parent) > troubleDepth(node.edge.parent)
      : !isGuess(edge);
  if (isBetter) node.edge = edge;
}

/** Parents before their children, the way to `first` first, and changes and asides last. */
export function readingOrder(nodes: readonly Node[], first: Node | undefined): Node[] {
  const way = lineage(first).reverse();
  // Of a resource's healthy findings the text shows the first, which should be one that counts its work.
  const saysLittle = (node: Node): boolean =>
    node.finding.role === "healthy" &&
    !node.finding.isAsUsual &&
    !nodes.some(({ edge }) => edge.parent === node);
  const isMinor = (node: Node): number =>
    Number(node.role === "change" || isSetAside(node) || saysLittle(node));
  const beneath = (parent: Node | undefined): Node[] =>
    nodes
      .filter((node) => node.edge.parent === parent && !way.includes(node))
      .flatMap((node) => [node, ...beneath(node)]);
  const rest = [...lineage(first), undefined].flatMap(beneath);
  return [...way, ...rest.toSorted((a, b) => isMinor(a) - isMinor(b))];
}
