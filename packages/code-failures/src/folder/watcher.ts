import { basename, join, posix, relative, resolve, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isFolder, isRecord } from "@faultline-mcp/core/internal";
import { type FSWatcher, watch } from "chokidar";
import { isNoteName } from "./read.ts";

/** Collects the notes that change in a fixed set of folders. It never keeps the process alive. */
export class Watcher {
  readonly #root: string;
  readonly #folders: ReadonlySet<string>;
  readonly #chokidar: FSWatcher;
  readonly #changed = new Set<string>();
  #isReady = false;
  #wasReadyAtLastCall = false;
  #isUnreliable: boolean;
  #foldersChanged = false;

  /** `folders` are paths from the root, which is itself `""`. */
  constructor(root: string, folders: ReadonlySet<string>) {
    this.#root = root;
    this.#folders = folders;
    const ignored = (path: string): boolean => {
      const id = this.#idOf(path);
      return !folders.has(id) && !this.#isNote(id);
    };
    this.#chokidar = watch(root, { ignored, ignoreInitial: true, persistent: false })
      .on("all", (_event, path) => this.#record(path))
      // `all` comes a few milliseconds after an edit, too late for a search made straight after it.
      .on("raw", (_event, name, details) => this.#recordRaw(name, details))
      .on("ready", () => {
        this.#isReady = true;
      })
      .on("error", () => {
        this.#isUnreliable = true;
      });
    // CHOKIDAR_USEPOLLING overrides our options, and a poll would report an edit too late.
    this.#isUnreliable = this.#chokidar.options.backend === "polling";
  }

  /** False once a folder has come, gone or been replaced, which takes a new watcher. */
  covers(folders: ReadonlySet<string>): boolean {
    return (
      !this.#foldersChanged &&
      folders.size === this.#folders.size &&
      [...folders].every((folder) => this.#folders.has(folder))
    );
  }

  /** The notes changed since the last call. Undefined when only a scan can tell. */
  async takeChanges(): Promise<string[] | undefined> {
    // Two turns include one poll of the system, which delivers the events that are already queued.
    await setImmediate();
    await setImmediate();
    const sawEverything = this.#wasReadyAtLastCall && !this.#isUnreliable && !this.#foldersChanged;
    this.#wasReadyAtLastCall = this.#isReady;
    const changed = [...this.#changed];
    this.#changed.clear();
    return sawEverything ? changed : undefined;
  }

  close(): Promise<void> {
    return this.#chokidar.close();
  }

  #recordRaw(name: string | null, details: unknown): void {
    if (!isRecord(details) || typeof details.watchedPath !== "string") return;
    // A folder that is moved or removed reports its own name.
    const isItself = !name || name === basename(details.watchedPath);
    this.#record(resolve(details.watchedPath, isItself ? "" : name));
  }

  #record(path: string): void {
    const id = this.#idOf(path);
    if (this.#folders.has(id) || (this.#isListed(id) && isFolder(join(this.#root, id))))
      this.#foldersChanged = true;
    else if (this.#isNote(id)) this.#changed.add(id);
  }

  #isNote(id: string): boolean {
    return this.#isListed(id) && isNoteName(id);
  }

  /** Whether a scan would come across this name. */
  #isListed(id: string): boolean {
    const { dir, base } = posix.parse(id);
    return this.#folders.has(dir) && !base.startsWith(".");
  }

  #idOf(path: string): string {
    return relative(this.#root, path).replaceAll(sep, "/");
  }
}
