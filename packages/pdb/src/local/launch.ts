import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { parseJson, untilAborted } from "@faultline-mcp/core/internal";
import type { Breakpoint } from "../model.ts";
import type { Program } from "../project/program.ts";
import { LocalDebugger } from "./local-debugger.ts";
import { engineFailure, ProgramProcess } from "./program-process.ts";
import { CHANNEL_VARIABLE, type EngineMessage, engineMessage } from "./protocol.ts";

export interface LaunchOptions {
  stopOnEntry: boolean;
  breakpoints: readonly Breakpoint[];
}

/** Starts a program under the engine. If that fails, nothing is left running. */
export async function launch(
  call: Call,
  program: Program,
  { stopOnEntry, breakpoints }: LaunchOptions,
): Promise<LocalDebugger> {
  const listener = await listenForEngine();
  let child: ProgramProcess | undefined;
  try {
    const env = { ...program.env, [CHANNEL_VARIABLE]: listener.address };
    child = await ProgramProcess.start({ ...program, env });
    const greeting = await waitForGreeting(call, program, child, listener.greeted);
    const local = new LocalDebugger(child, greeting, program.interpreter.origin);
    await local.launch(call, {
      mode: program.kind,
      target: program.target ?? "",
      args: program.args,
      stop_on_entry: stopOnEntry,
      breakpoints,
      dump_file: child.dumpFile,
    });
    return local;
  } catch (error) {
    await child?.kill();
    throw error;
  } finally {
    listener.close();
  }
}

async function waitForGreeting(
  call: Call,
  program: Program,
  child: ProgramProcess,
  greeted: Promise<Greeting>,
): Promise<Greeting> {
  const first = await untilAborted(Promise.race([greeted, child.exited]), call.signal).catch(() => {
    const problem = `${program.interpreter.path} did not start the debugger in time.`;
    throw new FaultlineError("timeout", `${problem} Check that it is Python, or raise --timeout.`);
  });
  if ("hello" in first) return first;
  throw engineFailure(program, first, child.output.take().text);
}

const LONGEST_HELLO = 1024;

export type Hello = Extract<EngineMessage, { event: "hello" }>;

export interface Greeting {
  socket: Socket;
  hello: Hello;
}

export interface Listener {
  /** `PORT:TOKEN`, for the engine. */
  address: string;
  /** The first connection that gives the token. */
  greeted: Promise<Greeting>;
  /** Drops every other connection. */
  close(): void;
}

/** Any local user can reach a loopback port, so only the holder of a fresh token is heard. */
async function listenForEngine(): Promise<Listener> {
  const token = randomBytes(16).toString("hex");
  const strangers = new Set<Socket>();
  const server = createServer({ noDelay: true });
  const greeted = new Promise<Greeting>((resolve) => {
    server.on("connection", async (socket) => {
      strangers.add(socket.on("error", () => undefined));
      const message = engineMessage.safeParse(parseJson(await firstLine(socket))).data;
      if (message?.event !== "hello" || !isSame(message.token, token)) return socket.destroy();
      strangers.delete(socket);
      return resolve({ socket, hello: message });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bound = server.address();
  if (typeof bound !== "object" || !bound)
    throw new FaultlineError("internal", "No port was bound.");
  return {
    address: `${bound.port}:${token}`,
    greeted,
    close(): void {
      server.close();
      for (const socket of strangers) socket.destroy();
    },
  };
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
