import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { formatNumber } from "@faultline-mcp/core";
import { decodeText, errorCode, isFolder } from "@faultline-mcp/core/internal";

// These calls are synchronous because that is several times faster over thousands of small
// files. The caller yields to the event loop between files.

export const NOTE_EXTENSIONS = [".md", ".markdown", ".mdx"];
export const MAX_NOTE_BYTES = 2 * 1024 * 1024;

/** File times are coarse, so a file changed this recently may change again and look the same. */
const SETTLING_MS = 2000;

const LEAVES_ROOT = "a symbolic link that leads out of the knowledge base";

interface Found {
  id: string;
  problem?: string;
}

export function isNoteName(name: string): boolean {
  return NOTE_EXTENSIONS.includes(posix.extname(name).toLowerCase());
}

/** Lists the notes under a folder, and each subfolder that cannot be read. */
export function listNoteFiles(root: string, onFolder?: (id: string) => void): Generator<Found> {
  const followed = new Set<string>();

  function* list(folder: string): Generator<Found> {
    let entries: Dirent[];
    try {
      onFolder?.(folder);
      entries = readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (errorCode(error) === "ENOENT") return;
      if (folder === "") throw error;
      yield { id: folder, problem: unreadable(error) };
      return;
    }
    for (const entry of entries) {
      if (entry.name.startsWith(".")) continue;
      const id = posix.join(folder, entry.name);
      if (entry.isDirectory()) yield* list(id);
      else if (entry.isSymbolicLink() && isFolder(join(root, id))) yield* follow(id);
      else if (isNoteName(id)) yield { id };
    }
  }

  function* follow(id: string): Generator<Found> {
    const path = join(root, id);
    const target = targetInside(root, path);
    if (!target) yield { id, problem: LEAVES_ROOT };
    // A link to a folder above it, or a second link to one folder, leads to nothing new.
    else if (!followed.has(target) && !targetInside(target, dirname(path))) {
      followed.add(target);
      yield* list(id);
    }
  }

  return list("");
}

type Reading =
  | { state: "gone" | "unchanged" }
  | { state: "read"; text: string; stamp?: string; isLink: boolean }
  | { state: "skipped"; problem: string };

/** Reads a note, unless its stamp (inode, size and times) shows that it has not changed. */
export async function readNoteFile(
  root: string,
  id: string,
  knownStamp: string | undefined,
): Promise<Reading> {
  let isLink = false;
  try {
    const named = join(root, id);
    const entry = lstatSync(named);
    isLink = entry.isSymbolicLink();
    const path = isLink ? targetInside(root, named) : named;
    if (!path) return { state: "skipped", problem: LEAVES_ROOT };
    const stats = isLink ? lstatSync(path) : entry;
    if (!stats.isFile()) return { state: "skipped", problem: "not a regular file" };
    if (stats.size > MAX_NOTE_BYTES)
      return {
        state: "skipped",
        problem: `${formatNumber(stats.size)} bytes, over the limit of 2 MB`,
      };
    const stamp = `${isLink} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (stamp === knownStamp) return { state: "unchanged" };
    const text = await decodeText(readFileSync(path));
    if (text.includes("\0"))
      return { state: "skipped", problem: "not text (it has NUL bytes); save it as UTF-8" };
    return {
      state: "read",
      text,
      isLink,
      stamp: Date.now() - stats.ctimeMs > SETTLING_MS ? stamp : undefined,
    };
  } catch (error) {
    if (errorCode(error) !== "ENOENT") return { state: "skipped", problem: unreadable(error) };
    return isLink ? { state: "skipped", problem: "a broken symbolic link" } : { state: "gone" };
  }
}

function unreadable(error: unknown): string {
  return `cannot be read (${errorCode(error) ?? String(error)})`;
}

/**
 * Where a path really leads, or undefined if that is outside the root. A link in a cloned
 * repository could otherwise reach any file of this machine.
 */
export function targetInside(root: string, path: string): string | undefined {
  const target = realpathSync.native(path);
  const route = relative(realpathSync.native(root), target);
  return route.split(sep)[0] === ".." || isAbsolute(route) ? undefined : target;
}
