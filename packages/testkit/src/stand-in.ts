import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface StandInRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  /** By `performance.now()`. */
  arrivedAt: number;
  /** Whether the client hung up before the reply was complete. */
  abandoned: boolean;
}

export interface StandInReply {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  body?: string | Uint8Array;
}

/** `reset` drops the connection, `hang` never answers, and `stall` stops in the body. */
export type Fault = StandInReply | "reset" | "hang" | "stall";

export type StandInHandler = (request: StandInRequest) => Fault | Promise<Fault>;

export interface FaultScope {
  /** How many requests get the fault. All of them, by default. */
  times?: number;
  when?(request: StandInRequest): boolean;
}

export interface StandIn {
  url: string;
  requests: StandInRequest[];
  /** Added to every request. */
  latencyMs: number;
  mostConcurrent: number;
  /** Its reply to a request that arrived elsewhere. */
  answer: StandInHandler;
  /** A handler in place of a fault serves another service on the same endpoint. */
  inject(fault: Fault | StandInHandler, scope?: FaultScope): void;
  /** Forgets the faults, the latency and the requests so far. */
  reset(): void;
  close(): Promise<void>;
}

/** An HTTP service on loopback that records its requests and can be made to fail. */
export async function startStandIn(handle: StandInHandler): Promise<StandIn> {
  let faults: (Required<FaultScope> & { fault: Fault | StandInHandler })[] = [];
  let inFlight = 0;

  function takeFault(request: StandInRequest): Fault | Promise<Fault> | undefined {
    const injected = faults.find(({ times, when }) => times > 0 && when(request));
    if (injected) injected.times -= 1;
    return typeof injected?.fault === "function" ? injected.fault(request) : injected?.fault;
  }

  const server = createServer(async (incoming, response) => {
    standIn.mostConcurrent = Math.max(standIn.mostConcurrent, ++inFlight);
    const { method = "", headers } = incoming;
    const url = new URL(incoming.url ?? "", standIn.url);
    const request = {
      method,
      url,
      headers,
      body: "",
      arrivedAt: performance.now(),
      abandoned: false,
    };
    response.on("close", () => {
      inFlight -= 1;
      request.abandoned = !response.writableEnded;
    });
    try {
      request.body = await text(incoming);
      standIn.requests.push(request);
      const injected = takeFault(request);
      if (standIn.latencyMs > 0) await delay(standIn.latencyMs);
      send(response, await (injected ?? handle(request)));
    } catch (error) {
      send(response, { status: 500, json: { message: `The stand-in failed: ${error}` } });
    }
  });
  // A test can block this process past the idle limit, and the next request would then be reset.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  const standIn: StandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    latencyMs: 0,
    mostConcurrent: 0,
    answer: (request) => takeFault(request) ?? handle(request),
    inject(fault, { times = Number.POSITIVE_INFINITY, when = () => true } = {}) {
      faults.push({ fault, times, when });
    },
    reset() {
      faults = [];
      standIn.requests.length = 0;
      standIn.latencyMs = 0;
      standIn.mostConcurrent = 0;
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
  return standIn;
}

function send(response: ServerResponse, reply: Fault): void {
  if (reply === "reset") response.socket?.resetAndDestroy();
  else if (reply === "stall") response.writeHead(200).write("{");
  else if (reply !== "hang") {
    const { status = 200, headers, json, body = JSON.stringify(json) } = reply;
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
  }
}
