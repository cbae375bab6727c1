import * as z from "zod";
import { FaultlineError } from "../errors/error.ts";
import { MASK_MARKER } from "../redact/marker.ts";
import { isNestedTooDeep, isRecord, TOO_DEEP } from "../text/json.ts";
import { didYouMean } from "../text/near-names.ts";
import { abbreviate } from "../text/slice.ts";
import type { Arguments } from "./call.ts";
import { coerce } from "./coerce.ts";
import { describeIssue, REPORT_INPUT } from "./issues.ts";
import type { Tool } from "./tool.ts";

export const MAX_ARGUMENT_BYTES = 1024 * 1024;

const schemas = new WeakMap<Tool, z.ZodObject>();

export function inputSchemaOf(tool: Tool): z.ZodObject {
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
