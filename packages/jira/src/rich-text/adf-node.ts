import { isRecord } from "@faultline-mcp/core/internal";

/** A node or a mark of the Atlassian Document Format, with every part present. */
export interface AdfNode {
  type: string;
  text: string;
  attrs: Record<string, unknown>;
  marks: unknown[];
  content: unknown[];
}

/** Reads anything as a node, so that a malformed document loses only its malformed parts. */
export function toNode(value: unknown): AdfNode {
  if (typeof value === "string") return toNode({ type: "text", text: value });
  const { type, text, attrs, marks, content } = isRecord(value) ? value : { content: value };
  return {
    type: scalarText(type),
    text: scalarText(text),
    attrs: isRecord(attrs) ? attrs : {},
    marks: Array.isArray(marks) ? marks : [],
    content: listOf(content),
  };
}

export function childrenOf(node: AdfNode): AdfNode[] {
  return node.content.map(toNode);
}

/** The first of these attributes that holds text or a number. */
export function attribute({ attrs }: AdfNode, ...names: string[]): string {
  return names.map((name) => scalarText(attrs[name])).find(Boolean) ?? "";
}

/** A node and all below it, in reading order and without recursion. */
export function* walk(root: AdfNode, isLeaf?: (node: AdfNode) => boolean): Generator<AdfNode> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    if (isLeaf?.(node)) continue;
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
}

function listOf(content: unknown): unknown[] {
  if (Array.isArray(content)) return content;
  return isRecord(content) || typeof content === "string" ? [content] : [];
}

function scalarText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
