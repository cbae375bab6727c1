import { type ErrorClue, type ParsedError, readMainError } from "@faultline-mcp/clues";
import { isRecord, oneLine, parseRecord, UUID } from "@faultline-mcp/core/internal";
import { asString, recordsIn } from "../definition/parse.ts";

/** Where ECS, Batch, Glue, SageMaker and others put the reason, in a job that is the whole cause. */
const REASON_FIELDS = [
  "StoppedReason",
  "StatusReason",
  "ErrorMessage",
  "FailureReason",
  "errorMessage",
];
const REQUEST_ID = new RegExp(`RequestId: (${UUID})|(${UUID}) Task timed out`);

/** The fields of a cause, an output or a task's parameters; none unless it is a JSON object. */
export function jsonFields(text: string | null | undefined): Record<string, unknown> {
  return parseRecord(text?.trimStart() ?? "") ?? {};
}

/** The readable part of a JSON cause. Undefined for one that is best read as it is. */
export function decodeCause(cause: string | null | undefined): string | undefined {
  const { error, text } = innermostCause(cause ?? "");
  const thrown = "errorType" in jsonFields(text) ? readMainError(text) : undefined;
  if (thrown) return printError(thrown);
  return text === (cause ?? "") ? undefined : withErrorName(error, text);
}

/** The root cause on one line, with its stack trace. `error` is the name that AWS gave with it. */
export function rootError(error: string | null, cause: string | null): ErrorClue | undefined {
  const inner = innermostCause(cause ?? "");
  const thrown = readMainError(inner.text);
  if (thrown?.type || thrown?.stackTrace) {
    const { signature, stackTrace } = thrown;
    return { kind: "error", signature, ...(stackTrace && { stackTrace }) };
  }
  const text = inner.text.trim();
  const line = text.startsWith("{") ? oneLine(text) : (text.split("\n")[0] ?? "");
  const signature = withErrorName(inner.text === (cause ?? "") ? error : inner.error, line);
  return signature ? { kind: "error", signature } : undefined;
}

/** Takes off what a child execution or a job wraps around the text of its failure. */
function innermostCause(cause: string, error?: string): { error?: string; text: string } {
  const fields = jsonFields(cause);
  if ("errorType" in fields) return { error, text: cause };
  if ("ExecutionArn" in fields || "Cause" in fields) {
    // Each level of nesting doubles the escapes, so this cannot go deep.
    return innermostCause(
      asString(fields.Cause) ?? "",
      asString(fields.Error) ?? asString(fields.Status),
    );
  }
  return {
    error,
    text: REASON_FIELDS.map((name) => asString(fields[name])).find(Boolean) ?? cause,
  };
}

/** Lambda's JSON has the message, the frames and the causes apart. This prints each once. */
function printError(error: ParsedError): string {
  const trace = error.stackTrace ?? "";
  const [headline = "", ...causes] = [error, ...error.causes].map(({ type, message }) =>
    withErrorName(type, message),
  );
  const frames = trace.split("\n").filter((line) => !line.trim() || !headline.includes(line));
  const untold = causes.filter((cause) => cause && !trace.includes(cause));
  return [headline, ...frames, ...untold.map((cause) => `Caused by: ${cause}`)]
    .join("\n")
    .trimEnd();
}

function withErrorName(error: string | null | undefined, text: string): string | undefined {
  if (!error || text.startsWith(`${error}:`)) return text || undefined;
  return text ? `${error}: ${text}` : error;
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
