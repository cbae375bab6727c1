import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import {
  formatBytes,
  SECOND,
  sleep,
  untilAborted,
  withDeadline,
} from "@faultline-mcp/core/internal";
import type { LogsClient } from "../logs/service.ts";
import {
  type InsightsQuery,
  isUnderWay,
  type QueryState,
  readQuery,
  startQuery,
  stopQuery,
} from "./query.ts";

export interface Waited extends QueryState {
  /** Why the wait ended while the query was still under way: the deadline, or a failed poll. */
  interrupted?: Failure;
}

const FIRST_WAIT_MS = 100;
const BACK_OFF = 1.5;
const LONGEST_WAIT_MS = 2 * SECOND;
/** How long a request may outlive its call in order to stop a query. */
const CLEAN_UP_MS = 5 * SECOND;

/** Polls until the query ends, `isEnough` says so, or the call can wait no longer. */
export async function waitForQuery(
  logs: LogsClient,
  call: Call,
  known: QueryState,
  isEnough: (state: QueryState) => boolean = () => false,
): Promise<Waited> {
  let state = known;
  for (let polls = 0; isUnderWay(state) && !isEnough(state); polls++) {
    const polled = await attempt(async () => {
      await sleep(Math.min(FIRST_WAIT_MS * BACK_OFF ** polls, LONGEST_WAIT_MS), call.signal);
      return readQuery(logs, call, known.id);
    });
    if (!polled.ok) return { ...state, interrupted: polled.failure };
    state = polled.value;
    const scanned = formatBytes(state.statistics.bytesScanned ?? 0);
    call.progress(`Logs Insights query: ${state.status}, ${scanned} scanned`);
  }
  return state;
}

/** Starts a query and waits for it. If the call is cancelled meanwhile, the query is stopped. */
export async function startAndWait(
  logs: LogsClient,
  call: Call,
  query: InsightsQuery,
  isEnough?: (state: QueryState) => boolean,
): Promise<Waited> {
  call.signal.throwIfAborted();
  const started = startOutliving(logs, call, query);
  let stopping: Promise<unknown> | undefined;
  const stop = (): Promise<unknown> => {
    stopping ??= started.then((id) => abandonQuery(logs, id)).catch(() => undefined);
    return stopping;
  };
  logs.beforeExit.add(stop);
  try {
    const id = await untilAborted(started, call.signal);
    const scheduled = { id, status: "Scheduled", statistics: {}, rows: [] };
    return await waitForQuery(logs, call, scheduled, isEnough);
  } catch (error) {
    void finishBeforeExit(logs, stop());
    throw error;
  } finally {
    logs.beforeExit.delete(stop);
  }
}

/** The request outlives the call: only its reply has the id by which the query can be stopped. */
function startOutliving(logs: LogsClient, call: Call, query: InsightsQuery): Promise<string> {
  const remainingMs = (): number => (call.signal.aborted ? 0 : call.remainingMs());
  return withDeadline({ timeoutMs: call.remainingMs() + CLEAN_UP_MS }, (own) =>
    startQuery(logs, { ...own, remainingMs }, query),
  );
}

/** Stops a query that nobody will read, even after its call has ended. Says whether it did. */
export function abandonQuery(logs: LogsClient, id: string): Promise<boolean> {
  const stopped = withDeadline({ timeoutMs: CLEAN_UP_MS }, (own) => stopQuery(logs, own, id));
  return finishBeforeExit(logs, stopped).catch(() => false);
}

function finishBeforeExit<Result>(logs: LogsClient, work: Promise<Result>): Promise<Result> {
  const wait = (): Promise<Result> => work;
  logs.beforeExit.add(wait);
  return work.finally(() => logs.beforeExit.delete(wait));
}
