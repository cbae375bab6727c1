import * as z from "zod";
import { FaultlineError } from "../errors.ts";
import { baseSchema, coerce, describeIssue, REPORT_INPUT } from "../tool/coerce.ts";

/** One declaration yields the flag, the help, the validation and the library's option. */
export interface Setting {
  description: string;
  /** Optional or with a default: a server's `requires` says what must be set. */
  schema: z.ZodType;
  /** Environment variables, the preferred one first. */
  env?: readonly string[];
  /** The value's name in the help, such as `URL`. */
  placeholder?: string;
  /** What the flag means when no value follows it. Without this, it needs one. */
  whenBare?: string;
  /** The value is masked wherever it appears. */
  secret?: boolean;
  /** Variables with credentials that the vendor's SDK reads by itself. No program inherits them. */
  credentialEnv?: readonly string[];
  /** The other variables that the vendor's SDK reads by itself. `setup` passes them on. */
  sdkEnv?: RegExp;
  /** The values that this machine has for it, for `setup` to list. It reaches no network. */
  choices?(): Promise<{ value: string; detail: string; isDefault: boolean }[]>;
  /**
   * Further credentials that go with it: inside its value, made from it, or in the vendor's files.
   * This runs before every call, even while the server is off, so it must be quick and not throw.
   */
  credentials?(given: Given): string[];
}

/** What the user gave, unchecked, with the values that lost to another. The winner comes first. */
export interface Given {
  setting(key: string): string[];
  variable(name: string): string[];
}

/** Keyed by the library's option name. `brainPath` is the flag `--brain-path`. */
export type Settings = Record<string, Setting>;

type SchemaOf<Declared extends Settings> = z.ZodObject<{
  -readonly [Key in keyof Declared]: Declared[Key]["schema"];
}>;

export type SettingValues<Declared extends Settings> = z.output<SchemaOf<Declared>>;

export type SettingOptions<Declared extends Settings> = z.input<SchemaOf<Declared>>;

export function isSwitch(setting: Setting): boolean {
  return baseSchema(setting.schema) instanceof z.ZodBoolean;
}

function isList(setting: Setting): boolean {
  return baseSchema(setting.schema) instanceof z.ZodArray;
}

export function defaultOf({ schema }: Setting): unknown {
  return schema instanceof z.ZodDefault ? schema.def.defaultValue : undefined;
}

/** Without its dashes. A switch that is on by default is turned off by `no-…`. */
export function flagOf(key: string, setting: Setting): string {
  const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return defaultOf(setting) === true ? `no-${name}` : name;
}

/** How a person sets it: `--debug-dir (or FAULTLINE_DEBUG_DIR)`. */
export function howToSet(key: string, setting: Setting): string {
  const variable = setting.env?.[0];
  return `--${flagOf(key, setting)}${variable ? ` (or ${variable})` : ""}`;
}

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
