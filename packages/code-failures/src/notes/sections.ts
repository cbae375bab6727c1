import {
  escapeStructure,
  type Heading,
  headingOf,
  type MarkdownLine,
  markdownLines,
  trimBlankLines,
  unescapedText,
} from "./markdown.ts";

export const SECTION_TITLES = {
  symptom: "Symptom",
  rootCause: "Root Cause",
  fix: "Fix",
  prevention: "Prevention",
  discovered: "Discovered",
} as const;

export type SectionName = keyof typeof SECTION_TITLES;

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

const SECTION_PATTERNS: [SectionName, RegExp][] = [
  ["symptom", /^symptoms?\b/],
  ["rootCause", /^root[\s_-]*causes?\b/],
  ["fix", /^fix(?:es)?\b/],
  ["prevention", /^prevention\b/],
  ["discovered", /^discovered\b/],
];

const LABEL = /^(?:symptoms?|root causes?|fix(?:es)?|prevention|discovered)(?::| [-–—]) +/i;

/** Splits a body at its headings. Every line but the title ends up in some section. */
export function outlineOf(body: string): Outline {
  const { title, parts } = splitAtHeadings(body);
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
  const written = SECTION_PATTERNS.flatMap(([name]) =>
    texts[name] ? writeSection(name, 2, texts[name]) : [],
  );
  return `${written.join("\n\n")}\n`;
}

/** A body with a new title, and with these sections replaced or added. The rest stays in place. */
export function reviseSections(body: string, newTitle: string, texts: SectionTexts): string {
  const { title, parts } = splitAtHeadings(body);
  if (title) title.text = `${"#".repeat(headingOf(title)?.level ?? 1)} ${newTitle}`;
  const blocks = parts.map(({ heading, name, lines }) => {
    const text = name && texts[name];
    if (!heading || !text) return { name, text: joinLines(lines) };
    const written = writeSection(name, heading.level, text);
    return { name, text: `${written}\n\n${joinLines(linesAfterSection(lines, heading.level))}` };
  });
  const level = parts.find(({ name }) => name)?.heading?.level ?? 2;
  let next = blocks.length;
  for (const [name] of SECTION_PATTERNS) {
    const at = blocks.findIndex((block) => block.name === name);
    const text = texts[name];
    if (at >= 0) next = at + 1;
    else if (text) blocks.splice(next++, 0, { name, text: writeSection(name, level, text) });
  }
  const written = [title ? "" : `# ${newTitle}`, ...blocks.map(({ text }) => trimBlankLines(text))];
  return `${written.filter(Boolean).join("\n\n")}\n`;
}

function writeSection(name: SectionName, level: number, text: string): string {
  const isReserved = (heading: Heading): boolean =>
    heading.level <= level || isReservedHeading(heading);
  return `${"#".repeat(level)} ${SECTION_TITLES[name]}\n\n${escapeStructure(text, isReserved)}`;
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

function splitAtHeadings(body: string): { title?: MarkdownLine; parts: Part[] } {
  const lines = labelsAsHeadings(markdownLines(body));
  const headings = lines.map(headingOf);
  const titleAt = titleLine(headings);
  headings[titleAt] = undefined;
  const levels = templateLevels(headings);

  let current: Part = { lines: [] };
  const parts = [current];
  for (const [index, line] of lines.entries()) {
    const heading = headings[index];
    const name = heading && nameOf(heading.text);
    // A `### Fix attempts` within Symptom is not the Fix, when the note has a `## Fix`.
    const opensTemplate = heading && name && levels.get(name) === heading.level;
    if (opensTemplate) levels.delete(name);
    if (opensTemplate || (heading && heading.level === current.heading?.level)) {
      current = { heading, name: opensTemplate ? name : undefined, lines: [] };
      parts.push(current);
    }
    current.lines.push(line);
  }
  return { title: lines[titleAt], parts };
}

/** In a heading such as `Fix: raise the timeout`, the words after the label become text. */
function sectionOf(name: SectionName | undefined, heading: string, text: string): Section {
  if (!name) return text === "" ? { heading: "", text: heading } : { heading, text };
  if (isBareName(heading)) return { name, heading: SECTION_TITLES[name], text };
  const lead = heading.replace(LABEL, "");
  if (lead === heading && text !== "") return { name, heading, text };
  return { name, heading: SECTION_TITLES[name], text: [lead, text].filter(Boolean).join("\n\n") };
}

/** Whether a heading inside a section's text could be taken for the start of another section. */
export function isReservedHeading({ level, text }: Heading): boolean {
  return level <= 2 || nameOf(text) !== undefined;
}

function plainWords(heading: string): string {
  return heading.toLowerCase().replace(/^[^\p{L}]+/u, "");
}

function nameOf(heading: string): SectionName | undefined {
  return SECTION_PATTERNS.find(([, pattern]) => pattern.test(plainWords(heading)))?.[0];
}

/** True of `FIX:`, and not of `Fix for the pool leak`. */
function isBareName(heading: string): boolean {
  const words = plainWords(heading);
  return SECTION_PATTERNS.some(
    ([, pattern]) => pattern.test(words) && /^[^\p{L}\d]*$/u.test(words.replace(pattern, "")),
  );
}

/** The first heading is the title, unless it is a section or stands level with the next one. */
function titleLine(headings: readonly (Heading | undefined)[]): number {
  const [first, second] = headings.filter((heading) => heading !== undefined);
  if (!first || isBareName(first.text)) return -1;
  const standsOut =
    first.level === 1 || first.level < (second?.level ?? 0) || /^bug:/i.test(first.text);
  return standsOut ? headings.indexOf(first) : -1;
}

/** The shallowest level at which each of the template's sections appears. */
function templateLevels(headings: readonly (Heading | undefined)[]): Map<SectionName, number> {
  const levels = new Map<SectionName, number>();
  for (const heading of headings) {
    const name = heading && nameOf(heading.text);
    // `# fix the import` is a comment in unfenced code.
    if (!name || (heading.level === 1 && !isBareName(heading.text))) continue;
    levels.set(name, Math.min(heading.level, levels.get(name) ?? heading.level));
  }
  return levels;
}

/** In a note without `#` sections, underlined headings and lines such as `**Fix**` serve. */
function labelsAsHeadings(lines: MarkdownLine[]): MarkdownLine[] {
  if (lines.some((line) => isBareName(headingOf(line)?.text ?? ""))) return lines;
  const firstAt = lines.findIndex(({ text }) => text.trim() !== "");
  const levels = lines.map(({ text, isCode }, index) => {
    if (isCode) return 0;
    if (index === firstAt && /^={3,}\s*$/.test(lines[index + 1]?.text ?? "")) return 1;
    return /^(?:\*\*|##)?\p{L}/u.test(text) && isBareName(text) ? 2 : 0;
  });
  return lines.flatMap((line, index) => {
    const level = levels[index];
    if (level) return { ...line, text: `${"#".repeat(level)} ${line.text}` };
    return levels[index - 1] && /^[=-]{3,}\s*$/.test(line.text) ? [] : line;
  });
}
