import { setImmediate } from "node:timers/promises";
import { listNoteFiles, readNoteFile } from "./read.ts";
import type { Watcher } from "./watcher.ts";

/** Up to this many files, checking each one before a call is quick, and works on any file system. */
export const MOST_FILES_UNWATCHED = 500;
/** Network drives report no changes, so a watched folder is still checked now and then. */
const RESCAN_AFTER_MS = 60_000;
const LONGEST_BLOCK_MS = 10;

/** The copy of the folder's notes in memory. */
export interface Replica {
  set(id: string, text: string): Promise<void>;
  delete(id: string): void;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

interface FileState {
  stamp?: string;
  text?: string;
  problem?: string;
  isLink?: boolean;
}

/** Keeps a replica in step with a folder, one changed file at a time. It never writes. */
export class Mirror {
  readonly #root: string;
  readonly #replica: Replica;
  readonly #files = new Map<string, FileState>();
  #watcher: Watcher | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #scannedAt = 0;
  #yieldedAt = 0;
  #isClosed = false;

  constructor(root: string, replica: Replica) {
    this.#root = root;
    this.#replica = replica;
  }

  get skipped(): SkippedFile[] {
    const skipped: SkippedFile[] = [];
    this.#files.forEach(({ problem }, file) => {
      if (problem) skipped.push({ file, reason: problem });
    });
    return skipped;
  }

  /** Resolves once every change made before the call is in the replica. */
  sync(alsoChanged: readonly string[] = []): Promise<void> {
    const done = this.#queue.then(() => this.#catchUp(alsoChanged));
    this.#queue = done.catch(() => this.#stopWatching());
    return done;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#stopWatching();
  }

  async #catchUp(alsoChanged: readonly string[]): Promise<void> {
    const changed = await this.#watcher?.takeChanges();
    if (changed && performance.now() - this.#scannedAt < RESCAN_AFTER_MS) {
      for (const id of new Set([...changed, ...alsoChanged, ...this.#links()]))
        await this.#update(id);
    } else {
      await this.#scan();
    }
  }

  /** Links are checked on every call, since a watcher reports only the file that they point to. */
  #links(): string[] {
    const links: string[] = [];
    this.#files.forEach(({ isLink }, id) => {
      if (isLink) links.push(id);
    });
    return links;
  }

  async #scan(): Promise<void> {
    const folders = new Set<string>();
    const missing = new Set(this.#files.keys());
    for (const { id, problem } of listNoteFiles(this.#root, (folder) => folders.add(folder))) {
      missing.delete(id);
      if (problem) this.#skip(id, problem);
      else await this.#update(id);
    }
    for (const id of missing) this.#forget(id);
    this.#scannedAt = performance.now();
    if (this.#files.size <= MOST_FILES_UNWATCHED) await this.#stopWatching();
    else if (!this.#watcher?.covers(folders)) await this.#watch(folders);
  }

  /** No call waits for the watcher to start: until it is ready, each one scans. */
  async #watch(folders: ReadonlySet<string>): Promise<void> {
    await this.#stopWatching();
    const { Watcher } = await import("./watcher.ts");
    if (!this.#isClosed) this.#watcher = new Watcher(this.#root, folders);
  }

  async #update(id: string): Promise<void> {
    await this.#yieldToOtherWork();
    const known = this.#files.get(id);
    const reading = await readNoteFile(this.#root, id, known?.stamp);
    if (reading.state === "gone") this.#forget(id);
    if (reading.state === "skipped") this.#skip(id, reading.problem);
    if (reading.state !== "read") return;
    try {
      if (reading.text !== known?.text) await this.#replica.set(id, reading.text);
      this.#files.set(id, { stamp: reading.stamp, text: reading.text, isLink: reading.isLink });
    } catch (error) {
      this.#skip(id, `cannot be parsed (${String(error)})`);
    }
  }

  #skip(id: string, problem: string): void {
    this.#replica.delete(id);
    this.#files.set(id, { problem });
  }

  #forget(id: string): void {
    this.#replica.delete(id);
    this.#files.delete(id);
  }

  async #stopWatching(): Promise<void> {
    const watcher = this.#watcher;
    this.#watcher = undefined;
    await watcher?.close();
  }

  async #yieldToOtherWork(): Promise<void> {
    if (performance.now() - this.#yieldedAt < LONGEST_BLOCK_MS) return;
    await setImmediate();
    this.#yieldedAt = performance.now();
  }
}
