import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { countOf } from "../../text/format.ts";
import { isRecord } from "../../text/json.ts";
import { Refusal } from "./refusal.ts";

const RETRY_SOON = { "retry-after": "1" };

/** Counts the tool calls in flight, to cap them and to wait for them at a stop. */
export class Admission {
  readonly #limit: number;
  #inFlight = 0;
  #onIdle: (() => void) | undefined;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get isStopping(): boolean {
    return this.#onIdle !== undefined;
  }

  /** Takes a slot for each call in a body, which may be a batch. The result gives them back. */
  admit(body: unknown): () => void {
    if (this.isStopping) {
      const headers = { ...RETRY_SOON, connection: "close" };
      throw new Refusal(503, "This server is stopping, and ran nothing. Call again.", { headers });
    }
    const calls = [body].flat().filter(isToolCall).length;
    // Not a 429: no wait would make room for it.
    if (calls > this.#limit) {
      throw new Refusal(
        413,
        `This batch has ${calls} calls, and this server runs at most ${this.#limit} at once, so ` +
          "none was run. Send smaller batches. The operator can raise --max-concurrent-calls.",
      );
    }
    if (this.#inFlight + calls > this.#limit) {
      throw new Refusal(
        429,
        `This server runs at most ${countOf(this.#limit, "call")} at once, so this one was not ` +
          "run. Call again shortly. The operator can raise --max-concurrent-calls.",
        { headers: RETRY_SOON },
      );
    }
    this.#inFlight += calls;
    return () => {
      this.#inFlight -= calls;
      if (this.#inFlight === 0) this.#onIdle?.();
    };
  }

  /** Admits nothing more, and settles when the last call has been answered. */
  stop(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.#inFlight === 0) resolve();
    });
  }
}

function isToolCall(message: unknown): boolean {
  return isRecord(message) && message.method === "tools/call";
}

/**
 * The SDK ends a batch's reply once each id has an answer. A repeated id would lose an answer, and
 * a cancelled one would hold the connection and its slots for ever.
 */
export function checkBatch(body: unknown): void {
  if (!Array.isArray(body)) return;
  const messages = body.filter(isRecord);
  const ids = messages.filter((each) => "method" in each && "id" in each).map(({ id }) => id);
  const distinct = new Set(ids);
  if (distinct.size < ids.length) throw invalid("Give each request of a batch its own id.");
  const cancelsItsOwn = messages.some(
    ({ method, params }) =>
      method === "notifications/cancelled" && isRecord(params) && distinct.has(params.requestId),
  );
  if (cancelsItsOwn) throw invalid("A batch cannot cancel its own request. Leave both out.");
}

function invalid(advice: string): Refusal {
  return new Refusal(400, `Nothing was run. ${advice}`, { code: ProtocolErrorCode.InvalidRequest });
}
