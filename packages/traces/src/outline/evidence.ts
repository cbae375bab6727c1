import { type ErrorClue, findErrors } from "@faultline-mcp/clues";
import {
  abbreviate,
  code,
  type Evidence,
  type FailureFinding,
  type Finding,
  type HealthyFinding,
  type Lead,
} from "@faultline-mcp/core";
import { errorKeyLines, errorLead, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import { payloadText, type StepPayload } from "../payload/read.ts";
import { errorHeadline } from "../tree/failures.ts";
import { outlineClues } from "./clues.ts";
import type { LeadingFailure, OpenedStep, StepLabel, TraceOutline } from "./data.ts";
import { describeTrace } from "./render-outline.ts";
import type { TraceTimings } from "./waterfall.ts";

type View = (TraceOutline | OpenedStep) & { timings?: TraceTimings };

const MAX_NAME = 60;
const UNDECIDED = "the trace does not show whether the run recovered from it";

/** What a trace shows. An error that the run recovered from is no failure. */
export function evidenceInTrace(view: View): Evidence {
  const { trace_id: id, incomplete, timings } = view;
  const gaps = incomplete ? [toSummaryLine(`Trace ${id} was read in part. ${incomplete}`)] : [];
  const finding = "step" in view ? inStep(view) : inOutline(view);
  if (!finding) return { findings: [], gaps: [undecided(view), ...gaps] };
  const time = (finding.role === "failure" && timings?.failed_at) || view.start_time;
  const stepsLeftOut = timings?.steps_left_out || undefined;
  return { findings: [{ ...finding, time, steps: timings?.steps, stepsLeftOut }], gaps };
}

function inOutline(outline: TraceOutline): Finding | undefined {
  const { failure, status, trace_id: id } = outline;
  if (!failure) {
    const isRecovered = status === "unknown" && outline.root !== undefined;
    if (status === "running" || (status === "unknown" && !isRecovered)) return undefined;
    const role = status === "error" ? "failure" : "healthy";
    return outline.totals.steps > 0 ? { role, summary: describeTrace(outline) } : undefined;
  }
  return {
    summary: `Trace ${id} ${verdictOn(failure)}.`,
    guess: failure.outcome === "reached_root" ? undefined : UNDECIDED,
    ...showFailure(outline, failure.error, failure.input),
  };
}

/** Ids tie a step to its trace, even where only their order ties its error to the one above. */
function verdictOn(failure: LeadingFailure): string {
  const step = stepName(failure);
  if (failure.outcome !== "reached_root") return `has an error at ${step}`;
  return failure.inferred
    ? `failed with another error just after ${step} did, which is probably why`
    : `failed at ${step}`;
}

/** One step does not show what became of its trace, so the trace is the lead. */
function inStep(opened: OpenedStep): Finding | undefined {
  const { step, trace_id: id, error_from: from } = opened;
  if (step.status === "running") return undefined;
  const whole: Lead[] = step.id === id ? [] : [{ clue: { kind: "trace", id }, why: "its trace" }];
  const subject = `In trace ${id}, ${stepName(step)}`;
  if (step.status === "ok")
    return { role: "healthy", summary: `${subject} succeeded.`, leads: whole };
  const shown = showFailure(opened, opened.error ?? "", opened.input);
  return {
    ...shown,
    summary: `${subject} failed${from ? `, ${from.inferred ? "probably " : ""}at ${stepName(from)}` : ""}.`,
    guess: step.id === id ? undefined : "one step, from which its run may have recovered",
    leads: [...whole, ...(shown.leads ?? [])],
  };
}

function showFailure(
  view: View,
  text: string,
  input: StepPayload | undefined,
): Pick<FailureFinding | HealthyFinding, "role" | "error" | "lines" | "leads"> {
  const error = errorIn(text);
  const named = outlineClues(view).filter(({ kind }) => kind === "execution" || kind === "trace");
  return {
    role: "failure",
    error: keyLines([error?.signature])[0],
    lines: [
      ...keyLines([input && `Input: ${payloadText(input)}`]),
      ...(error ? errorKeyLines(error) : []),
    ],
    leads: [
      ...named.map((clue) => ({ clue, why: "named in the error" })),
      ...(error ? [errorLead(error, "the failing step's error")] : []),
    ],
  };
}

function errorIn(text: string): ErrorClue | undefined {
  const traced = findErrors(text).find(({ stackTrace }) => stackTrace);
  const signature = errorHeadline(text);
  return traced ?? (signature ? { kind: "error", signature } : undefined);
}

function stepName({ name, kind }: StepLabel): string {
  return `the ${abbreviate(kind, MAX_NAME)} step ${code(abbreviate(name, MAX_NAME))}`;
}

function undecided(view: View): string {
  if ("step" in view) return `In trace ${view.trace_id}, ${stepName(view.step)} has not finished.`;
  return view.totals.steps > 0 ? describeTrace(view) : `Trace ${view.trace_id} has no steps.`;
}
