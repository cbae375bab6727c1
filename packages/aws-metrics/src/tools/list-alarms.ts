import type { Aws, AwsTarget } from "@faultline-mcp/aws";
import { type CloudWatchClient, describeTarget } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  abbreviate,
  type Call,
  code,
  countOf,
  defineTool,
  type Evidence,
  type Failure,
  failed,
  type IsoRange,
  paragraph,
  partial,
  type TimeRange,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import {
  continueByOffset,
  DAY,
  formatRange,
  gapFrom,
  limitArgument,
  MINUTE,
  offsetArgument,
  resolveWindow,
  takePage,
  toIsoRange,
} from "@faultline-mcp/core/internal";
import { partition, sortBy } from "es-toolkit";
import * as z from "zod";
import { describeCondition, resourcesOf } from "../alarms/definition.ts";
import { timeOrNone } from "../alarms/explain.ts";
import { type Firing, firingsOf, overlaps } from "../alarms/firings.ts";
import { describeResources } from "../alarms/report.ts";
import {
  type Alarm,
  alarmPages,
  collect,
  describeAlarms,
  HISTORY_KEPT_MS,
  type Transition,
  transitionPages,
} from "../client/alarms.ts";
import { connectFor, placeInput, windowInput } from "../client/connect.ts";

export interface AlarmSummary {
  name: string;
  /** Alarms that began together share a number. The latest group is 1. */
  group: number;
  /** Its first firing in the range. Absent if that began before the range. */
  fired?: string;
  /** The end of its last firing in the range. */
  ended?: string;
  firings: number;
  /** Absent if the alarm has been deleted. */
  condition?: string;
  resources?: string;
}

export interface AlarmList extends AwsTarget {
  /** Absent when the list is of what is firing now. */
  range?: IsoRange;
  total: number;
  groups: number;
  /** Left out unless `name_contains` is given, since they fire in normal operation. */
  scaling_alarms: number;
  alarms: AlarmSummary[];
  next_offset: number | null;
  /** The range starts before the 30 days of history that CloudWatch keeps. */
  is_beyond_history?: boolean;
  failure?: Failure;
}

interface Fired {
  name: string;
  alarm?: Alarm;
  firings: Firing[];
}

/** Alarms evaluate over different spans, so one event sets them off some minutes apart. */
const TOGETHER_MS = 10 * MINUTE;
/** Each alarm that `investigate` follows costs about six calls. */
const MOST_FOLLOWED = 4;

export const listAlarms = defineTool({
  name: "list_alarms",
  description:
    "CloudWatch: the alarms that are firing, or with start_time those that fired in a window. Those that " +
    "began together are grouped, the latest group first. Use it to see what is broken.",
  effect: "read",
  input: {
    name_contains: z.string().optional(),
    ...windowInput,
    limit: limitArgument({ byDefault: 15, max: 1000 }),
    offset: offsetArgument(100_000),
    ...placeInput,
  },
  follows: { overview: (_clue, { start, end }) => ({ start_time: start, end_time: end }) },

  async run(args, context: ToolContext<Aws>): Promise<AlarmList> {
    const hasWindow = (args.start_time ?? args.end_time) !== undefined;
    const range = hasWindow ? resolveWindow(context, args, { defaultSpanMs: DAY }) : undefined;
    const client = await connectFor(context, args);
    const { fired, failure } = await readFired(client, context, range);
    const part = args.name_contains?.toLowerCase();
    const [scaling, wanted] = partition(
      fired.filter(({ name }) => name.toLowerCase().includes(part ?? "")),
      ({ name }) => !part && name.startsWith("TargetTracking-"),
    );
    const groups = groupByStart(wanted);
    const all = groups.flatMap((members, at) =>
      members.map((each) => ({ ...each, group: at + 1 })),
    );
    const { items, next_offset } = takePage(all, args);
    // Only the page's alarms that have cleared need their definitions read.
    const cleared = items.flatMap(({ name, alarm }) => (alarm ? [] : name));
    const described = failure ? [] : await describeAlarms(client, context, cleared);
    const byName = new Map(described.map((alarm) => [alarm.name, alarm]));
    return {
      ...client.target,
      range: range && toIsoRange(range),
      total: all.length,
      groups: groups.length,
      scaling_alarms: scaling.length,
      alarms: items.map(({ name, group, firings, alarm = byName.get(name) }) => ({
        name,
        group,
        fired: timeOrNone(firings[0]?.fired),
        ended: timeOrNone(firings.at(-1)?.ended),
        firings: firings.length,
        condition: alarm && describeCondition(alarm),
        resources: alarm && describeResources(resourcesOf(alarm, client.target), client.target),
      })),
      next_offset,
      is_beyond_history: (range && range.start < context.startedAt - HISTORY_KEPT_MS) || undefined,
      failure,
    };
  },

  render: (list, { offset, name_contains }) => [
    paragraph(summary(list, name_contains)),
    list.failure && [partial("More alarms may have fired."), failed("the rest", list.failure)],
    list.is_beyond_history &&
      partial("CloudWatch keeps 30 days of history, so earlier firings are missing."),
    table(list.alarms, {
      noun: "alarms",
      columns: {
        Group: ({ group }) => group,
        Alarm: ({ name }) => name,
        Fired: ({ fired }) => fired ?? "earlier",
        Cleared: ({ ended }) => ended,
        Times: ({ firings }) => (firings > 1 ? firings : ""),
        Condition: ({ condition }) => abbreviate(condition ?? "", 100),
        On: ({ resources }) => resources,
      },
      ...continueByOffset(
        offset,
        list.next_offset,
        list.range && { start_time: list.range.start, end_time: list.range.end },
      ),
    }),
  ],

  evidence: (list, args) => evidenceInList(list, args.name_contains),
  found: ({ alarms }) => alarms,
});

function evidenceInList(list: AlarmList, part: string | undefined): Evidence {
  const { alarms, total, region, account, failure } = list;
  const mentions = alarms
    .slice(0, 10)
    .map(({ name, ended }): Clue => ({ kind: "alarm", name, region, account, time: ended }));
  const leads = mentions.slice(0, MOST_FOLLOWED).map((clue) => ({ clue, why: "it fired" }));
  const rest = total - leads.length;
  // No alarm is no proof of health, as most resources have none.
  const caveat = total === 0 ? " What no alarm watches was not read: name it to have it read." : "";
  return {
    findings: [{ role: "report", summary: summary(list, part) + caveat, leads }],
    gaps: [
      ...gapFrom("all the alarms", failure),
      ...(rest > 0 ? [`${countOf(rest, "more alarm")} fired, which list_alarms names.`] : []),
    ],
    mentions,
  };
}

async function readFired(
  client: CloudWatchClient,
  call: Call,
  range: TimeRange | undefined,
): Promise<{ fired: Fired[]; failure?: Failure }> {
  // Up to the present: an alarm that fired all through the range shows only when it clears.
  const since = range && { StartDate: new Date(range.start), ScanBy: "TimestampAscending" };
  const [firing, history] = await Promise.all([
    collect(alarmPages(client, call, { StateValue: "ALARM" })),
    since && collect(transitionPages(client, call, since)),
  ]);
  const byName = new Map<string, { alarm?: Alarm; transitions: Transition[] }>(
    firing.items.map((alarm) => [alarm.name, { alarm, transitions: [] }]),
  );
  for (const transition of history?.items ?? []) {
    const known = byName.get(transition.name) ?? { transitions: [] };
    known.transitions.push(transition);
    byName.set(transition.name, known);
  }
  const fired = [...byName].flatMap(([name, { alarm, transitions }]) => {
    const firings = firingsOf(alarm, transitions).filter(
      (each) => !range || overlaps(each, range.start, range.end),
    );
    return firings.length > 0 ? { name, alarm, firings } : [];
  });
  return { fired, failure: firing.failure ?? history?.failure };
}

/** The latest group first, and within it the alarm that fired first, which is likeliest the cause. */
function groupByStart(fired: readonly Fired[]): Fired[][] {
  const startOf = (each: Fired | undefined): number => each?.firings[0]?.fired ?? 0;
  const groups: Fired[][] = [];
  for (const each of sortBy(fired, [startOf, "name"])) {
    const group = groups.at(-1);
    if (group && startOf(each) > 0 && startOf(each) - startOf(group[0]) <= TOGETHER_MS)
      group.push(each);
    else groups.push([each]);
  }
  return groups.reverse();
}

function summary(list: AlarmList, part: string | undefined): string {
  const { total, groups, range, scaling_alarms: scaling, failure } = list;
  const count = failure
    ? `At least ${countOf(total, "alarm")}`
    : total === 0
      ? "No alarms"
      : countOf(total, "alarm");
  return (
    `${count}${part ? ` containing ${code(part)}` : ""} ${range ? `fired from ${formatRange(range)}` : "firing now"}` +
    ` (${describeTarget(list)})${groups < total ? `, in ${countOf(groups, "group")} that began within 10 minutes` : ""}.` +
    (scaling > 0
      ? ` Left out: ${countOf(scaling, "auto scaling alarm")}, which name_contains "TargetTracking" lists.`
      : "")
  );
}
