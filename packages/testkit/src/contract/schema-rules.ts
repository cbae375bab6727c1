import { isRecord } from "@faultline-mcp/core/internal";

/** What every model API accepts. One schema outside it can fail all of a client's requests. */
const PORTABLE_KEYWORDS = new Set([
  ...["type", "description", "default", "enum", "minimum", "maximum", "minLength", "maxLength"],
  ...["items", "minItems", "maxItems", "properties", "required", "additionalProperties"],
]);

const SCALARS = ["string", "integer", "number", "boolean"];

/** Each way in which a tool's input schema is not flat, strict and portable. */
export function schemaProblems(schema: unknown, mayNest = false, path = "input"): string[] {
  if (!isRecord(schema)) return [`${path} has no schema`];
  const problems = Object.keys(schema)
    .filter((keyword) => !PORTABLE_KEYWORDS.has(keyword))
    .map((keyword) => `${path} uses ${keyword}`);
  const { type, minimum, maximum } = schema;

  if (type === "array") return [...problems, ...schemaProblems(schema.items, mayNest, `${path}[]`)];
  if (type === "object") {
    if (path !== "input" && !mayNest) problems.push(`${path} is nested`);
    if (schema.additionalProperties !== false) problems.push(`${path} is not strict`);
    const fields = Object.entries(isRecord(schema.properties) ? schema.properties : {});
    return [
      ...problems,
      ...fields.flatMap(([name, field]) => schemaProblems(field, mayNest, `${path}.${name}`)),
    ];
  }
  if (typeof type !== "string" || !SCALARS.includes(type)) problems.push(`${path} is no scalar`);
  if (type === "integer" && ![minimum, maximum].every((bound) => Math.abs(Number(bound)) < 1e15)) {
    problems.push(`${path} is an integer without bounds`);
  }
  return problems;
}
