import {
  type Aws,
  type AwsTarget,
  cloudWatchLogs,
  type LogGroupRef,
  type LogsClient,
  listLogGroups,
  parseLogGroups,
  readNewestEvents,
} from "@faultline-mcp/aws";
import {
  adviceOnName,
  listedRecently,
  logGroupLabel,
  matchName,
  preferName,
} from "@faultline-mcp/aws/internal";
import {
  type Call,
  code,
  FaultlineError,
  type Lead,
  parseTime,
  type TimeRange,
  type ToolContext,
} from "@faultline-mcp/core";
import { DAY, HOUR, resolveWindow, type WindowArguments } from "@faultline-mcp/core/internal";

export interface GroupChoice extends Partial<AwsTarget> {
  log_group_names?: string[];
  log_group_name_prefix?: string;
}

/** As many as one Logs Insights query takes. */
export const MAX_GROUPS = 50;

const MAX_GROUPS_NAMED = 10;

export function nameGroups(groups: readonly string[]): string {
  const unnamed = groups.length - MAX_GROUPS_NAMED;
  return groups.slice(0, MAX_GROUPS_NAMED).join(", ") + (unnamed > 0 ? ` and ${unnamed} more` : "");
}

/**
 * The groups that a call names, each once, and the client for their account and region. The prefix
 * "" means all of the account's.
 */
export async function chooseGroups(
  { log_group_names: names = [], log_group_name_prefix: prefix, ...target }: GroupChoice,
  context: ToolContext<Aws>,
  most = MAX_GROUPS,
): Promise<{ logs: LogsClient; groups: LogGroupRef[] }> {
  if (names.length === 0 && prefix === undefined) {
    throw new FaultlineError(
      "invalid_input",
      "Give log_group_names or log_group_name_prefix. describe_log_groups lists the groups.",
    );
  }
  const named = names.flatMap(parseLogGroups);
  // A prefix, like a bare name, means the account of the credentials.
  const places = prefix ? [...named, {}] : named;
  const logs = await context.service.clientFor(cloudWatchLogs, context, target, places);
  const listed = prefix === undefined ? [] : await listLogGroups(logs, context, prefix, most + 1);
  if (prefix === "" && listed.length === 0) {
    throw new FaultlineError("not_found", `${logs.source} has no log groups. Check the region.`);
  }
  if (prefix && listed.length === 0) {
    const advice = await adviceOnName(logs, context, prefix);
    throw new FaultlineError(
      "not_found",
      `${logs.source} has no log group that starts with ${code(prefix)}. ${advice}`,
    );
  }
  if (named.length + listed.length > most) {
    const source = `SOURCE logGroups(namePrefix: ['${prefix ?? "/prefix/"}']) | …`;
    throw new FaultlineError(
      "invalid_input",
      `That is more than ${most} log groups in ${logs.source}. Name fewer, or give a longer prefix. ` +
        `To query them all, give execute_log_insights_query no groups and start its query with ${code(source)}.`,
    );
  }
  const groups: LogGroupRef[] = [
    ...(await Promise.all(named.map((group) => preferName(logs, context, group)))),
    ...listed.map(({ logGroupName }) => ({ name: logGroupName })),
  ];
  return {
    logs,
    groups: [
      ...new Map(
        groups.map((group) => [`${logGroupLabel(group)} ${group.view?.stream ?? ""}`, group]),
      ).values(),
    ],
  };
}

/** Part of such a name means the function, service or state machine that writes the group. */
const GROUP_OF_RESOURCE = /^\/(?:aws\/)?(?:lambda|ecs|states|vendedlogs\/states)\//;

/** The groups that a bare name may mean. */
export async function lookUpGroups(logs: LogsClient, call: Call, wanted: string): Promise<Lead[]> {
  const list = async (prefix: string, limit: number) => {
    const groups = await listLogGroups(logs, call, prefix, limit);
    const { region, account } = logs.target;
    return groups.map(({ logGroupName: name }) => ({
      name,
      clue: { kind: "log_group", name, region, account } as const,
    }));
  };
  // A name sorts before every longer name that starts with it.
  if (wanted.startsWith("/")) return matchName(wanted, await list(wanted, MAX_GROUPS));
  const all = await listedRecently(logs, () => list("", Infinity));
  return matchName(
    wanted,
    all.filter(({ name }) => !GROUP_OF_RESOURCE.test(name)),
  );
}

/** The range that covers what the groups' console links show. Arguments win over it. */
export function rangeOfLinks(call: Call, groups: readonly LogGroupRef[]): Partial<TimeRange> {
  const { startedAt: now } = call;
  const views = groups.flatMap(({ view }) => (view?.start || view?.end ? [view] : []));
  if (views.length === 0) return {};
  const starts = views.flatMap(({ start }) =>
    start ? parseTime(start, now, "The link's start") : [],
  );
  const ends = views.map(({ end }) => (end ? parseTime(end, now, "The link's end") : now));
  return { start: Math.min(...starts), end: Math.max(...ends) };
}

/**
 * The range that a call on these groups reads. The console shows a stream whenever it was written,
 * so a link with a stream and no time means the day up to that stream's last event.
 */
export async function rangeFor(
  logs: LogsClient,
  call: Call,
  groups: readonly LogGroupRef[],
  args: WindowArguments,
): Promise<TimeRange> {
  const supplied = rangeOfLinks(call, groups);
  const [group, ...others] = groups;
  const stream = others.length === 0 ? group?.view?.stream : undefined;
  const hasTime = (args.start_time ?? args.end_time ?? supplied.end) !== undefined;
  if (!group || !stream || hasTime)
    return resolveWindow(call, args, { defaultSpanMs: HOUR, supplied });
  const range = { start: 0, end: call.startedAt };
  const [last] = (await readNewestEvents(logs, call, { group, stream, range, wanted: 1 })).events;
  return resolveWindow(call, args, {
    defaultSpanMs: DAY,
    supplied: { end: last && last.timestamp + 1 },
  });
}
