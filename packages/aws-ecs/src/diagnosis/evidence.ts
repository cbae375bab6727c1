import {
  describeChange,
  describeStop,
  gapsInLog,
  showExpired,
  showStop,
} from "@faultline-mcp/aws/internal";
import { shortenMessage } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  type Evidence,
  type FailureFinding,
  type Finding,
  type HealthyFinding,
  type Lead,
} from "@faultline-mcp/core";
import { errorLead, gapFrom, keyLines, MINUTE, toSummaryLine } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { stopsTasks } from "../service/events.ts";
import { needsAttention } from "../service/status.ts";
import { headline, logsByTask } from "./render.ts";
import type { EcsServiceDiagnosis } from "./result.ts";

const MOST_LINES = 3;
const LINE_CHARS = 200;
const FIRST_STOP_MS = 15 * MINUTE;
/** ECS keeps a stopped task for an hour. Stops that span much of that may have begun earlier. */
const SURELY_KEPT_MS = 40 * MINUTE;

export function evidenceInService(diagnosis: EcsServiceDiagnosis): Evidence {
  const { status, unread, comparison, log, other_logs, expired_log } = diagnosis;
  const summary = toSummaryLine(headline(diagnosis));
  const gaps = [
    ...gapFrom("the stopped tasks", unread.stopped_tasks),
    ...gapFrom("the running tasks", unread.running_tasks),
    ...gapFrom("the deployment history", unread.deployment_history),
    ...gapFrom("the revisions, to compare them", comparison?.failure),
    ...new Set([log, ...other_logs, expired_log].flatMap(gapsInLog)),
  ];
  if (status === "unknown") return { findings: [], gaps: [summary, ...gaps] };
  const findings: Finding[] = needsAttention(status)
    ? inFailingService(diagnosis, summary)
    : [inCalmService(diagnosis, summary)];
  const onset = needsAttention(status) ? onsetOf(diagnosis) : undefined;
  return {
    findings: [...findings, ...inDeployment(diagnosis)],
    gaps,
    ...(onset && { window: { onset } }),
  };
}

/** ECS soon forgets a stopped task, so the oldest one that it has need not be the first. */
function onsetOf({
  finding,
  failures,
  comparison,
  deployments,
}: EcsServiceDiagnosis): string | undefined {
  const [stops] = failures ?? [];
  if (!stops?.first_at || finding?.source !== "tasks") return undefined;
  const first = Date.parse(stops.first_at);
  const deployed = stops.is_current ? comparison?.deployed_at : undefined;
  const isSoonAfterDeploy = first - Date.parse(deployed ?? "") <= FIRST_STOP_MS;
  if (isSoonAfterDeploy || Date.parse(stops.last_at ?? "") - first < SURELY_KEPT_MS)
    return stops.first_at;
  // A rollout that never completed has failed from its start.
  return deployments.some(({ rollout_state: state = "COMPLETED" }) => state !== "COMPLETED")
    ? deployed
    : undefined;
}

/** A service whose tasks were all stopped answers nobody. One long at zero has no such event left. */
function inCalmService(diagnosis: EcsServiceDiagnosis, summary: string): Finding {
  const { status, events, service, running, desired } = diagnosis;
  const stop = events.find(stopsTasks);
  if (status === "scaled_to_zero" && stop) {
    return { role: "failure", summary, time: stop.last_at, guess: "it may be at zero on purpose" };
  }
  // ECS knows nothing of how they answer, so the service is not called healthy.
  const runs = `ECS service ${code(service)} runs ${running} of ${countOf(desired, "task")}, with no failure that ECS sees.`;
  return {
    role: "healthy",
    summary: status === "healthy" ? runs : summary,
    leads: leadsToLogs(diagnosis),
  };
}

/** Tasks that pass their health checks can still answer with errors, or slowly. */
function leadsToLogs({ log_groups, account, running }: EcsServiceDiagnosis): Lead[] {
  if (running === 0) return [];
  return log_groups.map((group) => ({
    clue: { kind: "log_group", ...group, account },
    why: "its tasks log there",
  }));
}

function inFailingService(diagnosis: EcsServiceDiagnosis, summary: string): Finding[] {
  const task = inStoppedTask(diagnosis);
  if (!task) {
    const { leads = [], ...shown } = inEvents(diagnosis);
    const finding = { summary, ...shown, leads: [...leads, ...leadsToLogs(diagnosis)] };
    return [finding, ...inExpiredTask(diagnosis)];
  }
  const failures = diagnosis.failures ?? [];
  const logs = logsByTask(diagnosis);
  // The other causes stand beside the first, not beneath it, so they are lines and not findings.
  const others = failures.slice(1, 1 + MOST_LINES).map((stop) => {
    const { error } = showStop(stop, logs.get(stop.task_id), stop.last_at);
    const told = `${countOf(stop.count, "more task")} stopped because ${describeStop(stop)}`;
    return shortenMessage(error ? `${told}: ${error}` : told, LINE_CHARS);
  });
  const impact = { failed: sumBy(failures, ({ count }) => count), noun: "tasks" };
  const time = diagnosis.rollback?.time;
  return [{ role: "failure", summary, time, impact, lines: keyLines(others) }, task];
}

function inExpiredTask({ expired_log: log, finding }: EcsServiceDiagnosis): Finding[] {
  const shown = finding && finding.cause !== "health_check" ? undefined : showExpired(log);
  const summary = `The log of task ${log?.task_id}, which ECS no longer has, ends in an error.`;
  return shown ? [{ summary, via: "by the task id in its events", ...shown }] : [];
}

function inDeployment({ service, comparison }: EcsServiceDiagnosis): Finding[] {
  if (!comparison?.changes || !comparison.deployed_at) return [];
  const { revision, baseline, basis, changes, deployed_at: when } = comparison;
  const difference = changes.map((change) => shortenMessage(describeChange(change), LINE_CHARS));
  return [
    {
      role: "change",
      summary: `${code(revision)} was deployed, with ${countOf(changes.length, "change")} since ${code(baseline)}.`,
      via: "as its latest deployment",
      guess: basis === "previous_revision" ? `${baseline} may never have been deployed` : undefined,
      time: when,
      lines: keyLines(difference.slice(0, MOST_LINES)),
      change: { what: `Deployment of ${revision} to ${service}`, when, difference },
    },
  ];
}

function inStoppedTask(diagnosis: EcsServiceDiagnosis): Finding | undefined {
  const { finding, failures, log, cluster, region, account } = diagnosis;
  const [stop] = failures ?? [];
  if (!stop || finding?.source !== "tasks") return undefined;
  const { task_id: taskId, last_at: time } = stop;
  return {
    summary: `ECS task ${taskId ? `${code(taskId)} ` : ""}stopped because ${describeStop(stop)}.`,
    about: taskId ? { kind: "ecs_task", taskId, cluster, region, account } : undefined,
    via: "as its latest task to stop that way",
    impact: { failed: stop.count, noun: "tasks" },
    time,
    ...showStop(stop, log, time),
  };
}

/** Events are not tied to a cause one by one, so a search for their words is a guess. */
function inEvents({
  events,
  finding,
}: EcsServiceDiagnosis): Omit<FailureFinding | HealthyFinding, "summary"> {
  const problems = events
    .filter(({ is_problem }) => is_problem)
    .toSorted((a, b) => b.last_at.localeCompare(a.last_at))
    .slice(0, MOST_LINES);
  const leads = problems
    .slice(0, finding ? 1 : 0)
    .map(({ message: signature }) =>
      errorLead({ kind: "error", signature }, "a service event", "the latest problem reported"),
    );
  const lines = keyLines(problems.map(({ message }) => shortenMessage(message, LINE_CHARS)));
  return { role: "failure", lines, time: problems[0]?.last_at, leads };
}
