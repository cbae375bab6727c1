import { attempt } from "@faultline-mcp/core";
import { MINUTE, SECOND, sleep, withDeadline } from "@faultline-mcp/core/internal";
import type { LogsClient } from "../logs/service.ts";
import type { QueryAllowance } from "./budget.ts";
import { abandonQuery } from "./poll.ts";
import { isUnderWay, type QueryState, readQuery } from "./query.ts";

/** What the cost guard has done, or will do, about a query that outlived its call. */
export interface QueryWatch {
  /** Nothing but the watch holds its scan in bounds, so it may not outlive the process. */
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
export function watchQuery(logs: LogsClient, state: QueryState, allowance: QueryAllowance): void {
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
