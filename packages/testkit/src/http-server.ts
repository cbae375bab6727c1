import { spawn } from "node:child_process";
import { once } from "node:events";
import { PassThrough, type Readable } from "node:stream";
import type { Server } from "@faultline-mcp/core";
import { runCommandLine } from "@faultline-mcp/core/internal";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { binPath, type Launch, sealedEnv } from "./bin.ts";
import { type ClientEra, TestClient, testProduct } from "./client.ts";

export interface HttpServer {
  /** Of the MCP route, on loopback. */
  url: string;
  /** The token that it made and printed, if it was given none. */
  token: string | undefined;
  stderr(): string;
  /** Tells it to stop, and gives its exit code once it has. */
  close(): Promise<number | null>;
}

interface HttpConnectOptions {
  era?: ClientEra;
  token?: string;
  fetch?(url: string | URL, init?: RequestInit): Promise<Response>;
}

export function connectOverHttp(
  url: string,
  { era, token, fetch }: HttpConnectOptions = {},
): Promise<TestClient> {
  const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };
  const Transport = era === "2025" ? TransportV1 : StreamableHTTPClientTransport;
  return new TestClient(era).open(new Transport(new URL(url), { requestInit: { headers }, fetch }));
}

/** Serves from source in this process on a free port, through the real command line. */
export function serveOverHttp(
  servers: Server | readonly Server[],
  { args = [], env = {} }: Omit<Launch, "cwd"> = {},
): Promise<HttpServer> {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  const terminal = { argv: ["--http=0", ...args], env, stdin, stdout, stderr, signal: stop.signal };
  return whenServing(stderr, runCommandLine(testProduct(servers), terminal), () => stop.abort());
}

/** Spawns the built bin of a package on a free port, with its stdin closed. */
export function serveBinOverHttp(
  folder: string,
  { args = [], env, cwd }: Launch = {},
): Promise<HttpServer> {
  const child = spawn(process.execPath, [binPath(folder), "--http=0", ...args], {
    env: sealedEnv(env),
    cwd,
  });
  child.stdin.end();
  const exited = once(child, "close").then(() => child.exitCode);
  // A second signal would kill it.
  return whenServing(child.stderr, exited, () => child.killed || child.kill());
}

/** Rejects with the server's stderr if it ends instead. */
function whenServing(
  stream: Readable,
  exited: Promise<number | null>,
  stop: () => void,
): Promise<HttpServer> {
  let stderr = "";
  const close = (): Promise<number | null> => {
    stop();
    return exited;
  };
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk) => {
      stderr += chunk;
      const [, port] = /Serving MCP at http:\S+:(\d+)\/mcp/.exec(stderr) ?? [];
      const [, token] = /"Bearer (\w+)"/.exec(stderr) ?? [];
      if (port)
        resolve({ url: `http://127.0.0.1:${port}/mcp`, token, stderr: () => stderr, close });
    });
    // A stream in this process delivers its last words a tick later.
    const refuse = (code: number | null): void => reject(new Error(`Exit code ${code}: ${stderr}`));
    exited.then((code) => setImmediate(refuse, code), reject);
  });
}
