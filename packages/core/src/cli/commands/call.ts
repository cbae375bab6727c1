import * as z from "zod";
import type { Arguments } from "../../call/call.ts";
import { respond } from "../../pipeline/respond.ts";
import { type Command, type CommandContext, printLine, warn } from "../../server/command.ts";
import { baseSchema } from "../../tool/coerce.ts";
import type { Tool } from "../../tool/tool.ts";
import { usageError } from "../command-line.ts";
import { toolHelp } from "../help.ts";
import { withProgressLine } from "../progress-line.ts";

export const call: Command = {
  description: "Run one tool. `call TOOL --help` lists its arguments.",
  operands: [{ name: "TOOL", wanted: "a tool's name. The tools command lists them." }],
  rest: "[--argument value]...",
  async run(context, { operands: [name = ""], rest }): Promise<number> {
    const { tool } = context.toolbox.find(name);
    if (rest.includes("--help")) {
      printLine(context.terminal.stdout, toolHelp(tool));
      return 0;
    }
    return (await runTool(context, tool, readToolArguments(tool, rest))).exitCode;
  },
};

interface ToolRun<Data> {
  exitCode: number;
  /** The tool's data, masked and uncut. A failed call has none. */
  data?: Data;
}

/** Runs a tool once, and prints its result or its error. */
export async function runTool<Data extends object>(
  context: CommandContext,
  tool: { name: string; run(...parameters: never[]): Promise<Data> },
  args: Arguments,
): Promise<ToolRun<Data>> {
  const { toolbox, terminal } = context;
  const { text, images, isError, data } = await withProgressLine(terminal, tool.name, (options) =>
    respond(toolbox, tool.name, args, options),
  );
  // A program that asked for JSON reads the error where it reads the result.
  printLine(
    isError && toolbox.settings.output === "text" ? terminal.stderr : terminal.stdout,
    text,
  );
  if (images.length > 0) warn(context, "Images are not printed. An MCP client receives them.");
  // Tool names are unique, so the data is this tool's.
  return { exitCode: isError ? 1 : 0, data: data as Data | undefined };
}

/** Flags that are the command's own, even after the tool's name. */
const CALL_FLAGS = ["--json", "--help"];

/**
 * Reads `--name value`, `--name=value` and a bare `--switch`. A list's flag may be repeated.
 * Values stay text, which validation then reads as it does a model's.
 */
function readToolArguments(tool: Tool, words: string[]): Arguments {
  const values = new Map<string, string[]>();
  const rest = words.filter((word) => !CALL_FLAGS.includes(word));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, inline] = /^--([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === undefined) {
      throw usageError(`Expected --argument before "${word}". Quote a value that has spaces.`);
    }
    const name = argumentNamed(tool, flag);
    const hasValue = rest[0] !== undefined && !/^--[a-z][\w-]*(=|$)/i.test(rest[0]);
    const value = inline ?? (hasValue ? rest.shift() : valueOfBareFlag(tool, name));
    values.set(name, [...(values.get(name) ?? []), value ?? ""]);
  }
  return Object.fromEntries(
    [...values].map(([name, all]) => [name, all[1] === undefined ? all[0] : all]),
  );
}

/** `--max-results`, `--max_results` and `--maxResults` are the same flag. */
function argumentNamed(tool: Tool, flag: string): string {
  const plain = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();
  return Object.keys(tool.input).find((name) => plain(name) === plain(flag)) ?? flag;
}

function valueOfBareFlag(tool: Tool, name: string): string {
  const schema = Object.hasOwn(tool.input, name) ? tool.input[name] : undefined;
  // An unknown name is left for validation, which lists the valid ones.
  if (!schema || baseSchema(schema) instanceof z.ZodBoolean) return "true";
  throw usageError(`--${name} needs a value.`);
}
