import { type CallScope, currentScope, runInScope } from "../call/call.ts";
import { messageOf, toFailure } from "../errors.ts";
import type { Redactor } from "../redact/redactor.ts";
import { abbreviate } from "../text/format.ts";
import type { Tool } from "../tool/tool.ts";
import { encodeLine, summarizeError, summarizeResult, withoutBytes } from "./line.ts";
import { LogFile } from "./log-file.ts";

const FORMAT_VERSION = 1;
const MAX_NAME_CHARS = 100;
const CANCELLED = { kind: "cancelled", message: "The caller cancelled the call." };

interface LoggedCall {
  name: string;
  /** An unknown tool has none. */
  entry: { tool: Tool; instance: { server: { ownText?: boolean } } } | undefined;
  input: unknown;
  signal: AbortSignal | undefined;
}

interface CallLogOptions {
  folder: string;
  /** It masks by shape, whatever the settings say. */
  redactor: Redactor;
  /** False under --no-redact. */
  areResultsMasked: boolean;
  warn(message: string): void;
}

export interface Outcome {
  data: object;
  /** What the caller got, if that was not the data itself. */
  text?: string;
  /** How many distinct values are masked in what the caller got. */
  masked?: number;
}

/** A line's fields: those of `head` are never cut. */
interface Entry {
  head?: object;
  body?: object;
}

/** Writes the format of docs/call-log.md. Nothing that goes wrong here reaches a call. */
export class CallLog {
  readonly #file: LogFile;
  readonly #redactor: Redactor;
  readonly #areResultsMasked: boolean;
  #calls = 0;

  constructor({ folder, redactor, areResultsMasked, warn }: CallLogOptions) {
    this.#areResultsMasked = areResultsMasked;
    this.#file = new LogFile(folder, warn);
    this.#redactor = redactor;
    this.#write("log_start", { format_version: FORMAT_VERSION, pid: process.pid }, () => ({}));
  }

  async record<Result extends Outcome>(
    call: LoggedCall,
    work: (log: CallScope["log"]) => Promise<Result>,
  ): Promise<Result> {
    const id = `${process.pid}-${++this.#calls}`;
    const tool = call.entry ? call.name : this.#name(call.name);
    const ids = { call_id: id, parent_call_id: currentScope()?.id, tool };
    this.#write("tool_call_start", ids, () => this.#masked({ parameters: call.input ?? {} }));
    const log: CallScope["log"] = (event, fields) =>
      this.#write(this.#name(event), { call_id: id }, () => this.#masked(fields));
    const startedAt = performance.now();
    const finish = (entry: () => Entry): void => {
      const duration_ms = Math.round((performance.now() - startedAt) * 100) / 100;
      this.#write("tool_call_finish", { ...ids, duration_ms }, entry);
    };
    try {
      const outcome = await runInScope({ id, log }, () => work(log));
      finish(() => this.#success(call, outcome));
      return outcome;
    } catch (error) {
      finish(() => this.#failure(call.signal?.aborted ? CANCELLED : toFailure(error)));
      throw error;
    }
  }

  #success({ entry }: LoggedCall, { data, text, masked }: Outcome): Entry {
    const plain = entry?.tool.images ? withoutBytes(data) : data;
    // The user's own text is not masked by shape, but what is written may echo the parameters.
    const mayEcho = entry?.instance.server.ownText && entry.tool.effect !== "read";
    const result = this.#areResultsMasked && !mayEcho ? plain : this.#redactor.data(plain);
    const output_chars = (text ?? JSON.stringify(plain)).length;
    return {
      head: {
        output_chars,
        masked_values: masked || undefined,
        result_summary: summarizeResult(entry?.tool, result),
      },
      body: { result },
    };
  }

  #failure(failure: { kind: string; message: string }): Entry {
    const error = this.#redactor.data(failure);
    const { message } = error;
    return {
      head: { output_chars: message.length, result_summary: summarizeError(message) },
      body: { result: null, error },
    };
  }

  #masked(fields: object = {}): Entry {
    return { body: this.#redactor.data(fields) };
  }

  #name(name: string): string {
    return abbreviate(this.#redactor.text(name), MAX_NAME_CHARS);
  }

  #write(event: string, known: object, entry: () => Entry): void {
    if (!this.#file.isOpen) return;
    const first = { timestamp: new Date().toISOString(), event, ...known };
    try {
      const { head, body } = entry();
      this.#file.append(encodeLine({ ...first, ...head }, body));
    } catch (error) {
      // A library's caller can pass what JSON cannot hold, such as a cycle.
      this.#file.append(encodeLine(first, { unserializable: this.#name(messageOf(error)) }));
    }
  }
}
