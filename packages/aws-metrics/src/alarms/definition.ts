// What an alarm watches, whichever of CloudWatch's forms it has.
import { formatFigure, type Metric } from "@faultline-mcp/aws/internal";
import { type AwsPlace, type Clue, describeClue, findClues } from "@faultline-mcp/clues";
import { formatDuration, type Lead, type Symptom } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { Alarm, AlarmQuery } from "../client/alarms.ts";
import { toMetric } from "../client/metrics.ts";
import { clueOf, DEFINITIONS, RESOURCE_KINDS, resourceWith } from "../health/resources.ts";

/** Its queries for GetMetricData. Composite, log and PromQL alarms have none. */
export function queriesOf(alarm: Alarm): AlarmQuery[] {
  const { Namespace, MetricName, Dimensions = [], Period = 60, Unit, Metrics = [] } = alarm;
  if (!Namespace || !MetricName) return Metrics;
  const Stat = alarm.Statistic ?? alarm.ExtendedStatistic ?? "Average";
  return [
    { Id: "m0", MetricStat: { Metric: { Namespace, MetricName, Dimensions }, Period, Stat, Unit } },
  ];
}

/** The query that is held against the threshold. */
export function watchedQuery(alarm: Alarm): AlarmQuery | undefined {
  return queriesOf(alarm).find(
    ({ Id, ReturnData }) => ReturnData !== false && Id !== alarm.ThresholdMetricId,
  );
}

export function periodMsOf(alarm: Alarm): number {
  const periods = queriesOf(alarm).flatMap(
    ({ MetricStat, Period }) => MetricStat?.Period ?? Period ?? [],
  );
  return (periods.length > 0 ? Math.max(...periods) : 60) * SECOND;
}

function metricsOf(alarm: Alarm): (Metric & { account?: string })[] {
  return queriesOf(alarm).flatMap(({ MetricStat, AccountId }) =>
    MetricStat ? { ...toMetric(MetricStat.Metric), account: AccountId } : [],
  );
}

/** `Errors (Sum)`, or an expression with its metrics' names in place of their ids. */
export function describeWatched(alarm: Alarm): string {
  const { MetricStat, Expression } = watchedQuery(alarm) ?? {};
  if (MetricStat) return `${MetricStat.Metric.MetricName} (${MetricStat.Stat})`;
  const names = new Map(
    queriesOf(alarm).map((each) => [
      each.Id,
      each.MetricStat?.Metric.MetricName ?? (each.Expression && `(${each.Expression})`),
    ]),
  );
  return (
    Expression?.replace(/\w+/g, (word) => names.get(word) ?? word) ??
    alarm.AlarmRule ??
    alarm.ScheduledQueryConfiguration?.QueryString ??
    alarm.EvaluationCriteria?.PromQLCriteria?.Query ??
    "an unknown source"
  );
}

const COMPARISONS: Record<string, string> = {
  GreaterThanThreshold: ">",
  GreaterThanOrEqualToThreshold: ">=",
  LessThanThreshold: "<",
  LessThanOrEqualToThreshold: "<=",
  GreaterThanUpperThreshold: "above its expected band",
  LessThanLowerThreshold: "below its expected band",
  LessThanLowerOrGreaterThanUpperThreshold: "outside its expected band",
};

/** `Errors (Sum) > 5`. */
export function describeCondition(alarm: Alarm): string {
  const { ComparisonOperator: operator = "", Threshold, ThresholdMetricId } = alarm;
  const threshold =
    Threshold === undefined || ThresholdMetricId ? undefined : formatFigure(Threshold);
  return [describeWatched(alarm), COMPARISONS[operator] ?? operator, threshold]
    .filter(Boolean)
    .join(" ");
}

/** `3 of 5 periods of 1 min`. */
export function describeEvaluation(alarm: Alarm): string | undefined {
  const { EvaluationPeriods: periods, DatapointsToAlarm = periods } = alarm;
  if (!watchedQuery(alarm)) return undefined;
  return `${DatapointsToAlarm} of ${periods} periods of ${formatDuration(periodMsOf(alarm))}`;
}

const SYMPTOMS: [Symptom, RegExp][] = [
  ["throttles", /throttl|rejected/i],
  ["errors", /error|fail|[45]xx|fault|healthy|timedout|timeout|abort|exception/i],
  ["backlog", /Age(?![a-z])|Lag(?![a-z])|Visible|[Bb]acklog/],
  ["latency", /duration|latency|time$/i],
  ["saturation", /utili[sz]|concurren|free|connections|memory|cpu|depth|balance/i],
  ["traffic", /count$|invocations|requests|started|sent|consumed/i],
];

/** Judged by the names of its metrics, so that a rate of errors is `errors`. */
export function symptomOf(alarm: Alarm): Symptom | undefined {
  const names = metricsOf(alarm).map(({ name }) => name);
  return SYMPTOMS.find(([, form]) => names.some((name) => form.test(name)))?.[0];
}

/** The dimensions in which libraries such as Powertools say whose metric it is. */
const NAMES_PUBLISHER = /^(?:service|app|application|function|component)(?:[._-]?name)?$/i;

export function resourcesOf(alarm: Alarm, { region, account }: AwsPlace): Lead[] {
  const why = "the alarm watches it";
  const logGroup = (name: string): Clue =>
    findClues(name).find(({ kind }) => kind === "log_group") ?? {
      kind: "log_group",
      name,
      region,
      account,
    };
  const groups = alarm.ScheduledQueryConfiguration?.LogGroupIdentifiers ?? [];
  const inMetrics = metricsOf(alarm).flatMap((metric): Lead[] => {
    const { namespace, dimensions } = metric;
    if (dimensions.LogGroupName) return [{ clue: logGroup(dimensions.LogGroupName), why }];
    const isCustom = !/^AWS\/|^ECS\/ContainerInsights$/.test(namespace);
    const published = namespace.replace("ECS/ContainerInsights", "AWS/ECS");
    const kinds = RESOURCE_KINDS.filter(
      (kind) => isCustom || DEFINITIONS[kind].namespace === published,
    );
    const resource = resourceWith(dimensions, kinds);
    const guess = isCustom ? "a custom metric's dimension has its name" : undefined;
    if (!resource) {
      const names = Object.entries(dimensions).filter(
        ([key]) => isCustom && NAMES_PUBLISHER.test(key),
      );
      return names.map(([, name]) => ({ clue: { kind: "name", name }, why, guess }));
    }
    const clue = clueOf(resource, { region, account: metric.account ?? account });
    return [{ clue, why, guess }];
  });
  const leads = [...inMetrics, ...groups.map((name) => ({ clue: logGroup(name), why }))];
  return uniqBy(leads, ({ clue }) => describeClue(clue));
}

const TERM =
  /(NOT[\s(]{1,20})?\b(ALARM|OK|INSUFFICIENT_DATA)\s{0,20}\(\s{0,20}(?:"([^"]{1,1600})"|([^()"]{1,1600}))\s{0,20}\)/g;
const AT_LEAST =
  /\bAT_LEAST\s{0,20}\([^,]{1,20},\s{0,20}(NOT )?(\w{2,20})\s{0,20},\s{0,20}\(([^)]{1,10240})\)/g;

/** A composite's children, each with the state that the rule asks of it, unless it is negated. */
export function childrenOf({ AlarmRule = "" }: Alarm): { name: string; firesOn?: string }[] {
  const terms = [...AlarmRule.matchAll(TERM)].map(([, not, state, quoted, bare = ""]) => ({
    not,
    state,
    id: quoted ?? bare,
  }));
  const listed = [...AlarmRule.matchAll(AT_LEAST)].flatMap(([, not, state, list = ""]) =>
    list.split(",").map((id) => ({ not, state, id: id.replaceAll('"', "") })),
  );
  return [...terms, ...listed].map(({ not, state, id }) => ({
    name: alarmName(id.trim()),
    firesOn: not ? undefined : state,
  }));
}

export function alarmName(nameOrArn: string): string {
  return nameOrArn.replace(/^arn:[\w-]+:cloudwatch:[\w-]*:\d*:alarm:/, "");
}
