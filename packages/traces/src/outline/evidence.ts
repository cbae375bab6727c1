import {
  type Clue,
  type ErrorClue,
  findClues,
  findErrors,
  uniqueClues,
} from "@faultline-mcp/clues";
import {
  abbreviate,
  code,
  type Evidence,
  type FailureFinding,
  type Finding,
  formatTime,
  type HealthyFinding,
  type Lead,
  type TimedStep,
} from "@faultline-mcp/core";
import { errorKeyLines, errorLead, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import type { Trace } from "../model.ts";
import { payloadText, type StepPayload } from "../payload/read.ts";
import type { SuspiciousStep } from "../signs/sign.ts";
import { buildTree, pathTo, type StepNode } from "../tree/build.ts";
import { errorHeadline } from "../tree/failures.ts";
import type { LeadingFailure, OpenedStep, StepLabel, TraceOutline } from "./data.ts";
import { describeTrace, isUnresolved } from "./render-outline.ts";
import { stepLabel } from "./rows.ts";
import { signText } from "./wording.ts";

/** An outline or an opened step, as a tool returns it. */
export type TraceView = (TraceOutline | OpenedStep) & { timings?: TraceTimings };

const MAX_NAME = 60;
const UNDECIDED = "the trace does not show whether the run recovered from it";

/** What a trace shows. An error that the run recovered from is no failure. */
export function evidenceInTrace(view: TraceView): Evidence {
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
  const sign = leadingSign(outline);
  if (sign) return inSign(outline, sign);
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

/** The sign to take for the cause, where no error is. */
function leadingSign({ failure, status, suspicious }: TraceOutline): SuspiciousStep | undefined {
  return failure || status === "error" ? undefined : suspicious.find(isUnresolved);
}

function isError({ sign }: SuspiciousStep): boolean {
  return sign === "tool_error" || sign === "swallowed_error";
}

function inSign(outline: TraceOutline, step: SuspiciousStep): Finding {
  const others = outline.suspicious.filter((other) => other !== step).slice(0, 2);
  const shown = isError(step) ? showFailure(outline, step.quote, undefined) : undefined;
  return {
    role: "failure",
    ...shown,
    summary: `Trace ${outline.trace_id} is suspicious at ${stepName(step)}: ${signText(step)}.`,
    guess: "the run did not fail, so this is only a sign of what went wrong",
    lines: keyLines([
      step.quote,
      ...others.map((other) => `Also ${other.name}: ${signText(other)}`),
    ]),
  };
}

/** Says "probably" where the root has another error, and only timing links the two. */
function verdictOn(failure: LeadingFailure): string {
  const step = stepName(failure);
  if (failure.outcome !== "reached_root") return `has an error at ${step}`;
  return failure.inferred
    ? `failed with another error just after ${step} did, which is probably why`
    : `failed at ${step}`;
}

/** A run may recover from a failed step, so a step's finding points on to its whole trace. */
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
  view: TraceView,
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

function undecided(view: TraceView): string {
  if ("step" in view) return `In trace ${view.trace_id}, ${stepName(view.step)} has not finished.`;
  return view.totals.steps > 0 ? describeTrace(view) : `Trace ${view.trace_id} has no steps.`;
}

/** Pointers in the errors that matter. Those that a run recovered from lead nowhere. */
export function outlineClues(data: TraceView): Clue[] {
  return uniqueClues(errorsOf(data).flatMap((error) => findClues(error ?? ""))).filter(
    (clue) => clue.kind !== "trace" || clue.id !== data.trace_id,
  );
}

function errorsOf(data: TraceView): (string | undefined)[] {
  if ("step" in data) return [data.error];
  const fatal = data.other_failures.filter(({ outcome }) => outcome === "reached_root");
  const sign = leadingSign(data);
  if (sign && isError(sign)) return [sign.quote];
  return [data.failure?.error, data.failure?.surfaced_as, ...fatal.map(({ headline }) => headline)];
}

const MAX_TIMED_STEPS = 300;

/** The times of a trace's steps, which only its evidence needs. */
export interface TraceTimings {
  steps: TimedStep[];
  steps_left_out: number;
  /** When the failing step ended. */
  failed_at?: string;
}

/** The failing path is kept first, then the steps nearest the top, so that each has its parent. */
export function stepTimings(trace: Trace, view: TraceView): TraceTimings {
  const { nodes, byId } = buildTree(trace);
  const id =
    "step" in view ? (view.error_from ?? view.step).id : (view.failure ?? leadingSign(view))?.id;
  const failing = byId.get(id ?? "");
  const path = failing ? pathTo(failing) : [];
  const kept = new Set(path.toSpliced(1, Math.max(path.length - MAX_TIMED_STEPS, 0)));
  for (const node of nodes.toSorted((a, b) => a.depth - b.depth)) {
    if (kept.size >= MAX_TIMED_STEPS) break;
    kept.add(node);
  }
  const origin = nodes.reduce((first, { step }) => Math.min(first, step.start ?? first), Infinity);
  const failedAt = failing?.step.end ?? failing?.step.start;
  return {
    steps: nodes
      .filter((node) => kept.has(node))
      .map((node) => timed(node, origin, node === failing)),
    steps_left_out: nodes.length - kept.size,
    failed_at: failedAt === undefined ? undefined : formatTime(failedAt),
  };
}

function timed(node: StepNode, origin: number, isShown: boolean): TimedStep {
  const { start, status } = node.step;
  return {
    name: stepLabel(node).name,
    depth: node.depth,
    start_ms: start === undefined ? 0 : start - origin,
    duration_ms: node.durationMs ?? null,
    failed: status === "error",
    ...(isShown && status === "error" && { is_cause: true }),
  };
}
