import { constants } from "node:os";
import type { Writable } from "node:stream";
import { toFailure } from "../errors.ts";
import { type CommandContext, type Commands, printLine, type Terminal } from "../server/command.ts";
import { isUmbrella, type Product, type Server, settingsOf } from "../server/server.ts";
import { Toolbox } from "../server/toolbox.ts";
import { httpSettings } from "../settings/common.ts";
import { flagOf, fromFlags, resolveSettings } from "../settings/setting.ts";
import {
  type CommandLine,
  checkOperands,
  findCommand,
  readCommandLine,
  usageError,
} from "./command-line.ts";
import { commandsOf } from "./commands/built-in.ts";
import { serve, serveHttp } from "./commands/serve.ts";
import { binSettings, readConfiguration, unknownVariables } from "./configuration.ts";
import { productHelp } from "./help.ts";

/** The fields of a package.json that describe a bin. */
export interface Manifest {
  version: string;
  description: string;
  bin: Record<string, string>;
}

export function productOf({ version, description, bin }: Manifest, ...servers: Server[]): Product {
  return { name: Object.keys(bin)[0] ?? "", version, description, servers };
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a product as this process, and ends the process once its servers have closed. */
export async function runBin(product: Product): Promise<never> {
  const { env, stdin, stdout, stderr } = process;
  const stop = new AbortController();
  let signalExitCode: number | undefined;
  for (const name of STOP_SIGNALS) {
    process.once(name, () => {
      signalExitCode = 128 + constants.signals[name];
      stop.abort();
    });
  }
  // A reader such as `head` may leave before we have finished writing.
  for (const stream of [stdout, stderr]) stream.on("error", () => undefined);

  const argv = process.argv.slice(2);
  const terminal = { argv, env, stdin, stdout, stderr, signal: stop.signal };
  const exitCode = await runCommandLine(product, terminal);
  if (!stop.signal.aborted) await Promise.all([flushed(stdout), flushed(stderr)]);
  process.exit(signalExitCode ?? exitCode);
}

function flushed(stream: Writable): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

const USAGE_EXIT_CODE = 2;

/** Runs a command line. It returns 0, 1 when the tool or a check failed, or 2 for bad usage. */
export async function runCommandLine(product: Product, terminal: Terminal): Promise<number> {
  let toolbox: Toolbox | undefined;
  const warn = (message: string): void =>
    printLine(terminal.stderr, `${product.name}: ${toolbox?.redactor().text(message) ?? message}`);
  try {
    const settings = { ...settingsOf(product.servers), ...binSettings };
    const commands = commandsOf(product);
    const line = readCommandLine(terminal.argv, settings, commands);
    if (line.flags.help || line.flags.version) {
      printLine(
        terminal.stdout,
        line.flags.help ? productHelp(product, commands, settings) : product.version,
      );
      return 0;
    }
    if (line.rest.includes("--json")) line.flags.json = true;
    const configuration = await readConfiguration(settings, line.flags, terminal.env, warn);
    const hasEveryServer = isUmbrella(product.servers);
    for (const each of unknownVariables(terminal.env, settings, { hasEveryServer })) warn(each);
    toolbox = new Toolbox(product.servers, configuration, warn);
    const given = { settings, flags: line.flags, variables: configuration.variables };
    const context = { product, toolbox, terminal, given };
    if (!asksForHttp(line)) return await runCommand(context, commands, line);
    return await serveHttp(context, resolveSettings(httpSettings, configuration.source));
  } catch (error) {
    if (terminal.signal?.aborted) return 0;
    warn(toFailure(error).message);
    return USAGE_EXIT_CODE;
  } finally {
    await toolbox?.close();
  }
}

function asksForHttp({ flags, words: [command] }: CommandLine): boolean {
  if (flags.http !== undefined) {
    // An unset shell variable must not open a server that was meant to be guarded.
    if (typeof flags.httpToken === "string" && flags.httpToken.trim() === "") {
      throw usageError("--http-token is empty. Give it a token, or leave it out.");
    }
    if (command === undefined) return true;
    throw usageError(`--http starts a server, so it cannot go with "${command}". See --help.`);
  }
  const stray = Object.entries(httpSettings).find(([key]) => flags[key] !== undefined);
  if (stray) throw usageError(`--${flagOf(...stray)} needs --http.`);
  return false;
}

function runCommand(
  context: CommandContext,
  commands: Commands,
  { words: [name, ...operands], flags, rest }: CommandLine,
): Promise<number> | number {
  if (name === undefined) return serve(context);
  const command = findCommand(commands, name);
  checkOperands(name, command, operands);
  const own = resolveSettings(command.flags ?? {}, fromFlags(flags));
  return command.run(context, { operands, flags: own, rest });
}
