import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Filter, IS_ROOT } from "./query.ts";

/** A portable schema has one type for a value, but a number, a boolean or a list is taken too. */
const anyAsText = z.preprocess(
  (value) => (value === undefined || typeof value === "string" ? value : JSON.stringify(value)),
  z.string(),
);

export const filterInput = z.strictObject({
  column: z.string(),
  operator: z.string().describe("=, contains, any of (a,b), >, is null"),
  value: anyAsText.optional(),
  type: z.string().optional(),
  key: z.string().optional(),
});

type GivenFilter = z.output<typeof filterInput>;

const COLUMN_TYPES = new Map([
  [IS_ROOT, "boolean"],
  ["promptVersion", "number"],
  ["value", "number"],
]);

/** Fills in what Langfuse insists on, though it follows from the rest. */
export function toFilter(given: GivenFilter): Filter {
  const { column, key, value } = given;
  const operator = given.operator === "equals" ? "=" : given.operator;
  if (/^is (?:not )?null$/.test(operator)) return { column, operator, type: "null", value: "" };
  if (column === "tags") {
    const listOperator = ["=", "contains"].includes(operator) ? "all of" : operator;
    return { column, operator: listOperator, type: "arrayOptions", value: listIn(value) };
  }
  const type = given.type ?? typeOf(given);
  if (type.endsWith("Options")) return { column, operator, type, key, value: listIn(value) };
  const isText = !/^(?:number|boolean)/.test(type);
  return { column, operator, type, key, value: isText ? value : (parseJson(value ?? "") ?? value) };
}

function typeOf({ column, operator, value, key }: GivenFilter): string {
  if (key !== undefined) return "stringObject";
  if (operator.endsWith(" of")) return "stringOptions";
  if (/^[<>]=?$/.test(operator)) return Number.isNaN(Number(value)) ? "datetime" : "number";
  return COLUMN_TYPES.get(column) ?? "string";
}

function listIn(text: string | undefined): string[] {
  if (text === undefined) return [];
  const list = parseJson(text);
  return Array.isArray(list) ? list.map(String) : text.split(",").map((item) => item.trim());
}
