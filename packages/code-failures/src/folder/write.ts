import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { createFile, errorCode, replaceFile } from "@faultline-mcp/core/internal";
import { MAX_NOTE_BYTES, readNoteFile, targetInside } from "./read.ts";

export interface NoteWrite {
  id: string;
  /** What to write if no note has this id yet. */
  text: string;
  /** Makes the new text from the existing note's. Without this, an id in use is refused. */
  revise?: (older: string) => Promise<string>;
}

/** Writes a note whole or not at all, and returns whether it replaced one. */
export async function writeNoteFile(
  root: string,
  { id, text, revise }: NoteWrite,
): Promise<boolean> {
  checkSize(text);
  try {
    const path = await preparePath(root, id);
    if (await createFile(path, text)) return false;
    if (!revise) {
      throw new FaultlineError(
        "invalid_input",
        `${id} already exists, and nothing was written. Read it with get_document, then choose another name or set overwrite to true.`,
      );
    }
    const revised = await revise(await readOlder(root, id));
    checkSize(revised);
    await replaceFile(path, revised);
    return true;
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw new FaultlineError(
      "denied",
      `Could not write ${id} in ${root} (${code}). Check that the folder and the note are writable, or set --brain-path.`,
    );
  }
}

function checkSize(text: string): void {
  if (Buffer.byteLength(text) <= MAX_NOTE_BYTES) return;
  throw new FaultlineError(
    "invalid_input",
    "The note is over 2 MB, too large to index. Nothing was written.",
  );
}

/** A note that cannot be read is never replaced, since its text would be lost. */
async function readOlder(root: string, id: string): Promise<string> {
  const reading = await readNoteFile(root, id, undefined);
  if (reading.state === "read") return reading.text;
  const problem = reading.state === "skipped" ? reading.problem : "it was just removed";
  throw new FaultlineError(
    "invalid_input",
    `${id} cannot be overwritten: ${problem}. Nothing was written. Choose another name.`,
  );
}

/** Creates the note's folders one by one, so that none is made through a link that leaves the root. */
async function preparePath(root: string, id: string): Promise<string> {
  await mkdir(root, { recursive: true });
  let folder = root;
  for (const name of id.split("/").slice(0, -1)) {
    folder = join(folder, name);
    await mkdir(folder).catch((error: unknown) => {
      if (errorCode(error) !== "EEXIST") throw error;
    });
    if (!targetInside(root, folder)) {
      throw new FaultlineError(
        "denied",
        `${folder} is a symbolic link that leads out of the knowledge base. Nothing was written. Make it a real folder.`,
      );
    }
  }
  return join(folder, basename(id));
}
