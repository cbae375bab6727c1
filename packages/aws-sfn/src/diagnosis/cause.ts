import { isRecord, parseRecord, UUID } from "@faultline-mcp/core/internal";
import { asString, recordsIn } from "../definition/parse.ts";

/** Where ECS, Batch, Glue, SageMaker and others put the reason, in a job that is the whole cause. */
const REASON_FIELDS = ["StoppedReason", "StatusReason", "ErrorMessage", "FailureReason"];
const REQUEST_ID = new RegExp(`RequestId: (${UUID})|(${UUID}) Task timed out`);

/** The fields of a cause, an output or a task's parameters; none unless it is a JSON object. */
export function jsonFields(text: string | null | undefined): Record<string, unknown> {
  return parseRecord(text?.trimStart() ?? "") ?? {};
}

/** The readable part of a JSON cause. Undefined for one that is best read as it is. */
export function decodeCause(cause: string | null | undefined): string | undefined {
  const fields = jsonFields(cause);
  if ("errorMessage" in fields || "errorType" in fields) return decodeException(fields);
  if ("ExecutionArn" in fields || "Cause" in fields) {
    // Each level of nesting doubles the escapes, so this cannot go deep.
    const inner = asString(fields.Cause);
    const error = asString(fields.Error) ?? asString(fields.Status);
    const text = decodeCause(inner) ?? inner;
    return error && text?.startsWith(`${error}:`) ? text : joined([error, text], ": ");
  }
  return REASON_FIELDS.map((name) => asString(fields[name])).find(Boolean);
}

function decodeException(fields: Record<string, unknown>): string | undefined {
  const headline = joined([asString(fields.errorType), asString(fields.errorMessage)], ": ");
  const trace = fields.stackTrace ?? fields.trace ?? fields.stack;
  const frames = (Array.isArray(trace) ? trace : [trace ?? ""])
    .map((frame) => (asString(frame) ?? JSON.stringify(frame)).trimEnd())
    .filter((frame) => frame !== headline);
  return joined([headline, ...frames], "\n");
}

function joined(parts: (string | undefined)[], separator: string): string | undefined {
  return parts.filter(Boolean).join(separator) || undefined;
}

/** Python's runtime gives the id a field; a timeout or a crash has it in the message. */
export function lambdaRequestIn(cause: string | undefined): string | undefined {
  const fields = jsonFields(cause);
  const [, labelled, timedOut] = REQUEST_ID.exec(asString(fields.errorMessage) ?? "") ?? [];
  return asString(fields.requestId) || (labelled ?? timedOut);
}

/** The cause as it was sent, but for the values of a stopped ECS task's environment overrides. */
export function withoutEnvironment(cause: string): string {
  if (!cause.includes("ContainerOverrides")) return cause;
  const fields = jsonFields(cause);
  const inner = asString(fields.Cause);
  const cleaned = inner && withoutEnvironment(inner);
  if (cleaned !== inner) return JSON.stringify({ ...fields, Cause: cleaned });
  const overrides = isRecord(fields.Overrides) ? fields.Overrides.ContainerOverrides : [];
  const variables = recordsIn(overrides).flatMap(({ Environment }) => recordsIn(Environment));
  for (const variable of variables) variable.Value = "(not shown)";
  return variables.length > 0 ? JSON.stringify(fields) : cause;
}
