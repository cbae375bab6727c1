import type { EcsContainerLog } from "@faultline-mcp/aws";
import {
  describeChange,
  describeStop,
  describeTarget,
  renderContainerLog,
  renderStopReason,
  showExpired,
} from "@faultline-mcp/aws/internal";
import {
  type Blocks,
  cards,
  code,
  countOf,
  failed,
  fields,
  paragraph,
  partial,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { renderUnread } from "../client/clusters.ts";
import { TASKS_EXPIRE } from "../client/locate.ts";
import type { EcsDeployment } from "../client/services.ts";
import { type EcsServiceStatus, needsAttention } from "../service/status.ts";
import type { EcsComparison } from "./comparison.ts";
import type { EcsServiceDiagnosis } from "./result.ts";
import type { EcsStopGroup } from "./stops.ts";

const LOG_CHARS = 1400;
const OTHER_LOG_CHARS = 800;
const CHANGES_CHARS = 900;

const BASIS_WORDS: Record<EcsComparison["basis"], string> = {
  returned_to: "which the rollback returned to",
  still_running: "which is still running",
  last_successful: "the last to deploy successfully",
  previous_revision: "the revision before it, which may never have been deployed",
};

export function renderDiagnosis(diagnosis: EcsServiceDiagnosis): Blocks {
  const { unread, status } = diagnosis;
  const isFine = status === "healthy" || status === "scaled_to_zero";
  return [
    paragraph(headline(diagnosis)),
    renderState(diagnosis),
    renderUnread(diagnosis.unread_clusters, ", which may have a service of the same name"),
    unread.running_tasks && failed("the running tasks", unread.running_tasks),
    // The history only adds to the events, so a healthy service needs no word of it.
    unread.deployment_history &&
      !isFine &&
      failed("the deployment history", unread.deployment_history),
    // A comparison or a log that needed it has already said so.
    unread.task_definition &&
      !diagnosis.comparison?.failure &&
      !diagnosis.log?.failure &&
      failed("the task definition, which names the log group", unread.task_definition),
    section("Stopped tasks", renderStops(diagnosis)),
    section("What changed", renderComparison(diagnosis)),
    section("Service events", renderEvents(diagnosis)),
  ];
}

function renderState(diagnosis: EcsServiceDiagnosis): Blocks {
  const { circuit_breaker: breaker, deployments, finding, rollback, waiting } = diagnosis;
  const grace = diagnosis.health_check_grace_seconds;
  const whenOn = breaker?.rollback ? "on, with rollback" : "on, without rollback";
  return fields({
    Cluster: `${code(diagnosis.cluster)} (${describeTarget(diagnosis)})`,
    Deployments: deployments.map(describeDeployment).join("; "),
    Logs: diagnosis.log_groups.map(({ name }) => code(name)).join(", "),
    "Waiting for": diagnosis.waits_for_protected_tasks
      ? "tasks under scale-in protection"
      : undefined,
    "Circuit breaker": breaker && (breaker.enable ? whenOn : "off"),
    "Rollback reason": rollback?.reason && code(rollback.reason),
    "Health check grace period":
      finding?.cause === "health_check" && grace !== undefined ? `${grace} s` : undefined,
    "Tasks not serving": waiting
      .map(
        ({ count, status, created_at: time }) =>
          `${count} ${status}${time ? `, the oldest created ${time}` : ""}`,
      )
      .join("; "),
  });
}

function describeDeployment(deployment: EcsDeployment): string {
  const { task_definition, status, running, desired, failed_tasks, rollout_state } = deployment;
  const reason = rollout_state === "FAILED" && deployment.rollout_reason;
  return [
    `${code(task_definition)} ${status}`,
    rollout_state && `rollout ${rollout_state}${reason ? ` (${code(reason)})` : ""}`,
    `${running}/${desired} running`,
    failed_tasks > 0 && `${failed_tasks} failed`,
    deployment.created_at && `created ${deployment.created_at}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function renderStops(diagnosis: EcsServiceDiagnosis): Blocks {
  const { failures, routine_stops: routine, unread, expired_log: expired } = diagnosis;
  const logs = logsByTask(diagnosis);
  return [
    unread.stopped_tasks &&
      failed(failures ? "all stopped tasks" : "the stopped tasks", unread.stopped_tasks),
    diagnosis.has_more_stopped &&
      partial("There are more stopped tasks than were read, so these counts are lower bounds."),
    failures?.length === 0 && paragraph(`No failed task was found. ${TASKS_EXPIRE}`),
    cards(failures ?? [], {
      noun: "groups of failed tasks",
      card: (group) => [
        paragraph(describeGroup(group)),
        renderStopReason(group),
        renderLog(diagnosis, logs.get(group.task_id)),
      ],
    }),
    expired && [
      paragraph(
        `The events name task ${expired.task_id}, which ECS no longer has, so why it stopped is not recorded.`,
      ),
      renderLog(diagnosis, expired),
    ],
    routine &&
      paragraph(
        `${countOf(routine, "routine stop")} (deployment, scaling, maintenance or a request).`,
      ),
  ];
}

export function logsByTask({
  log,
  other_logs,
}: EcsServiceDiagnosis): Map<string | undefined, EcsContainerLog> {
  return new Map([...(log ? [log] : []), ...other_logs].map((each) => [each.task_id, each]));
}

function renderLog(diagnosis: EcsServiceDiagnosis, log: EcsContainerLog | undefined): Blocks {
  const task = { task: log?.task_id, cluster: diagnosis.cluster, container: log?.container };
  return renderContainerLog(log, {
    maxChars: diagnosis.other_logs.some((other) => other === log) ? OTHER_LOG_CHARS : LOG_CHARS,
    whole: { tool: "get_ecs_task", arguments: { ...task, ...targetOf(diagnosis) } },
  });
}

function describeGroup(group: EcsStopGroup): string {
  const { count, task_definition = "", is_current, task_id, last_at } = group;
  const revision = `${code(task_definition)}${is_current ? "" : " (not the current deployment)"}`;
  const newest = [task_id, last_at].filter(Boolean).join(" at ");
  const cause = describeStop(group);
  return `${count}× ${revision}: ${cause}.${newest && ` Newest: ${newest}.`}`;
}

function renderComparison(diagnosis: EcsServiceDiagnosis): Blocks {
  if (!diagnosis.comparison) return [];
  const { revision, baseline, basis, changes = [], failure } = diagnosis.comparison;
  if (failure) return failed(`${code(baseline)} and ${code(revision)} to compare them`, failure);
  const pair = `${code(revision)} against ${code(baseline)}, ${BASIS_WORDS[basis]}`;
  if (changes.length === 0) {
    return paragraph(
      `${pair}: no setting differs. What an image tag or a secret holds, or the service's own settings, may have changed.`,
    );
  }
  const compare = { task_definition: revision, compare_to: baseline, ...targetOf(diagnosis) };
  return [
    paragraph(`${pair}:`),
    quotedLines(changes, {
      noun: "changes",
      line: describeChange,
      maxChars: CHANGES_CHARS,
      resume: (_change, offset) => ({
        tool: "get_ecs_task_definition",
        arguments: { ...compare, offset },
      }),
    }),
  ];
}

function renderEvents({ events, events_left_out: leftOut }: EcsServiceDiagnosis): Blocks {
  return [
    quotedLines(events, {
      noun: "groups of events",
      line: ({ count, first_at, last_at, message }) =>
        `${last_at} ${count > 1 ? `(${count}× since ${first_at}) ` : ""}${message}`,
    }),
    leftOut > 0 &&
      paragraph(`${countOf(leftOut, "routine or old event")} left out; all_events adds them.`),
  ];
}

function targetOf({ region, profile }: EcsServiceDiagnosis): { region: string; profile?: string } {
  return { region, profile };
}

const STATUS_WORDS: Record<EcsServiceStatus, string> = {
  failing: "is failing",
  degraded: "is short of tasks",
  stalled: "is deploying, but has reported no progress for over an hour",
  unstable: "has its tasks now, but is unstable",
  rolled_back: "did not keep its last deployment",
  unknown: "has its tasks now, but whether they keep failing is not known",
  deploying: "is deploying",
  healthy: "is healthy",
  scaled_to_zero: "is scaled to zero",
  deleted: "was deleted",
};

const ROLLBACK_WORDS = {
  in_progress: "is being rolled back",
  completed: "was rolled back",
  failed: "could not be rolled back",
};

/** The status, then its cause. */
export function headline(diagnosis: EcsServiceDiagnosis): string {
  const { service, status, running, desired, pending } = diagnosis;
  const counts = `${running} of ${countOf(desired, "task")} running${pending ? `, ${pending} pending` : ""}`;
  const state = `**ECS service ${code(service)} ${STATUS_WORDS[status]}**: ${counts}.`;
  return [state, describeRollback(diagnosis), describeFinding(diagnosis)].filter(Boolean).join(" ");
}

function describeRollback({ rollback, task_definition }: EcsServiceDiagnosis): string | undefined {
  if (!rollback) return undefined;
  const { from, state, time } = rollback;
  const subject = from ? code(from) : "A revision that could not be identified";
  const target = task_definition ? ` to ${code(task_definition)}` : "";
  return `${subject} ${ROLLBACK_WORDS[state]}${target}${time ? ` (${time})` : ""}.`;
}

function describeFinding(diagnosis: EcsServiceDiagnosis): string | undefined {
  const { finding, failures, status } = diagnosis;
  if (!finding) {
    const { error, time } = showExpired(diagnosis.expired_log) ?? {};
    if (error) return `The log of a task that has since expired ends in ${code(error)} (${time}).`;
    const needsCause = needsAttention(status) && status !== "unknown";
    return needsCause ? "No stopped task or event that was read names a cause." : undefined;
  }
  const [lead] = failures ?? [];
  if (finding.source === "tasks" && lead) {
    const revision = lead.task_definition ? ` of ${code(lead.task_definition)}` : "";
    const limit = lead.memory_limit ? ` (limit ${lead.memory_limit} MiB)` : "";
    return `${countOf(lead.count, "task")}${revision} stopped${lead.count > 1 ? ", each" : ""} because ${describeStop(lead)}${limit}.`;
  }
  const cause = describeStop({ cause: finding.cause, is_failure: true });
  if (finding.cause === "permissions" || finding.cause === "load_balancer") {
    return `Service events say that ${cause}.`;
  }
  const outcome =
    finding.cause === "health_check" ? "was replaced or marked unhealthy" : "did not start";
  return `Service events say that a task ${outcome} because ${cause}.`;
}
