import { describeStop } from "@faultline-mcp/aws/internal";
import { code, countOf } from "@faultline-mcp/core";
import { type EcsServiceStatus, needsAttention } from "../service/status.ts";
import type { EcsServiceDiagnosis } from "./result.ts";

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

function describeFinding({ finding, failures, status }: EcsServiceDiagnosis): string | undefined {
  if (!finding) {
    const needsCause = needsAttention(status) && status !== "unknown";
    return needsCause ? "No stopped task or event that was read names a cause." : undefined;
  }
  const [lead] = failures ?? [];
  if (finding.source === "tasks" && lead) {
    const revision = lead.task_definition ? ` of ${code(lead.task_definition)}` : "";
    const limit = lead.memory_limit ? ` (limit ${lead.memory_limit} MiB)` : "";
    return `${countOf(lead.count, "task")}${revision} stopped${lead.count > 1 ? ", each" : ""} because ${describeStop(lead)}${limit}.`;
  }
  const outcome =
    finding.cause === "health_check" ? "was replaced or marked unhealthy" : "did not start";
  return `Service events say that a task ${outcome} because ${describeStop({ cause: finding.cause, is_failure: true })}.`;
}
