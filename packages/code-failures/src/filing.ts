import { join } from "node:path";
import {
  type Blocks,
  bullets,
  countOf,
  FaultlineError,
  paragraph,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { hasUrlPassword } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { NoteWrite } from "./folder/write.ts";
import type { KnowledgeBase } from "./knowledge-base.ts";
import { plainText } from "./notes/markdown.ts";
import { isBug, type Note, parseNote, sectionText } from "./notes/note.ts";
import { type NoteSummary, summaryOf, titleOf } from "./results.ts";

export interface FiledNote {
  id: string;
  path: string;
  replaced: boolean;
  /** How many notes the knowledge base now has. */
  total: number;
  likely_duplicates: NoteSummary[];
}

const MOST_DUPLICATES = 3;
const LEAST_DUPLICATE_SCORE = 0.6;

/** Not trimmed, since the first line's indentation may be code. */
export const requiredText = z.string().refine((text) => text.trim() !== "", "must not be blank");

export const filingInput = {
  tags: z.array(z.string()).optional(),
  overwrite: z
    .boolean()
    .default(false)
    .describe("Update a note of the same name, keeping what is not given"),
};

/** Teams commit their notes, so a secret in one would be published. */
export function refuseSecrets(base: KnowledgeBase, fields: Record<string, unknown>): void {
  const found = Object.entries(fields).flatMap(([field, value]) => {
    const text = plainText([value].flat().join("\n"));
    if (base.holdsCredential(text)) return `${field} holds a credential of this server`;
    return hasUrlPassword(text) ? `${field} holds a URL with a password` : [];
  });
  if (found.length === 0) return;
  throw new FaultlineError(
    "invalid_input",
    `${found.join(", and ")}. Nothing was written. Put a placeholder such as <password> in its place.`,
  );
}

export async function fileNote(
  { service, signal }: ToolContext<KnowledgeBase>,
  note: NoteWrite,
): Promise<FiledNote> {
  const { id, text } = note;
  await service.refreshForWriting();
  const duplicates = await likelyDuplicates(service, id, text);
  // A caller who was told that the call timed out must not find the note written.
  signal.throwIfAborted();
  const replaced = await service.save(note, signal);
  const path = join(service.root, id);
  return { id, path, replaced, total: service.notes.length, likely_duplicates: duplicates };
}

async function likelyDuplicates(
  base: KnowledgeBase,
  id: string,
  text: string,
): Promise<NoteSummary[]> {
  const draft = await parseNote(id, text);
  const description = (isBug(draft) && sectionText(draft.sections, "symptom")) || draft.body;
  const isComparable = (note: Note): boolean => note.id !== id && isBug(note) === isBug(draft);
  // Two people seldom give one bug the same title, so the description is also tried without it.
  const similar = [`${draft.title}\n${description}`, description]
    .flatMap((query) => base.search(query, isComparable))
    .filter(({ score }) => score >= LEAST_DUPLICATE_SCORE)
    .map(({ note }) => note);
  return [...new Set(similar)].slice(0, MOST_DUPLICATES).map(summaryOf);
}

export function renderFiled({ path, replaced, total, likely_duplicates }: FiledNote): Blocks {
  return [
    paragraph(
      `${replaced ? "Replaced" : "Filed"} ${path}. The knowledge base has ${countOf(total, "note")}.`,
    ),
    section(
      "Likely duplicate of",
      bullets(likely_duplicates, { noun: "notes", line: (note) => `${note.id}: ${titleOf(note)}` }),
    ),
  ];
}
