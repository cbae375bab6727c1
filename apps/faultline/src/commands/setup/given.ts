// What the user gave `setup`, as flags and variables that mean the same in any working directory.
import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type CommandContext, FaultlineError, type Setting } from "@faultline-mcp/core";
import { expandHome, flagOf, hasUrlPassword } from "@faultline-mcp/core/internal";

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

const NETWORK_VARIABLE = /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;
const NAMES_A_PATH = /(?:^dotenv|[-_](?:file|dir|path|certs))$/i;
const NAMES_AN_ADDRESS = /[-_](?:ur[li]|host|endpoint|proxy)|baseurl/i;

export function readGiven(context: CommandContext): GivenSettings {
  const flags = readFlags(context);
  requirePlainFile(flags.get("dotenv"));
  const given: GivenSettings = { flags, variables: {}, secrets: [], inFile: [] };
  for (const name of Object.keys(context.terminal.env).sort()) {
    const value = context.terminal.env[name] ?? "";
    if (value.trim() === "" || !isRead(context, name)) continue;
    const setting = settingsOf(context).find(([, { env }]) => env?.includes(name))?.[1];
    const anchored = anchor(name, value.trim(), setting);
    const isInFile = context.given.variables.dotenv[name] === value;
    if (isInFile) given.inFile.push(name);
    if (isSecret(context, name, value, setting)) {
      if (!isInFile) given.secrets.push(name);
    } else if (!isInFile || anchored !== value.trim()) given.variables[name] = anchored;
  }
  return given;
}

export function settingsOf({ given }: CommandContext): [string, Setting][] {
  return Object.entries(given.settings);
}

function readFlags(context: CommandContext): GivenSettings["flags"] {
  const flags: GivenSettings["flags"] = new Map();
  if (context.given.flags.json) {
    throw refusal("setup prints each client's own format. For JSON results, give --output json.");
  }
  for (const [key, given] of Object.entries(context.given.flags)) {
    const setting = context.given.settings[key];
    const value = String(given).trim();
    if (!setting || value === "") continue;
    const name = flagOf(key, setting);
    if (typeof given === "boolean") {
      flags.set(name, given || name.startsWith("no-") ? undefined : value);
    } else if (isSecret(context, name, value, setting)) {
      const instead = `Set ${setting.env?.[0] ?? "its variable"} here, or in a --dotenv file.`;
      throw refusal(`--${name} holds a secret, and setup prints none. ${instead}`);
    } else flags.set(name, anchor(name, value, setting));
  }
  return flags;
}

/** Whether a server on stdio reads this variable. */
function isRead(context: CommandContext, name: string): boolean {
  if (name.startsWith("FAULTLINE_HTTP_")) return false;
  return (
    NETWORK_VARIABLE.test(name) ||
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

function requirePlainFile(path: string | undefined): void {
  if (path === undefined || statSync(path).isFile()) return;
  throw refusal(`--dotenv ${path} is not a plain file, so a client could not read it again.`);
}

function refusal(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
