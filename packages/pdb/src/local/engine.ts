import type { Socket } from "node:net";
import { parseJson, toError } from "@faultline-mcp/core/internal";
import type * as z from "zod";
import { type EngineMessage, type EngineRequests, engineMessage, type Hello } from "./protocol.ts";

type Reply = Extract<EngineMessage, { event: "reply" }>;

export type EngineEvent = Exclude<EngineMessage, Reply>;

/** Requests to the engine of one process, with their replies and its events in the order they were sent. */
export class Engine {
  readonly pid: number;
  readonly version: string;
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #onEvent: (event: EngineEvent) => void;
  readonly #waiting = new Map<number, (reply: Reply | undefined) => void>();
  #lastId = 0;
  #unfinishedLine = "";

  constructor(socket: Socket, hello: Hello, onEvent: (event: EngineEvent) => void) {
    this.pid = hello.pid;
    this.version = hello.version;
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
    return this.#socket.writable;
  }

  /** Settles once the engine has closed its end too. */
  hangUp(): Promise<void> {
    this.#socket.end();
    return this.closed;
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
