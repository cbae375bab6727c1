import type { IncomingMessage, ServerResponse } from "node:http";
import { type McpHttpHandler, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { Refusal } from "./refusal.ts";

// Made once: stack traces are slow.
const DISCONNECTED = new Error("The client has disconnected.");

/** Passes a Node request to the SDK's web-standard handler. A disconnect cancels its work. */
export async function exchange(
  handler: McpHttpHandler,
  request: IncomingMessage,
  parsedBody: unknown,
  response: ServerResponse,
): Promise<void> {
  const connection = new AbortController();
  whenOver(request, response, () => {
    if (!response.writableEnded) connection.abort(DISCONNECTED);
  });
  const reply = await handler.fetch(toWebRequest(request, connection.signal), { parsedBody });
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  // A stream may have nothing to say for a while, and a proxy would take that for a dead server.
  if (reply.headers.get("content-type") === "text/event-stream") response.flushHeaders();
  // No need to wait for a slow reader: a reply is bounded by the output budget.
  for await (const chunk of reply.body ?? []) response.write(chunk);
  response.end();
}

/** Calls back once, when the answer has been sent or the client has gone. */
export function whenOver(
  { socket }: IncomingMessage,
  response: ServerResponse,
  callback: () => void,
): void {
  let isOver = false;
  const onClose = (): void => {
    if (isOver) return;
    isOver = true;
    socket.off("close", onClose);
    callback();
  };
  // A pipelined response that is still waiting for its turn does not close with its socket.
  socket.on("close", onClose);
  response.on("close", onClose);
}

function toWebRequest({ method, headersDistinct }: IncomingMessage, signal: AbortSignal): Request {
  const request = new Request("http://localhost/", { method });
  for (const [name, values = []] of Object.entries(headersDistinct)) {
    for (const value of values) request.headers.append(name, value);
  }
  // A signal given to the constructor is followed only until the request is garbage collected.
  return Object.defineProperty(request, "signal", { value: signal });
}

/** Room for a few arguments of the largest size, which is 1 MB. */
const MAX_BODY_MIB = 4;
const MAX_BODY_BYTES = MAX_BODY_MIB * 1024 * 1024;

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
  const bytes = await readBytes(request);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    const code = ProtocolErrorCode.ParseError;
    throw new Refusal(400, "The request body is not valid JSON.", { code });
  }
}

/** Past the limit it discards the rest: a client that is cut off mid-send never reads the answer. */
function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const keep = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size <= MAX_BODY_BYTES) return;
      chunks.length = 0;
      request.off("data", keep);
      reject(tooLarge());
    };
    request.on("data", keep);
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", reject);
  });
}

function tooLarge(): Refusal {
  return new Refusal(413, `The request body is over the limit of ${MAX_BODY_MIB} MiB.`);
}
