import type { Tool } from "@faultline-mcp/core";
import { listingOf } from "@faultline-mcp/core/internal";
import type * as z from "zod";

type Schema = z.core.JSONSchema.JSONSchema;

export interface ToolArgument {
  name: string;
  /** Such as `string`, `1..100`, `"asc"|"desc"` or `string[]`. */
  type: string;
  required: boolean;
  default?: unknown;
  description?: string;
}

/** A tool's input schema in a fraction of its characters. */
export function argumentsOf(tool: Tool): ToolArgument[] {
  return fieldsOf(listingOf(tool, {}).inputSchema);
}

export function describeArgument(argument: ToolArgument): string {
  const { description, default: fallback } = argument;
  const byDefault = fallback === undefined ? "" : ` = ${JSON.stringify(fallback)}`;
  return `${signatureOf(argument)}${byDefault}${description ? `. ${description}` : ""}`;
}

function signatureOf({ name, type, required }: ToolArgument): string {
  return `${name}${required ? "" : "?"}: ${type}`;
}

function fieldsOf({ properties = {}, required = [] }: Schema): ToolArgument[] {
  return Object.entries(properties).flatMap(([name, schema]) =>
    typeof schema === "boolean"
      ? []
      : {
          name,
          type: typeOf(schema),
          required: required.includes(name),
          default: schema.default,
          description: schema.description,
        },
  );
}

function typeOf(schema: Schema): string {
  const { type, enum: choices, anyOf, items, minimum, maximum } = schema;
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join("|");
  if (anyOf) return anyOf.map(typeOf).join("|");
  if (type === "object") return `{ ${fieldsOf(schema).map(describeArgument).join("; ")} }`;
  if (typeof items === "object" && !Array.isArray(items)) {
    return items.enum ? `(${typeOf(items)})[]` : `${typeOf(items)}[]`;
  }
  const isBounded = minimum !== undefined && maximum !== undefined;
  return isBounded ? `${type} ${minimum}..${maximum}` : String(type ?? "any");
}
