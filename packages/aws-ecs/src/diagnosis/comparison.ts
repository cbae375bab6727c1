import { type EcsChange, findChanges, previousRevision } from "@faultline-mcp/aws/internal";
import type { Failure } from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import { takeWhile } from "es-toolkit";
import type { PastDeployment } from "../client/history.ts";
import {
  activeDeployments,
  currentRevision,
  primaryDeployment,
  type Service,
} from "../client/services.ts";
import type { ReadDefinition } from "./stops.ts";

/** What a failing or a recent deployment changed since the last good revision. */
export interface EcsComparison {
  revision: string;
  baseline: string;
  /** When the deployment of `revision` began, where that is still known. */
  deployed_at?: string;
  /** Why `baseline` was chosen. Only `previous_revision` is a guess: it may never have run. */
  basis: "returned_to" | "still_running" | "last_successful" | "previous_revision";
  changes?: EcsChange[];
  failure?: Failure;
}

type Baseline = Pick<EcsComparison, "baseline" | "basis">;

export interface ExaminedRevision {
  service: Service;
  history: PastDeployment[];
  revision: string;
  isRolledBack: boolean;
  now: number;
}

export async function compareRevisions(
  examined: ExaminedRevision,
  readDefinition: ReadDefinition,
): Promise<EcsComparison | undefined> {
  const chosen = chooseBaseline(examined);
  if (!chosen) return undefined;
  const { revision } = examined;
  const pair = { revision, ...chosen, deployed_at: deployedAt(examined) };
  const [good, bad] = await Promise.all([
    readDefinition(chosen.baseline),
    readDefinition(revision),
  ]);
  if (!good.ok) return { ...pair, failure: good.failure };
  if (!bad.ok) return { ...pair, failure: bad.failure };
  return { ...pair, changes: findChanges(good.value, bad.value) };
}

export function deployedAt({
  service,
  history,
  revision,
  isRolledBack,
}: ExaminedRevision): string | undefined {
  const active = activeDeployments(service).find((one) => one.task_definition === revision);
  const past = history.find((one) => one.task_definition === revision);
  return (isRolledBack ? (past ?? active) : (active ?? past))?.created_at;
}

function chooseBaseline({
  service,
  history,
  revision,
  isRolledBack,
  now,
}: ExaminedRevision): Baseline | undefined {
  const current = currentRevision(service);
  if (isRolledBack && current) return { baseline: current, basis: "returned_to" };
  const primary = primaryDeployment(service);
  const serving = activeDeployments(service).find(
    (one) =>
      (one !== primary || one.task_definition !== revision) &&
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
  // Nor did one that was only restarted, as by `--force-new-deployment`.
  const successes = history.filter(({ status }) => status === "SUCCESSFUL");
  const own = takeWhile(successes, (one) => one.task_definition === revision);
  if (hasSettled || own.some(({ time }) => Date.parse(time) < now - DAY)) return undefined;
  const successful = successes.find(
    ({ task_definition: name }) => name && name !== revision,
  )?.task_definition;
  if (successful) return { baseline: successful, basis: "last_successful" };
  const previous = previousRevision(revision);
  return previous ? { baseline: previous, basis: "previous_revision" } : undefined;
}
