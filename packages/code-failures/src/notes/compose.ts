import { FaultlineError } from "@faultline-mcp/core";
import {
  type PropertyChanges,
  readFrontMatter,
  reviseFrontMatter,
  writeFrontMatter,
} from "./front-matter.ts";
import { plainText, trimBlankLines } from "./markdown.ts";
import { declaresReference } from "./note.ts";
import { outlineOf, reviseSections, type SectionTexts, writeSections } from "./sections.ts";

interface Draft {
  title: string;
  tags?: string[];
}

interface BugDraft extends Draft {
  library: string;
  versionsAffected?: string;
  severity?: string;
  symptom: string;
  rootCause: string;
  fix: string;
  prevention?: string;
}

interface ReferenceDraft extends Draft {
  content: string;
}

export async function composeBug(bug: BugDraft): Promise<string> {
  const title = bugTitle(bug);
  const frontMatter = await writeFrontMatter({
    type: "bug",
    title: survivesAsHeading(title) ? undefined : title,
    library: singleSpaced(bug.library),
    versions_affected: singleSpaced(bug.versionsAffected ?? "unknown"),
    status: "confirmed",
    severity: bug.severity ?? "medium",
    created: today(),
    ...updatedAndTags(bug),
  });
  const sections = writeSections({ ...sectionTexts(bug), discovered: today() });
  return `${frontMatter}\n# BUG: ${title}\n\n${sections}`;
}

export async function composeReference(reference: ReferenceDraft): Promise<string> {
  const frontMatter = await writeFrontMatter({
    type: "research",
    topic: singleSpaced(reference.title),
    status: "evergreen",
    created: today(),
    ...updatedAndTags(reference),
  });
  return `${frontMatter}\n${asBlock(reference.content)}\n`;
}

/** An older note, with what the draft gives in place of what it had. The rest stays as written. */
export async function reviseBug(older: string, bug: BugDraft): Promise<string> {
  const { properties, source, body } = await readFrontMatter(plainText(older));
  const title = bugTitle(bug);
  const frontMatter = await reviseFrontMatter(source, {
    type: "bug",
    title: survivesAsHeading(title) && !properties.has("title") ? undefined : title,
    library: singleSpaced(bug.library),
    versions_affected: bug.versionsAffected && singleSpaced(bug.versionsAffected),
    severity: bug.severity,
    ...updatedAndTags(bug),
  });
  const texts = sectionTexts(bug);
  const revised = reviseSections(body, `BUG: ${title}`, texts);
  const { sections } = outlineOf(revised);
  const readsBack = Object.entries(texts).every(
    ([name, text]) => !text || sections.some((it) => it.name === name && it.text.startsWith(text)),
  );
  if (!readsBack) {
    throw new FaultlineError(
      "invalid_input",
      "The older note's headings or an unclosed code fence would break up the new text. Nothing was written. Edit the file, or choose another name.",
    );
  }
  return withLineEndsOf(older, frontMatter, revised);
}

/** A reference's content is its whole body, so it is the front matter that is kept. */
export async function reviseReference(older: string, reference: ReferenceDraft): Promise<string> {
  const { properties, source } = await readFrontMatter(plainText(older));
  const title = singleSpaced(reference.title);
  const isReference = declaresReference(properties);
  const frontMatter = await reviseFrontMatter(source, {
    type: isReference ? undefined : "research",
    title: properties.has("title") ? title : undefined,
    topic: title,
    ...updatedAndTags(reference),
  });
  return withLineEndsOf(older, frontMatter, `${asBlock(reference.content)}\n`);
}

/** Keeps the older note's line ends, so that a diff shows only what changed. */
function withLineEndsOf(older: string, frontMatter: string, body: string): string {
  const text = `${frontMatter}\n${body}`;
  return /^[^\n]*\r\n/.test(older) ? text.replaceAll("\n", "\r\n") : text;
}

function bugTitle({ title }: Draft): string {
  return singleSpaced(title).replace(/^bug:\s*/i, "");
}

/** Markdown drops a `#` at the end of a heading, so such a title also goes in the front matter. */
function survivesAsHeading(title: string): boolean {
  return !/(?:^|\s)#+$/.test(title);
}

function sectionTexts({ symptom, rootCause, fix, prevention }: BugDraft): SectionTexts {
  return {
    symptom: asBlock(symptom),
    rootCause: asBlock(rootCause),
    fix: asBlock(fix),
    prevention: prevention && asBlock(prevention),
  };
}

function updatedAndTags({ tags }: Draft): PropertyChanges {
  return { updated: today(), tags: tags?.map(singleSpaced) };
}

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** A NUL would make the file read as binary, so it is spelt out. */
export function asBlock(text: string): string {
  return trimBlankLines(plainText(text)).replaceAll("\0", "\\0");
}

export function singleSpaced(text: string): string {
  return asBlock(text).replace(/\s+/g, " ").trim();
}
