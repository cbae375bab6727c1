import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { errorCode, messageOf } from "../errors.ts";
import { formatBytes } from "../text/format.ts";
import { encodeLine } from "./line.ts";

const MAX_FILE_BYTES = 50 * 1024 * 1024;
const ROOM_FOR_LAST_LINE = 200;

/**
 * A log's file. Each line is written at once, so none is lost however the process ends.
 * It never throws: a failure gives one warning and ends the log.
 */
export class LogFile {
  readonly #folder: string;
  readonly #warn: (message: string) => void;
  readonly #maxBytes: number;
  #path = "";
  #bytes = 0;
  #isOpen = true;

  constructor(folder: string, warn: (message: string) => void, maxBytes = MAX_FILE_BYTES) {
    this.#folder = folder;
    this.#warn = warn;
    this.#maxBytes = maxBytes;
    try {
      this.#create();
    } catch (error) {
      this.#fail(error);
    }
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  append(line: string): void {
    if (!this.#isOpen) return;
    try {
      // The log of a server that idles for long may be removed, by the user or as an old one.
      if (!existsSync(this.#path)) this.#create();
      this.#bytes += Buffer.byteLength(line);
      const fits = this.#bytes + ROOM_FOR_LAST_LINE <= this.#maxBytes;
      appendFileSync(this.#path, fits ? line : this.#endAsFull(), { mode: 0o600 });
    } catch (error) {
      this.#fail(error);
    }
  }

  #create(): void {
    this.#path = createLog(this.#folder);
    this.#bytes = 0;
    this.#warn(`The call log is ${this.#path}`);
  }

  #endAsFull(): string {
    this.#isOpen = false;
    this.#warn(`The call log is full at ${formatBytes(this.#maxBytes)}. Restart for a new one.`);
    const timestamp = new Date().toISOString();
    return encodeLine({ timestamp, event: "log_full", max_bytes: this.#maxBytes });
  }

  #fail(error: unknown): void {
    this.#isOpen = false;
    this.#warn(
      `Cannot write the call log in ${this.#folder} (${messageOf(error)}). Calls go on without it.`,
    );
  }
}

const LOG_NAME = /^agentic_debug_\d{8}_\d{6}(?:_\d+)?\.jsonl$/;
const IGNORE_RULE = "agentic_debug_*.jsonl";
const MAX_OLD_LOGS = 50;
const MAX_OLD_BYTES = 200 * 1024 * 1024;
const PRIVATE_FILE = { flag: "wx", mode: 0o600 };

interface StoredLog {
  path: string;
  bytes: number;
  writtenAt: number;
}

/** The logs in a folder, the last written first. */
export function logsIn(folder: string): StoredLog[] {
  return readdirSync(folder)
    .filter((name) => LOG_NAME.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ path, bytes: stats.size, writtenAt: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.writtenAt - a.writtenAt || (a.path < b.path ? 1 : -1));
}

/** Makes an empty log that no other process has, and returns its path. */
function createLog(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  hideFromGit(folder);
  removeOldLogs(folder);
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
  for (let number = 1; ; number++) {
    const path = join(folder, `agentic_debug_${time}${number > 1 ? `_${number}` : ""}.jsonl`);
    if (createIfAbsent(path, "")) return path;
  }
}

/** The rule names only logs, because the folder may hold the user's own files. */
function hideFromGit(folder: string): void {
  const path = join(folder, ".gitignore");
  if (createIfAbsent(path, `${IGNORE_RULE}\n/.gitignore\n`)) return;
  if (!readFileSync(path, "utf8").includes(IGNORE_RULE)) appendFileSync(path, `\n${IGNORE_RULE}\n`);
}

function removeOldLogs(folder: string): void {
  let total = 0;
  for (const [index, { path, bytes }] of logsIn(folder).entries()) {
    total += bytes;
    if (index < MAX_OLD_LOGS && total <= MAX_OLD_BYTES) continue;
    try {
      rmSync(path);
    } catch {
      // Another server was quicker, or it is another user's. Neither should stop this log.
    }
  }
}

function createIfAbsent(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, PRIVATE_FILE);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}
