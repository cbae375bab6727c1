import type { Failure } from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import type { PastDeployment } from "../client/history.ts";
import {
  activeDeployments,
  currentRevision,
  primaryDeployment,
  type Service,
} from "../client/services.ts";
import { type EcsChange, findChanges, previousRevision } from "../definition.ts";
import type { ReadDefinition } from "./stops.ts";

/** What changed between the last good revision and the failing one. */
export interface EcsComparison {
  failing: string;
  baseline: string;
  /** Why `baseline` was chosen. Only `previous_revision` is a guess: it may never have run. */
  basis: "returned_to" | "still_running" | "last_successful" | "previous_revision";
  changes?: EcsChange[];
  failure?: Failure;
}

type Baseline = Pick<EcsComparison, "baseline" | "basis">;

export interface FailingRevision {
  service: Service;
  history: PastDeployment[];
  failing: string;
  isRolledBack: boolean;
  now: number;
}

export async function compareRevisions(
  revision: FailingRevision,
  readDefinition: ReadDefinition,
): Promise<EcsComparison | undefined> {
  const chosen = chooseBaseline(revision);
  if (!chosen) return undefined;
  const { failing } = revision;
  const [good, bad] = await Promise.all([readDefinition(chosen.baseline), readDefinition(failing)]);
  if (!good.ok) return { failing, ...chosen, failure: good.failure };
  if (!bad.ok) return { failing, ...chosen, failure: bad.failure };
  return { failing, ...chosen, changes: findChanges(good.value, bad.value) };
}

function chooseBaseline({
  service,
  history,
  failing,
  isRolledBack,
  now,
}: FailingRevision): Baseline | undefined {
  const current = currentRevision(service);
  if (isRolledBack && current) return { baseline: current, basis: "returned_to" };
  const primary = primaryDeployment(service);
  const serving = activeDeployments(service).find(
    (one) =>
      (one !== primary || one.task_definition !== failing) &&
      one.running > 0 &&
      one.failed_tasks === 0 &&
      one.rollout_state !== "FAILED" &&
      (service.taskSets.length === 0 || one === primary),
  );
  if (serving) return { baseline: serving.task_definition, basis: "still_running" };
  // A revision that has run well for a day did not break by being deployed.
  const hasSettled =
    (primary?.rollout_state ?? "COMPLETED") === "COMPLETED" &&
    Date.parse(primary?.created_at ?? "") < now - DAY;
  if (hasSettled) return undefined;
  const successful = history.find(
    ({ status, task_definition: name }) => status === "SUCCESSFUL" && name && name !== failing,
  )?.task_definition;
  if (successful) return { baseline: successful, basis: "last_successful" };
  const previous = previousRevision(failing);
  return previous ? { baseline: previous, basis: "previous_revision" } : undefined;
}
