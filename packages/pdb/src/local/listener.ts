import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { FaultlineError } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import { engineMessage, type Hello } from "./protocol.ts";

const LONGEST_HELLO = 1024;

export interface Listener {
  /** `PORT:TOKEN`, for the engines. */
  address: string;
  /** Called for each connection that gives the token. Set it before an engine can start. */
  onEngine(socket: Socket, hello: Hello): void;
  /** Drops the connections that have not given it. */
  close(): void;
}

/** Any local user can reach a loopback port, so only the holder of a fresh token is heard. */
export async function listenForEngines(): Promise<Listener> {
  const token = randomBytes(16).toString("hex");
  const strangers = new Set<Socket>();
  const server = createServer({ noDelay: true });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bound = server.address();
  if (typeof bound !== "object" || !bound)
    throw new FaultlineError("internal", "No port was bound.");
  const listener: Listener = {
    address: `${bound.port}:${token}`,
    onEngine: (socket) => socket.destroy(),
    close(): void {
      server.close();
      for (const socket of strangers) socket.destroy();
    },
  };
  server.on("connection", async (socket) => {
    strangers.add(socket.on("error", () => undefined).on("close", () => strangers.delete(socket)));
    const message = engineMessage.safeParse(parseJson(await firstLine(socket))).data;
    if (message?.event !== "hello" || !isSame(message.token, token)) return socket.destroy();
    strangers.delete(socket);
    return listener.onEngine(socket, message);
  });
  return listener;
}

/** The engine says nothing after its hello until it is asked. */
function firstLine(socket: Socket): Promise<string> {
  return new Promise((resolve) => {
    let text = "";
    const onData = (chunk: string): void => {
      text += chunk;
      if (!text.includes("\n") && text.length <= LONGEST_HELLO) return;
      socket.off("data", onData);
      resolve(text);
    };
    socket.setEncoding("utf8").on("data", onData);
  });
}

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}
