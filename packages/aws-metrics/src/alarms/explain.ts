import type { AwsTarget } from "@faultline-mcp/aws";
import type { CloudWatchClient } from "@faultline-mcp/aws/internal";
import {
  type Attempt,
  attempt,
  type Call,
  code,
  didYouMean,
  type Failure,
  FaultlineError,
  formatTime,
  type IsoRange,
  type Lead,
  type Symptom,
  type TimeRange,
} from "@faultline-mcp/core";
import { DAY, HOUR, toIsoRange } from "@faultline-mcp/core/internal";
import { omit, sortBy, uniq } from "es-toolkit";
import {
  type Alarm,
  alarmPages,
  type Collected,
  collect,
  describeAlarms,
  HISTORY_KEPT_MS,
  type Transition,
  transitionPages,
} from "../client/alarms.ts";
import { type AlarmSeries, readAlarmSeries } from "./breach.ts";
import {
  alarmName,
  childrenOf,
  describeCondition,
  describeEvaluation,
  describeWatched,
  resourcesOf,
  symptomOf,
  watchedQuery,
} from "./definition.ts";
import { type Firing, firingsOf, overlaps } from "./firings.ts";

export interface GuiltyChild {
  name: string;
  /** Its present state, and since when. */
  state: string;
  since: string;
  condition: string;
  resources: Lead[];
}

export interface AlarmExplanation extends AwsTarget {
  name: string;
  /** Its present state, and since when. */
  state: string;
  since: string;
  description?: string;
  watches: string;
  condition: string;
  evaluation?: string;
  symptom?: Symptom;
  /** Where a firing was looked for. */
  range: IsoRange;
  /** False if the history for the range is gone or was not read, so a firing may be missed. */
  is_range_known: boolean;
  /** The latest in the range. */
  firing?: { fired?: string; ended?: string; onset?: string; on_missing_data: boolean };
  /** When it last fired, if that was before the range. */
  last_fired?: string;
  /** How often it fired in the day up to the firing's end. */
  firings_in_day: number;
  is_flapping: boolean;
  /** In CloudWatch's words: of the firing, or else of the present state. */
  reason?: string;
  /** When its definition was changed, if that was since an hour before the firing. */
  edited?: string;
  /** Why it notifies nobody. */
  muted?: string;
  series?: Omit<AlarmSeries, "points">;
  points: AlarmSeries["points"];
  guilty_children: GuiltyChild[];
  resources: Lead[];
  unread: { what: string; failure: Failure }[];
}

const FLAPPING_FIRINGS = 4;
const MOST_HISTORY_PAGES = 3;
const MISSING_DATA = /no datapoints were received|treated as \[Breaching\]/i;

export async function explain(
  client: CloudWatchClient,
  call: Call,
  name: string,
  range: TimeRange,
): Promise<AlarmExplanation> {
  // A day beyond the range, to see the firing end.
  const filter = {
    AlarmName: name,
    EndDate: new Date(range.end + DAY),
    ScanBy: "TimestampDescending",
  };
  const [[alarm], history] = await Promise.all([
    describeAlarms(client, call, [name]),
    attempt(() => collect(transitionPages(client, call, filter), MOST_HISTORY_PAGES)),
  ]);
  if (!alarm)
    throw await notFound(client, call, name, history.ok && history.value.items.length > 0);

  const firings = firingsOf(alarm, history.ok ? history.value.items : []);
  const firing = firings.findLast((each) => overlaps(each, range.start, range.end));
  const watched = watchedQuery(alarm);
  const [series, children] = await Promise.all([
    watched && attempt(() => readAlarmSeries(client, call, alarm, watched.Id, firing, range.end)),
    firing && attempt(() => guiltyChildren(client, call, alarm, firing)),
  ]);
  const read = series?.ok ? series.value : undefined;

  const dayEnd = firing?.ended ?? range.end;
  const inDay = firings.filter((each) => overlaps(each, dayEnd - DAY, dayEnd)).length;
  const edited = alarm.AlarmConfigurationUpdatedTimestamp ?? 0;
  const failures = {
    "its history": history.ok ? history.value.failure : history.failure,
    "its series": series?.ok === false ? series.failure : undefined,
    "its children": children?.ok === false ? children.failure : undefined,
  };
  return {
    ...client.target,
    name,
    state: alarm.StateValue,
    since: formatTime(alarm.since),
    description: alarm.AlarmDescription,
    watches: describeWatched(alarm),
    condition: describeCondition(alarm),
    evaluation: describeEvaluation(alarm),
    symptom: symptomOf(alarm),
    range: toIsoRange(range),
    is_range_known: alarm.since <= range.start || knownFrom(history, call) <= range.start,
    firing: firing && {
      fired: timeOrNone(firing.fired),
      ended: timeOrNone(firing.ended),
      onset: read?.onset ?? timeOrNone(firing.data?.startDate),
      on_missing_data: read?.crossed
        ? read.breaching === undefined
        : MISSING_DATA.test(firing.reason ?? ""),
    },
    last_fired: firing
      ? undefined
      : timeOrNone(firings.findLast(({ fired = 0 }) => fired <= range.end)?.fired),
    firings_in_day: inDay,
    is_flapping: inDay >= FLAPPING_FIRINGS,
    reason: firing ? firing.reason : alarm.StateReason,
    edited: firing?.fired && edited > firing.fired - HOUR ? formatTime(edited) : undefined,
    muted: whyMuted(alarm),
    series: read && omit(read, ["points"]),
    points: read?.points ?? [],
    guilty_children: children?.ok ? children.value : [],
    resources: resourcesOf(alarm, client.target),
    unread: Object.entries(failures).flatMap(([what, failure]) =>
      failure ? { what, failure } : [],
    ),
  };
}

/** The time from which the history that was read is whole. */
function knownFrom(history: Attempt<Collected<Transition>>, { startedAt }: Call): number {
  if (!history.ok) return Infinity;
  const { items, hasMore, failure } = history.value;
  return hasMore || failure ? (items.at(-1)?.time ?? Infinity) : startedAt - HISTORY_KEPT_MS;
}

export function timeOrNone(time: number | undefined): string | undefined {
  return time === undefined ? undefined : formatTime(time);
}

function whyMuted({ ActionsEnabled, ActionsSuppressedBy }: Alarm): string | undefined {
  if (ActionsEnabled === false) return "its actions are disabled";
  return ActionsSuppressedBy && `its actions are suppressed (${ActionsSuppressedBy})`;
}

/** Those that set it off, and while it lasts, those that have joined them. The earliest is first. */
async function guiltyChildren(
  client: CloudWatchClient,
  call: Call,
  alarm: Alarm,
  { data, ended }: Firing,
): Promise<GuiltyChild[]> {
  const terms = childrenOf(alarm);
  const triggers = (data?.triggeringAlarms ?? []).map(({ arn }) => alarmName(arn));
  const children = await describeAlarms(
    client,
    call,
    uniq([...triggers, ...terms.map(({ name }) => name)]),
  );
  const isGuilty = ({ name, StateValue }: Alarm): boolean =>
    triggers.includes(name) ||
    (!ended && terms.some((term) => term.name === name && term.firesOn === StateValue));
  return sortBy(children.filter(isGuilty), ["since"]).map((child) => ({
    name: child.name,
    state: child.StateValue,
    since: formatTime(child.since),
    condition: describeCondition(child),
    resources: resourcesOf(child, client.target),
  }));
}

async function notFound(
  client: CloudWatchClient,
  call: Call,
  name: string,
  hasHistory: boolean,
): Promise<FaultlineError> {
  const listed = await attempt(() => collect(alarmPages(client, call, {}), 10));
  const names = listed.ok ? listed.value.items.map((each) => each.name) : [];
  const why = hasHistory ? "It has a history, so it was deleted." : "Alarms belong to a region.";
  return new FaultlineError(
    "not_found",
    `${client.source} has no alarm named ${code(name)}. ${why}${didYouMean(name, names)}`,
  );
}
