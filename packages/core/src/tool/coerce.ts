import * as z from "zod";
import { abbreviate } from "../text/format.ts";
import { isRecord, parseJson } from "../text/json.ts";

/** The schema under `optional`, `default` and `transform`. */
export function baseSchema(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) {
    return baseSchema(schema.unwrap());
  }
  return schema instanceof z.ZodPipe ? baseSchema(schema.in) : schema;
}

export function isOptional(schema: z.core.$ZodType): boolean {
  return schema._zod.optin !== undefined;
}

/**
 * Reads what models and shells send as what the schema wants: `"5"` as 5, one value as a list,
 * `""` and `null` as not given. Whatever has no such reading is left for the schema to refuse.
 */
export function coerce(value: unknown, schema: z.core.$ZodType): unknown {
  if (value === undefined || value === null) return undefined;
  if (value === "" && isOptional(schema)) return undefined;
  const base = baseSchema(schema);
  if (base instanceof z.ZodArray) return coerceList(value, base.element);
  if (base instanceof z.ZodObject) return coerceFields(fromJson(value), base.shape);
  if (base instanceof z.ZodString) return isExactNumber(value) ? String(value) : value;
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (base instanceof z.ZodNumber) return /^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(word) ? +word : value;
  if (base instanceof z.ZodBoolean) return BOOLEANS.get(word) ?? value;
  if (base instanceof z.ZodEnum) {
    return base.options.find((option) => String(option).toLowerCase() === word) ?? value;
  }
  return value;
}

/** A longer number lost digits on its way here, and as text it would be another id. */
function isExactNumber(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

function coerceList(value: unknown, element: z.core.$ZodType): unknown[] {
  const list = fromJson(value);
  return (Array.isArray(list) ? list : [value]).map((item) => coerce(item, element));
}

function coerceFields(value: unknown, shape: z.core.$ZodShape): unknown {
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([name, field]) => {
    const schema = Object.hasOwn(shape, name) ? shape[name] : undefined;
    const coerced = schema ? coerce(field, schema) : field;
    return coerced === undefined ? [] : [[name, coerced] as const];
  });
  return Object.fromEntries(fields);
}

function fromJson(value: unknown): unknown {
  return typeof value === "string" ? (parseJson(value) ?? value) : value;
}

/** Parses with the inputs kept on each issue, which `describeIssue` quotes. */
export const REPORT_INPUT = { reportInput: true };

/** One schema violation in words, without the name of what was wrong. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "custom") return "is required";
  const got = `(got ${abbreviate(JSON.stringify(issue.input) ?? "nothing", 60)})`;
  switch (issue.code) {
    case "invalid_type":
      return `must be ${EXPECTED[issue.expected] ?? issue.expected} ${got}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")} ${got}`;
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "must not be empty";
      return `must be at least ${issue.minimum}${UNITS[issue.origin] ?? ""} ${got}`;
    case "too_big":
      return `must be at most ${issue.maximum}${UNITS[issue.origin] ?? ""} ${got}`;
    default:
      return `is not valid: ${issue.message}`;
  }
}

const EXPECTED: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

const UNITS: Record<string, string> = { string: " characters", array: " items" };
