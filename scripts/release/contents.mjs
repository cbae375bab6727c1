// The files that make the built umbrella a Claude Code plugin or an MCPB bundle, from our source.
import umbrella from "../../apps/faultline/package.json" with { type: "json" };
import { servers } from "../../apps/faultline/src/servers.ts";
import { WORKFLOW } from "../../apps/faultline/src/workflow.ts";
import { binSettings } from "../../packages/core/src/cli/configuration.ts";
import { settingsOf } from "../../packages/core/src/server/server.ts";
import { defaultOf, flagOf, isSwitch } from "../../packages/core/src/settings/setting.ts";

const BIN = "server/bin/cli.js";
const SETTINGS = { ...settingsOf(servers), dotenv: binSettings.dotenv };

const ABOUT = {
  name: "faultline",
  version: umbrella.version,
  description: "Finds why something failed, from an alarm, ticket, link or stack trace.",
  author: { name: "Faultline" },
  license: umbrella.license,
};

const SKILL = `---
name: debug
description: Find and fix the cause of a failure with Faultline. Use it for an alarm, incident, bug ticket, stack trace, failed workflow or LLM trace, or a Python crash.
---

${WORKFLOW}`;

/**
 * Claude Code hands the server its shell's variables, which an empty field would overwrite.
 * So these few fields become flags, and secrets stay in the shell or the settings file.
 */
const PLUGIN_FORM = ["dotenv", "pdb", "awsProfile", "awsRegion"];

export function pluginFiles() {
  const args = [placeholder("CLAUDE_PLUGIN_ROOT", `/${BIN}`), ...PLUGIN_FORM.map(asFlag)];
  return {
    ".claude-plugin/plugin.json": json({
      ...ABOUT,
      userConfig: formOf(PLUGIN_FORM),
      mcpServers: { faultline: { command: "node", args } },
    }),
    "skills/debug/SKILL.md": SKILL,
  };
}

const BUNDLE_FORM = [
  ...new Set(servers.flatMap(({ settings }) => Object.keys(settings))),
  ...["dotenv", "readOnly", "timeout", "debug"],
];

export function bundleFiles() {
  // Other users can read a process's arguments, so whatever has a variable goes in it.
  const variables = BUNDLE_FORM.filter((key) => SETTINGS[key].env);
  const flags = BUNDLE_FORM.filter((key) => !SETTINGS[key].env);
  const mcp_config = {
    command: "node",
    args: [placeholder("__dirname", `/${BIN}`), ...flags.map(asFlag)],
    env: {
      ...Object.fromEntries(variables.map((key) => [SETTINGS[key].env[0], answerTo(key)])),
      // The default is under the working directory, which for a desktop app may be `/`.
      [SETTINGS.debugDir.env[0]]: placeholder("HOME", "/.faultline/debug"),
    },
  };
  return {
    "manifest.json": json({
      manifest_version: "0.3",
      ...ABOUT,
      display_name: "Faultline",
      server: { type: "node", entry_point: BIN, mcp_config },
      tools_generated: true,
      prompts_generated: true,
      compatibility: { runtimes: { node: umbrella.engines.node } },
      user_config: formOf(BUNDLE_FORM),
    }),
  };
}

function formOf(keys) {
  return Object.fromEntries(keys.map((key) => [fieldName(key), fieldOf(key, SETTINGS[key])]));
}

/** A field starts empty. A default in the form would beat the value in the settings file. */
function fieldOf(key, setting) {
  const type = typeOf(setting);
  const fallback = type === "boolean" ? undefined : defaultOf(setting);
  return {
    type,
    // As the docs and the error messages name it.
    title: setting.env?.[0] ?? `--${flagOf(key, setting)}`,
    description: setting.description + (fallback === undefined ? "" : ` Default: ${fallback}.`),
    ...(type !== "number" && { default: type === "boolean" ? false : "" }),
    ...(setting.secret && { sensitive: true }),
  };
}

const PICKERS = { FILE: "file", FOLDER: "directory", DIR: "directory" };

function typeOf(setting) {
  if (isSwitch(setting)) return "boolean";
  if (typeof defaultOf(setting) === "number") return "number";
  return PICKERS[setting.placeholder] ?? "string";
}

const fieldName = (key) => flagOf(key, SETTINGS[key]).replaceAll("-", "_");
const placeholder = (name, rest = "") => `\${${name}}${rest}`;
const answerTo = (key) => placeholder(`user_config.${fieldName(key)}`);
const asFlag = (key) => `--${flagOf(key, SETTINGS[key])}=${answerTo(key)}`;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
