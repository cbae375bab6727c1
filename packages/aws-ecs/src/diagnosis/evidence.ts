import { describeStop, gapsInLog, showStop } from "@faultline-mcp/aws/internal";
import {
  code,
  type Evidence,
  type FailureFinding,
  type Finding,
  type HealthyFinding,
} from "@faultline-mcp/core";
import { errorLead, gapFrom, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import { needsAttention } from "../service/status.ts";
import { headline } from "./render.ts";
import type { EcsServiceDiagnosis } from "./result.ts";

const MOST_LINES = 3;

export function evidenceInService(diagnosis: EcsServiceDiagnosis): Evidence {
  const { status, unread, comparison } = diagnosis;
  const summary = toSummaryLine(headline(diagnosis));
  const gaps = [
    ...gapFrom("the stopped tasks", unread.stopped_tasks),
    ...gapFrom("the running tasks", unread.running_tasks),
    ...gapFrom("the deployment history", unread.deployment_history),
    ...gapFrom("the revisions, to compare them", comparison?.failure),
  ];
  if (status === "unknown") return { findings: [], gaps: [summary, ...gaps] };
  if (!needsAttention(status)) return { findings: [{ role: "healthy", summary }], gaps };
  const task = inStoppedTask(diagnosis);
  if (!task) return { findings: [{ summary, ...inEvents(diagnosis) }], gaps };
  const service: Finding = { role: "failure", summary, time: diagnosis.rollback?.time };
  return { findings: [service, task], gaps: [...gaps, ...gapsInLog(diagnosis.log)] };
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
  const lines = keyLines(problems.map(({ message }) => message));
  return { role: "failure", lines, time: problems[0]?.last_at, leads };
}
