import { arnIn, parseArn } from "@faultline-mcp/clues";
import { attempt, type Call, type Failure, FaultlineError } from "@faultline-mcp/core";
import * as z from "zod";
import type { Aws } from "../aws.ts";
import { type LogGroupRef, parseLogGroups, preferName } from "../logs/groups.ts";
import { cloudWatchLogs, type LogsClient } from "../logs/service.ts";
import type { AwsService } from "../service.ts";
import type { AwsTarget } from "../target.ts";
import { defaultGroupOf, type FunctionRef, parseFunction } from "./names.ts";

/** A function, a group, or a function within a group. Each is a name, an ARN or a console link. */
export interface LambdaPlace extends Partial<AwsTarget> {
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
}

const lambda: AwsService<"GetFunctionConfiguration"> = {
  name: "Lambda",
  iamPrefix: "lambda",
  operations: { GetFunctionConfiguration: { concurrency: 4, perSecond: 10, burst: 10 } },
  // A function's own policy can let other accounts read it.
  showsOwnAccount: () => false,
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};

/** The reply also holds the function's environment, which this schema drops. */
const configuration = z.object({
  FunctionArn: z.string().optional(),
  LoggingConfig: z.object({ LogGroup: z.string().optional() }).optional(),
});

/** Finds the group that a function logs to. */
export async function locateLogs(aws: Aws, call: Call, place: LambdaPlace): Promise<LambdaLogs> {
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
  // Most functions log to their default group, so its account is checked meanwhile.
  const [configured, usual] = await Promise.all([
    attempt(() => readConfiguration(aws, call, logs.target, named)),
    groupNamed(defaultGroupOf(named.name)),
  ]);
  const { LoggingConfig: logging, FunctionArn: arn = "" } = configured.ok ? configured.value : {};
  const name = logging?.LogGroup || usual.name;
  return {
    logs,
    named: { ...named, account: named.account ?? parseArn(arn)?.account },
    group: name === usual.name ? usual : await groupNamed(name),
    ...(!configured.ok && { configurationFailure: configured.failure }),
  };
}

/** A monitoring account reads a linked function's log, though not this, so it needs no profile. */
async function readConfiguration(
  aws: Aws,
  call: Call,
  target: AwsTarget,
  { name, qualifier, account }: FunctionRef,
): Promise<z.output<typeof configuration>> {
  const client = await aws.client(lambda, target);
  const arn = arnIn({ region: target.region, account }, "lambda", `function:${name}`);
  const input = { FunctionName: arn ?? name, Qualifier: qualifier };
  return client.send(call, "GetFunctionConfiguration", input, configuration);
}
