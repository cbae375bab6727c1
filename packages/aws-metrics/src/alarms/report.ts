// An alarm's explanation in words, and as evidence.
import { describeTarget, formatFigure } from "@faultline-mcp/aws/internal";
import { type Clue, describeClue, findClues } from "@faultline-mcp/clues";
import {
  type Blocks,
  bullets,
  code,
  type Evidence,
  type Finding,
  failed,
  fields,
  formatDuration,
  formatTime,
  type Lead,
  paragraph,
  quote,
  section,
} from "@faultline-mcp/core";
import {
  formatRange,
  gapFrom,
  HOUR,
  keyLines,
  SECOND,
  toSummaryLine,
} from "@faultline-mcp/core/internal";
import type { AlarmExplanation } from "./explain.ts";

export function renderAlarm(alarm: AlarmExplanation): Blocks {
  const { series, firing, evaluation } = alarm;
  return [
    paragraph(`${headline(alarm)} ${movement(alarm)}`),
    notes(alarm).map(paragraph),
    fields({
      Condition: `${code(alarm.condition)}${evaluation ? ` for ${evaluation}` : ""}`,
      Resources: describeResources(alarm.resources, alarm),
      Series:
        series &&
        `${series.chart} (${formatRange(series.range)}, periods of ${formatDuration(series.period_seconds * SECOND)})`,
      Latest:
        series &&
        (series.latest === undefined ? "no data, which is not zero" : formatFigure(series.latest)),
      "State now": firing?.ended && `${alarm.state} since ${alarm.since}`,
      Where: describeTarget(alarm),
    }),
    section(
      "Children that set it off",
      bullets(alarm.guilty_children, {
        noun: "alarms",
        line: ({ name, state, since, condition, resources }) =>
          `${code(name)}, ${state} since ${since}: ${code(condition)} ${describeResources(resources, alarm)}`,
      }),
    ),
    alarm.unread.map(({ what, failure }) => failed(what, failure)),
    // The series says it better, and CloudWatch's dates are day/month/year.
    !series?.crossed && section("CloudWatch's reason", quote(alarm.reason, { maxChars: 600 })),
    section("Description", quote(alarm.description, { maxChars: 1100 })),
  ];
}

/** Without the region and account, which are said once, unless a resource is in another. */
export function describeResources(
  leads: readonly Lead[],
  { account }: { account?: string },
): string {
  const describe = (clue: Clue): string =>
    describeClue(clue)
      .replace(/ in [a-z\d-]+(?= of account|$)/, "")
      .replace(` of account ${account}`, "");
  return leads.map(({ clue }) => describe(clue)).join(", ");
}

function headline({
  name,
  state,
  since,
  firing,
  range,
  last_fired,
  is_range_known,
}: AlarmExplanation): string {
  const subject = `Alarm ${code(name)}`;
  if (firing) {
    const fired = firing.fired ? `at ${firing.fired}` : "before its history begins";
    return firing.ended
      ? `${subject} **fired ${fired}** and cleared at ${firing.ended}.`
      : `${subject} **is firing**: it went off ${fired}.`;
  }
  const present = `${subject} is **${state}** since ${since}`;
  if (!is_range_known) return `${present}. Whether it fired before that is not known.`;
  return `${present}, and did not fire from ${formatRange(range)}.${last_fired ? ` It last fired at ${last_fired}.` : ""}`;
}

function movement({ firing, series, watches }: AlarmExplanation): string {
  if (firing?.on_missing_data) {
    const since = series?.began_earlier
      ? `since before ${firing.onset}`
      : firing.onset && `from ${firing.onset}`;
    return `It fired on **missing data**, not on a value: ${code(watches)} has none ${since ?? "for those periods"}.`;
  }
  const { usual, breaching, worst = 0, crossed, onset, began_earlier } = series ?? {};
  if (breaching === undefined) return firing?.onset ? `It was breaching from ${firing.onset}.` : "";
  const level = `${formatFigure(breaching)}${worst === breaching ? "" : ` (at worst ${formatFigure(worst)})`}`;
  if (began_earlier) return `${code(watches)} has been at ${level} since before ${onset}.`;
  const from = usual === undefined ? "no data" : formatFigure(usual);
  const crossing = crossed === onset ? "" : `, and crossed the threshold at ${crossed}`;
  return `${code(watches)} went from ${from} to ${level}, starting at ${onset}${crossing}.`;
}

function notes({ is_flapping, firings_in_day, edited, muted }: AlarmExplanation): string[] {
  return [
    is_flapping && `It **flaps**: it fired ${firings_in_day} times in 24 hours.`,
    edited && `Its definition was changed at ${edited}. The condition shown is today's.`,
    muted && `It notifies nobody: ${muted}.`,
  ].flatMap((note) => note || []);
}

export function evidenceInAlarm(alarm: AlarmExplanation): Evidence {
  const { firing, region, account } = alarm;
  const children = alarm.guilty_children.map(
    ({ name }): Lead => ({
      clue: { kind: "alarm", name, region, account, time: firing?.ended },
      why: "it set the composite alarm off",
    }),
  );
  const leads = [...children, ...alarm.resources];
  return {
    findings: findingsIn(
      alarm,
      leads.map((lead) => ({ ...lead, isSameIncident: true })),
    ),
    gaps: alarm.unread.flatMap(({ what, failure }) => gapFrom(what, failure)),
    mentions: [...leads.map(({ clue }) => clue), ...findClues(alarm.description ?? "")],
    window: firing && { onset: firing.onset, start: leadIn(firing.onset), end: firing.ended },
  };
}

function leadIn(onset: string | undefined): string | undefined {
  return onset && formatTime(Date.parse(onset) - HOUR);
}

function findingsIn(alarm: AlarmExplanation, leads: Lead[]): Finding[] {
  const { firing, series, symptom, watches, points } = alarm;
  const summary = toSummaryLine(`${headline(alarm)} ${movement(alarm)}`);
  const lines = keyLines([alarm.condition, ...notes(alarm).map(toSummaryLine)]);
  if (!firing) {
    const isHealthy = alarm.state === "OK" && alarm.is_range_known;
    return [{ role: isHealthy ? "healthy" : "report", summary, lines, leads }];
  }
  const { onset } = firing;
  const to = firing.on_missing_data ? 0 : series?.breaching;
  const shared = { summary, lines, leads, time: onset ?? firing.fired };
  if (!onset || to === undefined) return [{ role: "report", ...shared }];
  const of = describeResources(alarm.resources, alarm);
  const signal = {
    what: of ? `${watches} of ${of}` : watches,
    symptom,
    from: series?.usual ?? 0,
    to,
    onset,
    series: points,
  };
  return [{ role: "signal", ...shared, signal }];
}
