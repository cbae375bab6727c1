import type * as z from "zod";
import type { Call } from "../call/call.ts";
import { FaultlineError } from "../errors.ts";
import { Quota, type QuotaLimits } from "./quota.ts";
import { type Advice, jsonOf, parseReply, statusError } from "./reply.ts";
import { withRetries } from "./retry.ts";
import { type HttpRequest, type HttpResponse, isLoopback, sendHttp } from "./transport.ts";

export interface HttpClientOptions {
  /** The service's name, for errors. */
  service: string;
  /** Credentials go to this origin and no other. It may have a path. */
  baseUrl: URL;
  headers: Record<string, string>;
  /** The only operations that may be sent, such as `GET /issues/:key`. */
  operations: readonly string[];
  quota: QuotaLimits;
  advice?: Advice;
  /** Sees every reply, redirects too, and throws for a failure that the status does not tell. */
  inspect?(reply: HttpResponse): void;
}

type QueryValue = string | number | boolean | undefined;

export interface OperationInput extends Pick<HttpRequest, "firstBytes"> {
  /** Values for the operation's `:name` segments. Each stays one segment, whatever it holds. */
  path?: Record<string, string>;
  query?: Record<string, QueryValue | readonly QueryValue[]>;
  json?: unknown;
  /** For this request alone, with names in lower case. */
  headers?: Record<string, string>;
  /** A GET's address as the service stated it. It is used only if it is on the service's origin. */
  statedUrl?: string;
  /** A download may be redirected to a file store, which gets no credentials. */
  mayLeaveOrigin?: boolean;
}

const MAX_REDIRECTS = 5;
const NO_CREDENTIALS = "The download was redirected there, and no credentials were sent along.";
const STORE_ADVICE: Advice = { authentication: NO_CREDENTIALS, denied: NO_CREDENTIALS };

/** A read-only client for one JSON service, with its quota, retries and errors. */
export class HttpClient {
  /** Names the service and its host in errors. */
  readonly source: string;
  readonly #options: HttpClientOptions;
  readonly #quota: Quota;

  constructor(options: HttpClientOptions) {
    this.#options = options;
    this.#quota = new Quota(options.quota);
    this.source = `${options.service} (${options.baseUrl.host})`;
  }

  async json<Reply>(
    call: Call,
    operation: string,
    input: OperationInput,
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    const reply = await this.send(call, operation, input);
    return parseReply(this.source, jsonOf(this.source, reply), schema);
  }

  /** Returns a successful reply, and throws for any other. */
  async send(call: Call, operation: string, input: OperationInput = {}): Promise<HttpResponse> {
    const request = this.#requestFor(operation, input);
    return withRetries(call, async () => {
      const reply = await this.#quota.run(call.signal, () =>
        this.#follow(request, input, call.signal),
      );
      if (reply.status >= 200 && reply.status < 300) return reply;
      throw statusError(this.source, reply, this.#options.advice);
    });
  }

  #requestFor(operation: string, input: OperationInput): HttpRequest {
    const { path = {}, query = {}, json, firstBytes } = input;
    const { operations, baseUrl, headers } = this.#options;
    if (!operations.includes(operation)) {
      throw new Error(`${operation} is not among the operations allowed for ${this.source}`);
    }
    const [method = "", template = ""] = operation.split(" ");
    const filled = template.replace(/:(\w+)/g, (_, name: string) => segment(name, path[name]));
    const url = new URL(baseUrl.origin + baseUrl.pathname.replace(/(?<!\/)\/+$/, "") + filled);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat()) {
        if (value !== undefined) url.searchParams.append(name, String(value));
      }
    }
    const body = json === undefined ? undefined : JSON.stringify(json);
    const usual = { accept: "application/json", "accept-encoding": "gzip" };
    const content = body && { "content-type": "application/json" };
    return {
      method,
      url: (method === "GET" && onOrigin(input.statedUrl, baseUrl.origin)) || url,
      body,
      firstBytes,
      headers: { ...usual, ...content, ...input.headers, ...headers },
    };
  }

  async #follow(
    first: HttpRequest,
    input: OperationInput,
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    let request = first;
    for (let redirects = 0; ; redirects++) {
      const reply = await sendHttp(request, signal);
      if (request.url.origin === first.url.origin) this.#options.inspect?.(reply);
      else if (reply.status >= 400) throw statusError(request.url.host, reply, STORE_ADVICE);
      const { location } = reply.headers;
      if (reply.status < 300 || reply.status >= 400 || !location) return reply;
      const url = URL.canParse(location, request.url.href) && new URL(location, request.url);
      // A redirected POST would reach a path that is not on the allow-list.
      const isHome = url && url.origin === first.url.origin;
      const mayGo = isHome || (url && input.mayLeaveOrigin && isSafeStore(url, first.url));
      const isSafe = url && mayGo && first.method === "GET";
      if (!isSafe || redirects === MAX_REDIRECTS) {
        throw new FaultlineError(
          "upstream",
          `${this.source} redirects to ${url ? url.origin + url.pathname : "an invalid address"}, ` +
            "which was not followed. If the service has moved, change its URL in the settings.",
        );
      }
      request = { ...request, url, headers: isHome ? request.headers : { ...input.headers } };
    }
  }
}

function onOrigin(address = "", origin: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.origin === origin ? url : undefined;
}

/** A remote service may not send us to this machine, or to plain HTTP inside its network. */
function isSafeStore(store: URL, service: URL): boolean {
  if (isLoopback(store)) return isLoopback(service) && /^https?:$/.test(store.protocol);
  return store.protocol === "https:";
}

function segment(name: string, value = ""): string {
  // URL parsers resolve these even when they are percent-encoded.
  if (/^\.{0,2}$/.test(value)) {
    throw new FaultlineError("invalid_input", `"${value}" is not a valid ${name}.`);
  }
  return encodeURIComponent(value.toWellFormed());
}
