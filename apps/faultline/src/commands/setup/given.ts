// What the user gave `setup`, as flags and variables that mean the same in any working directory.
import { createReadStream, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type CommandContext, FaultlineError, type Setting } from "@faultline-mcp/core";
import { expandHome, hasUrlPassword, readInput } from "@faultline-mcp/core/internal";
import { constantCase, escapeRegExp, kebabCase } from "es-toolkit";

export interface GivenSettings {
  /** By name, without the dashes. A bare switch has no value. */
  flags: Map<string, string | undefined>;
  /** The variables that may be printed. */
  variables: Record<string, string>;
  /** The names of the shell's variables that may not. */
  secrets: string[];
  /** The names of the variables that the `--dotenv` file supplies. */
  inFile: string[];
}

const SELECTION_KEYS = ["servers", "tools", "toolset"];
const NETWORK_VARIABLE = /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;
const NAMES_A_PATH = /(?:^dotenv|[-_](?:file|dir|path|certs))$/i;
const NAMES_AN_ADDRESS = /[-_](?:ur[li]|host|endpoint|proxy)|baseurl/i;

export async function readGiven(context: CommandContext): Promise<GivenSettings> {
  const flags = readFlags(context);
  const file = await readSettingsFile(flags.get("dotenv"));
  const given: GivenSettings = { flags, variables: {}, secrets: [], inFile: [] };
  for (const name of Object.keys(context.terminal.env).sort()) {
    const value = context.terminal.env[name] ?? "";
    if (value.trim() === "" || !isRead(context, name)) continue;
    const setting = settingsOf(context).find(([, { env }]) => env?.includes(name))?.[1];
    const anchored = anchor(name, value.trim(), setting);
    const isInFile = assigns(file, name, value);
    if (isInFile) given.inFile.push(name);
    if (isSecret(context, name, value, setting)) {
      if (!isInFile) given.secrets.push(name);
    } else if (!isInFile || anchored !== value.trim()) given.variables[name] = anchored;
  }
  return given;
}

export function settingsOf({ product }: CommandContext): [string, Setting][] {
  return [...new Map(product.servers.flatMap(({ settings }) => Object.entries(settings)))];
}

/** The command line has been checked by now, so each flag is known and has its value. */
function readFlags(context: CommandContext): GivenSettings["flags"] {
  const flags: GivenSettings["flags"] = new Map();
  const words = [...context.terminal.argv];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name, inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) continue;
    if (name === "json") {
      throw refusal("setup prints each client's own format. For JSON results, give --output json.");
    }
    const setting = settingsOf(context).find(([key]) => kebabCase(key) === name)?.[1];
    const value = inline ?? (isSwitch(context, name, setting) ? undefined : words.shift());
    if (value && isSecret(context, name, value, setting)) {
      const instead = `Set ${setting?.env?.[0] ?? "its variable"} here, or in a --dotenv file.`;
      throw refusal(`--${name} holds a secret, and setup prints none. ${instead}`);
    }
    if (value?.trim() === "") flags.delete(name);
    else flags.set(name, value && anchor(name, value.trim(), setting));
  }
  return flags;
}

function isSwitch({ toolbox }: CommandContext, flag: string, setting?: Setting): boolean {
  if (setting) return setting.schema.safeParse(true).success;
  return Object.entries(toolbox.settings).some(
    ([key, value]) => typeof value === "boolean" && kebabCase(key) === flag.replace(/^no-/, ""),
  );
}

/** Whether a server on stdio reads this variable. */
function isRead(context: CommandContext, name: string): boolean {
  const commonKeys = [...Object.keys(context.toolbox.settings), ...SELECTION_KEYS];
  return (
    NETWORK_VARIABLE.test(name) ||
    commonKeys.some((key) => name === `FAULTLINE_${constantCase(key)}`) ||
    settingsOf(context).some(
      ([, { env = [], credentialEnv = [], sdkEnv }]) =>
        [...env, ...credentialEnv].includes(name) || sdkEnv?.test(name),
    )
  );
}

function isSecret(
  context: CommandContext,
  name: string,
  value: string,
  setting?: Setting,
): boolean {
  return (
    setting?.secret === true ||
    settingsOf(context).some(([, { credentialEnv }]) => credentialEnv?.includes(name)) ||
    // A token may stand where the user's name does, and an address may have no scheme.
    (NAMES_AN_ADDRESS.test(name) && value.includes("@")) ||
    hasUrlPassword(value) ||
    context.toolbox.outgoingRedactor().data(value, name) !== value
  );
}

/** A client starts the server in a folder of its own choice, and expands no `~`. */
function anchor(name: string, value: string, setting?: Setting): string {
  const isPath =
    NAMES_A_PATH.test(name) ||
    /^\.{1,2}[\\/]/.test(value) ||
    (setting?.placeholder === "PATH" && /[\\/]/.test(value));
  return isPath && !isAbsolute(value) ? resolve(expandHome(value)) : value;
}

async function readSettingsFile(path: string | undefined): Promise<string> {
  if (path === undefined) return "";
  if (!statSync(path).isFile()) {
    throw refusal(`--dotenv ${path} is not a plain file, so a client could not read it again.`);
  }
  return readInput(createReadStream(path), "The file");
}

/** The file's variables have joined the shell's by now, and the shell's have won. */
function assigns(file: string, name: string, value: string): boolean {
  const quoted = `(["'\`]?)${escapeRegExp(value).replaceAll("\n", "(?:\\r?\\n|\\\\n)")}\\1`;
  const line = `^[ \\t]*(?:export +)?${name}[ \\t]*[=:][ \\t]*${quoted}[ \\t]*(?:#|$)`;
  return new RegExp(line, "m").test(file);
}

function refusal(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
