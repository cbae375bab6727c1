import type { EcsTaskReport } from "@faultline-mcp/aws";
import { evidenceInEcsTask, notingProfile, showInvocation } from "@faultline-mcp/aws/internal";
import { findClues, shortenMessage } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  type Evidence,
  type FailureFinding,
  type Finding,
  type Lead,
} from "@faultline-mcp/core";
import {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  toSummaryLine,
} from "@faultline-mcp/core/internal";
import { toErrorClue } from "./clues.ts";
import { shortFunctionName } from "./lambda.ts";
import { describeGroup, failedChildOf } from "./render.ts";
import { describeLambdaOutcome, describeMissingLines } from "./render-state.ts";
import type {
  ExecutionDiagnosis,
  FailureSurvey,
  LambdaEvidence,
  MachineDiagnosis,
  MapRunDiagnosis,
  StateFailure,
  StepFunctionDiagnosis,
} from "./result.ts";
import {
  describeCaught,
  describeEnd,
  describePeriod,
  describeState,
  describeWait,
  errorName,
  failedItems,
} from "./wording.ts";

const MOST_LISTED = 3;
const LINE_CHARS = 200;
/** Says only that Lambda named no error, so whatever its log shows says more. */
const NO_ERROR_KNOWN = "Lambda.Unknown";
const MOST_GROUPS = 3;

const NOTHING: Evidence = { findings: [] };

export function evidenceInDiagnosis(diagnosis: StepFunctionDiagnosis): Evidence {
  const onset = firstFailedItem(diagnosis);
  return { ...findingsIn(diagnosis), ...(onset && { window: { onset } }) };
}

function findingsIn(diagnosis: StepFunctionDiagnosis): Evidence {
  if (diagnosis.kind === "state_machine") return inMachine(diagnosis);
  return diagnosis.kind === "map_run" ? inMapRun(diagnosis) : inExecution(diagnosis);
}

/** When a Map's items began to fail in the commonest way. With unread ones, when its run began. */
function firstFailedItem(diagnosis: StepFunctionDiagnosis): string | undefined {
  if (diagnosis.kind === "state_machine") {
    return diagnosis.latest_success && firstFailedItem(diagnosis.latest_success);
  }
  if (diagnosis.kind === "map_run") {
    return diagnosis.has_more ? undefined : diagnosis.groups[0]?.first_at;
  }
  const run = diagnosis.map_runs?.[0] ?? diagnosis.below?.map_run;
  return run && (firstFailedItem(run) ?? diagnosis.started_at);
}

function inExecution(execution: ExecutionDiagnosis): Evidence {
  const { name, status, failure, led_by, stopped_at, started_at, waiting } = execution;
  const summary = toSummaryLine(`Execution ${code(name)} ${describeEnd(execution)}.`);
  const time = stopped_at ?? started_at;
  const gaps = [
    ...gapFrom(`the whole history of ${code(name)}`, execution.history_failure),
    ...gapFrom(`the errors and causes of ${code(name)}`, execution.data_failure),
    ...(execution.map_runs ?? []).flatMap(gapsInMapRun),
    ...(execution.map_runs_unchecked
      ? [
          `${countOf(execution.map_runs_unchecked, "earlier Map Run")} of ${code(name)} may have failed items too.`,
        ]
      : []),
  ];
  if (!failure) {
    if (status !== "SUCCEEDED" && status !== "RUNNING")
      return { findings: [], gaps: [summary, ...gaps] };
    const waits = waiting.slice(0, MOST_LISTED);
    const leads = waits.flatMap(({ arn }) => executionLead(arn, "it waits for this"));
    const lines = keyLines(waits.map(describeWait));
    const handled = inHandled(execution);
    if (!handled) return { findings: [{ role: "healthy", summary, time, lines, leads }], gaps };
    // Kinds of caught error stand side by side, so they are lines, and only the largest is followed.
    const kinds =
      execution.caught.length > 1 || execution.map_runs
        ? execution.caught.slice(0, MOST_LISTED).map(describeCaught)
        : [];
    const own: Finding = {
      role: "failure",
      summary,
      time,
      lines: [...shortLines(kinds), ...lines],
      leads,
    };
    return joinLevels({ findings: [own], gaps }, handled);
  }
  const own: Evidence = { findings: [{ summary, time, ...showFailure(failure) }], gaps };
  if (!led_by) return joinLevels(own, evidenceBelow(execution));
  const caught: Finding = {
    summary: `${describeState(led_by)} failed with ${errorName(led_by.error)}, which was caught.`,
    ...showFailure(led_by),
  };

  const guess = led_by.is_cause
    ? undefined
    : "caught before the Fail state, but not shown to have led there";
  const lead = joinLevels({ findings: [caught] }, evidenceBelow(execution));
  return joinLevels(own, markReached(lead, { via: "by its Catch", guess }));
}

/** The largest failure that an execution went on from: a Map's failed items, or a caught error. */
function inHandled(execution: ExecutionDiagnosis): Evidence | undefined {
  const [caught] = execution.caught;
  const [run] = execution.map_runs ?? [];
  if (run && failedItems(run) >= (caught?.count ?? 1)) {
    return markReached(inMapRun(run), { via: `by the Map Run of ${code(run.state)}` });
  }
  if (!caught) return undefined;
  const { count, visits, time } = caught;
  const finding: Finding = {
    summary: `${describeState(caught)} failed with ${errorName(caught.error)} in ${count} of ${countOf(visits, "visit")}, and a Catch went on.`,
    via: "as an error that it caught",
    time,
    impact: { failed: count, total: visits, noun: "visits" },
    ...showFailure(caught),
  };
  return joinLevels({ findings: [finding] }, evidenceBelow(execution));
}

function showFailure(
  failure: StateFailure,
): Pick<FailureFinding, "role" | "error" | "lines" | "leads"> {
  const error = toErrorClue(failure);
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

/**
 * Joins two levels, such as a state and its Lambda invocation. When the inner one shows the error
 * as a fact, the outer one drops its own lines and its search for that error.
 */
function joinLevels(outer: Evidence, inner: Evidence): Evidence {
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
    gaps: [...new Set([...(outer.gaps ?? []), ...(inner.gaps ?? [])])],
  };
}

/** Says how a level was reached. If that was a guess, such as by time, all its findings are guesses. */
function markReached(level: Evidence, link: Pick<Finding, "about" | "via" | "guess">): Evidence {
  const findings = (level.findings ?? []).map((finding, index) => ({
    ...(index === 0 && link),
    ...finding,
    guess: finding.guess ?? link.guess,
  }));
  return { ...level, findings };
}

function evidenceBelow(parent: ExecutionDiagnosis): Evidence {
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
  if (map_run) return markReached(inMapRun(map_run), { via: "by its Map Run", guess });
  return child ? inChild(child, "as its child execution", guess) : NOTHING;
}

/** A Cause may leave out the definition, which leads to the log. ECS itself still has it. */
function inEcsTask(report: EcsTaskReport): Evidence {
  const { task_id: taskId, cluster, region, account, task_definition } = report.task;
  const about = taskId
    ? ({ kind: "ecs_task", taskId, cluster, region, account } as const)
    : undefined;
  const level = markReached(evidenceInEcsTask(report), { about, via: "by its task id" });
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
  return markReached(inExecution(child), {
    about: { kind: "execution", arn: child.arn },
    via,
    guess,
  });
}

function inLambda(lambda: LambdaEvidence): Evidence {
  const { request_id: requestId, region, account, time, match } = lambda;
  if (match === "none") return { findings: [], gaps: [describeMissingLines(lambda)] };
  if (!match || !requestId) return NOTHING;
  const { outcome = "unknown", lines, earlier_clues: earlier, overlapping } = lambda;
  const name = shortFunctionName(lambda);
  const summary = `The log of invocation ${requestId} of ${code(name)} shows ${describeLambdaOutcome(outcome)}.`;
  const shown = showInvocation({ outcome, requestId, lines, earlier });
  if (!shown) return { findings: [], gaps: [summary] };
  const others = overlapping ? `, and ${countOf(overlapping, "other")} ran then too` : "";
  return markReached(
    { findings: [{ ...shown, summary, time }] },
    {
      about: { kind: "lambda_request", requestId, functionName: name, region, account, time },
      via: match === "time" ? "by the time of the attempt" : "by its request id",
      guess: match === "time" ? `matched by time alone${others}` : undefined,
    },
  );
}

function inMapRun(run: MapRunDiagnosis): Evidence {
  const { status, example, groups, items } = run;
  const gaps = gapsInMapRun(run);
  const total = items?.total === undefined ? "" : ` of ${countOf(items.total, "item")}`;
  const count = failedItems(run);
  const summary = `The Map Run${status ? ` is ${status}` : ""}: ${count}${total} failed or timed out.`;
  const hasFailed = count > 0 || status === "FAILED" || status === "ABORTED";
  if (!hasFailed) return { findings: status ? [{ role: "healthy", summary }] : [], gaps };
  const leads = example ? [] : executionLead(groups[0]?.latest_arn, "a failed child");
  const impact = { failed: count, total: items?.total, noun: "items" };
  const finding: Finding = { role: "failure", summary, impact, lines: groupLines(run), leads };
  const via = groups.length > 1 ? "as a child with its most common failure" : "as a failed child";
  return joinLevels({ findings: [finding], gaps }, example ? inChild(example, via) : NOTHING);
}

function gapsInMapRun(run: MapRunDiagnosis): string[] {
  return [...gapFrom("the Map Run's counts", run.counts_failure), ...gapsInSurvey(run)];
}

function inMachine(machine: MachineDiagnosis): Evidence {
  const { arn, examined, has_more, groups } = machine;
  const gaps = gapsInSurvey(machine);
  const name = code(arn.replace(/^.*:stateMachine:/, ""));
  const [latest] = groups.toSorted((a, b) => (b.last_at ?? "").localeCompare(a.last_at ?? ""));
  if (machine.latest_success) {
    const about = { kind: "execution", arn: machine.latest_success.arn } as const;
    const guess = "the state machine's latest execution, not matched by id";
    const shown = markReached(inExecution(machine.latest_success), { about, guess });
    return joinLevels({ gaps }, withLeadToFunction(shown, machine.latest_success));
  }
  if (!latest) {
    const summary = `No failed execution of ${name} was found ${describePeriod(machine)}.`;
    return { findings: [{ role: "healthy", summary }], gaps };
  }
  const count = `${has_more ? "At least " : ""}${countOf(examined, "execution")}`;
  const guess = "recent failures of the state machine, not matched by execution";
  const [largest = latest] = groups;
  const finding: Finding = {
    role: "failure",
    summary: `${count} of ${name} did not succeed ${describePeriod(machine)}.`,
    guess,
    lines: groupLines(machine),
    impact: { failed: examined, noun: "executions" },
    time: latest.last_at,
    leads: [
      ...executionLead(largest.latest_arn, "the latest with its most common failure", guess),
      ...(latest === largest ? [] : executionLead(latest.latest_arn, "its latest failure", guess)),
    ],
  };
  return { findings: [finding], gaps };
}

/** One execution cannot show since when, or how often, its function fails. */
function withLeadToFunction(level: Evidence, { below }: ExecutionDiagnosis): Evidence {
  const [first, ...rest] = level.findings ?? [];
  if (!first || !below?.lambda) return level;
  const { region, account } = below.lambda;
  const name = shortFunctionName(below.lambda);
  const lead: Lead = {
    clue: { kind: "lambda_function", name, region, account },
    why: "the function whose error it caught",
  };
  return { ...level, findings: [{ ...first, leads: [...(first.leads ?? []), lead] }, ...rest] };
}

function executionLead(arn: string | undefined, why: string, guess?: string): Lead[] {
  const clues = findClues(arn ?? "").filter(({ kind }) => kind === "execution");
  return clues.map((clue) => ({ clue, why, guess }));
}

function groupLines({ groups }: FailureSurvey): string[] {
  return shortLines(groups.slice(0, MOST_GROUPS).map(describeGroup));
}

/** These sentences end in a cause, so a cut takes the middle. */
function shortLines(sentences: string[]): string[] {
  return keyLines(sentences.map((sentence) => shortenMessage(toSummaryLine(sentence), LINE_CHARS)));
}

function gapsInSurvey({ listing_failure, unread, groups }: FailureSurvey): string[] {
  return [
    ...gapFrom("the errors and causes", groups.find((group) => group.data_failure)?.data_failure),
    ...gapFrom("the whole list of executions", listing_failure),
    ...gapFrom(countOf(unread.length, "failed execution"), unread[0]?.failure),
  ];
}
