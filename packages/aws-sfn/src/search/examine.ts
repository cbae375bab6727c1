import { attempt, code, type Failure, FaultlineError } from "@faultline-mcp/core";
import { mapConcurrently } from "@faultline-mcp/core/internal";
import type { Connection } from "../client/connection.ts";
import { type ExpressLog, findExpressLog } from "../client/express-log.ts";
import { type ExecutionSummary, lastActive } from "../client/listing.ts";
import { parseExecutionArn } from "../client/names.ts";
import { readExecution } from "../client/record.ts";
import {
  type ExecutionData,
  executionData,
  readDefinition,
  type WithDefinition,
} from "../details/overview.ts";
import { replayRecord } from "../history/replay.ts";
import type { Visit } from "../history/visit.ts";
import type { Filters, StateMatch } from "./filters.ts";

export interface MatchingExecution extends ExecutionData, WithDefinition {
  matches: StateMatch[];
}

/** An execution that may or may not match. */
export interface UnreadExecution extends ExecutionSummary {
  failure: Failure;
}

export interface Search {
  connection: Connection;
  filters: Filters;
  includeDefinition: boolean;
}

interface Examined {
  match?: MatchingExecution;
  unread?: UnreadExecution;
}

/** Bounds the histories in memory. The client keeps the requests within AWS's quotas. */
const EXECUTIONS_AT_ONCE = 25;

const NO_DATA = "Its history came without any input or output.";

export async function examineAll(
  search: Search,
  executions: readonly ExecutionSummary[],
): Promise<{ matches: MatchingExecution[]; unread: UnreadExecution[] }> {
  const log = await sharedLog(search, executions[0]);
  let done = 0;
  const findings = await mapConcurrently(executions, EXECUTIONS_AT_ONCE, async (summary) => {
    const finding = await examine(search, summary, log);
    search.connection.call.progress(`Examined ${++done} of ${executions.length} executions`);
    return finding;
  });
  return {
    matches: findings.flatMap(({ match }) => match ?? []),
    unread: findings.flatMap(({ unread }) => unread ?? []),
  };
}

/** The Express log that all these executions share. One that logs too little to search is refused. */
async function sharedLog(
  { connection, filters }: Search,
  sample: ExecutionSummary | undefined,
): Promise<ExpressLog | undefined> {
  const ref = sample && parseExecutionArn(sample.arn);
  if (!ref?.isExpress || filters.isEmpty) return undefined;
  const log = await findExpressLog(connection, ref.machineArn);
  if (log.hasAllEvents && (log.hasData || !filters.readsData)) return log;
  throw new FaultlineError(
    "invalid_input",
    `These patterns need logging at level ALL${filters.readsData ? ", with execution data" : ""}. ` +
      `${log.note} Without patterns, the search returns what is logged.`,
  );
}

async function examine(
  { connection, filters, includeDefinition }: Search,
  summary: ExecutionSummary,
  log: ExpressLog | undefined,
): Promise<Examined> {
  const unread = (failure: Failure): Examined => ({ unread: { ...summary, failure } });
  const ref = parseExecutionArn(summary.arn);
  if (!ref) return unread({ kind: "upstream", message: `${code(summary.arn)} is malformed.` });
  const near = { ...ref, startedAt: lastActive(summary) };
  const read = await attempt(() => readExecution(connection, near, log));
  if (!read.ok) return unread(read.failure);
  const record = read.value;
  const { visits } = replayRecord(record);
  const matches = filters.match(visits);
  if (!matches) {
    if (record.historyFailure) return unread(record.historyFailure);
    if (record.dataFailure && filters.readsData) return unread(record.dataFailure);
    const losses =
      record.losses || (filters.readsData && lacksData(record.execution.input, visits) && NO_DATA);
    return losses ? unread({ kind: "upstream", message: losses }) : {};
  }
  const definition = includeDefinition ? await readDefinition(connection, ref) : {};
  const data = executionData(record, visits, connection.sfn.target.region);
  return { match: { ...data, matches, ...definition } };
}

/** An execution may end before its first state, but it then still has an input of its own. */
function lacksData(ownInput: string | undefined, visits: readonly Visit[]): boolean {
  if (visits.length === 0) return ownInput === undefined;
  return visits.every(({ input, output }) => (input ?? output) === undefined);
}
