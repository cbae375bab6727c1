import type { Readable, Writable } from "node:stream";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../errors.ts";
import { execute } from "../pipeline/execute.ts";
import type { Product } from "../server/server.ts";
import type { Toolbox } from "../server/toolbox.ts";
import { servePrompts } from "./prompts.ts";
import { handleCall } from "./tool-calls.ts";

/** Leaves the tool list time to reach the client before background work starts. */
const CONNECT_EARLY_DELAY_MS = 100;

/** The SDK's low-level server, since its `McpServer` would validate before our lenient reading. */
export function createProtocolServer({ name, version }: Product, toolbox: Toolbox): Server {
  const prompts = toolbox.instances.flatMap(({ server }) => server.prompts ?? []);
  const capabilities = { tools: {}, ...(prompts.length > 0 && { prompts: {} }) };
  const instructions = toolbox.list.instructions();
  const server = new Server({ name, version }, { capabilities, instructions });
  if (capabilities.prompts) servePrompts(server, prompts, toolbox);
  server.setRequestHandler("tools/list", () => {
    setTimeout(() => toolbox.connectEarly(), CONNECT_EARLY_DELAY_MS).unref();
    return { tools: toolbox.list.listing() };
  });
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    if (!toolbox.tools.has(params.name)) {
      // It fails in the pipeline, so that the call log has it. The protocol wants an unknown tool
      // reported as a bad request, not as a result.
      await execute(toolbox, params.name, params.arguments).catch((error: unknown) => {
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, messageOf(error));
      });
    }
    return handleCall(toolbox, params.name, params.arguments, context.mcpReq);
  });
  return server;
}

/** The SDK drops the connection at this size. Far below it, we refuse an argument by name. */
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export interface Streams {
  stdin: Readable;
  stdout: Writable;
}

/** Serves 2025 and 2026 clients until the input ends. */
export function serveOnStreams(
  product: Product,
  toolbox: Toolbox,
  { stdin, stdout }: Streams,
  onerror: (error: Error) => void,
): Promise<void> {
  return new Promise((resolve) => {
    const transport = new (class extends StdioServerTransport {
      override async close(): Promise<void> {
        await super.close();
        resolve();
      }
    })(stdin, stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
    serveStdio(() => createProtocolServer(product, toolbox), { transport, onerror });
  });
}
