import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { FaultlineError } from "@faultline-mcp/core";
import type { ProgramOutput } from "../debugger.ts";
import { OutputBuffer } from "../local/output.ts";
import { MARK, PROMPT } from "./protocol.ts";

const HELD_CHARS = 64_000;
const LONGEST_LINE = 1_000_000;

interface Waiter {
  pattern: RegExp;
  resolve(match: RegExpExecArray): void;
  reject(error: Error): void;
}

/** The text of a connection. What nobody reads from it is the program's output. */
export class Wire {
  readonly address: string;
  readonly output = new OutputBuffer();
  readonly closed: Promise<void>;
  isClosed = false;
  /** Whether text has come that no read was waiting for. */
  hasNews = false;
  readonly #socket: Socket;
  #text = "";
  #waiters: Waiter[] = [];

  constructor(socket: Socket, address: string) {
    this.address = address;
    this.#socket = socket.setEncoding("utf8").setNoDelay(true).setKeepAlive(true, 30_000);
    socket.on("data", (chunk: string) => this.#receive(chunk));
    this.closed = new Promise((resolve) => {
      // An error is followed by `close`, and means no more to us than that.
      socket.on("error", () => undefined).on("close", () => resolve(this.#close()));
    });
  }

  get unread(): string {
    return this.#text;
  }

  /** One line at a time: a pdb on `makefile("rw")` drops what it has read ahead when it writes. */
  send(line: string): void {
    if (this.#socket.writable) this.#socket.write(`${line}\n`);
  }

  /** Waits for a pattern, and leaves the text unread. */
  see(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      this.#waiters.push({ pattern, resolve, reject });
      this.#notify();
    });
  }

  /** Reads through a pattern that lies within one line. */
  async read(pattern: RegExp): Promise<{ before: string; match: RegExpExecArray }> {
    const match = await this.see(pattern);
    const before = this.#text.slice(0, match.index);
    this.#text = this.#text.slice(match.index + match[0].length);
    this.hasNews = this.#text !== "";
    return { before, match };
  }

  /** Reads up to pdb's own prompt. A program may print `(Pdb)`, but cannot answer our `p` mark. */
  async readToTruePrompt(): Promise<string> {
    const nonce = randomUUID();
    this.send(`${MARK}'END' + '${nonce}'`);
    const { before } = await this.read(new RegExp(`'END${nonce}'\n`));
    await this.read(PROMPT);
    return before;
  }

  /** Takes a pattern out of the unread text, if it is there. */
  cut(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.#text);
    this.#text = this.#text.replace(pattern, "");
    return match;
  }

  /** Adds a line of our own to the output. */
  note(text: string): void {
    this.output.add(`[Faultline: ${text}]\n`);
  }

  takeOutput(): ProgramOutput {
    // An unfinished line may be the start of a prompt or of a reply.
    this.#spill(this.isClosed ? this.#text.length : this.#text.lastIndexOf("\n") + 1);
    return this.output.take();
  }

  /** Closes our side, but goes on draining the other: a write that failed could end the target. */
  release(): void {
    this.#socket.removeAllListeners("data").end().resume().unref();
    this.#close();
  }

  destroy(): void {
    this.#socket.destroy();
  }

  #receive(chunk: string): void {
    if (this.#text.length > 2 * HELD_CHARS) {
      const lines = this.#text.lastIndexOf("\n", this.#text.length - HELD_CHARS) + 1;
      this.#spill(this.#text.length > LONGEST_LINE ? this.#text.length - HELD_CHARS : lines);
    }
    this.#text = (this.#text + chunk).replaceAll("\r\n", "\n");
    this.hasNews = true;
    this.#notify();
  }

  #spill(end: number): void {
    this.output.add(this.#text.slice(0, end));
    this.#text = this.#text.slice(end);
  }

  #close(): void {
    this.isClosed = true;
    this.#notify();
  }

  #notify(): void {
    this.#waiters = this.#waiters.filter(({ pattern, resolve, reject }) => {
      const match = pattern.exec(this.#text);
      if (match) resolve(match);
      else if (this.isClosed) {
        reject(new FaultlineError("upstream", `The connection to ${this.address} has closed.`));
      }
      return !match && !this.isClosed;
    });
  }
}
