// How Node and the Python engine talk: one JSON object a line, over loopback TCP.
//
// Node listens, then runs `python -u <python folder>/faultline_pdb/__main__.py` as the leader of a
// new process group, with CHANNEL_VARIABLE set to `PORT:TOKEN`. The engine connects, says `hello`
// and waits for `launch`. The program keeps stdin, stdout and stderr, and its exit code is that of
// the process. When the channel closes, the engine kills its descendants and its process group.

import type { Socket } from "node:net";
import { parseJson, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Breakpoint, breakpoint, examined, stop } from "../model.ts";

/** Inside the Python folder. */
export const ENGINE_SCRIPT = "faultline_pdb/__main__.py";
export const CHANNEL_VARIABLE = "FAULTLINE_PDB_CHANNEL";

/**
 * `python ENGINE_SCRIPT check` reads a JSON array of breakpoints on stdin and prints this. It runs
 * none of the program. `error` is about the first one that is not valid.
 */
export const checkResult = z.object({ error: z.string().optional() });

export interface Launch {
  mode: "script" | "module" | "pytest";
  /** A script's path, a module's name, or a test file or test id. */
  target: string;
  args: string[];
  /** Under pytest, this stops at the start of each test. */
  stop_on_entry: boolean;
  /** Files are absolute paths. */
  breakpoints: readonly Breakpoint[];
  /** Where `dump_signal` appends every thread's stack, in faulthandler's format. */
  dump_file?: string;
}

/** The parameters of each request, which is sent as `{ id, method, ...parameters }`. */
export interface EngineRequests {
  /** Once, first. After an error reply the engine exits. */
  launch: Launch;
  /** At a stop. `q`, `restart` and `run` are refused, as they are Node's to carry out. */
  command: { text: string; timeout_ms?: number };
  /** At a stop. */
  examine: { expression: string; offset: number; attributes: boolean; timeout_ms?: number };
  /** At any time: all or nothing. One that keeps its id and its place keeps its hits. */
  set_breakpoints: { breakpoints: readonly Breakpoint[] };
  /** A `stopped` event follows. In a C call that holds the GIL even the reply waits: dump then. */
  pause: Record<string, never>;
}

const nothing = z.object({});

/** The `result` of the reply to each request. */
export const engineResults = {
  launch: nothing,
  command: z.object({
    printed: z.string(),
    /** The program runs again. This reply always comes before the next `stopped` event. */
    resumed: z.boolean(),
    /** The commands after the one that resumed, which were not run. */
    rest: z.string().optional(),
    /** The same stop, seen anew after `up`, `down`, `jump`, `exceptions N` or a statement. */
    stop: stop.optional(),
    /** Whether `stop` is at another frame or line than before. */
    moved: z.boolean(),
  }),
  examine: examined,
  set_breakpoints: nothing,
  pause: nothing,
} satisfies Record<keyof EngineRequests, z.ZodType>;

const engineError = z.object({
  kind: z.enum(["invalid_input", "not_found", "timeout", "internal"]),
  message: z.string(),
});

export const engineMessage = z.discriminatedUnion("event", [
  z.object({
    event: z.literal("hello"),
    token: z.string(),
    /** Under a wrapper such as `uv run`, this is not the process that was spawned. */
    pid: z.int(),
    version: z.string(),
    /** Absent on Windows. */
    dump_signal: z.literal("SIGUSR2").optional(),
  }),
  z.object({
    event: z.literal("reply"),
    id: z.int(),
    result: z.unknown().optional(),
    error: engineError.optional(),
  }),
  /** Output is flushed first. Log messages and `display` values are part of stdout. */
  z.object({ event: z.literal("stopped"), stop }),
  /** The whole table, ahead of any stop or reply that follows a change, at a first hit and at exit. */
  z.object({ event: z.literal("breakpoints"), breakpoints: z.array(breakpoint) }),
  /** The program reads stdin and nothing is there. */
  z.object({ event: z.literal("waiting_for_input"), prompt: z.string() }),
  /** That read has returned. */
  z.object({ event: z.literal("running") }),
]);

export type EngineMessage = z.output<typeof engineMessage>;

type Reply = Extract<EngineMessage, { event: "reply" }>;

export type EngineEvent = Exclude<EngineMessage, Reply>;

/** Requests to the engine, with their replies and its events in the order they were sent. */
export class Channel {
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #onEvent: (event: EngineEvent) => void;
  readonly #waiting = new Map<number, (reply: Reply | undefined) => void>();
  #lastId = 0;
  #unfinishedLine = "";

  constructor(socket: Socket, onEvent: (event: EngineEvent) => void) {
    this.#socket = socket.on("data", (text: string) => this.#read(text));
    this.#onEvent = onEvent;
    this.closed = new Promise((resolve) => {
      socket.once("close", () => {
        for (const settle of this.#waiting.values()) settle(undefined);
        resolve();
      });
    });
  }

  /**
   * Resolves to nothing if the channel closes first. `onResult` runs before any later event does,
   * which code after an `await` would not.
   */
  request<Method extends keyof EngineRequests, Result>(
    method: Method,
    parameters: EngineRequests[Method],
    schema: z.ZodType<Result>,
    onResult?: (result: Result) => void,
  ): Promise<Result | undefined> {
    if (!this.isOpen) return Promise.resolve(undefined);
    const id = ++this.#lastId;
    this.#socket.write(`${JSON.stringify({ id, method, ...parameters })}\n`);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply) => {
        this.#waiting.delete(id);
        if (!reply) return resolve(undefined);
        if (reply.error) return reject(toError(reply.error));
        const result = schema.safeParse(reply.result ?? {});
        if (!result.success) return reject(new Error(`The reply to ${method} is malformed`));
        onResult?.(result.data);
        return resolve(result.data);
      });
    });
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(text: string): void {
    const lines = (this.#unfinishedLine + text).split("\n");
    this.#unfinishedLine = lines.pop() ?? "";
    for (const line of lines) {
      const message = engineMessage.safeParse(parseJson(line)).data;
      // After a lost message the program's state is unknown. Closing ends it, and that is reported.
      if (!message) this.close();
      else if (message.event === "reply") this.#waiting.get(message.id)?.(message);
      else this.#onEvent(message);
    }
  }
}
