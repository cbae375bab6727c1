import { type Clue, findClues } from "@faultline-mcp/clues";
import {
  abbreviate,
  type Block,
  countOf,
  paragraph,
  quote,
  type ToolCall,
} from "@faultline-mcp/core";
import { escapeStructure } from "./notes/markdown.ts";
import type { Note } from "./notes/note.ts";
import { isReservedHeading } from "./notes/sections.ts";

/** What every result says about a note. */
export type NoteSummary = Omit<Note, "sections" | "body">;

export function summaryOf({ sections, body, ...summary }: Note): NoteSummary {
  return summary;
}

const OBSOLETE_CHARS = 160;

/** An obsolete note says so before anything else. */
export function titleOf({ obsolete, title }: NoteSummary): string {
  return obsolete ? `Obsolete: ${title}` : title;
}

export function obsoleteNotice(note: NoteSummary): Block | false {
  return note.obsolete !== undefined && paragraph(describeObsolete(note.obsolete));
}

export function describeObsolete(mark: string): string {
  return `Marked "${abbreviate(mark, OBSOLETE_CHARS)}", so what it says may no longer hold.`;
}

/** A note's properties on one line, after any that the caller puts first. */
export function propertiesLine(note: NoteSummary, first: Record<string, string> = {}): Block {
  const properties = {
    ...first,
    File: note.id,
    Type: note.type === "bug" ? undefined : note.type,
    Library: note.library,
    Versions: note.versionsAffected === "unknown" ? undefined : note.versionsAffected,
    Severity: note.severity,
    Status: note.status,
    Updated: note.updated,
    Tags: note.tags.join(", "),
    Aliases: note.aliases?.join(", "),
    Description: note.description?.replace(/\s+/g, " "),
  };
  const present = Object.entries(properties).filter(([, value]) => value);
  return paragraph(present.map(([label, value]) => `${label}: ${value}`).join(" · "));
}

/** Part of a note, fenced if its headings or an unclosed fence could be mistaken for the result's. */
export function excerpt(id: string, text: string | undefined, maxChars?: number): Block {
  const ownText = escapeStructure(text ?? "", isReservedHeading) === text;
  return quote(text, { ownText, maxChars, whole: readWhole({ id }) });
}

/** Only tickets are followed from a note: its request and task ids belong to an old incident. */
export function ticketsIn(texts: readonly (string | undefined)[]): Clue[] {
  return findClues(texts.join("\n")).filter(({ kind }) => kind === "ticket");
}

export function skippedNotice(count: number): Block | false {
  return count > 0 && paragraph(describeSkipped(count));
}

export function describeSkipped(count: number): string {
  return `${countOf(count, "file")} could not be searched; list_documents says why.`;
}

export function readWhole({ id }: { id: string }): ToolCall {
  return { tool: "get_document", arguments: { id } };
}

export const noteColumns: Record<string, (note: NoteSummary) => string | undefined> = {
  Type: (note) => note.type,
  File: (note) => note.id,
  Title: titleOf,
  Library: (note) => note.library,
  Severity: (note) => note.severity,
};
