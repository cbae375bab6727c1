import { writeFrontMatter } from "./front-matter.ts";
import { escapeStructure, plainText, trimBlankLines } from "./markdown.ts";
import { isReservedHeading, SECTION_TITLES, type SectionName } from "./sections.ts";

interface Draft {
  title: string;
  tags?: string[];
}

interface BugDraft extends Draft {
  library: string;
  versionsAffected: string;
  severity: string;
  symptom: string;
  rootCause: string;
  fix: string;
  prevention?: string;
}

export async function composeBug(bug: BugDraft): Promise<string> {
  const title = singleSpaced(bug.title).replace(/^bug:\s*/i, "");
  const frontMatter = await writeFrontMatter({
    type: "bug",
    // A heading drops a `#` at its end.
    title: /(?:^|\s)#+$/.test(title) ? title : undefined,
    library: singleSpaced(bug.library),
    versions_affected: singleSpaced(bug.versionsAffected),
    status: "confirmed",
    severity: bug.severity,
    ...datesAndTags(bug),
  });
  const sections = [
    section("symptom", bug.symptom),
    section("rootCause", bug.rootCause),
    section("fix", bug.fix),
    section("prevention", bug.prevention),
    section("discovered", today()),
  ];
  return `${frontMatter}\n# BUG: ${title}\n${sections.join("")}`;
}

export async function composeReference(reference: Draft & { content: string }): Promise<string> {
  const frontMatter = await writeFrontMatter({
    type: "research",
    topic: singleSpaced(reference.title),
    status: "evergreen",
    ...datesAndTags(reference),
  });
  return `${frontMatter}\n${asBlock(reference.content)}\n`;
}

function section(name: SectionName, text: string | undefined): string {
  return text
    ? `\n## ${SECTION_TITLES[name]}\n\n${escapeStructure(asBlock(text), isReservedHeading)}\n`
    : "";
}

function datesAndTags({ tags }: Draft): { created: string; updated: string; tags?: string[] } {
  return {
    created: today(),
    updated: today(),
    tags: tags?.length ? tags.map(singleSpaced) : undefined,
  };
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** A NUL would make the file read as binary, so it is spelt out. */
function asBlock(text: string): string {
  return trimBlankLines(plainText(text)).replaceAll("\0", "\\0");
}

function singleSpaced(text: string): string {
  return asBlock(text).replace(/\s+/g, " ").trim();
}
