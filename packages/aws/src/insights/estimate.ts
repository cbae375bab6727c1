import { attempt, type Call, code, FaultlineError } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { findLogGroup, type LogGroupRef, missingGroupMessage } from "../logs/groups.ts";
import type { LogsClient } from "../logs/service.ts";
import type { ScanBudget, ScanEstimate } from "./budget.ts";
import {
  abandonQuery,
  type InsightsQuery,
  isUnderWay,
  type QueryState,
  startAndWait,
} from "./query.ts";

/** Reads every event, so no query on the same groups and range scans more. */
const FULL_SCAN = "fields @message";
const RANGE_REFUSED = /creation time|retention settings/;

/** What a query would scan. Asking is free. */
export async function estimateScan(
  logs: LogsClient,
  call: Call,
  query: InsightsQuery,
  budget: ScanBudget,
): Promise<ScanEstimate> {
  const { groups, range, language = "CWLI" } = query;
  // Only CWLI has the command, and only the query itself can profit from a field index.
  const probes = [
    ...(language === "CWLI" ? [query] : []),
    ...(groups.length > 0 ? [{ groups, range, text: FULL_SCAN }] : []),
  ];
  let refusal = "";
  for (const probe of probes) {
    try {
      const bytes = await askForEstimate(logs, call, probe, budget);
      if (bytes !== undefined) return { bytes, basis: "estimate" };
      break;
    } catch (error) {
      if (isErrorOfKind(error, "not_found")) await requireGroups(logs, call, groups);
      if (!isErrorOfKind(error, "invalid_input")) throw error;
      // The query itself would be refused too, whatever the budget.
      if (RANGE_REFUSED.test(error.message)) throw error;
      refusal = ` ${error.message}`;
    }
  }
  if (groups.length > 0) {
    const bytes = await storedBytes(logs, call, groups);
    return {
      bytes,
      basis: "stored_size",
      ...(refusal && bytes > budget.remainingBytes && { refusal }),
    };
  }
  throw new FaultlineError(
    "invalid_input",
    "The query was not run: AWS gave no estimate of its scan, and the log groups that it reads " +
      `are not known. Pass them in log_group_names instead of choosing them in the query.${refusal}`,
  );
}

async function askForEstimate(
  logs: LogsClient,
  call: Call,
  query: InsightsQuery,
  budget: ScanBudget,
): Promise<number | undefined> {
  // On a line of its own, where a comment cannot swallow it.
  const probe = { ...query, text: `${query.text}\n| estimate` };
  // A service that ignores the command runs the query, so the probe is held to the limit too.
  const isOverBudget = ({ statistics: { bytesScanned = 0 } }: QueryState): boolean =>
    bytesScanned > Math.max(0, budget.remainingBytes);
  const state = await startAndWait(logs, call, probe, isOverBudget);
  if (isUnderWay(state) && isOverBudget(state)) {
    await abandonQuery(logs, state.id);
    return state.statistics.bytesScanned;
  }
  if (isUnderWay(state)) void abandonQuery(logs, state.id);
  if (state.interrupted) {
    const { kind, message } = state.interrupted;
    throw new FaultlineError(
      kind,
      `The query was not run, as its estimate did not arrive. ${message}`,
    );
  }
  const bytes = Number(state.rows[0]?.["@estimatedBytesScanned"] || Number.NaN);
  return state.status === "Complete" && bytes >= 0 ? bytes : undefined;
}

/** AWS names only the first group that is missing, and nothing that is near it. */
async function requireGroups(logs: LogsClient, call: Call, groups: LogGroupRef[]): Promise<void> {
  const messages = await Promise.all(
    groups.map(async (group) => {
      const found = await attempt(() => findLogGroup(logs, call, group));
      return found.ok && !found.value ? [await missingGroupMessage(logs, call, group)] : [];
    }),
  );
  if (messages.flat().length > 0) throw new FaultlineError("not_found", messages.flat().join("\n"));
}

async function storedBytes(logs: LogsClient, call: Call, groups: LogGroupRef[]): Promise<number> {
  const sizes = await Promise.all(groups.map((group) => storedBytesOf(logs, call, group)));
  return sumBy(sizes, (size) => size);
}

async function storedBytesOf(logs: LogsClient, call: Call, group: LogGroupRef): Promise<number> {
  const unknown = `The query was not run: AWS gave neither an estimate of its scan nor the stored size of ${code(group.name)}.`;
  const found = await attempt(() => findLogGroup(logs, call, group));
  if (!found.ok)
    throw new FaultlineError(found.failure.kind, `${unknown} ${found.failure.message}`);
  if (!found.value)
    throw new FaultlineError("not_found", await missingGroupMessage(logs, call, group));
  if (found.value.storedBytes === undefined) throw new FaultlineError("upstream", unknown);
  return found.value.storedBytes;
}
