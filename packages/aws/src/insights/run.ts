import { attempt, type Call, FaultlineError } from "@faultline-mcp/core";
import { MINUTE, SECOND, sleep, withDeadline } from "@faultline-mcp/core/internal";
import type { LogsClient } from "../logs/service.ts";
import type { QueryAllowance, ScanBudget, ScanEstimate } from "./budget.ts";
import { estimateScan } from "./estimate.ts";
import {
  type AwaitedQuery,
  abandonQuery,
  type InsightsQuery,
  isUnderWay,
  type QueryState,
  readQuery,
  startAndWait,
} from "./query.ts";

export interface QueryRun extends AwaitedQuery {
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

/** What the cost guard has done, or will do, about a query that outlived its call. */
export interface QueryWatch {
  /** It has no reliable estimate, and nobody could limit its cost once this process has ended. */
  stopsAtExit: boolean;
  /** Why the guard asked AWS to stop it. Its status shows whether AWS did. */
  stopReason?: string;
}

const POLL_EVERY_MS = 2 * SECOND;
const POLL_TIMEOUT_MS = 10 * SECOND;
const MAX_FAILED_POLLS = 3;
/** AWS ends every query by then. */
const LONGEST_QUERY_MS = 60 * MINUTE;
const MAX_REMEMBERED = 1000;

/** By query id alone, as a later call may reach the query through another profile. */
const watches = new Map<string, QueryWatch>();

/** Undefined unless this process left the query running. */
export function watchOf(id: string): Readonly<QueryWatch> | undefined {
  return watches.get(id);
}

/** Polls a query in the background until it ends, and stops it if it passes its allowance. */
function watchQuery(logs: LogsClient, state: QueryState, allowance: QueryAllowance): void {
  const watch: QueryWatch = { stopsAtExit: !allowance.isEstimateSound };
  watches.set(state.id, watch);
  const [oldest = ""] = watches.keys();
  if (watches.size > MAX_REMEMBERED) watches.delete(oldest);

  const exiting = new AbortController();
  const onExit = async (): Promise<void> => {
    exiting.abort();
    if (!watch.stopsAtExit) return;
    watch.stopReason ??= "it had no reliable estimate, and the server was closed";
    await abandonQuery(logs, state.id);
  };
  logs.beforeExit.add(onExit);
  void follow(logs, state.id, allowance, watch, exiting.signal)
    .catch(() => (exiting.signal.aborted ? undefined : onExit()))
    .finally(() => logs.beforeExit.delete(onExit));
}

async function follow(
  logs: LogsClient,
  id: string,
  allowance: QueryAllowance,
  watch: QueryWatch,
  signal: AbortSignal,
): Promise<void> {
  const endsBy = Date.now() + LONGEST_QUERY_MS;
  let failedPolls = 0;
  while (Date.now() < endsBy) {
    await sleep(POLL_EVERY_MS, signal);
    const polled = await attempt(() =>
      withDeadline({ timeoutMs: POLL_TIMEOUT_MS, signal }, (own) => readQuery(logs, own, id)),
    );
    if (polled.ok && !isUnderWay(polled.value)) return;
    if (polled.ok) allowance.note(polled.value.statistics.bytesScanned);
    failedPolls = polled.ok ? 0 : failedPolls + 1;
    watch.stopsAtExit = !allowance.isEstimateSound;
    if (allowance.isExceeded) watch.stopReason = `it ${allowance.describeExcess()}`;
    else if (watch.stopsAtExit && failedPolls >= MAX_FAILED_POLLS) {
      watch.stopReason = "it had no reliable estimate, and its progress could not be read";
    }
    if (watch.stopReason && (await abandonQuery(logs, id))) return;
  }
}
