// These cut text, so they are for text that has been masked.
import { formatNumber } from "@faultline-mcp/core";

const WORD_ENDS = [" ", "\n", "\t", '"', "。", "，", "、"];

/** The start of a text, in whole words: half an id would look like another. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = headOf(text, maxChars);
  return `${head} ${cutNote(text.length - head.length)}`.trimStart();
}

/** Keeps whole last lines too, since Python names an error at the end. */
export function clipMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = headOf(text, maxChars / 2);
  const lineStart = text.indexOf("\n", text.length - maxChars / 2);
  const tail = lineStart < 0 ? "" : text.slice(lineStart);
  return `${head} ${cutNote(text.length - head.length - tail.length)}${tail}`;
}

function headOf(text: string, maxChars: number): string {
  const start = text.slice(0, maxChars);
  return start.slice(0, Math.max(0, ...WORD_ENDS.map((end) => start.lastIndexOf(end)))).trimEnd();
}

function cutNote(count: number): string {
  return `[… ${formatNumber(count)} more characters]`;
}
