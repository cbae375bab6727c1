import { type Call, FaultlineError } from "@faultline-mcp/core";
import type { LogsClient } from "../logs/service.ts";
import type { QueryAllowance, ScanBudget, ScanEstimate } from "./budget.ts";
import { estimateScan } from "./estimate.ts";
import { abandonQuery, startAndWait, type Waited } from "./poll.ts";
import { type InsightsQuery, isUnderWay, type QueryState } from "./query.ts";
import { watchQuery } from "./watch.ts";

export interface QueryRun extends Waited {
  estimate: ScanEstimate;
}

/**
 * Runs a billed query, if its estimate fits the budget; a refusal is an `invalid_input` error.
 * A query that outlasts the call runs on under a watch, so the caller must hand on its id.
 * `known` saves asking again for queries on the same groups and range.
 */
export async function runQuery(
  logs: LogsClient,
  call: Call,
  query: InsightsQuery,
  budget: ScanBudget,
  known?: ScanEstimate,
): Promise<QueryRun> {
  if (budget.maxGb === 0) {
    throw new FaultlineError(
      "invalid_input",
      "Logs Insights queries are billed, and --max-scan-gb 0 forbids them.",
    );
  }
  const estimate = known ?? (await estimateScan(logs, call, query, budget));
  const allowance = budget.reserve(estimate);
  const isOverBudget = ({ statistics }: QueryState): boolean => {
    allowance.note(statistics.bytesScanned);
    return allowance.isExceeded;
  };
  const state = await startAndWait(logs, call, query, isOverBudget).catch((error: unknown) => {
    allowance.settle(0);
    throw error;
  });
  if (!isUnderWay(state)) {
    allowance.settle(state.statistics.bytesScanned);
    return { ...state, estimate };
  }
  const mustStop = isOverBudget(state);
  const wasStopped = mustStop && (await abandonQuery(logs, state.id));
  if (!wasStopped) watchQuery(logs, state, allowance);
  if (mustStop) throw overrun(state, allowance, wasStopped);
  return { ...state, estimate };
}

/** As `runQuery`, for a caller that needs every row: any other outcome stops the query and throws. */
export async function runQueryToEnd(...args: Parameters<typeof runQuery>): Promise<QueryRun> {
  const [logs] = args;
  const run = await runQuery(...args);
  if (run.status === "Complete") return run;
  if (!run.interrupted) {
    throw new FaultlineError(
      "upstream",
      `${logs.source} ended the Logs Insights query ${run.id} with the status ${run.status}.`,
    );
  }
  void abandonQuery(logs, run.id);
  const { kind, message } = run.interrupted;
  throw new FaultlineError(kind, `A Logs Insights query was given up unfinished. ${message}`);
}

function overrun(
  state: QueryState,
  allowance: QueryAllowance,
  wasStopped: boolean,
): FaultlineError {
  const outcome = wasStopped
    ? "was stopped"
    : "could not be stopped yet, so it may still be running";
  return new FaultlineError(
    "invalid_input",
    `The Logs Insights query ${state.id} ${allowance.describeExcess()}. It ${outcome}. ` +
      "Shorten the time range, name fewer log groups, or raise --max-scan-gb.",
  );
}
