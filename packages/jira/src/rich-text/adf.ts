import { isTraceLine } from "@faultline-mcp/clues";
import { card, inlineText, labelled, macro, media, withMarks } from "./adf-inline.ts";
import { type AdfNode, attribute, childrenOf, toNode, walk } from "./adf-node.ts";
import {
  codeBlock,
  joinPieces,
  type Piece,
  prefixed,
  prose,
  tableRow,
  tableRule,
} from "./pieces.ts";

type Renderer = (node: AdfNode, depth: number) => Piece[];

/** Below this, a document keeps its text and code but not its structure. */
const MAX_DEPTH = 40;

export const BLOCK_NODES: ReadonlyMap<string, Renderer> = new Map<string, Renderer>([
  ["doc", contents],
  ["paragraph", contents],
  ["heading", heading],
  ["rule", () => prose("---")],
  ["codeBlock", listing],
  ["blockquote", (node, depth) => prefixed(contents(node, depth), "> ")],
  ["panel", panel],
  ["bulletList", (node, depth) => list(node, depth, () => "- ")],
  ["orderedList", (node, depth) => list(node, depth, (index) => `${startOf(node) + index}. `)],
  ["listItem", contents],
  ["taskList", checklist],
  ["taskItem", task],
  ["blockTaskItem", task],
  ["decisionList", checklist],
  ["decisionItem", (node, depth) => prefixed(contents(node, depth), "- Decision: ", "  ")],
  ["table", (node, depth) => renderTable(node, (cell) => block(cell, depth + 1))],
  ["tableRow", contents],
  ["tableHeader", contents],
  ["tableCell", contents],
  ["expand", expand],
  ["nestedExpand", expand],
  ["layoutSection", contents],
  ["layoutColumn", contents],
  ["mediaSingle", contents],
  ["mediaGroup", contents],
  ["media", (node) => prose(withMarks(media(node), node))],
  ["caption", contents],
  ["blockCard", (node) => prose(card(node))],
  ["embedCard", (node) => prose(card(node))],
  ["extension", (node) => prose(macro(node))],
  ["bodiedExtension", (node, depth) => [...prose(macro(node)), ...contents(node, depth)]],
  ["syncBlock", (node) => prose(labelled("synced block", attribute(node, "resourceId")))],
  ["bodiedSyncBlock", contents],
]);

/** Atlassian Document Format, which Jira Cloud uses, as Markdown. It takes any value. */
export function adfToMarkdown(document: unknown): string {
  return joinPieces(block(toNode(document), 0));
}

function block(node: AdfNode, depth: number): Piece[] {
  if (depth > MAX_DEPTH) return flattened(node);
  const render = BLOCK_NODES.get(node.type);
  return render ? render(node, depth) : [...prose(inlineText(node)), ...contents(node, depth)];
}

/** A node's children, with each run of inline ones as a paragraph. */
function contents(parent: AdfNode, depth: number): Piece[] {
  const parts: Piece[][] = [];
  let line = "";
  for (const node of childrenOf(parent)) {
    if (!BLOCK_NODES.has(node.type) && node.content.length === 0) {
      line += inlineText(node);
    } else {
      parts.push(paragraph(line), block(node, depth + 1));
      line = "";
    }
  }
  return withTracesJoined([...parts.flat(), ...paragraph(line)]);
}

function paragraph(text: string): Piece[] {
  // A pasted stack trace may arrive as one paragraph for each line.
  const isInTrace = /^\s/.test(text) || isTraceLine(text);
  return prose(text).map((piece) => ({ ...piece, isInTrace }));
}

function withTracesJoined(pieces: Piece[]): Piece[] {
  return pieces.map((piece, index) =>
    piece.isInTrace || pieces[index - 1]?.isInTrace ? tight(piece) : piece,
  );
}

function flattened(root: AdfNode): Piece[] {
  const isCode = ({ type }: AdfNode): boolean => type === "codeBlock";
  return [...walk(root, isCode)].flatMap((node) =>
    isCode(node) ? listing(node) : prose(inlineText(node)),
  );
}

function listing(node: AdfNode): Piece[] {
  const text = Array.from(walk(node), (part) => (part.type === "hardBreak" ? "\n" : part.text));
  return [codeBlock(text.join(""), attribute(node, "language"))];
}

function heading(node: AdfNode, depth: number): Piece[] {
  const level = Math.min(Math.max(Number(attribute(node, "level")) || 1, 1), 6);
  return prefixed(contents(node, depth), `${"#".repeat(level)} `, "");
}

function panel(node: AdfNode, depth: number): Piece[] {
  const kind = attribute(node, "panelType") || "note";
  return prefixed(prefixed(contents(node, depth), `[${kind}] `, ""), "> ");
}

function expand(node: AdfNode, depth: number): Piece[] {
  const title = attribute(node, "title");
  return [...prose(title && `**${title}**`), ...contents(node, depth)];
}

function list(node: AdfNode, depth: number, markerAt: (index: number) => string): Piece[] {
  const items = childrenOf(node).flatMap((item, index) => {
    const marker = markerAt(index);
    return prefixed(block(item, depth + 1), marker, " ".repeat(marker.length));
  });
  return compact(items);
}

function startOf(orderedList: AdfNode): number {
  const start = Number(attribute(orderedList, "order") || 1);
  return Number.isSafeInteger(start) ? start : 1;
}

/** Its items bring their own markers, and a nested list is their sibling. */
function checklist(node: AdfNode, depth: number): Piece[] {
  const items = childrenOf(node).flatMap((item) =>
    prefixed(block(item, depth + 1), item.type === node.type ? "  " : ""),
  );
  return compact(items);
}

function task(node: AdfNode, depth: number): Piece[] {
  const box = attribute(node, "state") === "DONE" ? "- [x] " : "- [ ] ";
  return prefixed(contents(node, depth), box, "  ");
}

function compact(pieces: Piece[]): Piece[] {
  return pieces.map((piece, index) => (index > 0 ? tight(piece) : piece));
}

function tight(piece: Piece): Piece {
  return { ...piece, isTight: true };
}

const WIDEST_SPAN = 50;

/** A Markdown cell has one line, so its code blocks are numbered and follow the table. */
function renderTable(table: AdfNode, render: (cell: AdfNode) => Piece[]): Piece[] {
  const listings: Piece[] = [];
  const inCell = (piece: Piece): string => {
    if (!piece.isCode) return piece.text.replaceAll("|", "\\|").replace(/\r\n?|\n/g, "<br>");
    listings.push(piece);
    return `(code ${listings.length})`;
  };
  const rows = layOut(table, (cell) => render(cell).map(inCell).join("<br>"));
  const [head = [], ...body] = rows;
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (columns === 0) return [];
  const titles = Array.from({ length: columns }, (_, index) => head[index] ?? "");
  return [
    ...prose([tableRow(titles), tableRule(columns), ...body.map(tableRow)].join("\n")),
    ...listings.flatMap((listing, index) => [{ text: `Code ${index + 1}:` }, listing]),
  ];
}

/** Leaves empty cells where a merged one reaches, so that values stay under their titles. */
function layOut(table: AdfNode, textOf: (cell: AdfNode) => string): string[][] {
  const takenUntil: number[] = [];
  return childrenOf(table).map((row, rowIndex) => {
    const cells: string[] = [];
    for (const cell of row.type === "tableRow" ? childrenOf(row) : [row]) {
      while ((takenUntil[cells.length] ?? 0) > rowIndex) cells.push("");
      for (let column = 0; column < span(cell, "colspan"); column++) {
        takenUntil[cells.length] = rowIndex + span(cell, "rowspan");
        cells.push(column === 0 ? textOf(cell) : "");
      }
    }
    return cells;
  });
}

function span(cell: AdfNode, name: string): number {
  return Math.min(Math.max(Number(attribute(cell, name)) || 1, 1), WIDEST_SPAN);
}
