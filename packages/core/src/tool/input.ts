import * as z from "zod";
import type { Arguments } from "../call/call.ts";
import { FaultlineError } from "../errors.ts";
import { MASK_MARKER } from "../redact/marker.ts";
import { abbreviate } from "../text/format.ts";
import { isNestedTooDeep, isRecord, TOO_DEEP } from "../text/json.ts";
import { didYouMean } from "../text/near-names.ts";
import { coerce, describeIssue, REPORT_INPUT } from "./coerce.ts";
import type { Effect, Tool } from "./tool.ts";

export const MAX_ARGUMENT_BYTES = 1024 * 1024;

const schemas = new WeakMap<Tool, z.ZodObject>();

function inputSchemaOf(tool: Tool): z.ZodObject {
  const schema = schemas.get(tool) ?? z.strictObject(tool.input);
  schemas.set(tool, schema);
  return schema;
}

export interface ValidArguments {
  /** What the caller gave, for calls that repeat this one. */
  given: Arguments;
  /** The same with defaults and transforms applied, for the tool. */
  parsed: Arguments;
}

export function validateArguments(tool: Tool, input: unknown): ValidArguments {
  const raw = input ?? {};
  if (!isRecord(raw)) throw invalid(tool, "the arguments must be an object.");
  for (const [name, value] of Object.entries(raw)) checkArgument(tool, name, value);

  const schema = inputSchemaOf(tool);
  const given = coerce(raw, schema);
  const result = schema.safeParse(given, REPORT_INPUT);
  if (result.success) return { given: isRecord(given) ? given : {}, parsed: result.data };
  const problems = result.error.issues
    .slice(0, 10)
    .map((issue) => `${issue.path.join(".")} ${describeIssue(issue)}`);
  throw invalid(tool, `${problems.join("; ")}.`);
}

function checkArgument(tool: Tool, name: string, value: unknown): void {
  if (!Object.hasOwn(tool.input, name)) {
    const names = Object.keys(tool.input);
    const valid = names.length > 0 ? `Valid arguments: ${names.join(", ")}.` : "It takes none.";
    const unknown = `unknown argument "${abbreviate(name, 80)}".`;
    throw invalid(tool, `${unknown}${didYouMean(name, names)} ${valid}`);
  }
  if (isNestedTooDeep(value)) throw invalid(tool, `${name} is ${TOO_DEEP}.`);
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  if (Buffer.byteLength(text) > MAX_ARGUMENT_BYTES) {
    throw invalid(tool, `${name} is over the limit of 1 MB for an argument.`);
  }
  const mask = tool.effect === "write" ? text.match(MASK_MARKER)?.[0] : undefined;
  if (mask) {
    throw invalid(
      tool,
      `${name} holds ${mask}, which stands for a masked secret, so nothing was written. ` +
        "Describe that value in words instead.",
    );
  }
}

function invalid(tool: Tool, problem: string): FaultlineError {
  return new FaultlineError("invalid_input", `${tool.name}: ${problem}`);
}

export interface ToolAnnotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

/** A tool as `tools/list` shows it. */
export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  annotations: ToolAnnotations;
}

export function listingOf(tool: Tool, { local = false }: { local?: boolean }): ToolListing {
  // Some model APIs reject `$schema` when a client forwards it.
  const { $schema: _dialect, ...schema } = z.toJSONSchema(inputSchemaOf(tool), { io: "input" });
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schema, type: "object" },
    annotations: annotationsOf(tool.effect, local),
  };
}

function annotationsOf(effect: Effect, local: boolean): ToolAnnotations {
  const reads = effect === "read";
  return {
    readOnlyHint: reads,
    destructiveHint: !reads,
    idempotentHint: reads,
    openWorldHint: effect === "execute" || !local,
  };
}
