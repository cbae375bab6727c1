import * as z from "zod";
import { baseSchema } from "../tool/coerce.ts";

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

export function isList(setting: Setting): boolean {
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

/** How a person sets it: `--aws-region (or AWS_REGION)`. */
export function howToSet(key: string, setting: Setting): string {
  const variable = setting.env?.[0];
  return `--${flagOf(key, setting)}${variable ? ` (or ${variable})` : ""}`;
}
