import { appendFileSync, existsSync } from "node:fs";
import { messageOf } from "../../errors/error.ts";
import { formatBytes } from "../../text/format.ts";
import { createLog } from "../folder.ts";
import { lineOf } from "./line.ts";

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
    return lineOf({ timestamp, event: "log_full", max_bytes: this.#maxBytes });
  }

  #fail(error: unknown): void {
    this.#isOpen = false;
    this.#warn(
      `Cannot write the call log in ${this.#folder} (${messageOf(error)}). Calls go on without it.`,
    );
  }
}
