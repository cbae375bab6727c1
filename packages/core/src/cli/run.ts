import { toFailure } from "../errors/error.ts";
import { isUmbrella, type Product } from "../server/server.ts";
import { Toolbox } from "../server/toolbox.ts";
import { settingsOf } from "../settings/common.ts";
import { httpSettings } from "../settings/http.ts";
import { fromFlags, resolveSettings } from "../settings/resolve.ts";
import { flagOf } from "../settings/setting.ts";
import type { Commands } from "./command.ts";
import {
  type CommandLine,
  checkOperands,
  findCommand,
  readCommandLine,
  usageError,
} from "./command-line.ts";
import { serve } from "./commands/serve.ts";
import { commandsOf } from "./commands/table.ts";
import { productHelp } from "./help.ts";
import { binSettings, readConfiguration } from "./sources.ts";
import { type CommandContext, printLine, type Terminal } from "./terminal.ts";
import { unknownVariables } from "./unknown-variables.ts";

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
    const context = { product, toolbox, terminal };
    if (!asksForHttp(line)) return await runCommand(context, commands, line);
    const { serveHttp } = await import("./commands/serve-http.ts");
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
