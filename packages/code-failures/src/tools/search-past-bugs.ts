import {
  abbreviate,
  type Blocks,
  cards,
  code,
  defineTool,
  type Evidence,
  type Finding,
  heading,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { keyLines } from "@faultline-mcp/core/internal";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { isBug, type Note, sectionText } from "../notes/note.ts";
import { SECTION_TITLES } from "../notes/section-names.ts";
import {
  describeObsolete,
  describeSkipped,
  excerpt,
  obsoleteNotice,
  propertiesLine,
  readWhole,
  ticketsIn,
  titleOf,
} from "../results.ts";
import {
  type Hit,
  isWeak,
  type NoteSearch,
  resumeSearch,
  search,
  searchInput,
  searchSummary,
  severityFilter,
} from "../searching.ts";

export interface BugHit extends Hit {
  symptom?: string;
  rootCause?: string;
  fix?: string;
  prevention?: string;
  /** Text outside the template's sections. Above the first section, the heading is empty. */
  other_sections: { heading: string; text: string }[];
}

const SHOWN_SECTIONS = ["symptom", "rootCause", "fix", "prevention"] as const;
const TITLE_CHARS = 120;
const SECTION_CHARS = 3000;
const WEAK_SECTION_CHARS = 400;

export const searchPastBugs = defineTool({
  name: "search_past_bugs",
  description:
    "Knowledge base: find how this team fixed a bug before. Call it before debugging, with the error or the whole stack trace. Returns root cause, fix and a confidence.",
  effect: "read",
  input: { ...searchInput, severity: severityFilter },
  follows: { error: ({ signature, stackTrace }) => ({ query: stackTrace ?? signature }) },
  run: (args, { service }: ToolContext<KnowledgeBase>) => search(service, args, isBug, detailsOf),
  render: (data, args) => [
    searchSummary(data, args, "past bug"),
    cards(data.results, { noun: "bugs", card, resume: resumeSearch(args), whole: readWhole }),
  ],
  evidence,
  found: ({ results }) => results,
});

function detailsOf({ sections }: Note): Omit<BugHit, keyof Hit> {
  return {
    symptom: sectionText(sections, "symptom"),
    rootCause: sectionText(sections, "rootCause"),
    fix: sectionText(sections, "fix"),
    prevention: sectionText(sections, "prevention"),
    other_sections: sections
      .filter(({ name }) => !name)
      .map(({ heading, text }) => ({ heading, text })),
  };
}

function card(hit: BugHit): Blocks {
  const part = (title: string, text: string | undefined): Blocks =>
    section(title, excerpt(hit.id, text, isWeak(hit) ? WEAK_SECTION_CHARS : SECTION_CHARS), 3);
  return [
    heading(titleOf(hit)),
    obsoleteNotice(hit),
    propertiesLine(hit, { Confidence: hit.confidence }),
    SHOWN_SECTIONS.map((name) => part(SECTION_TITLES[name], hit[name])),
    hit.other_sections.map(({ heading, text }) => part(heading || "Notes", text)),
  ];
}

function textsOf(hit: BugHit): (string | undefined)[] {
  return [
    hit.title,
    ...SHOWN_SECTIONS.map((name) => hit[name]),
    ...hit.other_sections.map(({ text }) => text),
  ];
}

function evidence({ results, skipped_files }: NoteSearch<BugHit>): Evidence {
  const close = results.filter((hit) => !isWeak(hit));
  return {
    findings: close.map(pastFix),
    gaps: skipped_files > 0 ? [`In the knowledge base, ${describeSkipped(skipped_files)}`] : [],
    mentions: ticketsIn(close.flatMap(textsOf)),
  };
}

function pastFix({ obsolete, id, title, confidence, symptom, rootCause, fix }: BugHit): Finding {
  return {
    role: "precedent",
    kind: "past_fix",
    summary: `${obsolete ? "Obsolete: " : ""}${code(abbreviate(title, TITLE_CHARS))} (note ${code(id)})`,
    guess: `matched by similar text, with ${confidence} confidence`,
    lines: keyLines([
      obsolete && describeObsolete(obsolete),
      rootCause && `Root cause: ${rootCause}`,
      fix && `Fix: ${fix}`,
    ]),
    leads: ticketsIn([title, symptom, rootCause, fix]).map((clue) => ({
      clue,
      why: "named in the note",
    })),
  };
}
