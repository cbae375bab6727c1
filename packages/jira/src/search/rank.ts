import { isRecord, searchTerms } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { Issue } from "../client/wire.ts";
import { weightOf } from "./words.ts";

/** Puts first the tickets that hold most of the words, above all in their summary. Ties keep Jira's order. */
export function bestFirst(issues: Issue[], words: readonly string[]): Issue[] {
  return issues
    .map((issue) => ({ issue, score: scoreOf(issue, words) }))
    .sort((a, b) => b.score - a.score)
    .map(({ issue }) => issue);
}

function scoreOf({ fields }: Issue, words: readonly string[]): number {
  const summary = textIn(fields.summary);
  return 2 * weightIn(`${summary} ${textIn(fields.description)}`, words) + weightIn(summary, words);
}

function weightIn(text: string, words: readonly string[]): number {
  const spaced = (value: string): string => ` ${searchTerms(value).join(" ")} `;
  const held = spaced(text);
  return sumBy(words, (word) => (held.includes(spaced(word)) ? weightOf(word) : 0));
}

/** The bare words of plain text or of an ADF node. */
function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join(" ");
  return isRecord(value) ? textIn(value.text ?? value.content) : "";
}
