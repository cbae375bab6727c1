import { awsPlace } from "@faultline-mcp/clues";
import { type Call, code, type Failure, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import type { Aws } from "../aws.ts";
import type { ScanBudget } from "../insights/budget.ts";
import type { LogEvent } from "../logs/events.ts";
import { isInfrequentAccessRefusal, logGroupLabel, missingGroupMessage } from "../logs/groups.ts";
import type { AwsTarget } from "../target.ts";
import { type FunctionLog, type ReadInvocation, rangesAround } from "./around.ts";
import {
  distance,
  findByRequestId,
  findByTime,
  findLatest,
  findLatestFailure,
  type LambdaSummary,
  readAttempts,
} from "./find.ts";
import { LONGEST_RUN_MS } from "./invocation.ts";
import { functionOfStream, type LambdaChoice, type LambdaLogs, locateLogs } from "./locate.ts";
import { billedSource, directSource, type EventSource, type EventsRead } from "./source.ts";

export interface LambdaQuery extends LambdaChoice {
  requestId?: string;
  /** When it ran, such as a task's start and end. With a request id, it chooses the attempt. */
  during?: TimeRange;
  /** Where to search without `during`. By default, the last day. */
  range?: TimeRange;
  /** Only this stream is searched. */
  stream?: string;
  /** Without it, an Infrequent Access group is refused, since reading one is billed. */
  budget?: ScanBudget;
}

/** Only `request_id` is a fact. `nearest_time` means that nothing ran at that time. */
export type LambdaMatch = "request_id" | "time" | "nearest_time" | "latest_failed" | "latest";

export interface LambdaReading extends FoundInvocation {
  target: AwsTarget;
  logGroup: string;
  searched: TimeRange;
  /** Every attempt at the request, oldest first. `invocation` is one of them. */
  attempts: ReadInvocation[];
  /** Why there may be more attempts. */
  attemptsFailure?: Failure;
  /** Why the function's default group was read, though it may log elsewhere. */
  configurationFailure?: Failure;
  /** How far from its start other attempts were sought. */
  retrySpanMs: number;
  /** Set when the function's application log level can hide its unhandled exceptions. */
  hidingLogLevel?: string;
  /** Set when Logs Insights did the reading. */
  billedBytes?: number;
}

interface FoundInvocation {
  match: LambdaMatch;
  /** Absent when there is none. A search that fails throws instead. */
  invocation?: ReadInvocation;
  /** For a match by time: the others that ran then, the failed ones first. */
  overlapping?: LambdaSummary[];
  /** Set when even more may have run then. */
  unseenOverlap?: { failure?: Failure };
  /** For the latest failure: why a later one may have been missed. */
  searchFailure?: Failure;
}

/** The limit for most functions. It is also assumed for one with a shorter timeout today. */
const USUAL_TIMEOUT_LIMIT_MS = 15 * MINUTE;
const REQUEST_ID = /^[\w-]{1,128}$/;
const VERSION = /^(?:\d+|\$LATEST)$/;

/** Finds one invocation of a function, and reads its lines and its outcome. */
export async function readLambdaInvocation(
  aws: Aws,
  call: Call,
  query: LambdaQuery,
): Promise<LambdaReading> {
  const { requestId, during, budget } = query;
  if (requestId !== undefined && !REQUEST_ID.test(requestId)) {
    throw new FaultlineError(
      "invalid_input",
      `${code(requestId)} is not a request id. Give the id alone, as it follows "RequestId:" in the log.`,
    );
  }
  const located = await locateLogs(aws, call, query);
  const { source, isBilled } = sourceFor(located, call, query);
  const { timeoutMs, hidingLogLevel } = located;
  const log = { read: source, now: call.startedAt, ...spansFor(timeoutMs) };
  const searched = rangeOf(query, log);
  const usedBefore = budget?.usedBytes ?? 0;
  const { attemptLines, ...found } = await find(log, query, searched);
  const { attempts = [], failure } = found.invocation
    ? await readAttempts(log, found.invocation, attemptLines)
    : {};
  for (const each of hidingLogLevel ? attempts : []) {
    if (each.outcome === "completed") each.outcome = "unknown";
  }
  const [closest] =
    requestId && during
      ? attempts.toSorted((a, b) => distance(a, during) - distance(b, during))
      : [];
  return {
    ...found,
    invocation: closest ?? found.invocation,
    target: { ...awsPlace({ account: located.named?.account }), ...located.logs.target },
    logGroup: logGroupLabel(located.group),
    searched,
    attempts,
    attemptsFailure: failure,
    retrySpanMs: log.retrySpanMs,
    hidingLogLevel,
    configurationFailure: located.configurationFailure,
    billedBytes: budget && isBilled() ? budget.usedBytes - usedBefore : undefined,
  };
}

function spansFor(
  timeoutMs: number | undefined,
): Pick<FunctionLog, "longestRunMs" | "retrySpanMs"> {
  const runMs = Math.max(timeoutMs ?? 0, USUAL_TIMEOUT_LIMIT_MS) + MINUTE;
  return {
    longestRunMs: timeoutMs === undefined ? LONGEST_RUN_MS : runMs,
    // Lambda retries twice, after one minute and after two, and each attempt can run to its timeout.
    retrySpanMs: Math.ceil((3 * runMs + 3 * MINUTE) / HOUR) * HOUR,
  };
}

function rangeOf({ during, range }: LambdaQuery, { now, longestRunMs }: FunctionLog): TimeRange {
  if (!during) return range ?? { start: now - DAY, end: now };
  const [earlier, later] = rangesAround(during, longestRunMs);
  return { start: earlier.start, end: later.end };
}

async function find(
  log: FunctionLog,
  { requestId, during }: LambdaQuery,
  range: TimeRange,
): Promise<FoundInvocation & { attemptLines?: EventsRead }> {
  if (requestId !== undefined) {
    return { match: "request_id", ...(await findByRequestId(log, requestId, range)) };
  }
  if (during) {
    const { isDuring, isWhole, failure, ...found } = await findByTime(log, during);
    const match = isDuring ? "time" : "nearest_time";
    return { match, ...found, ...(!isWhole && { unseenOverlap: { failure } }) };
  }
  const { invocation, failure: searchFailure } = await findLatestFailure(log, range);
  if (invocation) return { match: "latest_failed", invocation, searchFailure };
  return { match: "latest", invocation: await findLatest(log, range), searchFailure };
}

/** Reads the named function's streams alone, and turns to Logs Insights when the group demands it. */
function sourceFor(
  located: LambdaLogs,
  call: Call,
  { budget, requestId, stream }: LambdaQuery,
): { source: EventSource; isBilled(): boolean } {
  const { logs, group, named } = located;
  // An alias may have pointed at any version, so only a version narrows the search.
  const wanted = requestId === undefined ? VERSION.exec(named?.qualifier ?? "")?.[0] : undefined;
  const isOwn = (event: LogEvent): boolean => {
    const { functionName = named?.name, version = wanted } = functionOfStream(event);
    return !named || (functionName === named.name && (!wanted || version === wanted));
  };
  let isBilled = false;
  const source: EventSource = async (query) => {
    const keep = (event: LogEvent): boolean => isOwn(event) && (query.keep?.(event) ?? true);
    const own = { ...query, keep, stream: query.stream ?? stream };
    if (!isBilled) {
      const slice = await directSource(logs, call, group)(own);
      if (slice.failure?.kind === "not_found") throw await missingGroup(located, call);
      if (!slice.failure || !isInfrequentAccessRefusal(slice.failure)) return slice;
      isBilled = true;
    }
    if (!budget) throw billingRefusal(located);
    return billedSource(logs, call, group, budget)(own);
  };
  return { source, isBilled: () => isBilled };
}

function billingRefusal({ group }: LambdaLogs): FaultlineError {
  return new FaultlineError(
    "invalid_input",
    `${group.name} is an Infrequent Access group, which only a billed Logs Insights query can read. ` +
      "To run one, call get_lambda_invocation with allow_billing: true.",
  );
}

async function missingGroup(
  { logs, group, configurationFailure }: LambdaLogs,
  call: Call,
): Promise<FaultlineError> {
  const why = configurationFailure
    ? ` That is only the default group, as the function's own setting could not be read: ${configurationFailure.message}`
    : " A function has no group until it first runs with the right to log.";
  return new FaultlineError("not_found", (await missingGroupMessage(logs, call, group)) + why);
}
