import type { Call, TimeRange } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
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
export async function startQuery(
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
