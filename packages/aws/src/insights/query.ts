import { attempt, type Call, type Failure, type TimeRange } from "@faultline-mcp/core";
import {
  formatBytes,
  SECOND,
  sleep,
  untilAborted,
  withDeadline,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type LogGroupRef, logGroupLabel } from "../logs/groups.ts";
import type { LogsClient } from "../logs/service.ts";

export type QueryLanguage = "CWLI" | "PPL" | "SQL";

export interface InsightsQuery {
  groups: LogGroupRef[];
  /** Logs Insights takes whole seconds, and includes all of the first and the last. */
  range: TimeRange;
  text: string;
  language?: QueryLanguage;
  limit?: number;
  /** The text chooses the groups, with SOURCE or FROM. `groups` then only size the scan. */
  namesOwnGroups?: boolean;
}

/** Values by field name. A row that is one event also has `@ptr`. */
export type QueryRow = Record<string, string>;

const statistics = z.looseObject({
  recordsMatched: z.number().optional(),
  recordsScanned: z.number().optional(),
  bytesScanned: z.number().optional(),
});

export type QueryStatistics = z.output<typeof statistics>;

export interface QueryState {
  id: string;
  /** AWS's own: Scheduled, Running, Complete, Failed, Cancelled, Timeout or Unknown. */
  status: string;
  statistics: QueryStatistics;
  /** Provisional until the status is Complete. */
  rows: QueryRow[];
  /** Fetches the rows after these. */
  nextToken?: string;
}

/** The rows in one page of results. */
export const MAX_QUERY_ROWS = 10_000;

const startReply = z.object({ queryId: z.string() });
const stopReply = z.object({ success: z.boolean().optional() });
const resultsReply = z.object({
  status: z.string(),
  statistics: statistics.default({}),
  results: z
    .array(z.array(z.object({ field: z.string(), value: z.coerce.string().default("") })))
    .default([]),
  nextToken: z.string().optional(),
});

export function isUnderWay({ status }: Pick<QueryState, "status">): boolean {
  return status === "Scheduled" || status === "Running";
}

/** Unguarded, and so not exported from the package. */
async function startQuery(
  logs: LogsClient,
  call: Call,
  { groups, range, text, language, limit, namesOwnGroups }: InsightsQuery,
): Promise<string> {
  const input = {
    ...(!namesOwnGroups && groupsInput(groups)),
    startTime: Math.floor(range.start / SECOND),
    endTime: Math.floor(range.end / SECOND),
    queryString: text,
    queryLanguage: language,
    limit,
  };
  return (await logs.send(call, "StartQuery", input, startReply)).queryId;
}

function groupsInput(groups: LogGroupRef[]): object {
  const labels = groups.map(logGroupLabel);
  return groups.some(({ arn }) => arn)
    ? { logGroupIdentifiers: labels }
    : { logGroupNames: labels };
}

/** The query as it stands now, with one page of its rows. Reading is free. */
export async function readQuery(
  logs: LogsClient,
  call: Call,
  id: string,
  nextToken?: string,
): Promise<QueryState> {
  const input = { queryId: id, nextToken };
  const { results, ...state } = await logs.send(call, "GetQueryResults", input, resultsReply);
  const rows = results.map((row) =>
    Object.fromEntries(row.map(({ field, value }) => [field, value])),
  );
  return { id, ...state, rows };
}

/** Whether it was stopped. AWS answers with an error if the query has already ended. */
export async function stopQuery(logs: LogsClient, call: Call, id: string): Promise<boolean> {
  return (await logs.send(call, "StopQuery", { queryId: id }, stopReply)).success === true;
}

export interface AwaitedQuery extends QueryState {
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
): Promise<AwaitedQuery> {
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
): Promise<AwaitedQuery> {
  call.signal.throwIfAborted();
  const started = startPastDeadline(logs, call, query);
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
function startPastDeadline(logs: LogsClient, call: Call, query: InsightsQuery): Promise<string> {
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
