import { renderEcsStop } from "@faultline-mcp/aws";
import { describeStop, describeTarget } from "@faultline-mcp/aws/internal";
import {
  type Blocks,
  bullets,
  code,
  countOf,
  failed,
  fields,
  formatDuration,
  formatNumber,
  heading,
  paragraph,
  partial,
  section,
} from "@faultline-mcp/core";
import { nameInArn } from "../client/executions.ts";
import { EXECUTION_DATA } from "../client/record.ts";
import { LOG_CHARS, renderHandling, renderLambda, renderState } from "./render-state.ts";
import type {
  ExecutionDiagnosis,
  FailureGroup,
  FailureSurvey,
  LeadingError,
  MachineDiagnosis,
  MapRunDiagnosis,
  StepDown,
  StepFunctionDiagnosis,
} from "./result.ts";
import {
  causeExcerpt,
  describeCaught,
  describeEnd,
  describePeriod,
  describeRedrive,
  describeState,
  describeWait,
  errorName,
  errorNames,
} from "./wording.ts";

const LIST_CHARS = 900;

export function renderDiagnosis(diagnosis: StepFunctionDiagnosis): Blocks {
  if (diagnosis.kind === "state_machine") return renderMachine(diagnosis);
  if (diagnosis.kind === "map_run") return renderChildren(diagnosis);
  return [
    paragraph(`Execution ${code(diagnosis.name)} ${describeEnd(diagnosis)}.`),
    renderDeepest(diagnosis),
    renderExecution(diagnosis),
  ];
}

/** The root cause, such as a grandchild's error, for the top of the reply. It stops at a guess. */
function renderDeepest(top: ExecutionDiagnosis): Blocks {
  let deepest = top;
  while (deepest.led_by?.is_cause !== false) {
    const child = failedChildOf(deepest);
    if (!child) break;
    deepest = child;
  }
  const { led_by, failure, below } = deepest;
  const lead = led_by?.is_cause ? led_by : undefined;
  const stop = lead === led_by ? below?.ecs?.stop : undefined;
  const cause = lead ?? failure;
  if (!cause || (deepest === top && !lead && !stop)) return [];
  const where =
    describeState(cause) + (deepest === top ? "" : ` of the child ${code(deepest.name)}`);

  const told = stop
    ? `the ECS task in ${where} stopped because ${describeStop(stop)}.`
    : `${errorName(cause.error)} in ${where}${causeExcerpt(cause)}`;
  return paragraph(`**Deepest cause:** ${told}`);
}

/** A child is the cause only if the error says so, and no redrive has changed the child since. */
export function failedChildOf(parent: ExecutionDiagnosis): ExecutionDiagnosis | undefined {
  const { error } = parent.led_by ?? parent.failure ?? parent.caught[0] ?? {};
  const { child: started, map_run } = parent.below ?? {};
  const blaming = map_run ? "States.ExceedToleratedFailureThreshold" : "States.TaskFailed";
  const child = started ?? map_run?.example;
  if (error !== blaming || !child?.failure || child.status === "ABORTED") return undefined;
  return (child.redrive?.count ?? 0) > (parent.redrive?.count ?? 0) ? undefined : child;
}

function renderExecution(diagnosis: ExecutionDiagnosis): Blocks {
  const { arn, failure, failed_state, led_by, below, waiting, caught, note } = diagnosis;
  const hasDeeper = Boolean(below?.child ? failedChildOf(diagnosis) : below?.ecs?.stop);
  // After a Catch, a Fail state's input is the error, which is told below.
  const evidence = led_by && failed_state ? { ...failed_state, input: undefined } : failed_state;
  return [
    diagnosis.history_failure && failed("the whole history", diagnosis.history_failure),
    diagnosis.data_failure && failed(EXECUTION_DATA, diagnosis.data_failure),
    note && paragraph(note),
    failure?.state === null && paragraph("What was read does not show the state that it ended in."),
    failure && renderState(arn, failure, evidence, hasDeeper && !led_by),
    renderHandling(diagnosis),
    fields({ Ran: describeTimes(diagnosis), Redrive: describeRedrive(diagnosis) }),
    section(
      failure ? "It was waiting in" : "It waits in",
      bullets(waiting, { noun: "states", line: describeWait, maxChars: LIST_CHARS }),
    ),
    led_by && renderLead(arn, led_by, hasDeeper),
    failure && below && renderBelow(below),
    section(
      "Caught on the way",
      bullets(caught, { noun: "kinds of error", line: describeCaught, maxChars: LIST_CHARS }),
    ),
    !failure && below && renderBelow(below),
    (diagnosis.map_runs ?? []).map((run, index) =>
      section(`Map Run of ${code(run.state)}`, [
        paragraph(code(run.arn)),
        index === 0 ? renderChildren(run) : renderMapRun(run),
      ]),
    ),
    diagnosis.map_runs_unchecked &&
      partial(
        `${countOf(diagnosis.map_runs_unchecked, "earlier Map Run")} may have failed items too. get_step_function_execution_details lists them in JSON.`,
      ),
  ];
}

function describeTimes({ started_at: start, stopped_at: stop }: ExecutionDiagnosis): string {
  if (!start) return "";
  const ms = stop ? Date.parse(stop) - Date.parse(start) : -1;
  return ms < 0 ? `from ${start}` : `from ${start}, for ${formatDuration(ms)}`;
}

function renderLead(arn: string, lead: LeadingError, hasDeeper: boolean): Blocks {
  const { states_between: between, caught_by, state } = lead;
  const catcher = caught_by === state ? "its Catch" : `the Catch of ${code(caught_by)}`;
  const route =
    between === 0
      ? `${catcher} led straight to the Fail state`
      : `${catcher} took it, and the Fail state came ${countOf(between, "state")} later${lead.is_cause ? ". The definition leaves no other end from there" : ""}`;
  return [
    heading(lead.is_cause ? "What led there" : "What may have led there"),
    paragraph(`${describeState(lead)} failed with ${errorName(lead.error)}; ${route}.`),
    renderState(arn, lead, lead.evidence, hasDeeper),
  ];
}

function renderBelow(below: StepDown): Blocks {
  const { child, child_arn, map_run, ecs, lambda, unread, read_in } = below;
  return [
    read_in && paragraph(`What this state ran was read in ${describeTarget(read_in)}.`),
    ecs && section("ECS task", renderEcsStop(ecs, { maxChars: LOG_CHARS })),
    lambda && renderLambda(lambda),
    child_arn && paragraph(`Its child execution is ${code(child_arn)}.`),
    unread && failed(unread.what, unread.failure),
    map_run && section("Map Run", renderChildren(map_run)),
    child && renderChild("Child execution", child),
  ];
}

function renderChildren(run: MapRunDiagnosis): Blocks {
  return [renderMapRun(run), run.example && renderChild("One failed child", run.example)];
}

function renderChild(title: string, child: ExecutionDiagnosis): Blocks {
  return section(title, [
    paragraph(`${code(child.arn)} ${describeEnd(child)}.`),
    renderExecution(child),
  ]);
}

function renderMachine(machine: MachineDiagnosis): Blocks {
  const { arn, examined, groups, has_more } = machine;
  const ended = "failed, timed out or was aborted";
  if (examined === 0) {
    return [
      paragraph(`No execution of ${code(arn)} ${ended} ${describePeriod(machine)}.`),
      renderGroups(machine),
      machine.latest_success && renderChild("The latest to succeed", machine.latest_success),
    ];
  }
  const count = countOf(examined, "execution");
  const found = has_more ? `The latest ${count} (there may be more)` : count;
  const ways = countOf(groups.length, "way");
  return [
    paragraph(
      `${found} of ${code(arn)} ${describePeriod(machine)} **did not succeed**, in ${ways}:`,
    ),
    renderGroups(machine),
  ];
}

function renderMapRun(run: MapRunDiagnosis): Blocks {
  const { items, status, examined, has_more, counts_failure, listing_failure, unread } = run;
  const counts = Object.entries(items ?? {})
    .filter(([name, count]) => count || name === "total")
    .map(([name, count = 0]) => `${formatNumber(count)} ${name.replace("_", " ")}`);
  const tolerated = [
    run.tolerated_count,
    run.tolerated_percentage && `${run.tolerated_percentage}%`,
  ];
  const tolerance = tolerated.filter(Boolean).join(" or ") || "none";
  const isNone = examined === 0 && !listing_failure && unread.length === 0;
  const children = countOf(examined, "failed child", "failed children");
  return [
    status &&
      paragraph(
        `The Map Run is ${status}.${
          items ? ` Items: ${counts.join(", ")}. Failures tolerated: ${tolerance}.` : ""
        }`,
      ),
    counts_failure && failed("the Map Run's counts", counts_failure),
    isNone && paragraph("It lists no child that failed or timed out."),
    examined > 0 &&
      paragraph(has_more ? `The latest ${children} (there may be more):` : `${children}:`),
    renderGroups(run),
  ];
}

function renderGroups({ groups, unread, listing_failure, note }: FailureSurvey): Blocks {
  const [first] = unread;
  const hidden = groups.find(({ data_failure }) => data_failure)?.data_failure;
  const skipped = errorNames(unread.map(({ arn }) => nameInArn(arn)));
  return [
    bullets(groups, { noun: "groups", line: describeGroup }),
    hidden && failed("their errors and causes", hidden),
    listing_failure && failed("the whole list of executions", listing_failure),
    first &&
      partial(
        `${countOf(unread.length, "more execution")} could not be read (${skipped}): ${first.failure.message}`,
      ),
    note && paragraph(note),
  ];
}

export function describeGroup(group: FailureGroup): string {
  const { count, status, state, error, after, first_at: first, last_at: last } = group;
  const what = status === "FAILED" && (error || !group.data_failure) ? errorName(error) : status;
  const lead =
    after &&
    `, after ${errorName(after.error)} was caught in ${describeState({ ...after, path: [] })}`;
  const times = first === last ? last : `${first} to ${last}`;
  const latest = `latest ${code(nameInArn(group.latest_arn))}`;
  return `**${count}×** ${what} in ${describeState({ state, path: [] })}${lead ?? ""} (${times ? `${times}; ` : ""}${latest})${causeExcerpt(after?.is_cause ? after : group)}`;
}
