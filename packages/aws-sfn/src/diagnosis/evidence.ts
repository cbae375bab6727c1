import type { EcsTaskReport } from "@faultline-mcp/aws";
import { evidenceInEcsTask, notingProfile, showInvocation } from "@faultline-mcp/aws/internal";
import { findClues } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  type Evidence,
  type FailureFinding,
  type Finding,
  type HealthyFinding,
} from "@faultline-mcp/core";
import {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  toSummaryLine,
} from "@faultline-mcp/core/internal";
import { errorOf } from "./clues.ts";
import { executionLead, gapsInSurvey, groupLines, inMachine } from "./evidence-survey.ts";
import { shortName } from "./lambda.ts";
import { failedChildOf } from "./render.ts";
import { describeLambdaOutcome, describeMissingLines } from "./render-state.ts";
import type {
  ExecutionDiagnosis,
  LambdaEvidence,
  MapRunDiagnosis,
  StateFailure,
  StepFunctionDiagnosis,
} from "./result.ts";
import { describeEnd, describeWait, errorName, place } from "./wording.ts";

const MOST_LISTED = 3;
/** Says only that Lambda named no error, so whatever its log shows says more. */
const NO_ERROR_KNOWN = "Lambda.Unknown";
const NOTHING: Evidence = { findings: [] };

export function evidenceInDiagnosis(diagnosis: StepFunctionDiagnosis): Evidence {
  if (diagnosis.kind === "state_machine") return inMachine(diagnosis);
  return diagnosis.kind === "map_run" ? inMapRun(diagnosis) : inExecution(diagnosis);
}

function inExecution(execution: ExecutionDiagnosis): Evidence {
  const { name, status, failure, led_by, stopped_at, started_at, waiting } = execution;
  const summary = toSummaryLine(`Execution ${code(name)} ${describeEnd(execution)}.`);
  const time = stopped_at ?? started_at;
  const gaps = gapFrom(`the whole history of ${code(name)}`, execution.history_failure);
  if (!failure) {
    if (status !== "SUCCEEDED" && status !== "RUNNING")
      return { findings: [], gaps: [summary, ...gaps] };
    const waits = waiting.slice(0, MOST_LISTED);
    const leads = waits.flatMap(({ arn }) => executionLead(arn, "it waits for this"));
    const lines = keyLines(waits.map(describeWait));
    return { findings: [{ role: "healthy", summary, time, lines, leads }], gaps };
  }
  const own: Evidence = { findings: [{ summary, time, ...showFailure(failure) }], gaps };
  if (!led_by) return above(own, beneath(execution));
  const caught: Finding = {
    summary: `${place(led_by)} failed with ${errorName(led_by.error)}, which was caught.`,
    ...showFailure(led_by),
  };
  const between = led_by.states_between;
  const guess =
    between > 0 ? `caught ${countOf(between, "state")} before the Fail state` : undefined;
  const lead = above({ findings: [caught] }, beneath(execution));
  return above(own, reached(lead, { via: "by its Catch", guess }));
}

function showFailure(
  failure: StateFailure,
): Pick<FailureFinding | HealthyFinding, "role" | "error" | "lines" | "leads"> {
  const error = errorOf(failure);
  const traces = findClues(failure.cause ?? "").filter(({ kind }) => kind === "trace");
  const guess = traces.length > 1 ? "one of several that the error names" : undefined;
  return {
    role: "failure",
    error: keyLines([error?.signature])[0],
    lines: error && failure.cause ? errorKeyLines(error) : [],
    leads: [
      ...traces.slice(0, MOST_LISTED).map((clue) => ({ clue, why: "named in the error", guess })),
      ...(error ? [errorLead(error, "the state's error")] : []),
    ],
  };
}

/** Joins two levels. An error that is surely told again beneath is neither shown nor sought twice. */
function above(outer: Evidence, inner: Evidence): Evidence {
  const isRetold = (inner.findings ?? []).some(({ error, guess }) => error && !guess);
  const findings = (outer.findings ?? []).map((finding) => {
    const leads = finding.leads?.filter(({ clue }) => clue.kind !== "error");
    if ((inner.findings ?? []).length > 0 && finding.error?.startsWith(NO_ERROR_KNOWN)) {
      return { ...finding, error: undefined, lines: [], leads };
    }
    return isRetold ? { ...finding, lines: finding.error ? [] : finding.lines, leads } : finding;
  });
  return {
    findings: [...findings, ...(inner.findings ?? [])],
    gaps: [...(outer.gaps ?? []), ...(inner.gaps ?? [])],
  };
}

/** Says how a level was reached. All that lies beneath a guess is one too. */
function reached(level: Evidence, link: Pick<Finding, "about" | "via" | "guess">): Evidence {
  const findings = (level.findings ?? []).map((finding, index) => ({
    ...(index === 0 && link),
    ...finding,
    guess: finding.guess ?? link.guess,
  }));
  return { ...level, findings };
}

function beneath(parent: ExecutionDiagnosis): Evidence {
  return notingProfile(parent.below?.read_in, inStepDown(parent));
}

function inStepDown(parent: ExecutionDiagnosis): Evidence {
  const { child, child_arn, map_run, ecs, lambda, unread } = parent.below ?? {};
  if (unread) return { findings: [], gaps: gapFrom(unread.what, unread.failure) };
  if (lambda) return inLambda(lambda);
  if (ecs) return inEcsTask(ecs);
  if (child_arn) return { findings: [], gaps: [`The child ${code(child_arn)} was not read.`] };
  const doubt = "the parent's error does not show that this failed it";
  const guess = failedChildOf(parent) || (map_run && !map_run.example) ? undefined : doubt;
  if (map_run) return reached(inMapRun(map_run), { via: "by its Map Run", guess });
  return child ? inChild(child, "as its child execution", guess) : NOTHING;
}

/** A Cause may leave out the definition, which leads to the log. ECS itself still has it. */
function inEcsTask(report: EcsTaskReport): Evidence {
  const { task_id: taskId, cluster, region, account, task_definition } = report.task;
  const about = taskId
    ? ({ kind: "ecs_task", taskId, cluster, region, account } as const)
    : undefined;
  const level = reached(evidenceInEcsTask(report), { about, via: "by its task id" });
  if (!about || task_definition) return level;
  const closer = { clue: about, why: "for its log" };
  return {
    findings: (level.findings ?? []).map((each) => ({
      ...each,
      leads: [closer, ...(each.leads ?? [])],
    })),
  };
}

/** An aborted child is the effect of a failure, not its cause. */
function inChild(child: ExecutionDiagnosis, via: string, guess?: string): Evidence {
  if (!child.failure || child.status === "ABORTED") return NOTHING;
  return reached(inExecution(child), { about: { kind: "execution", arn: child.arn }, via, guess });
}

function inLambda(lambda: LambdaEvidence): Evidence {
  const { request_id: requestId, region, account, time, match } = lambda;
  if (match === "none") return { findings: [], gaps: [describeMissingLines(lambda)] };
  if (!match || !requestId) return NOTHING;
  const { outcome = "unknown", lines, earlier_clues: earlier, overlapping } = lambda;
  const name = shortName(lambda);
  const summary = `The log of invocation ${requestId} of ${code(name)} shows ${describeLambdaOutcome(outcome)}.`;
  const shown = showInvocation({ outcome, requestId, lines, earlier });
  if (!shown) return { findings: [], gaps: [summary] };
  const others = overlapping ? `, and ${countOf(overlapping, "other")} ran then too` : "";
  return reached(
    { findings: [{ ...shown, summary, time }] },
    {
      about: { kind: "lambda_request", requestId, functionName: name, region, account, time },
      via: match === "time" ? "by the time of the attempt" : "by its request id",
      guess: match === "time" ? `matched by time alone${others}` : undefined,
    },
  );
}

function inMapRun(run: MapRunDiagnosis): Evidence {
  const { status, examined, example, groups, items } = run;
  const gaps = [...gapFrom("the Map Run's counts", run.counts_failure), ...gapsInSurvey(run)];
  const total = items?.total === undefined ? "" : ` of ${countOf(items.total, "item")}`;
  const count = items ? (items.failed ?? 0) + (items.timed_out ?? 0) : examined;
  const summary = `The Map Run${status ? ` is ${status}` : ""}: ${count}${total} failed or timed out.`;
  const hasFailed = status ? status === "FAILED" || status === "ABORTED" : examined > 0;
  if (!hasFailed) return { findings: status ? [{ role: "healthy", summary }] : [], gaps };
  const leads = example ? [] : executionLead(groups[0]?.latest_arn, "a failed child");
  const finding: Finding = { role: "failure", summary, lines: groupLines(run), leads };
  const via = groups.length > 1 ? "as a child with its most common failure" : "as a failed child";
  return above({ findings: [finding], gaps }, example ? inChild(example, via) : NOTHING);
}
