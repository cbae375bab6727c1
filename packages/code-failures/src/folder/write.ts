import { isUtf8 } from "node:buffer";
import { mkdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { createFile, errorCode, replaceFile, sleep } from "@faultline-mcp/core/internal";
import { MAX_NOTE_BYTES, readNoteFile, targetInside } from "./read.ts";

const LOCK_NAME = ".faultline.lock";
/** No change takes this long, so a lock of this age belongs to a process that was killed. */
const LOCK_ABANDONED_AFTER_MS = 30_000;
const LOCK_RETRY_MS = 20;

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
  signal: AbortSignal,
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
    await rewrite(root, id, revise, signal);
    return true;
  } catch (error) {
    throw explained(error, root, id);
  }
}

/** Changes a note whole or not at all. `change` gets its exact text, with any byte-order mark. */
export async function changeNoteFile(
  root: string,
  id: string,
  change: (saved: string) => Promise<string>,
  signal: AbortSignal,
): Promise<void> {
  const changeExactText = async (): Promise<string> => {
    const bytes = await readFile(join(root, id));
    if (isUtf8(bytes) && !bytes.includes(0)) return change(bytes.toString());
    throw new FaultlineError(
      "invalid_input",
      `${id} is not saved as UTF-8, so a change would rewrite all of it. Nothing was written. Save it as UTF-8 first.`,
    );
  };
  try {
    await rewrite(root, id, changeExactText, signal);
  } catch (error) {
    throw explained(error, root, id);
  }
}

/** Holds the folder's lock from the read to the write, so that two changes at once both count. */
async function rewrite(
  root: string,
  id: string,
  revise: (older: string) => Promise<string>,
  signal: AbortSignal,
): Promise<void> {
  const path = join(root, id);
  // This refuses a link out of the root, before a lock is made where it leads.
  await readOlder(root, id);
  const lock = join(dirname(await realpath(path)), LOCK_NAME);
  while (!(await takeLock(lock))) await sleep(LOCK_RETRY_MS, signal);
  try {
    const revised = await revise(await readOlder(root, id));
    checkSize(revised);
    signal.throwIfAborted();
    await replaceFile(path, revised);
  } finally {
    await rm(lock, { force: true });
  }
}

async function takeLock(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > LOCK_ABANDONED_AFTER_MS)
      await rm(lock, { force: true });
    return false;
  }
}

function explained(error: unknown, root: string, id: string): unknown {
  const code = errorCode(error);
  if (code === undefined) return error;
  return new FaultlineError(
    "denied",
    `Could not write ${id} in ${root} (${code}). Check that the folder and the note are writable, or set --brain-path.`,
  );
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
    `${id} cannot be changed: ${problem}. Nothing was written.`,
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
