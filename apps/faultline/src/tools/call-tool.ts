import {
  defineTool,
  FaultlineError,
  paragraph,
  type Tool,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { isRecord, needsOwnApproval, parseJson, type Toolbox } from "@faultline-mcp/core/internal";
import * as z from "zod";

const NAME = "call_tool";

/** The gateway puts the named tool in its place, so this runs only to refuse a call. */
export const callTool = defineTool({
  name: NAME,
  description:
    "Faultline: run a tool that is not in your list, as named by find_tools or in a result. It runs only tools that read.",
  effect: "read",
  // The tool that gets them has its own rule for credentials.
  pasted: ["arguments"],
  input: {
    name: z.string().trim().min(1),
    // Text, since some model APIs refuse an object of any shape. Models send one all the same.
    arguments: z
      .preprocess((value) => (isRecord(value) ? JSON.stringify(value) : value), z.string())
      .optional()
      .describe('Its arguments as JSON text, such as {"limit":5}.'),
  },
  run: async (args, { service }: ToolContext<Toolbox>): Promise<object> =>
    forwardedCall(args, service),
  render: () => paragraph("Nothing was run."),
});

/** The call that the arguments of `call_tool` stand for. */
export function forwardedCall(
  { name, arguments: json }: { name: string; arguments?: string },
  toolbox: Toolbox,
): ToolCall {
  const { tool } = toolbox.find(name);
  if (name === NAME) throw invalid("name must be the tool to run, not call_tool itself.");
  if (needsOwnApproval(tool)) {
    throw invalid(
      `${name} ${whatItDoes(tool)}, so nothing was run. Call it by its own name, which lets the user approve it.`,
    );
  }
  const args = json?.trim() ? parseJson(json) : {};
  if (isRecord(args)) return { tool: name, arguments: args };
  const problem = args === undefined ? "is not valid JSON" : "must be a JSON object";
  const names = Object.keys(tool.input).join(", ") || "no arguments";
  throw invalid(
    `arguments ${problem}. Write {"argument":"value"}, with double quotes. ${name} takes ${names}.`,
  );
}

function whatItDoes({ effect }: Tool): string {
  return { write: "writes files", execute: "runs code", read: "is billed" }[effect];
}

function invalid(problem: string): FaultlineError {
  return new FaultlineError("invalid_input", `${NAME}: ${problem}`);
}
