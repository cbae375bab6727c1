// Each client's own format, and its own way to pass a secret without holding it.
import { posix, win32 } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";

/** How to start the server. It holds the names of secrets, and never their values. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  secrets: string[];
  /** Whether it writes a call log under its working directory. */
  logsInPlace: boolean;
  /** The notes that it found only because they are in its working directory. */
  notesInPlace?: string;
  timeoutSeconds: number;
  platform: NodeJS.Platform;
  home: string;
}

export interface ClientSetup {
  /** What to do, in order. The last step introduces the configuration. */
  steps: string[];
  configuration: string;
}

/** Under the home folder. */
export const SAVED_SECRETS = [".faultline", "claude-desktop.env"];

const NAME = "faultline";
/** The client must wait a little longer than the server's deadline, to get its partial result. */
const GRACE_SECONDS = 15;

export const CLIENTS = {
  "claude-code": { title: "Claude Code", setUp: claudeCode },
  "claude-desktop": { title: "Claude Desktop", setUp: claudeDesktop },
  codex: { title: "Codex", setUp: codex },
  cursor: { title: "Cursor", setUp: cursor },
  vscode: { title: "VS Code", setUp: vsCode },
} satisfies Record<string, { title: string; setUp(launch: Launch): ClientSetup }>;

function claudeCode(launch: Launch): ClientSetup {
  const { command, args, env = {} } = withReferences(launch, (name) => `\${${name}}`);
  const variables = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  const words = ["--scope", "user", NAME, ...variables, "--", command, ...args];
  return {
    steps: [...startWithSecrets(launch), `Run this${isWindows(launch) ? " in PowerShell" : ""}:`],
    configuration: `claude mcp add ${words.map((word) => shellWord(word, launch)).join(" ")}`,
  };
}

/** It has no references, so secrets go in a file. Its working directory may be `/`. */
function claudeDesktop(launch: Launch): ClientSetup {
  const { command, env, secrets, logsInPlace, notesInPlace, home } = launch;
  const { join } = isWindows(launch) ? win32 : posix;
  const mustSave = secrets.length > 0;
  const args = [
    ...launch.args.filter((arg) => !(mustSave && arg.startsWith("--dotenv="))),
    ...(mustSave ? [`--dotenv=${join(home, ...SAVED_SECRETS)}`] : []),
    ...(logsInPlace ? [`--debug-dir=${join(home, ".faultline", "debug")}`] : []),
    ...(notesInPlace ? [`--brain-path=${notesInPlace}`] : []),
  ];
  const words = [command, ...launch.args, "save-secrets", ...secrets];
  const save = `${isWindows(launch) ? "& " : ""}${words.map((word) => shellWord(word, launch)).join(" ")}`;
  return {
    steps: [
      ...(mustSave ? [`Run this in this shell, to save its secrets for the app:\n  ${save}`] : []),
      "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), and restart:",
    ],
    configuration: json({ mcpServers: { [NAME]: { command, args, env: unlessEmpty(env) } } }),
  };
}

function codex(launch: Launch): ClientSetup {
  const { command, args, env, secrets, timeoutSeconds } = launch;
  const list = (items: string[]): string => `[${items.map(tomlString).join(", ")}]`;
  const variables = Object.entries(env).map(([name, value]) => `${name} = ${tomlString(value)}`);
  return {
    steps: [...startWithSecrets(launch), "Add this to ~/.codex/config.toml:"],
    configuration: [
      `[mcp_servers.${NAME}]`,
      `command = ${tomlString(command)}`,
      `args = ${list(args)}`,
      ...(secrets.length > 0 ? [`env_vars = ${list(secrets)}`] : []),
      `tool_timeout_sec = ${Math.ceil(timeoutSeconds) + GRACE_SECONDS}`,
      ...(variables.length > 0 ? ["", `[mcp_servers.${NAME}.env]`, ...variables] : []),
    ].join("\n"),
  };
}

function cursor(launch: Launch): ClientSetup {
  const server = { type: "stdio", ...withReferences(launch, (name) => `\${env:${name}}`) };
  return {
    steps: [...startWithSecrets(launch), "Add this to ~/.cursor/mcp.json:"],
    configuration: json({ mcpServers: { [NAME]: server } }),
  };
}

function vsCode(launch: Launch): ClientSetup {
  const { secrets } = launch;
  const server = { type: "stdio", ...withReferences(launch, (name) => `\${input:${name}}`) };
  const inputs = secrets.map((id) => ({
    type: "promptString",
    id,
    description: id,
    password: true,
  }));
  return {
    steps: [
      ...(secrets.length > 0 ? [`It asks once for ${secrets.join(", ")}, and keeps them.`] : []),
      'Add this to mcp.json (the command "MCP: Open User Configuration"):',
    ],
    configuration: json({ inputs: unlessEmpty(inputs), servers: { [NAME]: server } }),
  };
}

function withReferences(
  { command, args, env, secrets }: Launch,
  referTo: (name: string) => string,
): { command: string; args: string[]; env: Record<string, string> | undefined } {
  const clash = [command, ...args, ...Object.values(env)].find((text) => /\$\{[^$]*\}/.test(text));
  if (clash !== undefined) {
    throw new FaultlineError(
      "invalid_input",
      `The client would take part of ${clash} for a variable, and has no way to escape it.`,
    );
  }
  const references = Object.fromEntries(secrets.map((name) => [name, referTo(name)]));
  return { command, args, env: unlessEmpty({ ...env, ...references }) };
}

function startWithSecrets({ secrets }: Launch): string[] {
  return secrets.length > 0 ? [`Start it from a shell that has ${secrets.join(", ")}.`] : [];
}

function isWindows({ platform }: Launch): boolean {
  return platform === "win32";
}

/** For a POSIX shell, or for PowerShell, which keeps a bare `--` and reads curly quotes too. */
function shellWord(word: string, launch: Launch): string {
  if (!isWindows(launch)) {
    return /^[\w./:,@+-][\w./:,@+=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  }
  return /^(?:--)?[a-z][a-z-]*$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** JSON's escapes are all TOML's too. TOML also wants DEL escaped. */
function tomlString(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

function json(value: object): string {
  return JSON.stringify(value, null, 2);
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}
