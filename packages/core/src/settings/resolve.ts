import { FaultlineError } from "../errors/error.ts";
import { coerce } from "../tool/coerce.ts";
import { describeIssue, REPORT_INPUT } from "../tool/issues.ts";
import { flagOf, isList, type Setting, type Settings, type SettingValues } from "./setting.ts";

/** A value before validation, and its name in the place where it was found. */
interface Found {
  value: unknown;
  origin: string;
}

/** Every value that was given for a setting. The first one wins. */
export type SettingSource = (key: string, setting: Setting) => Found[];

export function fromOptions(options: Readonly<Record<string, unknown>>): SettingSource {
  return (key) => found(options[key], key);
}

/** `flags` is keyed like the settings. */
export function fromFlags(flags: Readonly<Record<string, unknown>>): SettingSource {
  return (key, setting) => found(flags[key], `--${flagOf(key, setting)}`);
}

export function fromVariables(variables: NodeJS.Dict<string>): SettingSource {
  return (_key, { env = [] }) => env.flatMap((name) => found(variables[name], name));
}

export function inOrder(...sources: SettingSource[]): SettingSource {
  return (key, setting) => sources.flatMap((source) => source(key, setting));
}

function found(value: unknown, origin: string): Found[] {
  // A pasted value often brings a space or a line end with it.
  const trimmed = typeof value === "string" ? value.trim() : value;
  return (trimmed ?? "") === "" ? [] : [{ value: trimmed, origin }];
}

export function resolveSettings<Declared extends Settings>(
  declared: Declared,
  source: SettingSource,
): SettingValues<Declared> {
  const values = Object.entries(declared).map(([key, setting]) => [
    key,
    parseSetting(setting, source(key, setting)[0] ?? { value: undefined, origin: key }),
  ]);
  return Object.fromEntries(values);
}

function parseSetting(setting: Setting, { value, origin }: Found): unknown {
  const given =
    isList(setting) && typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : value;
  const result = setting.schema.safeParse(coerce(given, setting.schema), REPORT_INPUT);
  if (result.success) return result.data;
  const problems = setting.secret ? ["is not valid"] : result.error.issues.map(describeIssue);
  throw new FaultlineError("not_configured", `${origin} ${problems.join("; ")}.`);
}

/** A process's variables: those that it was started with, and those of its `--dotenv` file. */
export interface Variables {
  inherited: NodeJS.Dict<string>;
  dotenv: Record<string, string>;
}

/** All that a process was configured with. */
export interface Configuration {
  source: SettingSource;
  variables: Variables;
}
