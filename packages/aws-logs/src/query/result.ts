import {
  type AwsTarget,
  type LogsClient,
  type QueryRow,
  type QueryState,
  type QueryStatistics,
  readQuery,
  type ScanEstimate,
} from "@faultline-mcp/aws";
import { isUnderWay, scanCostUsd, watchOf } from "@faultline-mcp/aws/internal";
import {
  attempt,
  type Call,
  code,
  type Failure,
  FaultlineError,
  type IsoRange,
  paginate,
} from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";

export interface InsightsResult extends AwsTarget {
  query_id: string;
  /** AWS's own. A query that outlasts the call is `Scheduled` or `Running`, never `Timeout`. */
  status: string;
  statistics: QueryStatistics;
  approximate_cost_usd?: number;
  /** The rows of a complete query, those before `offset` included. */
  total_rows?: number;
  /** Why a running query was not awaited, or why a complete one lacks its last rows. */
  partial?: Failure;
  /** Why the cost guard stopped the query or, if it is still running, is trying to. */
  stop_reason?: string;
  /** The running query has no reliable estimate, so it is stopped when this process ends. */
  stops_at_exit?: boolean;
  results: QueryRow[];
  /** The rest is known only to the call that started the query. */
  log_groups?: string[];
  range?: IsoRange;
  estimate?: ScanEstimate;
  /** There are as many rows as `limit` allows, so there may be more. */
  limit_reached?: boolean;
}

const WHY_IT_FAILED: Record<string, string> = {
  Failed: "AWS gives no reason. Run it again, simpler or over a shorter range.",
  Timeout: "AWS ends a query after 60 minutes. Run it over a shorter range.",
};

/** A query's rows from `offset` on. A query that failed is an error, never an empty result. */
export async function toResult(
  logs: LogsClient,
  call: Call,
  state: QueryState & { interrupted?: Failure },
  offset = 0,
): Promise<InsightsResult> {
  const { id, status, statistics } = state;
  if (!isUnderWay(state) && status !== "Complete" && status !== "Cancelled") {
    throw new FaultlineError(
      status === "Timeout" ? "timeout" : "upstream",
      `${logs.source} reports the status ${status} for the query ${id}. ${WHY_IT_FAILED[status] ?? "Run it again."}`,
    );
  }
  const { rows, failure } = await allRows(logs, call, state);
  const { bytesScanned } = statistics;
  return {
    ...logs.target,
    query_id: id,
    status,
    statistics,
    approximate_cost_usd: bytesScanned === undefined ? undefined : scanCostUsd(bytesScanned),
    total_rows: status === "Complete" && !failure ? rows.length : undefined,
    partial: state.interrupted ?? failure,
    stop_reason: stopReasonOf(state),
    stops_at_exit: isUnderWay(state) ? watchOf(id)?.stopsAtExit : undefined,
    results: rows.slice(offset),
  };
}

/** A query may end by itself just before the guard's request reaches it. */
export function stopReasonOf(query: Pick<QueryState, "id" | "status">): string | undefined {
  const wasAffected = query.status === "Cancelled" || isUnderWay(query);
  return wasAffected ? watchOf(query.id)?.stopReason : undefined;
}

/** The rows of a running query still change, so only its first page is read. */
async function allRows(
  logs: LogsClient,
  call: Call,
  state: QueryState,
): Promise<{ rows: QueryRow[]; failure?: Failure }> {
  if (isUnderWay(state) || !state.nextToken) return { rows: state.rows };
  const pages = [state.rows];
  const fetchPage = async (token?: string): Promise<{ rows: QueryRow[]; next?: string }> => {
    const { rows, nextToken } = await readQuery(logs, call, state.id, token);
    return { rows, next: nextToken };
  };
  const read = await attempt(async () => {
    for await (const { rows } of paginate(logs.source, fetchPage, state.nextToken))
      pages.push(rows);
  });
  return { rows: pages.flat(), ...(!read.ok && { failure: read.failure }) };
}

/** Runs a request about a query that the caller named, and explains an id that is unknown. */
export async function aboutQuery<Reply>(
  logs: LogsClient,
  id: string,
  request: () => Promise<Reply>,
): Promise<Reply> {
  try {
    return await request();
  } catch (error) {
    if (!isErrorOfKind(error, "not_found")) throw error;
    throw new FaultlineError(
      "not_found",
      `${logs.source} has no query ${code(id)}. Pass the region and profile that it ran with; ` +
        "results also expire, after about 7 days.",
    );
  }
}
