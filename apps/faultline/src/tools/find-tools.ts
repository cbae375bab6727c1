import {
  abbreviate,
  type Blocks,
  bullets,
  cards,
  code,
  defineTool,
  paragraph,
  section,
  type Tool,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { formatCall, limitArgument, type Toolbox } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { argumentsOf, describeArgument, type ToolArgument } from "../catalog/arguments.ts";
import { rankTools } from "../catalog/rank.ts";

const MOST_OFF = 3;

export interface FoundTool {
  name: string;
  server: string;
  description: string;
  effect: Tool["effect"];
  arguments: ToolArgument[];
  /** How to call it, with "…" for each required value. */
  call: ToolCall;
}

export interface OffTool {
  name: string;
  server: string;
  description: string;
  how_to_turn_on: string;
}

export interface FoundTools {
  query: string;
  /** The best first. */
  tools: FoundTool[];
  /** The tools that fit better than any of those, and are off. */
  off: OffTool[];
}

export const findTools = defineTool({
  name: "find_tools",
  description:
    "Faultline: search all tools, most of which are not in your list. Use it when no listed tool fits, such as to list, search or compare, read a whole value, or see cost. Returns the best few with their arguments.",
  effect: "read",
  pasted: ["query"],
  input: {
    query: z
      .string()
      .trim()
      .min(1)
      .describe("What you want to do, and in which service; or a tool's name."),
    limit: limitArgument({ byDefault: 3, max: 10 }),
  },

  async run({ query, limit }, context: ToolContext<Toolbox>): Promise<FoundTools> {
    const { service: toolbox } = context;
    const ranked = await rankTools(toolbox, query);
    const on = ranked.filter(({ tool }) => toolbox.tools.has(tool.name));
    const better = on[0] ? ranked.slice(0, ranked.indexOf(on[0])) : ranked;
    return {
      query: abbreviate(context.mask(query), 200),
      tools: on.slice(0, limit).map(({ tool, instance }) => toFound(tool, instance.server.name)),
      off: better.slice(0, MOST_OFF).map(({ tool: { name, description }, instance }) => ({
        name,
        server: instance.server.name,
        description,
        how_to_turn_on: toolbox.whyOff(name) ?? "",
      })),
    };
  },

  render: ({ query, tools, off }) => [
    tools.length + off.length === 0 &&
      paragraph(`No tool matches ${code(query)}. Name the service, and what you want from it.`),
    section("The best fit is off", bullets(off, { noun: "tools", line: describeOff })),
    section(
      off.length > 0 ? "Nearest that are on" : "Nearest matches, best first",
      cards(tools, { noun: "tools", card }),
    ),
  ],
  routeCalls: (data, route) => ({
    ...data,
    tools: data.tools.map((tool) => ({ ...tool, call: route(tool.call) })),
  }),
  found: ({ tools }) => tools,
});

function toFound(tool: Tool, server: string): FoundTool {
  const { name, description, effect } = tool;
  const args = argumentsOf(tool);
  const required = args.filter((each) => each.required).map((each) => [each.name, "…"]);
  const call = { tool: name, arguments: Object.fromEntries(required) };
  return { name, server, description, effect, arguments: args, call };
}

function describeOff({ name, description, how_to_turn_on }: OffTool): string {
  return `${name}: ${description} Ask the user to turn it on. ${how_to_turn_on}`;
}

function card({ name, description, arguments: args, call }: FoundTool): Blocks {
  return [
    paragraph(`**${name}**: ${description} Call ${formatCall(call)}`),
    bullets(args, { noun: "arguments", line: describeArgument }),
  ];
}
