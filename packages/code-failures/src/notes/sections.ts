import { uniqBy } from "es-toolkit";
import {
  escapeStructure,
  type Heading,
  headingOf,
  type MarkdownLine,
  markdownLines,
  trimBlankLines,
  unescapedText,
} from "./markdown.ts";
import {
  type Meaning,
  meaningOf,
  SECTION_NAMES,
  SECTION_TITLES,
  type SectionName,
  splitHeading,
  WORDINGS,
} from "./section-names.ts";

export interface Section {
  /** Set when it is one of the template's sections. */
  name?: SectionName;
  /** Empty for text above the first section. */
  heading: string;
  text: string;
}

export interface Outline {
  title?: string;
  sections: Section[];
}

export type SectionTexts = Partial<Record<SectionName, string>>;

/** A section as it is written. The first has no heading. */
interface Part {
  heading?: Heading;
  name?: SectionName;
  /** With the heading's own line. */
  lines: MarkdownLine[];
}

/** Tells which section a heading names, if any. */
type ReadHeading = (heading: string) => Meaning | undefined;

/** `Cause: …`, `**Cause:** …` or `- **Cause**: …` */
const INLINE_LABEL = /^(?:[-*] |\d{1,2}[.)] )?(?:\*\*|__)?\p{L}[\p{L} ]{1,30}(?:\*\*|__)?:/u;
const LABEL_START =
  /^(?:[-*] (?=\*\*|.{1,30}: )|\d{1,2}[.)] )?(?:\*\*|__|##)?(?:\d{1,2}[.)] )?\p{L}/u;
const UNDERLINE = /^[=-]{3,}\s*$/;
/** A line of a pasted error, which only looks like a label. */
const ERROR_LABEL = /^(?:error|exception|traceback)\b/i;

/** Splits a body at its headings. Every line but the title ends up in some section. */
export function outlineOf(body: string): Outline {
  const { title, parts } = splitAtHeadings(body, meaningOf);
  const sections = parts.map(({ heading, name, lines }) => {
    const below = lines.slice(heading ? 1 : 0).filter((line) => line !== title);
    return sectionOf(name, heading?.text ?? "", unescapedText(below));
  });
  return {
    title: title && headingOf(title)?.text,
    sections: sections.filter(({ text }) => text !== ""),
  };
}

export function writeSections(texts: SectionTexts): string {
  const written = SECTION_NAMES.flatMap((name) =>
    texts[name] ? writeSection(name, 2, texts[name]) : [],
  );
  return `${written.join("\n\n")}\n`;
}

/** A body with a new title, and with these sections replaced or added. The rest stays in place. */
export function reviseSections(body: string, newTitle: string, texts: SectionTexts): string {
  // A Summary or a Workaround is the writer's own text, so it is never replaced.
  const { title, parts } = splitAtHeadings(body, templateMeaningOf);
  if (title) title.text = `${"#".repeat(headingOf(title)?.level ?? 1)} ${newTitle}`;
  const blocks = parts.map(({ heading, name, lines }) => {
    const text = name && texts[name];
    if (!heading || !text) return { name, text: joinLines(lines) };
    const written = writeSection(name, heading.level, text);
    return { name, text: `${written}\n\n${joinLines(linesAfterSection(lines, heading.level))}` };
  });
  const level = parts.find(({ name }) => name)?.heading?.level ?? 2;
  let next = blocks.length;
  for (const name of SECTION_NAMES) {
    const at = blocks.findIndex((block) => block.name === name);
    const text = texts[name];
    if (at >= 0) next = at + 1;
    else if (text) blocks.splice(next++, 0, { name, text: writeSection(name, level, text) });
  }
  const written = [title ? "" : `# ${newTitle}`, ...blocks.map(({ text }) => trimBlankLines(text))];
  return `${written.filter(Boolean).join("\n\n")}\n`;
}

/** A body with text at the end of one section, which is added if it is missing. */
export function appendToSection(body: string, section: string | undefined, text: string): string {
  const written = body.split("\n");
  const { parts } = splitAtHeadings(body, meaningOf);
  const lines = section === undefined ? undefined : linesOfSection(parts, section);
  const first = lines?.[0] ?? parts.find(({ heading }) => heading)?.lines[0];
  const level = (first && headingOf(first)?.level) ?? 2;
  let added = escapeBelow(level, text);
  if (section !== undefined && !lines) {
    const meaning = meaningOf(section);
    const title =
      meaning?.wording === "template" && meaning.isBare ? SECTION_TITLES[meaning.name] : section;
    // One `## Fix` among labels such as `**Symptom**` would turn those labels into plain text.
    const usesLabels = meaning && first && written[first.number] !== first.text;
    added = `${usesLabels ? `**${title}**` : `${"#".repeat(level)} ${title}`}\n\n${added}`;
  }
  const last = (lines ?? markdownLines(body)).findLast((line) => line.text.trim() !== "");
  // A heading may have a line of dashes under it.
  const isUnderlined = last && last === first && UNDERLINE.test(written[last.number + 1] ?? "");
  const end = last ? last.number + (isUnderlined ? 2 : 1) : 0;
  const gap = written[end] === "" ? [] : [""];
  return written.toSpliced(end, 0, ...(last ? [""] : []), added, ...gap).join("\n");
}

/** The section or subsection with this heading, or else the one that means the same. */
function linesOfSection(parts: readonly Part[], wanted: string): MarkdownLine[] | undefined {
  const labelOf = (heading: string): string =>
    (splitHeading(heading).label || heading).toLowerCase();
  const hasHeading = (line: MarkdownLine | undefined, form: (text: string) => string): boolean => {
    const heading = line && headingOf(line);
    return heading !== undefined && form(heading.text) === form(wanted.replace(/^#+ /, ""));
  };
  const lowerCase = (text: string): string => text.toLowerCase();
  const meaning = meaningOf(wanted);
  const isPlainName = meaning?.isBare && meaning.wording !== "loose";
  const part =
    parts.find(({ heading, lines }) => heading && hasHeading(lines[0], lowerCase)) ??
    parts.find(
      ({ heading, lines }) => heading && hasHeading(lines[0], labelOf) && !/\d/.test(wanted),
    ) ??
    parts.find(({ name }) => isPlainName && name === meaning.name);
  if (part?.heading) {
    const after = linesAfterSection(part.lines, part.heading.level);
    return part.lines.slice(0, part.lines.length - after.length);
  }
  const lines = parts.flatMap((each) => each.lines);
  const start = lines.findIndex((line) => hasHeading(line, lowerCase));
  const level = lines[start] && headingOf(lines[start])?.level;
  if (!level) return undefined;
  const end = lines.findIndex((line, at) => at > start && (headingOf(line)?.level ?? 7) <= level);
  return lines.slice(start, end < 0 ? undefined : end);
}

function writeSection(name: SectionName, level: number, text: string): string {
  return `${"#".repeat(level)} ${SECTION_TITLES[name]}\n\n${escapeBelow(level, text)}`;
}

/** Text that cannot end the section, of this level, that it is put in. */
function escapeBelow(level: number, text: string): string {
  return escapeStructure(text, (heading) => heading.level <= level || isReservedHeading(heading));
}

/** An `# Appendix` after `## Fix` is read with the Fix, but is not replaced with it. */
function linesAfterSection(lines: MarkdownLine[], level: number): MarkdownLine[] {
  // In a section's first line, `# set the option` is a comment in unfenced code.
  const first = lines.findIndex(({ text }, index) => index > 0 && text.trim() !== "");
  const end = lines.findIndex(
    (line, index) => index > first && (headingOf(line)?.level ?? level) < level,
  );
  return end < 0 ? [] : lines.slice(end);
}

function joinLines(lines: readonly MarkdownLine[]): string {
  return lines.map(({ text }) => text).join("\n");
}

function splitAtHeadings(body: string, read: ReadHeading): { title?: MarkdownLine; parts: Part[] } {
  const lines = labelsAsHeadings(markdownLines(body), read);
  const headings = lines.map(headingOf);
  const titleAt = titleLine(headings, read);
  headings[titleAt] = undefined;
  const names = nameSections(headings, read);

  let current: Part = { lines: [] };
  const parts = [current];
  for (const [index, line] of lines.entries()) {
    const heading = headings[index];
    const name = names.get(index);
    if (name || (heading && endsSection(heading, current.heading))) {
      current = { heading, name, lines: [] };
      parts.push(current);
    }
    current.lines.push(line);
  }
  return { title: lines[titleAt], parts };
}

/** A line with one `#` ends only a section of that level, as it may be a comment in unfenced code. */
function endsSection({ level }: Heading, open: Heading | undefined): boolean {
  return open !== undefined && (level === open.level || (level > 1 && level < open.level));
}

/**
 * The line at which each section starts. Of several headings for one section, the closest wording
 * wins, then the shallowest, then the first: `## Fix` over `## Workaround` or `### Fix attempts`.
 */
function nameSections(
  headings: readonly (Heading | undefined)[],
  read: ReadHeading,
): Map<number, SectionName> {
  const candidates: { index: number; name: SectionName; distance: number; level: number }[] = [];
  let templateLevel = Number.POSITIVE_INFINITY;
  for (const [index, heading] of headings.entries()) {
    const meaning = heading && read(heading.text);
    // `# fix the import` is a comment in unfenced code.
    if (!heading || (heading.level === 1 && !meaning?.isBare)) continue;
    const { level } = heading;
    const isTemplate = meaning?.wording === "template";
    // A `### Lessons learned` within `## Fix` is part of the Fix.
    if (level > templateLevel && !isTemplate) continue;
    if (level <= templateLevel) templateLevel = isTemplate ? level : Number.POSITIVE_INFINITY;
    if (meaning)
      candidates.push({
        index,
        name: meaning.name,
        distance: WORDINGS.indexOf(meaning.wording),
        level,
      });
  }
  candidates.sort((a, b) => a.distance - b.distance || a.level - b.level);
  return new Map(uniqBy(candidates, ({ name }) => name).map(({ index, name }) => [index, name]));
}

/** In a heading such as `Fix: raise the timeout`, the words after the label become text. */
function sectionOf(name: SectionName | undefined, heading: string, text: string): Section {
  const meaning = name && meaningOf(heading);
  if (!meaning) return text === "" ? { heading: "", text: heading } : { heading, text };
  const { wording, label, lead, isBare } = meaning;
  const withLead = [lead, text].filter(Boolean).join("\n\n");
  if (wording !== "template") {
    const isError = lead !== "" && ERROR_LABEL.test(label);
    return { name, heading: label, text: isError ? `${label}: ${withLead}` : withLead };
  }
  if (isBare || lead !== "") return { name, heading: SECTION_TITLES[name], text: withLead };
  return text === ""
    ? { name, heading: SECTION_TITLES[name], text: heading }
    : { name, heading, text };
}

/** Whether a heading inside a section's text could be taken for the start of another section. */
export function isReservedHeading({ level, text }: Heading): boolean {
  return level <= 2 || templateMeaningOf(text) !== undefined;
}

function templateMeaningOf(heading: string): Meaning | undefined {
  const meaning = meaningOf(heading);
  return meaning?.wording === "template" ? meaning : undefined;
}

/** The first heading is the title, unless it is a section or stands level with the next one. */
function titleLine(headings: readonly (Heading | undefined)[], read: ReadHeading): number {
  const [first, second] = headings.filter((heading) => heading !== undefined);
  if (!first) return -1;
  const meaning = read(first.text);
  const isAbove = first.level < (second?.level ?? 0);
  // `# Incident summary` above `## Cause` is a title, and `# Symptom` above `## Logs` is not.
  if (meaning?.isBare && (meaning.wording === "template" || !isAbove || first.level > 1)) return -1;
  return first.level === 1 || isAbove || /^bug:/i.test(first.text) ? headings.indexOf(first) : -1;
}

/** In a note without the template's `#` headings, underlined ones and labels such as `**Fix**` serve. */
function labelsAsHeadings(lines: MarkdownLine[], read: ReadHeading): MarkdownLine[] {
  const headings = lines.map(headingOf);
  const titleAt = titleLine(headings, read);
  const headed = headings.flatMap(
    (heading, at) => (heading && at !== titleAt && read(heading.text)) || [],
  );
  if (headed.some(({ wording, isBare }) => wording === "template" && isBare)) return lines;
  const labels = lines.map((line) => {
    const label = labelIn(line, read);
    return headed.some(({ name }) => name === label?.name) ? undefined : label;
  });
  // One `Cause: …` is more likely a line of a log.
  const isOutline = new Set([...headed, ...labels].flatMap((label) => label?.name ?? [])).size > 1;
  const firstAt = lines.findIndex(({ text }) => text.trim() !== "");
  const levels = lines.map(({ isCode }, index) => {
    if (!isCode && index === firstAt && /^={3,}\s*$/.test(lines[index + 1]?.text ?? "")) return 1;
    const label = labels[index];
    return label && (label.isBare || isOutline) ? 2 : 0;
  });
  return lines.flatMap((line, index) => {
    const level = levels[index];
    if (level) return { ...line, text: `${"#".repeat(level)} ${line.text}` };
    return levels[index - 1] && UNDERLINE.test(line.text) ? [] : line;
  });
}

function labelIn({ text, isCode }: MarkdownLine, read: ReadHeading): Meaning | undefined {
  if (isCode || ERROR_LABEL.test(text) || !LABEL_START.test(text)) return undefined;
  const meaning = read(text);
  // The brackets and commas that a heading may have would make a label of `Errors, as we saw, rose`.
  if (meaning?.isBare)
    return /^[\p{L} ?-]{1,40}$/u.test(meaning.label) && !/ and .* /.test(meaning.label)
      ? meaning
      : undefined;
  return meaning?.lead && INLINE_LABEL.test(text) ? meaning : undefined;
}
