import { posix } from "node:path";
import { type Properties, readFrontMatter, unquote } from "./front-matter.ts";
import { plainText, trimBlankLines } from "./markdown.ts";
import { outlineOf, type Section, type SectionName } from "./sections.ts";

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;

export interface Note {
  /** The path from the root, with forward slashes. */
  id: string;
  /** `bug`, `research`, any other that the note declares, or `unknown`. */
  type: string;
  title: string;
  library?: string;
  versionsAffected?: string;
  status?: string;
  severity?: string;
  updated?: string;
  tags: string[];
  sections: Section[];
  /** Everything below the front matter. */
  body: string;
}

export async function parseNote(id: string, text: string): Promise<Note> {
  const { properties, body } = await readFrontMatter(plainText(text));
  const property = (key: string): string | undefined =>
    properties.get(key)?.join(", ").trim() || undefined;
  const { title: heading, sections } = outlineOf(body);
  const type =
    property("type")?.toLowerCase() ?? (looksLikeBug(id, heading, sections) ? "bug" : "unknown");
  const bugTitle = heading?.replace(/^bug:\s*/i, "");
  const title =
    property("title") ??
    (type === "bug" ? (bugTitle ?? property("topic")) : (property("topic") ?? heading));
  // A bug is read from its sections, so a heading that says more than the title joins them.
  if (bugTitle && !title?.includes(bugTitle)) sections.unshift({ heading: "", text: bugTitle });
  return {
    id,
    type,
    title: title || posix.parse(id).name.replace(/[-_]+/g, " "),
    library: property("library")?.toLowerCase(),
    versionsAffected: property("versionsaffected"),
    status: property("status")?.toLowerCase(),
    severity: property("severity")?.toLowerCase(),
    updated: property("updated") ?? property("created"),
    tags: tagsOf(properties),
    sections,
    body: trimBlankLines(body),
  };
}

export function sectionText(sections: readonly Section[], name: SectionName): string | undefined {
  return sections.find((section) => section.name === name)?.text;
}

function looksLikeBug(
  id: string,
  title: string | undefined,
  sections: readonly Section[],
): boolean {
  const has = (name: SectionName): boolean => sectionText(sections, name) !== undefined;
  const followsTemplate = has("symptom") && (has("fix") || has("rootCause"));
  return followsTemplate || /^bug:/i.test(title ?? "") || /^bugs\/(?!readme\.md$)/i.test(id);
}

/** Takes a list, `a, b`, `[a, b]` or `#a #b`. */
function tagsOf(properties: Properties): string[] {
  const written = properties.get("tags") ?? [];
  const tags = written.flatMap((text) => text.replace(/^\[(.*)\]$/, "$1").split(/[,;]|\s(?=#)/));
  return [...new Set(tags.map(normalTag))].filter((tag) => tag !== "");
}

export function normalTag(tag: string): string {
  return unquote(tag.trim()).replace(/^#/, "").toLowerCase();
}

export function isBug(note: Note): boolean {
  return note.type === "bug";
}
