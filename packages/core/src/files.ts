import { constants, type Stats, statSync } from "node:fs";
import * as fs from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "./errors.ts";

// A file is written under a hidden name and then given its own, so that it appears whole or not
// at all.

const DRAFT_NAME = /^\.faultline-[\da-f-]{36}\.tmp$/;
/** No write takes this long, so a draft of this age belongs to a process that was killed. */
const ABANDONED_AFTER_MS = 60_000;

/** Creates a file, or returns false if its name is taken. Of two writers at once, one wins. */
export function createFile(path: string, text: string): Promise<boolean> {
  return withDraft(path, text, undefined, async (draft) => {
    try {
      // Unlike a rename, a hard link fails on a taken name. FAT and some network drives have none.
      await fs.link(draft, path).catch(() => fs.copyFile(draft, path, constants.COPYFILE_EXCL));
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      throw error;
    }
  });
}

/**
 * Writes a file, and leaves an older one whole if that fails. A symbolic link stays a link, and the
 * file keeps its owner and, unless one is given, its mode.
 */
export async function replaceFile(
  path: string,
  text: string | Uint8Array,
  mode?: number,
): Promise<void> {
  const older = await statIfPresent(path);
  // A pipe or a device cannot be replaced, only written to.
  if (older && !older.isFile()) return fs.writeFile(path, text);
  // A rename would ignore that the file is read-only.
  if (older) await fs.access(path, constants.W_OK);
  const target = await followLinks(path);
  const newMode = mode ?? older?.mode;
  await withDraft(target, text, newMode, async (draft) => {
    // Only root may give a file away, and some drives have no owners or modes.
    if (older) await fs.chown(draft, older.uid, older.gid).catch(() => undefined);
    if (newMode !== undefined) await fs.chmod(draft, newMode).catch(() => undefined);
    await fs.rename(draft, target);
  });
}

async function withDraft<Result>(
  path: string,
  text: string | Uint8Array,
  mode: number | undefined,
  publish: (draft: string) => Promise<Result>,
): Promise<Result> {
  // Tidying up is never a reason to fail a write.
  await removeAbandonedDrafts(dirname(path)).catch(() => undefined);
  const draft = join(dirname(path), `.faultline-${crypto.randomUUID()}.tmp`);
  try {
    await fs.writeFile(draft, text, { flag: "wx", flush: true, mode });
    return await publish(draft);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

async function removeAbandonedDrafts(folder: string): Promise<void> {
  const names = (await fs.readdir(folder)).filter((name) => DRAFT_NAME.test(name));
  await Promise.allSettled(
    names.map(async (name) => {
      const { mtimeMs } = await fs.lstat(join(folder, name));
      if (Date.now() - mtimeMs > ABANDONED_AFTER_MS) await fs.rm(join(folder, name));
    }),
  );
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const target = await fs.readlink(path).catch(() => undefined);
  if (target === undefined) return path;
  return followLinks(resolve(await fs.realpath(dirname(path)), target));
}

async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await fs.stat(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** No shell expands the ~ in an argument, or in a client's JSON configuration. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

/** False too for a path that cannot be looked at. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
