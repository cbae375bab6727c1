import type { LambdaOutcome } from "@faultline-mcp/aws";
import {
  type Blocks,
  type Continuation,
  code,
  failed,
  fields,
  paragraph,
  quote,
} from "@faultline-mcp/core";
import type { ExecutionDiagnosis, LambdaEvidence, StateEvidence, StateFailure } from "./result.ts";
import { describeHandling, errorNames } from "./wording.ts";

const CAUSE_CHARS = 800;
const PAYLOAD_CHARS = 400;
export const LOG_CHARS = 900;

const OUTCOMES: Record<LambdaOutcome, string> = {
  exception: "an unhandled exception",
  possible_exception: "an exception at its end",
  timeout: "a timeout",
  out_of_memory: "that it was killed, probably for lack of memory",
  init_error: "a failure in its init",
  runtime_error: "that its runtime crashed or exited",
  completed: "an end, and no failure",
  running: "no end yet",
  cut_off: "no end",
  unknown: "no outcome",
};

/** A failed state's cause, facts and input. `hasDeeper` says that the cause is told further down. */
export function renderState(
  arn: string,
  failure: StateFailure,
  evidence: StateEvidence | undefined,
  hasDeeper: boolean,
): Blocks {
  const whole = (field: string, of: StateEvidence | undefined): Continuation => ({
    tool: "get_step_function_execution_details",
    arguments: { execution_arn: arn, event_id: of?.entered_event_id, field },
  });
  // The execution's own cause is not always that of its state: a Catch can fail too.
  const wholeCause = whole("cause", "caught_by" in failure ? evidence : undefined);
  const cause = evidence?.decoded_cause ?? failure.cause;
  return [
    !hasDeeper && quote(cause, { maxChars: CAUSE_CHARS, whole: wholeCause }),
    evidence && [
      renderFacts(evidence),
      renderPayload("Its input:", evidence.input, whole("input", evidence)),
      renderPayload("The task itself succeeded, with:", evidence.result),
    ],
  ];
}

function renderFacts(evidence: StateEvidence): Blocks {
  const { type, resource, location, attempts, other_errors, previous_state, retried } = evidence;
  const { timeout_seconds: timeout, heartbeat_seconds: heartbeat } = evidence;
  const others = other_errors.length > 0 ? ` (also failed with ${errorNames(other_errors)})` : "";
  return fields({
    State: [
      type === "Unknown" ? "failed before its entry was recorded" : type,
      resource && ` ${code(resource)}`,
      previous_state && `, after ${code(previous_state)}`,
    ].join(""),
    Field: location && code(location),
    Attempts: ((type === "Task" || attempts > 1) && `${attempts}${others}`) || undefined,
    "Tried again as a whole": retried
      .map((outer) => `${code(outer.state)} (${outer.attempts} attempts)`)
      .join(", "),
    Limits: [timeout && `timeout ${timeout} s`, heartbeat && `heartbeat ${heartbeat} s`]
      .filter(Boolean)
      .join(", "),
  });
}

function renderPayload(label: string, text: string | undefined, whole?: Continuation): Blocks {
  return text && [paragraph(label), quote(text, { maxChars: PAYLOAD_CHARS, whole })];
}

export function renderHandling(diagnosis: ExecutionDiagnosis): Blocks {
  const { status, failure, handling = [], definition_failure } = diagnosis;
  if (status === "TIMED_OUT")
    return paragraph("No Retry or Catch applies to an execution's own timeout.");
  if (status !== "FAILED" || diagnosis.data_failure) return [];
  if (failure?.error === "States.Runtime") {
    return paragraph("No Retry or Catch applies to `States.Runtime`, not even `States.ALL`.");
  }
  if (definition_failure)
    return failed("the definition, to check Retry and Catch", definition_failure);
  const limit =
    failure?.error === "States.DataLimitExceeded" &&
    "`States.ALL` may not cover this error: AWS's guide says that it does not, though it has caught a task's. Name it in ErrorEquals.";
  return paragraph([...handling.map(describeHandling), limit || ""].join(" "));
}

export function renderLambda(lambda: LambdaEvidence): Blocks {
  const { match, request_id: id, log_group: group = "", outcome = "unknown", overlapping } = lambda;
  if (!match) return id && paragraph(`Its Lambda request is ${code(id)}.`);
  if (match === "none") return paragraph(describeMissingLines(lambda));
  const others = overlapping ? `, as did ${overlapping} more` : "";
  const request = `request ${code(id ?? "")} in ${code(group)}`;
  const found =
    match === "request_id"
      ? `Lambda ${request}`
      : `**A guess, matched by time alone:** ${request} ran during this attempt${others}`;
  const shown = describeLambdaOutcome(outcome);
  const lines = lambda.earlier_lines ? `Its last ${lambda.lines.length} lines` : "Its lines";
  return [
    paragraph(`${found}. The log shows ${shown}. ${lines}:`),
    quote(lambda.lines.join("\n"), { maxChars: LOG_CHARS, madeFrom: lambda.lines }),
  ];
}

export function describeLambdaOutcome(outcome: LambdaOutcome): string {
  return OUTCOMES[outcome];
}

export function describeMissingLines({ request_id: id, log_group = "" }: LambdaEvidence): string {
  const wanted = id ? `the request ${code(id)}` : "an invocation during this attempt";
  return `${code(log_group)} has no lines of ${wanted}. Logs can lag, and expire.`;
}
