import * as z from "zod";
import { respond } from "../pipeline/respond.ts";
import type { Toolbox } from "../server/toolbox.ts";
import type { ToolImage } from "../tool/tool.ts";

export interface ProgressNotification {
  method: "notifications/progress";
  params: { progressToken: string | number; progress: number; message: string };
}

/** The parts of an MCP request that a call uses. SDK 2.x has them as `context.mcpReq`. */
export interface McpRequest {
  signal: AbortSignal;
  _meta?: { progressToken?: string | number };
  notify(notification: ProgressNotification): Promise<void>;
}

type ImageContent = { type: "image"; mimeType: string; data: string };

// A type rather than an interface, to fit the index signature of the SDK's results.
export type McpResult = {
  content: [{ type: "text"; text: string }, ...ImageContent[]];
  isError?: true;
};

/** Answers with text and images alone: given `structuredContent`, some clients drop the text. */
export async function handleCall(
  toolbox: Toolbox,
  name: string,
  input: unknown,
  request: McpRequest,
): Promise<McpResult> {
  const { text, images, isError } = await respond(toolbox, name, input, {
    view: toolbox.list,
    signal: request.signal,
    onProgress: progressSender(request),
  });
  return {
    content: [{ type: "text", text }, ...images.map(toContent)],
    ...(isError && { isError }),
  };
}

function toContent({ mime_type, bytes }: ToolImage): ImageContent {
  return { type: "image", mimeType: mime_type, data: Buffer.from(bytes).toString("base64") };
}

function progressSender(request: McpRequest): ((message: string) => void) | undefined {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) => {
    progress += 1;
    const params = { progressToken, progress, message };
    // A client that has gone away cannot be told, and the call itself will notice.
    request.notify({ method: "notifications/progress", params }).catch(() => undefined);
  };
}

/** An `McpServer` of SDK 1.x or 2.x. Their signatures differ in ways that do not matter here. */
export interface McpServerLike {
  registerTool(name: string, config: never, handler: never): unknown;
}

type SdkContext =
  | { mcpReq: McpRequest }
  | (Omit<McpRequest, "notify"> & { sendNotification: McpRequest["notify"] });

/** Registers the tools on the caller's own server, with the same pipeline as in our bins. */
export function mountTools(toolbox: Toolbox, host: McpServerLike): void {
  for (const { name, inputSchema, ...listing } of toolbox.list.listing()) {
    // The host lists our schema but lets everything through, so that the pipeline validates.
    const config = { ...listing, inputSchema: z.looseObject({}).meta(inputSchema) };
    const handler = (input: unknown, context: SdkContext): Promise<unknown> =>
      handleCall(toolbox, name, input, requestOf(context));
    host.registerTool(name, config as never, handler as never);
  }
}

function requestOf(context: SdkContext): McpRequest {
  return "mcpReq" in context ? context.mcpReq : { ...context, notify: context.sendNotification };
}
