import {
  type AwsPlace,
  arnIn,
  awsPlace,
  findClues,
  parseArn,
  parseConsoleLink,
} from "@faultline-mcp/clues";
import { attempt, type Call, code, type Failure, FaultlineError } from "@faultline-mcp/core";
import { SECOND, withDeadline } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Aws } from "../aws.ts";
import type { LogEvent } from "../logs/events.ts";
import { type LogGroupRef, parseLogGroups, preferName } from "../logs/groups.ts";
import { cloudWatchLogs, type LogsClient } from "../logs/service.ts";
import type { AwsTarget } from "../target.ts";
import { lambdaService } from "./service.ts";

/** A function as a caller named it. */
export interface FunctionRef extends AwsPlace {
  name: string;
  /** An alias or a version. */
  qualifier?: string;
}

const FUNCTION =
  /^(?:(?:(\d{12}):)?function:)?([\w-]{1,64})(?::([\w$.-]{1,128}))?(?:\/durable-execution\/\S+)?$/;
const QUALIFIER_IN_LINK = /\/functions\/[^/]+\/(?:aliases|versions)\/([\w$-]+)/;
const DEFAULT_GROUP = /(?:^|:log-group:)\/aws\/lambda\/([\w-]+)$/;
/** The name is there only in a group that the function was told to use. */
const STREAM = /^\d{4}\/\d\d\/\d\d\/([\w-]*)\[([^\]]+)\]/;

/** Reads a name, a whole or partial ARN, or a console link, each with an alias or version or none. */
export function parseFunction(text: string): FunctionRef {
  const given = text.trim();
  const found = inName(given) ?? inPastedText(given);
  if (found) return found;
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not a Lambda function's name, ARN or console link. ` +
      "A log group goes in log_group_name.",
  );
}

function inName(text: string): FunctionRef | undefined {
  const arn = parseArn(text);
  if (arn && !(arn.service === "lambda" && arn.resource.startsWith("function:"))) return undefined;
  const [, account = arn?.account, name, qualifier] = FUNCTION.exec(arn?.resource ?? text) ?? [];
  if (!name) return undefined;
  return { name, qualifier, ...awsPlace({ account, region: arn?.region }) };
}

/** A link, or an ARN in a sentence or in a chat tool's markup. */
function inPastedText(link: string): FunctionRef | undefined {
  const clue = findClues(link).find((each) => each.kind === "lambda_function");
  const qualifier = QUALIFIER_IN_LINK.exec(parseConsoleLink(link)?.route ?? link)?.[1];
  return clue && { name: clue.name, qualifier, ...awsPlace(clue) };
}

function defaultGroupOf(functionName: string): string {
  return `/aws/lambda/${functionName}`;
}

/** The function and version that write a stream, as far as the names tell. */
export function functionOfStream({ group, stream }: Pick<LogEvent, "group" | "stream">): {
  functionName?: string;
  version?: string;
} {
  const [, name, version] = STREAM.exec(stream) ?? [];
  return { functionName: name || DEFAULT_GROUP.exec(group)?.[1], version };
}

/** A function, a group, or a function within a group. Each is a name, an ARN or a console link. */
export interface LambdaChoice extends Partial<AwsTarget> {
  functionName?: string;
  logGroup?: string;
  /** The account that invoked the function, which is the one that a bare name means. */
  invokedFrom?: string;
}

export interface LambdaLogs {
  logs: LogsClient;
  group: LogGroupRef;
  named?: FunctionRef;
  /** Why the function's own setting is unknown, so that its default group stands in. */
  configurationFailure?: Failure;
  /** Unknown where the configuration was not read. */
  timeoutMs?: number;
  /** An application log level at which Lambda drops this function's unhandled exceptions. */
  hidingLogLevel?: string;
}

/** The reply also holds the function's environment, which this schema drops. */
const configuration = z.object({
  FunctionArn: z.string().optional(),
  Runtime: z.string().optional(),
  Timeout: z.number().optional(),
  LoggingConfig: z
    .object({ LogGroup: z.string().optional(), ApplicationLogLevel: z.string().optional() })
    .optional(),
});

/** Finds the group that a function logs to. */
export async function locateLogs(aws: Aws, call: Call, place: LambdaChoice): Promise<LambdaLogs> {
  const parsed = place.functionName === undefined ? undefined : parseFunction(place.functionName);
  const named = parsed && { account: place.invokedFrom, ...parsed };
  if (place.logGroup !== undefined) {
    // A function logs to its own account, so either one names the account of both.
    const group = { account: named?.account, ...parseLogGroups(place.logGroup)[0] };
    const places = named ? [{ ...named, account: named.account ?? group.account }, group] : [group];
    const logs = await aws.clientFor(cloudWatchLogs, call, place, places);
    return { logs, named, group: await preferName(logs, call, group) };
  }
  if (!named) throw new FaultlineError("invalid_input", "Give function_name or log_group_name.");
  const logs = await aws.clientFor(cloudWatchLogs, call, place, [named]);
  const groupNamed = (name: string): Promise<LogGroupRef> =>
    preferName(logs, call, { name, account: named.account });
  // Most functions log to their default group, so its account is checked meanwhile, and a slow
  // Lambda leaves time to read it.
  const patience = { signal: call.signal, timeoutMs: call.remainingMs() / 3 };
  const [configured, usual] = await Promise.all([
    attempt(() =>
      withDeadline(patience, (timedCall) => readConfiguration(aws, timedCall, logs.target, named)),
    ),
    groupNamed(defaultGroupOf(named.name)),
  ]);
  const {
    LoggingConfig: logging,
    FunctionArn: arn = "",
    Runtime: runtime = "",
    Timeout: timeout,
  } = configured.ok ? configured.value : {};
  const name = logging?.LogGroup || usual.name;
  return {
    logs,
    named: { ...named, account: named.account ?? parseArn(arn)?.account },
    group: name === usual.name ? usual : await groupNamed(name),
    timeoutMs: timeout && timeout * SECOND,
    hidingLogLevel: hidingLevels(runtime).find((level) => level === logging?.ApplicationLogLevel),
    ...(!configured.ok && { configurationFailure: configured.failure }),
  };
}

/** Some versions of Python's runtime give an unhandled exception no level, so Lambda takes it for INFO. */
function hidingLevels(runtime: string): string[] {
  return runtime.startsWith("python") ? ["WARN", "ERROR", "FATAL"] : ["FATAL"];
}

/** A monitoring account reads a linked function's log, though not this, so it needs no profile. */
async function readConfiguration(
  aws: Aws,
  call: Call,
  target: AwsTarget,
  { name, qualifier, account }: FunctionRef,
): Promise<z.output<typeof configuration>> {
  const client = await aws.client(lambdaService, target);
  const arn = arnIn({ region: target.region, account }, "lambda", `function:${name}`);
  const input = { FunctionName: arn ?? name, Qualifier: qualifier };
  return client.send(call, "GetFunctionConfiguration", input, configuration);
}
