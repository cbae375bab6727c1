import { once } from "node:events";
import { connect } from "node:net";
import { abbreviate, type Call, FaultlineError, formatDuration } from "@faultline-mcp/core";
import { errorCode, messageOf, sleep } from "@faultline-mcp/core/internal";
import { PROMPT, RPDB_ANSWER, tokenLine } from "./protocol.ts";
import { Wire } from "./wire.ts";

const RETRY_MS = 100;
/** Longer than rpdb waits for a token before it says that one is needed. */
const SILENCE_MS = 3000;
/** SSH, HTTP, mail and FTP, the Debug Adapter Protocol, and anything binary. */
const OTHER_PROTOCOL =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary from text
  /^(?:SSH-\d|HTTP\/\d|220[ -]|\* OK|\+OK|Content-Length: |.{0,16}[\0-\x06\ufffd])/;
const FIRST_SIGN = new RegExp([RPDB_ANSWER, PROMPT, OTHER_PROTOCOL].map((r) => r.source).join("|"));

export interface Destination {
  host: string;
  port: number;
  /** How long a refused connection is tried again. */
  timeoutMs: number;
  token?: string | undefined;
}

export interface Peer {
  wire: Wire;
  isRpdb: boolean;
  canPause: boolean;
  /** A pdb that takes no token answers our token line with a prompt of its own. */
  answersToken: boolean;
}

/** Tries until something that may be a pdb is there. A string is why another try may succeed. */
export async function dial(call: Call, destination: Destination): Promise<Peer> {
  const { host, port } = destination;
  const address = host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
  const limitMs = Math.max(0, Math.min(destination.timeoutMs, call.remainingMs() - 500));
  const deadline = performance.now() + limitMs;
  for (;;) {
    const wire = await open(call, destination, address, deadline);
    const peer = typeof wire === "string" ? wire : await identify(call, wire, destination.token);
    if (typeof peer !== "string") return peer;
    if (performance.now() + RETRY_MS >= deadline) {
      const tried = `No pdb could be reached at ${address} within ${formatDuration(limitMs)}`;
      throw new FaultlineError("timeout", `${tried}: ${peer}`);
    }
    await sleep(RETRY_MS, call.signal);
  }
}

async function open(
  call: Call,
  { host, port }: Destination,
  address: string,
  deadline: number,
): Promise<Wire | string> {
  const socket = connect({ host, port, autoSelectFamily: true });
  const timer = setTimeout(
    () => socket.destroy(new Error("no answer")),
    Math.max(deadline - performance.now(), 1000),
  );
  try {
    await once(socket, "connect", { signal: call.signal });
    return new Wire(socket, address);
  } catch (error) {
    socket.destroy();
    call.signal.throwIfAborted();
    if (errorCode(error) === "ENOTFOUND") {
      throw new FaultlineError("not_found", `The host ${host} is not known.`);
    }
    return errorCode(error) === "ECONNREFUSED"
      ? "the connection was refused. Start the program with `rpdb script.py`, or check the port."
      : `${errorCode(error) ?? messageOf(error)}. Check the host, the port and any firewall.`;
  } finally {
    clearTimeout(timer);
  }
}

async function identify(call: Call, wire: Wire, token?: string): Promise<Peer | string> {
  if (token) wire.send(tokenLine(token));
  // Even a cancelled call goes on, since hanging up on a pdb would end its program.
  await Promise.race([wire.see(FIRST_SIGN), sleep(SILENCE_MS, call.signal)]).catch(() => undefined);
  if (RPDB_ANSWER.test(wire.unread)) return greetRpdb(wire, token);
  const prompted = PROMPT.test(wire.unread);
  if (wire.isClosed && wire.unread === "") {
    return "the connection closed at once, as a forwarded port does when nothing is behind it.";
  }
  if (!prompted && (wire.isClosed || OTHER_PROTOCOL.test(wire.unread))) {
    wire.destroy();
    const said = JSON.stringify(abbreviate(wire.unread, 80));
    throw new FaultlineError("upstream", `${wire.address} is not a pdb: it said ${said}.`);
  }
  if (!prompted) wire.note("no prompt yet. Either the program is running, or this is not a pdb");
  return { wire, isRpdb: false, canPause: false, answersToken: Boolean(token) };
}

async function greetRpdb(wire: Wire, token?: string): Promise<Peer | string> {
  const [, answer, canPause] = (await wire.read(RPDB_ANSWER)).match;
  if (answer === "ready") {
    return { wire, isRpdb: true, canPause: canPause !== undefined, answersToken: false };
  }
  wire.destroy();
  if (answer === "busy") return "rpdb has another client. End that debug session first.";
  throw new FaultlineError(
    "authentication",
    `rpdb at ${wire.address} ${token ? "refused the token" : "needs a token"}. Give its REMOTE_PDB_TOKEN as \`token\`.`,
  );
}
