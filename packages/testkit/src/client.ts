import { PassThrough } from "node:stream";
import type { Product, Server, ToolCall } from "@faultline-mcp/core";
import { runCommandLine } from "@faultline-mcp/core/internal";
import { Client, type Prompt, type Tool, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import * as z from "zod";
import { binPath, type Launch, sealedEnv } from "./bin.ts";
import { continuationOf } from "./continuation.ts";
import { NO_MODEL_ENV } from "./environment.ts";
import { StreamTransport } from "./stream-transport.ts";

/** `2025` is SDK 1.x. `2026` is SDK 2.x, pinned to the 2026 protocol. */
export type ClientEra = "2025" | "2026";

export interface ConnectOptions extends Launch {
  era?: ClientEra;
}

export interface CallOptions {
  signal?: AbortSignal;
  onprogress?(progress: { message?: string }): void;
}

type Arguments = ToolCall["arguments"];

const Image = z.object({ type: z.literal("image"), mimeType: z.string(), data: z.base64() });

const Result = z.looseObject({
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })], Image),
  structuredContent: z.never().optional(),
  isError: z.boolean().default(false),
});

const PromptMessages = z.tuple([
  z.object({ role: z.literal("user"), content: z.object({ text: z.string() }) }),
]);

/** A real MCP client, with short ways to read a result. */
export class TestClient {
  /** What the server has written to stderr. */
  stderr = "";
  /** Settles when a server in this process has shut down. */
  stopped: Promise<unknown> | undefined;
  readonly #sdk: Client | ClientV1;

  constructor(era: ClientEra = "2026") {
    const info = { name: "faultline-tests", version: "1.0.0" };
    this.#sdk =
      era === "2025"
        ? new ClientV1(info)
        : new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  }

  async open(transport: Transport): Promise<this> {
    await this.#sdk.connect(transport);
    return this;
  }

  get instructions(): string {
    return this.#sdk.getInstructions() ?? "";
  }

  async tools(): Promise<Tool[]> {
    return (await this.#sdk.listTools()).tools as Tool[];
  }

  async toolNames(): Promise<string[]> {
    return (await this.tools()).map(({ name }) => name);
  }

  async prompts(): Promise<Prompt[]> {
    return (await this.#sdk.listPrompts()).prompts;
  }

  /** The text of a prompt's one message. */
  async prompt(name: string, args?: Record<string, string>): Promise<string> {
    const { messages } = await this.#sdk.getPrompt({ name, arguments: args });
    return PromptMessages.parse(messages)[0].content.text;
  }

  async call(
    name: string,
    args: Arguments = {},
    options?: CallOptions,
  ): Promise<{ text: string; isError: boolean; images?: z.output<typeof Image>[] }> {
    const request = { name, arguments: args };
    const { content, isError } = Result.parse(
      this.#sdk instanceof Client
        ? await this.#sdk.callTool(request, options)
        : await this.#sdk.callTool(request, undefined, options),
    );
    const [{ text }, ...images] = content;
    return { text, isError, ...(images.length > 0 && { images }) };
  }

  /** The text of a call that must succeed. */
  async text(name: string, args?: Arguments, options?: CallOptions): Promise<string> {
    const { text, isError } = await this.call(name, args, options);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  /** The text of a call that must fail. */
  async error(name: string, args?: Arguments): Promise<string> {
    const { text, isError } = await this.call(name, args);
    if (!isError) throw new Error(`${name} did not fail: ${text}`);
    return text;
  }

  /** The data of a call that must succeed, from a server with `--output json`. */
  async json<Data = Record<string, unknown>>(name: string, args?: Arguments): Promise<Data> {
    return JSON.parse(await this.text(name, args));
  }

  /** Every page of a text or JSON result, by making the calls that each page gives. */
  async pages(name: string, args: Arguments = {}): Promise<string[]> {
    const pages: string[] = [];
    for (let call: ToolCall | undefined = { tool: name, arguments: args }; call; ) {
      if (pages.length === MAX_PAGES) throw new Error(`${name} has over ${MAX_PAGES} pages.`);
      const page = await this.text(call.tool, call.arguments);
      pages.push(page);
      call = continuationOf(page, call);
    }
    return pages;
  }

  async close(): Promise<void> {
    await this.#sdk.close();
    await this.stopped;
  }
}

const MAX_PAGES = 2000;

export function testProduct(servers: Server | readonly Server[]): Product {
  return { name: "test", version: "1.0.0", description: "", servers: [servers].flat() };
}

/** Serves from source in this process, through the real command line and stdio server. */
export function connect(
  servers: Server | readonly Server[],
  { args = [], env = {}, era }: Omit<ConnectOptions, "cwd"> = {},
): Promise<TestClient> {
  const client = new TestClient(era);
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  stderr.on("data", (chunk) => {
    client.stderr += chunk;
  });
  client.stopped = runCommandLine(testProduct(servers), {
    argv: args,
    env: { ...NO_MODEL_ENV, ...env },
    stdin,
    stdout,
    stderr,
  });
  const refused = client.stopped.then(() => Promise.reject(new Error(client.stderr)));
  return Promise.race([client.open(new StreamTransport(stdin, stdout)), refused]);
}

/** Spawns the built bin of a package, such as `aws-logs` or `faultline`. */
export function connectToBin(
  folder: string,
  { args = [], env, cwd, era, node = process.execPath }: ConnectOptions & { node?: string } = {},
): Promise<TestClient> {
  const client = new TestClient(era);
  const transport = new StdioClientTransport({
    command: node,
    args: [binPath(folder), ...args],
    env: sealedEnv(env),
    cwd,
    stderr: "pipe",
  });
  transport.stderr?.on("data", (chunk) => {
    client.stderr += chunk;
  });
  return client.open(transport);
}
