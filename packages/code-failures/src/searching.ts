import { again, type Blocks, type Continuation, countOf, paragraph } from "@faultline-mcp/core";
import { limitArgument, offsetArgument, takePage } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { KnowledgeBase } from "./knowledge-base.ts";
import { isBug, type Note, normalTag, SEVERITIES } from "./notes/note.ts";
import { type NoteSummary, skippedNotice, summaryOf } from "./results.ts";
import type { Confidence } from "./search/confidence.ts";

export const filterInput = {
  library: z.string().optional().describe("Only notes on this library"),
  tag: z.string().optional().describe("Only notes with this tag"),
};

export const severityFilter = z.enum(SEVERITIES).optional();

interface Filters {
  type?: string;
  library?: string;
  tag?: string;
  severity?: string;
}

export function passesFilters(note: Note, { type, library, tag, severity }: Filters): boolean {
  return (
    (!type || note.type === normalTag(type) || (normalTag(type) === "bug" && isBug(note))) &&
    (!library || (note.library?.split(/,\s*/).includes(normalTag(library)) ?? false)) &&
    (!tag || note.tags.includes(normalTag(tag))) &&
    (!severity || note.severity === severity)
  );
}

/** ` with library pg and tag sql`, or nothing. */
export function describeFilters({ type, library, tag, severity }: Filters): string {
  const given = Object.entries({ type, library, tag, severity }).filter(([, value]) => value);
  const words = given.map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return words.length > 0 ? ` with ${words.join(" and ")}` : "";
}

export interface Hit extends NoteSummary {
  confidence: Confidence;
  /** How well the note accounts for the query, from 0 to 1. `confidence` is its band. */
  score: number;
}

export interface NoteSearch<Found extends Hit = Hit> {
  root: string;
  /** How many notes were of the wanted type and passed the filters. */
  searched: number;
  skipped_files: number;
  /** Best first. */
  results: Found[];
}

interface SearchArguments extends Filters {
  query: string;
  maxResults: number;
  offset: number;
}

export const searchInput = {
  query: z.string().trim().min(1).describe("Words, an error message or a whole stack trace"),
  maxResults: limitArgument({ byDefault: 3, max: 10 }),
  ...filterInput,
  offset: offsetArgument(10_000_000),
};

/** What the three search tools share. `details` adds the parts of a note that a tool shows. */
export async function search<Details extends object>(
  base: KnowledgeBase,
  args: SearchArguments,
  isWanted: (note: Note) => boolean,
  details: (note: Note) => Details,
): Promise<NoteSearch<Hit & Details>> {
  await base.refresh();
  const accept = (note: Note): boolean => isWanted(note) && passesFilters(note, args);
  const page = takePage(base.search(args.query, accept), { ...args, limit: args.maxResults });
  return {
    root: base.root,
    searched: base.notes.filter(accept).length,
    skipped_files: base.skipped.length,
    results: page.items.map(({ note, confidence, score }) => ({
      ...summaryOf(note),
      confidence,
      score: Number(score.toFixed(2)),
      ...details(note),
    })),
  };
}

/** The opening of a search result: what was found, or where nothing was. */
export function searchSummary(
  { root, searched, skipped_files, results }: NoteSearch,
  args: SearchArguments,
  noun: string,
): Blocks {
  const scope = `${countOf(searched, noun)}${describeFilters(args)}`;
  let text = `Best ${results.length} of ${scope}.`;
  if (results.length === 0) {
    text = `Nothing ${args.offset > 0 ? "more " : ""}fits. Searched ${scope} in ${root}.`;
  } else if (results.every(isWeak)) {
    text = `No close match among ${scope}. What follows shares only a few words with the query.`;
  }
  return [paragraph(text), skippedNotice(skipped_files)];
}

export function isWeak(hit: Hit): boolean {
  return hit.confidence === "low";
}

export function resumeSearch({
  offset,
  maxResults,
}: SearchArguments): (hit: Hit, index: number) => Continuation {
  return (_hit, index) => again({ offset: offset + index, maxResults: maxResults - index });
}
