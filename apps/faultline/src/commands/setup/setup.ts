import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { type CommandContext, defineCommand, FaultlineError } from "@faultline-mcp/core";
import { flagOf, isFolder, printLine, runCommandLine } from "@faultline-mcp/core/internal";
import { omit } from "es-toolkit";
import { CLIENTS, type Launch } from "./clients.ts";
import { type GivenSettings, readGiven, settingsOf } from "./given.ts";
import { findProgram, type Program } from "./program.ts";

const CLIENT_NAMES = Object.keys(CLIENTS).join(", ");

export const setupCommand = defineCommand({
  description: `Check this machine's settings, and print the configuration for ${CLIENT_NAMES}.`,
  operands: [{ name: "CLIENT", optional: true }],
  async run(context, { operands: [name] }): Promise<number> {
    const { terminal, toolbox } = context;
    const clients = name === undefined ? Object.values(CLIENTS) : [findClient(name)];
    // For one client, stdout has its configuration alone.
    const notes = name === undefined ? terminal.stdout : terminal.stderr;
    const note = (lines: string[]): void =>
      printLine(notes, `${toolbox.outgoingRedactor().text(lines.join("\n"))}\n`);

    const given = readGiven(context);
    const choices = await chooseValues(context, given);
    const program = await findProgram();
    const launch = launchOf(context, program, given);
    const setups = clients.map(({ title, setUp }) => ({ title, ...setUp(launch) }));

    note(["# Found", ...describeVariables(given), ...choices, ...describeCopy(program)]);
    const { exitCode, report } = await runDoctor(context, given);
    note(["# Checks", report]);
    for (const { title, steps, configuration } of setups) {
      // Not masked: they hold no secret, and a reference to one would look like one.
      printLine(notes, [`# ${title}`, ...steps, ""].join("\n"));
      printLine(terminal.stdout, name === undefined ? `${configuration}\n` : configuration);
    }
    return exitCode;
  },
});

function findClient(name: string): (typeof CLIENTS)[keyof typeof CLIENTS] {
  const letters = (word: string): string => word.toLowerCase().replace(/[^a-z]/g, "");
  const [, client] = Object.entries(CLIENTS).find(([key]) => letters(key) === letters(name)) ?? [];
  if (client) return client;
  throw new FaultlineError(
    "invalid_input",
    `There is no client "${name}". Clients: ${CLIENT_NAMES}.`,
  );
}

/**
 * Lists what the machine has for each setting, such as AWS profiles. Where the setting's servers
 * would be off for want of it, it adds the default value, or the only one, to the flags.
 */
async function chooseValues(context: CommandContext, given: GivenSettings): Promise<string[]> {
  const { toolbox, terminal } = context;
  const lines: string[] = [];
  for (const [key, setting] of settingsOf(context)) {
    const users = toolbox.instances.filter(({ server }) => key in server.settings);
    const choices = users.length > 0 ? ((await setting.choices?.()) ?? []) : [];
    if (choices.length === 0) continue;
    const flag = flagOf(key, setting);
    const listed = choices.map(({ value, detail }) => `${value} (${detail})`);
    lines.push(`For --${flag}: ${listed.join(", ")}.`);
    // Credentials in the shell may be for another account than the default one.
    const hasCredentials = setting.credentialEnv?.some((variable) => terminal.env[variable]);
    if (hasCredentials || users.some(({ isWanted }) => isWanted)) continue;
    const chosen = choices.find(({ isDefault }) => isDefault || choices.length === 1);
    if (chosen) given.flags.set(flag, chosen.value);
    lines.push(
      chosen
        ? `Using ${chosen.value}. For another, run setup with --${flag}.`
        : `None is the default. To use one, run setup with --${flag}.`,
    );
  }
  return lines;
}

function argsOf({ flags }: GivenSettings): string[] {
  return [...flags].map(([name, value]) =>
    value === undefined ? `--${name}` : `--${name}=${value}`,
  );
}

function launchOf(context: CommandContext, program: Program, given: GivenSettings): Launch {
  const { debug, debugDir, timeout } = context.toolbox.settings;
  const isLogPlaced = given.flags.has("debug-dir") || "FAULTLINE_DEBUG_DIR" in given.variables;
  return {
    command: program.node,
    args: [program.bin, ...argsOf(given)],
    env: given.variables,
    secrets: given.secrets,
    logsInPlace: debug && !isLogPlaced && !isAbsolute(debugDir),
    notesInPlace: notesInPlace(context),
    timeoutSeconds: timeout,
    platform: process.platform,
    home: homedir(),
  };
}

function notesInPlace({ given, terminal }: CommandContext): string | undefined {
  const isPlaced =
    given.flags.brainPath || given.settings.brainPath?.env?.some((name) => terminal.env[name]);
  const folder = resolve("code_failures");
  return !isPlaced && isFolder(folder) && readdirSync(folder).length > 0 ? folder : undefined;
}

function describeVariables({ variables, secrets, inFile, flags }: GivenSettings): string[] {
  const inShell = [...Object.keys(variables), ...secrets].filter((name) => !inFile.includes(name));
  const list = (names: string[]): string => names.toSorted().join(", ") || "no settings";
  const file = flags.get("dotenv");
  return [`In this shell: ${list(inShell)}.`, ...(file ? [`In ${file}: ${list(inFile)}.`] : [])];
}

function describeCopy({ bin, isCopy }: Program): string[] {
  return isCopy ? [`This program ran from a cache, so clients get a copy of it: ${bin}.`] : [];
}

/** With the flags and variables that are printed, since a value may have been chosen just now. */
async function runDoctor(
  { product, terminal }: CommandContext,
  given: GivenSettings,
): Promise<{ exitCode: number; report: string }> {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const exitCode = await runCommandLine(product, {
    ...terminal,
    argv: [...argsOf(given), "--output=text", "doctor"],
    env: { ...omit(terminal.env, given.inFile), ...given.variables },
    stdout,
    stderr,
  });
  stdout.end();
  stderr.end();
  terminal.signal?.throwIfAborted();
  // Beside a report, its warnings are those that this process has already given.
  const [report, warnings] = await printed;
  return { exitCode, report: (report || warnings).trimEnd() };
}
