// docs/reference.md, from the servers' declarations. It imports TypeScript, so vitest runs it:
// test/reference.test.ts compares the page, and `npm run reference` rewrites it.
import { servers } from "../apps/faultline/src/servers.ts";
import { commandsOf } from "../packages/core/src/cli/commands/built-in.ts";
import { binSettings } from "../packages/core/src/cli/configuration.ts";
import { groupBy } from "../packages/core/src/collections/group-by.ts";
import { isOnShortList } from "../packages/core/src/server/tool-list.ts";
import { commonSettings, selectionSettings } from "../packages/core/src/settings/common.ts";
import { defaultOf, flagOf, isSwitch } from "../packages/core/src/settings/setting.ts";
import { listingOf } from "../packages/core/src/tool/input.ts";

const INTRODUCTION = `# Reference

Every command, setting and tool. \`npm run reference\` writes this page from their declarations, so
change those and not the page. [Usage](usage.md) says how settings are given, and
[the contract](contract.md) what all tools have in common.

A tool's effect is \`read\` (changes nothing), \`write\` (changes your files) or \`execute\` (runs code).

With over 30 tools on, the umbrella lists only those in bold below. An agent reaches the others
through \`find_tools\` and \`call_tool\`, and \`--toolset all\` lists them too.`;

export function referencePage() {
  const parts = [
    INTRODUCTION,
    table(["Server", "On in the umbrella", "Tools"], servers.map(serverRow)),
    "## Commands",
    commandsTable(),
    "## Prompts",
    table(
      ["Prompt", "Optional arguments", "Does"],
      servers.flatMap(({ prompts = [] }) => prompts.map(promptRow)),
    ),
    "## Settings",
    ...settingsSections(),
    ...servers.flatMap(({ name, tools }) => [`## ${name}`, ...tools.flatMap(toolSection)]),
  ];
  return `${parts.join("\n\n")}\n`;
}

function serverRow({ name, settings, requires, enabledBy = [], ...server }) {
  const flags = (requires ?? enabledBy).map((key) => code(`--${flagOf(key, settings[key])}`));
  const links = server.tools.map((tool) => {
    const link = `[${code(tool.name)}](#${tool.name})`;
    return isOnShortList(tool, server) ? `**${link}**` : link;
  });
  const when = flags.length > 0 ? `With ${flags.join(requires ? " and " : " or ")}` : "Always";
  return [`[${name}](#${name})`, when, links.join(", ")];
}

function promptRow({ name, arguments: args, description }) {
  return [code(name), Object.keys(args).map(code).join(", "), description];
}

function commandsTable() {
  const rows = Object.entries(commandsOf({ servers })).flatMap(([name, command]) => {
    const { description, operands = [], rest = [], flags = {} } = command;
    const words = operands.map((each) => (each.optional ? `[${each.name}]` : each.name));
    const owner = servers.find(({ commands = {} }) => name in commands);
    const bins = owner ? `${owner.builtIn ? "" : `${owner.name}, `}umbrella` : "all";
    return [
      [code([name, words, rest].flat().join(" ")), bins, description],
      ...Object.entries(flags).map(([key, flag]) => [
        code(`${name} ${flagWithValue(key, flag)}`),
        bins,
        flag.description,
      ]),
    ];
  });
  return table(["Command", "Bins", "Does"], [["(none)", "all", "Serve MCP on stdio."], ...rows]);
}

/** A setting that servers share is listed once, under all their names. */
function settingsSections() {
  const own = Object.entries(Object.assign({}, ...servers.map(({ settings }) => settings)));
  const ownersOf = ([key]) =>
    servers.flatMap(({ name, settings }) => (key in settings ? name : [])).join(", ");
  const groups = [
    ["every bin and library", Object.entries(commonSettings)],
    ["every bin", Object.entries(binSettings)],
    ["the umbrella", Object.entries(selectionSettings)],
    ...groupBy(own, ownersOf).map((group) => [ownersOf(group[0]), group]),
  ];
  return groups.flatMap(([owners, settings]) => [
    `### Settings of ${owners}`,
    table(["Flag", "Variables", "Default", "Meaning"], settings.map(settingRow)),
  ]);
}

function settingRow([key, setting]) {
  const fallback = isSwitch(setting) ? undefined : defaultOf(setting);
  return [
    code(flagWithValue(key, setting)),
    (setting.env ?? []).map(code).join(", "),
    fallback === undefined ? "" : code(fallback),
    setting.description,
  ];
}

function flagWithValue(key, setting) {
  const value = isSwitch(setting) ? "" : ` ${setting.placeholder ?? "VALUE"}`;
  return `--${flagOf(key, setting)}${value}`;
}

function toolSection(tool) {
  const { properties = {}, required = [] } = listingOf(tool, {}).inputSchema;
  const rows = Object.entries(properties).map(([name, schema]) => [
    code(name),
    typeOf(schema),
    required.includes(name) ? "required" : code(JSON.stringify(schema.default) ?? ""),
    schema.description ?? "",
  ]);
  return [
    `### ${tool.name}`,
    `Effect: ${code(tool.effect)}${tool.billed ? ", billed" : ""}. ${escapeTags(tool.description)}`,
    rows.length > 0 ? table(["Argument", "Type", "Default", "Meaning"], rows) : "No arguments.",
  ];
}

function typeOf({ type, enum: choices, items, properties, anyOf, minimum, maximum }) {
  if (choices) return choices.map(code).join(", ");
  if (anyOf) return anyOf.map(typeOf).join(" or ");
  if (items) return `list of ${typeOf(items)}`;
  if (properties) {
    const fields = Object.entries(properties).map(([name, each]) => `${name}: ${typeOf(each)}`);
    return `{ ${fields.join("; ")} }`;
  }
  if (minimum === undefined) return type;
  return maximum === undefined ? `${type}, from ${minimum}` : `${type}, ${minimum} to ${maximum}`;
}

function table(header, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => escapeTags(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

function code(text) {
  return text === "" ? "" : `\`${text}\``;
}

/** Outside a code span, Markdown would take `<name>` for HTML and hide it. */
function escapeTags(text) {
  return text.replace(/`[^`]*`|</g, (match) => (match === "<" ? "\\<" : match));
}
