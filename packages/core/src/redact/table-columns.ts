import { isSecret } from "./evidence.ts";
import type { Span } from "./marker.ts";
import { secretNameIn } from "./names.ts";

const RULE = /^\|[ :|-]+$/;

/** The cells under a heading such as "Password", in a table of Markdown or of Jira's markup. */
export function findColumnValues(text: string): Span[] {
  if (!text.includes("\n|")) return [];
  const spans: Span[] = [];
  let names: (string | undefined)[] = [];
  let [lineStart, previous] = [0, ""];
  for (const line of text.split("\n")) {
    if (!line.startsWith("|")) names = [];
    else if (line.startsWith("||")) names = namesIn(line);
    else if (RULE.test(line.trimEnd())) names = namesIn(previous);
    else {
      for (const [column, { 0: cell, index }] of [...line.matchAll(/[^|]+/g)].entries()) {
        const [name, value] = [names[column], withoutEmphasis(cell)];
        if (name === undefined || !isSecret({ name, value, tie: "loose" })) continue;
        const start = lineStart + index + cell.indexOf(value);
        spans.push({ start, end: start + value.length, kind: "secret" });
      }
    }
    lineStart += line.length + 1;
    previous = line;
  }
  return spans;
}

function namesIn(heading: string): (string | undefined)[] {
  return (heading.match(/[^|]+/g) ?? []).map((cell) => secretNameIn(withoutEmphasis(cell)));
}

function withoutEmphasis(cell: string): string {
  return cell.trim().replace(/^(`|\*{1,2})(.+)\1$/, "$2");
}
