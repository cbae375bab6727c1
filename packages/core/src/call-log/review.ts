import { groupBy } from "../collections/group-by.ts";
import { abbreviate } from "../text/format.ts";
import { isRecord } from "../text/json.ts";
import { describeError, type Entry, type Line } from "./read.ts";

const MAX_MESSAGE_CHARS = 300;

export interface Warning {
  kind: "empty_result" | "error" | "repeated_call" | "unfinished_call" | "torn_line" | "log_full";
  line: number;
  message: string;
}

export interface ToolFigures {
  tool: string;
  calls: number;
  errors: number;
  /** Null when no call has finished. */
  p50_ms: number | null;
  p95_ms: number | null;
  p50_output_chars: number | null;
  p95_output_chars: number | null;
}

interface SeenCall {
  tool: string;
  line: number;
  /** The tool and its parameters, whatever their order. */
  text: string;
  finish?: { duration_ms?: number; output_chars?: number; failed: boolean };
}

/** Reads a log line by line, and finds the signs of an agent that is stuck. */
export class Review {
  readonly #calls: SeenCall[] = [];
  readonly #running = new Map<string | undefined, SeenCall>();
  readonly #timesCalled = new Map<string, number>();

  /** Returns the warnings that this line gives. */
  add({ number: line, entry }: Line): Warning[] {
    if (!entry) return [warning("torn_line", line, "It is torn or no log entry, and was skipped.")];
    if (entry.event === "tool_call_start") return this.#start(entry, line);
    if (entry.event === "tool_call_finish") return this.#finish(entry, line);
    if (entry.event !== "log_full") return [];
    return [warning("log_full", line, "The log was full, and nothing later is in it.")];
  }

  unfinished(): Warning[] {
    return this.#calls
      .filter(({ finish }) => !finish)
      .map(({ line, text }) =>
        warning("unfinished_call", line, `Never finished, or still runs: ${text}`),
      );
  }

  figures(): ToolFigures[] {
    return groupBy(this.#calls, ({ tool }) => tool)
      .map((calls) => {
        const times = calls.flatMap(({ finish }) => finish?.duration_ms ?? []);
        const sizes = calls.flatMap(({ finish }) => finish?.output_chars ?? []);
        return {
          tool: calls[0].tool,
          calls: calls.length,
          errors: calls.filter(({ finish }) => finish?.failed).length,
          p50_ms: percentile(times, 50),
          p95_ms: percentile(times, 95),
          p50_output_chars: percentile(sizes, 50),
          p95_output_chars: percentile(sizes, 95),
        };
      })
      .sort((a, b) => b.calls - a.calls);
  }

  #start(entry: Entry, line: number): Warning[] {
    const call = this.#see(entry, line);
    this.#running.set(entry.call_id, call);
    // A nested call is not the agent's choice, and parameters that were cut may have differed.
    if (entry.parent_call_id || entry.truncated || entry.unserializable) return [];
    const times = (this.#timesCalled.get(call.text) ?? 0) + 1;
    this.#timesCalled.set(call.text, times);
    if (times === 1) return [];
    return [warning("repeated_call", line, `The same call, ${times} times now: ${call.text}`)];
  }

  #finish(entry: Entry, line: number): Warning[] {
    const { call_id, duration_ms, output_chars, error, result_summary } = entry;
    const call = this.#running.get(call_id) ?? this.#see(entry, line);
    this.#running.delete(call_id);
    call.finish = { duration_ms, output_chars, failed: Boolean(error) };
    if (error) return [warning("error", line, `${call.tool} failed: ${describeError(error)}`)];
    if (result_summary?.count !== 0) return [];
    return [warning("empty_result", line, `Empty result: ${call.text}`)];
  }

  #see({ tool = "(unnamed)", parameters }: Entry, line: number): SeenCall {
    const call = {
      tool,
      line,
      text: `${tool} ${JSON.stringify(parameters, withSortedKeys) ?? ""}`,
    };
    this.#calls.push(call);
    return call;
  }
}

function warning(kind: Warning["kind"], line: number, message: string): Warning {
  return { kind, line, message: abbreviate(message, MAX_MESSAGE_CHARS) };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** By nearest rank, so it is always a value that was measured. */
function percentile(values: number[], level: number): number | null {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * level) / 100) - 1] ?? null;
}
