import type { Readable, Writable } from "node:stream";
import type { Settings, SettingValues, Variables } from "../settings/setting.ts";
import type { Product } from "./server.ts";
import type { Toolbox } from "./toolbox.ts";

interface Operand {
  /** Its name in the help, such as `FILE`. */
  name: string;
  optional?: boolean;
  /** For the last operand: it may be given any number of times. */
  repeated?: boolean;
  /** Ends the sentence "COMMAND needs …" when it is left out. */
  wanted?: string;
}

interface CommandInput<Flags extends Settings> {
  /** In their declared order. Every required one is there. */
  operands: string[];
  flags: SettingValues<Flags>;
  /** The words after the operands, for a command with `rest`. */
  rest: string[];
}

/** One command of a bin. One declaration yields its parsing, its checks and its help. */
export interface Command<Flags extends Settings = Settings> {
  description: string;
  operands?: readonly Operand[];
  /** Its own flags, declared like settings. They follow the command's name. */
  flags?: Flags;
  /** Set when it reads the words after its operands itself. This stands for them in the help. */
  rest?: string;
  /** Returns the exit code. What it throws is printed, and the exit code is then 2. */
  run(context: CommandContext, input: CommandInput<Flags>): number | Promise<number>;
}

export type Commands = Record<string, Command>;

/** Returns its argument; it exists to infer the types of the flags. */
export function defineCommand<Flags extends Settings>(command: Command<Flags>): Command<Flags> {
  return command;
}

/** The parts of `process` that a bin uses. */
export interface Terminal {
  argv: string[];
  env: NodeJS.Dict<string>;
  stdin: Readable & { isTTY?: boolean };
  stdout: Writable;
  stderr: Writable & { isTTY?: boolean; columns?: number };
  /** Aborts when the process is told to stop. */
  signal?: AbortSignal;
}

/** What a command works with. */
export interface CommandContext {
  product: Product;
  toolbox: Toolbox;
  terminal: Terminal;
  /** What the user gave. `flags` is keyed like `settings`, which has every setting of the bin. */
  given: { settings: Settings; flags: Record<string, unknown>; variables: Variables };
}

export function printLine(stream: Writable, text: string): void {
  stream.write(`${text}\n`);
}

/** Writes to stderr, with secrets masked. */
export function warn({ product, toolbox, terminal }: CommandContext, message: string): void {
  printLine(terminal.stderr, `${product.name}: ${toolbox.redactor().text(message)}`);
}

/** Warns of each server that the user asked for and that cannot work. */
export function reportProblems(context: CommandContext): void {
  const { toolbox } = context;
  for (const instance of toolbox.instances) {
    if (instance.problem && toolbox.isExpected(instance)) {
      warn(context, `${instance.server.name} cannot work: ${instance.problem.message}`);
    }
  }
}
