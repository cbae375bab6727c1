import { FaultlineError, type ToolCall } from "@faultline-mcp/core";
import { type Gateway, validateArguments } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { callTool, forwardedCall } from "./tools/call-tool.ts";
import { findTools } from "./tools/find-tools.ts";

const FENCE = /^(?:`{3,}|~{3,})/;
const WRAPPED_NAME = /"name":"(\w+)","arguments":"/g;

/** How an agent that is shown the short list reaches the other tools. */
export const gateway: Gateway = {
  tools: [findTools, callTool],
  instructions: "Most tools are not listed: find_tools finds them, and call_tool runs them.",

  wrap: (call) => ({
    tool: callTool.name,
    arguments: { name: call.tool, arguments: JSON.stringify(call.arguments) },
  }),

  unwrap(name, input, toolbox): ToolCall | undefined {
    if (name !== callTool.name || !toolbox.tools.has(name)) return undefined;
    try {
      const { parsed } = validateArguments(callTool, input);
      return forwardedCall(z.object(callTool.input).parse(parsed), toolbox);
    } catch (error) {
      // call_tool then runs itself and fails alike, where the failure is masked and logged.
      if (error instanceof FaultlineError) return undefined;
      throw error;
    }
  },

  noteOn(text, unlisted): string {
    const ownWords = outsideFences(text);
    const shown = [...ownWords.matchAll(WRAPPED_NAME)].map(([, name]) => name);
    const name = ownWords
      .match(/\w+/g)
      ?.find((word) => unlisted.has(word) && !shown.includes(word));
    return name
      ? `Run an unlisted tool, such as ${name}, with call_tool. find_tools gives its arguments.`
      : "";
  },
};

/** A log or a ticket may use a tool's name for something of its own. */
function outsideFences(text: string): string {
  let openFence: string | undefined;
  const lines = text.split("\n").filter((line) => {
    const wasOpen = openFence !== undefined;
    if (!wasOpen) openFence = FENCE.exec(line)?.[0];
    else if (line === openFence) openFence = undefined;
    return !wasOpen;
  });
  return lines.join("\n");
}
