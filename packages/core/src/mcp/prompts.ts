import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import type { Prompt } from "../server/server.ts";
import type { Toolbox } from "../server/toolbox.ts";
import { abbreviate } from "../text/format.ts";
import { MAX_ARGUMENT_BYTES } from "../tool/input.ts";

export function servePrompts(server: Server, prompts: readonly Prompt[], toolbox: Toolbox): void {
  const refusal = (message: string): ProtocolError =>
    new ProtocolError(ProtocolErrorCode.InvalidParams, toolbox.redactor().text(message));
  const quoted = (name: string): string => `"${abbreviate(toolbox.redactor().text(name), 80)}"`;

  server.setRequestHandler("prompts/list", () => ({ prompts: prompts.map(listingOf) }));
  server.setRequestHandler("prompts/get", ({ params: { name, arguments: args = {} } }) => {
    const prompt = prompts.find((each) => each.name === name);
    if (!prompt) {
      const names = prompts.map((each) => each.name).join(", ");
      throw refusal(`There is no prompt ${quoted(name)}. Prompts: ${names}.`);
    }
    for (const [argument, value] of Object.entries(args)) {
      if (!Object.hasOwn(prompt.arguments, argument)) {
        const valid = Object.keys(prompt.arguments).join(", ");
        throw refusal(`${name}: unknown argument ${quoted(argument)}. Valid arguments: ${valid}.`);
      }
      if (Buffer.byteLength(value) > MAX_ARGUMENT_BYTES) {
        throw refusal(`${name}: ${argument} is over the limit of 1 MB for an argument.`);
      }
    }
    const text = toolbox.redactor().text(prompt.text(args, toolbox));
    return {
      description: prompt.description,
      messages: [{ role: "user", content: { type: "text", text } }],
    };
  });
}

function listingOf({ name, title, description, arguments: args }: Prompt) {
  const optional = Object.entries(args).map(([argument, meaning]) => ({
    name: argument,
    description: meaning,
    required: false,
  }));
  return { name, title, description, arguments: optional };
}
