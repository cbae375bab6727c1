import * as z from "zod";
import type { Command, Commands } from "../server/command.ts";
import type { Product } from "../server/server.ts";
import { defaultOf, flagOf, isSwitch, type Setting, type Settings } from "../settings/setting.ts";
import { baseSchema, isOptional } from "../tool/coerce.ts";
import type { Tool } from "../tool/tool.ts";

type Row = [term: string, meaning: string];

export function productHelp(product: Product, commands: Commands, settings: Settings): string {
  const { name, description } = product;
  const named = Object.entries(commands).flatMap((entry) => commandRows(...entry));
  return [
    `${name}: ${description}`,
    `Usage: ${name} [settings] [command]`,
    `Commands:\n${columns([["(none)", "Serve MCP on stdio."], ...named])}`,
    `Settings:\n${columns(settingRows(settings))}`,
  ].join("\n\n");
}

function commandRows(name: string, command: Command): Row[] {
  const { description, operands = [], flags = {}, rest = [] } = command;
  const words = operands.map(
    (each) => (each.optional ? `[${each.name}]` : each.name) + (each.repeated ? "..." : ""),
  );
  return [
    [[name, words, rest].flat().join(" "), description],
    ...settingRows(flags).map(([flag, meaning]): Row => [`  ${flag}`, meaning]),
  ];
}

function settingRows(settings: Settings): Row[] {
  return Object.entries(settings).map((entry) => settingRow(...entry));
}

function settingRow(key: string, setting: Setting): Row {
  const takesValue = !isSwitch(setting);
  const fallback = takesValue ? defaultOf(setting) : undefined;
  const notes = [
    setting.description,
    fallback !== undefined && `Default: ${fallback}.`,
    setting.env && `[${setting.env.join(", ")}]`,
  ];
  const value = takesValue ? ` ${setting.placeholder ?? "VALUE"}` : "";
  return [`--${flagOf(key, setting)}${value}`, notes.filter(Boolean).join(" ")];
}

export function toolHelp({ name, description, input }: Tool): string {
  const rows = Object.entries(input).map(([argument, schema]): Row => {
    const base = baseSchema(schema);
    const notes = [
      schema.description ?? z.globalRegistry.get(base)?.description,
      base instanceof z.ZodEnum && `(${base.options.join(", ")})`,
      base instanceof z.ZodArray && "(repeatable)",
      schema instanceof z.ZodDefault && `(default: ${JSON.stringify(schema.def.defaultValue)})`,
      !isOptional(schema) && "(required)",
    ];
    return [`--${argument}`, notes.filter(Boolean).join(" ")];
  });
  return `${name}: ${description}\n\n${rows.length > 0 ? columns(rows) : "It takes no arguments."}`;
}

export function columns(rows: Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`.trimEnd()).join("\n");
}
