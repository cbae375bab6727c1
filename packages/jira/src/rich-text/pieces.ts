import { fence } from "@faultline-mcp/core/internal";

/** A run of Markdown lines. Code is kept apart, since nothing may indent or quote it. */
export interface Piece {
  text: string;
  isCode?: boolean;
  /** No blank line goes before it. */
  isTight?: boolean;
  /** A paragraph that reads as part of a stack trace. */
  isInTrace?: boolean;
}

export function prose(text: string): Piece[] {
  return text.trim() ? [{ text }] : [];
}

export function codeBlock(text: string, language = ""): Piece {
  return { text: fence(text, language), isCode: true };
}

export function link(label: string, target: string): string {
  return label.trim() === "" || label === target ? `<${target}>` : `[${label}](${target})`;
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

export function tableRule(columns: number): string {
  return `|${"---|".repeat(columns)}`;
}

/** Starts the first line with `first` and the others with `rest`. Code stays at the margin. */
export function prefixed(pieces: readonly Piece[], first: string, rest = first): Piece[] {
  const needsOwnLine = first !== rest && (pieces.length === 0 || pieces[0]?.isCode);
  return (needsOwnLine ? [{ text: "" }, ...pieces] : pieces).map((piece, index) => {
    if (piece.isCode) return piece;
    const lines = piece.text.split("\n").join(`\n${rest}`);
    return { text: (index === 0 ? first : rest) + lines, isTight: piece.isTight };
  });
}

export function joinPieces(pieces: readonly Piece[]): string {
  return pieces
    .map(({ text, isTight }, index) => (index === 0 ? text : (isTight ? "\n" : "\n\n") + text))
    .join("");
}
