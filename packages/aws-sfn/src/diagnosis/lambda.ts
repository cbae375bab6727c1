import { type LambdaReading, readLambdaInvocation } from "@faultline-mcp/aws";
import { idsInLines, ownLines } from "@faultline-mcp/aws/internal";
import { awsPlace, parseArn, uniqueClues } from "@faultline-mcp/clues";
import { attempt, code, formatTime } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import type { Connection } from "../client/connection.ts";
import { asString } from "../definition/parse.ts";
import type { HistoryEvent } from "../history/event.ts";
import type { StateAttempt } from "../history/visit.ts";
import { jsonFields, lambdaRequestIn } from "./cause.ts";
import type { LambdaEvidence, StepDown } from "./result.ts";

const LAST_LINES = 8;
const EARLIER = { lines: 500, clues: 4 };
const ENDED_BY_TASK = /^(?:Task|LambdaFunction)(?:Failed|TimedOut)$/;
/** Lambda refused the call, so that any invocation found by its time would be someone else's. */
const REFUSED = /^Lambda\.\w+Exception$/;

/** The failed invocation's own lines. Undefined unless this attempt ran a function and failed. */
export async function followLambda(
  { call, sfn }: Connection,
  { start, submitted, failure }: StateAttempt,
): Promise<StepDown | undefined> {
  const functionName = functionCalledBy(start);
  if (!functionName || !failure || !ENDED_BY_TASK.test(failure.type)) return undefined;
  if (REFUSED.test(failure.error ?? "")) return undefined;
  const requestId = lambdaRequestIn(failure.cause) ?? requestAnsweredBy(submitted);
  const [from, to] = [start.time, (submitted ?? failure).time];
  const during =
    from !== undefined && to !== undefined ? { start: from, end: Math.max(from, to) } : undefined;
  const invokedFrom = awsPlace(parseArn(start.taskCredentials?.roleArn ?? "") ?? {}).account;
  const known: LambdaEvidence = {
    function_name: functionName,
    region: parseArn(functionName)?.region ?? sfn.target.region,
    account: accountOfFunction(functionName) ?? invokedFrom ?? sfn.target.account,
    request_id: requestId,
    time: during && formatTime(during.end),
    lines: [],
  };
  if (!requestId && !during) return { lambda: known };
  const query = { ...sfn.target, functionName, invokedFrom, requestId, during };
  const read = await attempt(() => readLambdaInvocation(call.service, call, query));
  if (read.ok) {
    const { target } = read.value;
    const lambda = { ...known, ...evidenceIn(read.value) };
    return { lambda, ...(target.profile !== sfn.target.profile && { read_in: target }) };
  }
  const what = `the log of the function ${code(functionName)}`;
  return { lambda: known, unread: { what, failure: read.failure } };
}

/** A whole ARN has the account, and so has a partial one: `123456789012:function:pay`. */
function accountOfFunction(name: string): string | undefined {
  return /(?:^|:)(\d{12}):function:/.exec(name)?.[1];
}

/** What a clue calls the function: its name, with any alias, but not its ARN. */
export function shortFunctionName({ function_name: name }: LambdaEvidence): string {
  return name.replace(/^(?:.*:)?function:/, "");
}

function functionCalledBy({
  type,
  resource,
  resourceType,
  parameters,
}: HistoryEvent): string | undefined {
  if (type === "LambdaFunctionScheduled") return resource;
  const invokes = resourceType?.endsWith("lambda") && /^invoke(?:\.|$)/.test(resource ?? "");
  return invokes ? asString(jsonFields(parameters).FunctionName) : undefined;
}

/** With a task token, the function has answered long before the task fails. */
function requestAnsweredBy(submitted: HistoryEvent | undefined): string | undefined {
  const metadata = jsonFields(submitted?.output).SdkResponseMetadata;
  return isRecord(metadata) ? asString(metadata.RequestId) : undefined;
}

function evidenceIn(reading: LambdaReading): Partial<LambdaEvidence> {
  const { invocation, match, logGroup, target, overlapping } = reading;
  const place = { log_group: logGroup, region: target.region };
  if (!invocation || (match !== "request_id" && match !== "time"))
    return { ...place, match: "none" };
  const lines = invocation.lines
    .map(({ message }) => message.trimEnd())
    .filter((line) => !/^(?:START|END) RequestId:/.test(line));
  const before = ownLines(lines.slice(-EARLIER.lines, -LAST_LINES), invocation.requestId);
  const earlier = uniqueClues(idsInLines(before));
  return {
    ...place,
    match,
    request_id: invocation.requestId,
    outcome: invocation.outcome,
    overlapping: overlapping?.length,
    lines: lines.slice(-LAST_LINES),
    earlier_lines: Math.max(0, lines.length - LAST_LINES),
    earlier_clues: earlier.length > 0 ? earlier.slice(0, EARLIER.clues) : undefined,
  };
}
