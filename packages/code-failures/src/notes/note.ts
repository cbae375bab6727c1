import { posix } from "node:path";
import { type Properties, readFrontMatter, unquote } from "./front-matter.ts";
import { plainText, trimBlankLines } from "./markdown.ts";
import { obsoleteMark } from "./obsolete.ts";
import { meaningOf, type SectionName } from "./section-names.ts";
import { outlineOf, type Section } from "./sections.ts";

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;

const BUG_TYPE =
  /^(?:bug|bug ?fix|defect|incident|post ?mortem|rca|outage|(?:known )?issue|problem|troubleshooting)s?(?: (?:report|review))?$/;
/** Types that tools give to every note, and that say nothing of this one. */
const GENERAL_TYPE = /^(?:note|page|post|doc|document)s?$/;
const BUG_FOLDER = /(?:^|\/)(?:bugs|incidents|post-?mortems|rcas?|known-issues)\//i;
const BUG_TITLE =
  /^bug:|\bpost[ -]?mortem\b|^(?:incident|outage|rca)(?: report| review)?(?::| [-–—#\d])/i;
/** A page about such notes, which is not one of them. */
const ABOUT_BUGS = /\b(?:template|process|guide|how to|policy)\b/i;
const FOLDER_PAGE = /(?:^|\/)_?(?:readme|index|template)\.\w+$/i;

export interface Note {
  /** Set when the note is marked as no longer true, to the words that say so. */
  obsolete?: string;
  /** The path from the root, with forward slashes. */
  id: string;
  /** `bug`, `research`, any other that the note declares, or `unknown`. */
  type: string;
  title: string;
  aliases?: string[];
  description?: string;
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
  const declared = property("type")?.toLowerCase();
  const tags = tagsOf(properties);
  const isUndeclaredBug =
    (!declared || GENERAL_TYPE.test(declared)) &&
    (hasBugSections(sections) || isFiledAsBug(id, property("title") ?? heading ?? "", tags));
  const type = isUndeclaredBug ? "bug" : (declared ?? "unknown");
  const bugTitle = heading?.replace(/^bug:\s*/i, "");
  const title =
    property("title") ??
    (isBug({ type }) ? (bugTitle ?? property("topic")) : (property("topic") ?? heading));
  // A bug is read from its sections, so a heading that says more than the title joins them.
  if (bugTitle && !title?.includes(bugTitle)) sections.unshift({ heading: "", text: bugTitle });
  return {
    obsolete: obsoleteMark(property, title ?? "", tags, sections),
    id,
    type,
    title: title || posix.parse(id).name.replace(/[-_]+/g, " "),
    aliases: listOf(properties.get("aliases") ?? properties.get("alias")),
    description: property("description") ?? property("summary"),
    library: property("library")?.toLowerCase(),
    versionsAffected: property("versionsaffected"),
    status: property("status")?.toLowerCase(),
    severity: property("severity")?.toLowerCase(),
    updated: property("updated") ?? property("created"),
    tags,
    sections,
    body: trimBlankLines(body),
  };
}

export function sectionText(sections: readonly Section[], name: SectionName): string | undefined {
  return sections.find((section) => section.name === name)?.text;
}

/** Two of symptom, cause and fix. A guide may have a Summary and a Workaround, so those fall short. */
function hasBugSections(sections: readonly Section[]): boolean {
  const wordingOf = (wanted: SectionName): string | undefined => {
    const section = sections.find(({ name }) => name === wanted);
    return section && meaningOf(section.heading)?.wording;
  };
  const found = [wordingOf("symptom"), wordingOf("rootCause"), wordingOf("fix")];
  const [symptom, cause] = found.map((wording) => wording && wording !== "loose");
  const count = found.filter(Boolean).length;
  return (count >= 2 && Boolean(symptom || cause)) || (count === 3 && found[2] !== "loose");
}

function isFiledAsBug(id: string, title: string, tags: readonly string[]): boolean {
  if (/^bug:/i.test(title) || /^bugs\/(?!readme\.\w+$)/i.test(id)) return true;
  const isTagged = tags.some((tag) => /^(?:post-?mortem|incident|rca)$/.test(tag));
  const isAboutBugs = ABOUT_BUGS.test(title) || FOLDER_PAGE.test(id);
  return (isTagged || BUG_FOLDER.test(id) || BUG_TITLE.test(title)) && !isAboutBugs;
}

/** In invalid YAML, `[a, b]` is read as one value. */
function listOf(values: readonly string[] = []): string[] | undefined {
  const items = values.flatMap((text) => /^\[(.*)\]$/.exec(text)?.[1]?.split(",") ?? text);
  const list = items.map((item) => unquote(item.trim())).filter(Boolean);
  return list.length > 0 ? list : undefined;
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

export function isBug({ type }: Pick<Note, "type">): boolean {
  return BUG_TYPE.test(type.replace(/[_-]/g, " "));
}

/** Whether the type alone keeps a note among the references, whatever its headings. */
export function declaresReference(properties: Properties): boolean {
  const type = properties.get("type")?.join().toLowerCase();
  return Boolean(type && !GENERAL_TYPE.test(type) && !isBug({ type }));
}
