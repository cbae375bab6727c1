import type { Readable } from "node:stream";
import { parseArgs } from "node:util";
import { FaultlineError } from "../errors.ts";
import type { Command, Commands } from "../server/command.ts";
import { defaultOf, flagOf, isSwitch, type Settings } from "../settings/setting.ts";
import { decodeText } from "../text/decode.ts";
import { didYouMean } from "../text/near-names.ts";
import { coerce } from "../tool/coerce.ts";
import { MAX_ARGUMENT_BYTES } from "../tool/input.ts";

export interface CommandLine {
  /** The flags of the settings and of the command, keyed like their declarations. */
  flags: Record<string, unknown>;
  /** The command's name and its operands. */
  words: string[];
  /** What follows the operands of a command that reads it itself. */
  rest: string[];
}

/** What Claude Desktop passes for a field of its settings form that has no value. */
export const EMPTY_FORM_FIELD = /^\$\{user_config\.\w+\}$/;

export function usageError(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}

export function readCommandLine(
  argv: string[],
  settings: Settings,
  commands: Commands,
): CommandLine {
  const name = tokensOf(argv, settings).find((token) => token.kind === "positional")?.value ?? "";
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  const declared = { ...settings, ...command?.flags };
  const line: CommandLine = { flags: {}, words: [], rest: [] };
  for (const token of tokensOf(argv, declared)) {
    if (token.kind === "option") Object.assign(line.flags, readFlag(token, declared));
    if (token.kind !== "positional") continue;
    line.words.push(token.value);
    if (command?.rest && line.words.length > (command.operands?.length ?? 0)) {
      return { ...line, rest: argv.slice(token.index + 1) };
    }
  }
  return line;
}

export function findCommand(commands: Commands, name: string): Command {
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (command) return command;
  const near = didYouMean(name, Object.keys(commands));
  throw usageError(`Unknown command "${name}".${near} See --help.`);
}

export function checkOperands(name: string, { operands = [] }: Command, given: string[]): void {
  const missing = operands[given.length];
  if (missing && !missing.optional) {
    throw usageError(`${name} needs ${missing.wanted ?? `${missing.name}. See --help.`}`);
  }
  const extra = given[operands.length];
  if (extra === undefined || operands.at(-1)?.repeated) return;
  const advice = operands.length > 0 ? "Quote a value that has spaces." : "See --help.";
  throw usageError(`${name} takes no "${extra}". ${advice}`);
}

type Token = NonNullable<ReturnType<typeof parseArgs>["tokens"]>[number];

const SHORT_FLAGS: Record<string, { short: string }> = { help: { short: "h" } };

function tokensOf(argv: string[], declared: Settings): Token[] {
  const args = argv.map((word, index) => withBareValue(word, argv[index + 1], declared));
  const options = Object.fromEntries(
    Object.entries(declared).map(([key, setting]) => [
      flagOf(key, setting),
      { type: isSwitch(setting) ? "boolean" : "string", ...SHORT_FLAGS[key] } as const,
    ]),
  );
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
}

/** `parseArgs` has no optional values, and would take the next flag for one. */
function withBareValue(word: string, next: string | undefined, declared: Settings): string {
  if (next && !/^-\D/.test(next)) return word;
  const [, setting] =
    Object.entries(declared).find((each) => `--${flagOf(...each)}` === word) ?? [];
  return setting?.whenBare === undefined ? word : `${word}=${setting.whenBare}`;
}

function readFlag(
  { name, rawName, value, inlineValue }: Extract<Token, { kind: "option" }>,
  declared: Settings,
): CommandLine["flags"] {
  const [key, setting] =
    Object.entries(declared).find((entry) => flagOf(...entry) === name) ??
    unknownFlag(rawName, declared);
  const isNegation = defaultOf(setting) === true;
  if (isNegation && value !== undefined) throw usageError(`${rawName} takes no value.`);
  const lacksValue = value === undefined || (!inlineValue && /^--/.test(value));
  if (lacksValue && !isSwitch(setting)) throw usageError(`${rawName} needs a value.`);
  if (setting.whenBare && value?.trim() === "") return { [key]: setting.whenBare };
  if (value === undefined) return { [key]: !isNegation };
  if (EMPTY_FORM_FIELD.test(value)) return {};
  // Whatever asks only whether a switch was given must not take --pdb=false for a yes.
  return { [key]: isSwitch(setting) ? coerce(value, setting.schema) : value };
}

function unknownFlag(flag: string, declared: Settings): never {
  const known = Object.entries(declared).map((entry) => `--${flagOf(...entry)}`);
  throw usageError(`Unknown flag ${flag}.${didYouMean(flag, known)} See --help.`);
}

/** The text of stdin or a file. It stops reading at the limit of an argument, and refuses it. */
export async function readInput(stream: Readable, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_ARGUMENT_BYTES) throw usageError(`${name} is over the limit of 1 MB.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
