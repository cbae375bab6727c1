import { MINUTE } from "@faultline-mcp/core/internal";

export interface StoredMetric {
  namespace: string;
  name: string;
  dimensions: Record<string, string>;
  /** What was published in the minute that starts at `time`: a sample, several, or none. */
  at(time: number): number | number[] | undefined;
}

export type AlarmState = "OK" | "ALARM" | "INSUFFICIENT_DATA";

export interface StoredAlarm {
  name: string;
  type: "MetricAlarm" | "CompositeAlarm" | "LogAlarm";
  /** As DescribeAlarms gives them, with times in epoch seconds. */
  fields: Record<string, unknown>;
}

export interface StateChange {
  state: AlarmState;
  /** Epoch milliseconds. */
  time: number;
  reason?: string;
  /** Becomes `StateReasonData`. */
  data?: object;
}

export interface HistoryItem {
  AlarmName: string;
  AlarmType: StoredAlarm["type"];
  Timestamp: number;
  HistoryItemType: string;
  HistorySummary: string;
  HistoryData: string;
}

/** The metrics and alarms of one account and region. */
export class CloudWatchStore {
  readonly metrics = new Map<string, StoredMetric>();
  readonly alarms = new Map<string, StoredAlarm>();
  readonly history: HistoryItem[] = [];
  /** What each math expression gives for one period's values by id. A band gives two numbers. */
  readonly expressions = new Map<string, (values: Record<string, number>) => number | number[]>();
  readonly #arnPrefix: string;

  constructor(region: string, account: string) {
    this.#arnPrefix = `arn:aws:cloudwatch:${region}:${account}:alarm:`;
  }

  /** `addMetrics("AWS/Lambda", { FunctionName: "pay" }, { Errors: (time) => (time < onset ? 0 : 9) })`. */
  addMetrics(
    namespace: string,
    dimensions: Record<string, string>,
    series: Record<string, StoredMetric["at"]>,
  ): void {
    for (const [name, at] of Object.entries(series)) {
      this.metrics.set(metricKey(namespace, name, dimensions), { namespace, name, dimensions, at });
    }
  }

  /**
   * An alarm that has been OK for a month, and its ARN. `fields` are DescribeAlarms's, such as
   * `alarmOn(…)`, `Threshold`, `Metrics` or `AlarmRule`.
   */
  addAlarm(name: string, fields: Record<string, unknown>): string {
    const AlarmArn = this.#arnPrefix + name;
    const since = Math.floor(Date.now() / 1000) - 31 * 86_400;
    const isLog = "ScheduledQueryConfiguration" in fields;
    const type = "AlarmRule" in fields ? "CompositeAlarm" : isLog ? "LogAlarm" : "MetricAlarm";
    const state = {
      StateValue: "OK",
      StateUpdatedTimestamp: since,
      StateTransitionedTimestamp: since,
    };
    this.alarms.set(name, {
      name,
      type,
      fields: { AlarmName: name, AlarmArn, ActionsEnabled: true, ...state, ...fields },
    });
    return AlarmArn;
  }

  /** Moves an alarm to a state, and writes its history. Call it in the order of time. */
  setState(name: string, { state, time, reason = "Threshold Crossed", data }: StateChange): void {
    const alarm = this.alarms.get(name);
    if (!alarm) throw new Error(`No alarm is named ${name}`);
    const oldState = { stateValue: alarm.fields.StateValue };
    const newState = { stateValue: state, stateReason: reason, stateReasonData: data };
    this.history.push({
      AlarmName: name,
      AlarmType: alarm.type,
      Timestamp: time / 1000,
      HistoryItemType: "StateUpdate",
      HistorySummary: `Alarm updated from ${oldState.stateValue} to ${state}`,
      HistoryData: JSON.stringify({ version: "1.0", oldState, newState }),
    });
    Object.assign(alarm.fields, {
      StateValue: state,
      StateReason: reason,
      StateReasonData: data && JSON.stringify(data),
      StateUpdatedTimestamp: time / 1000,
      StateTransitionedTimestamp: time / 1000,
    });
  }

  /** Fires an alarm as CloudWatch would, some minutes after its metric began to breach. */
  fire(name: string, onset: number, delayMs = 3 * MINUTE): void {
    const startDate = new Date(onset).toISOString().replace("Z", "+0000");
    this.setState(name, { state: "ALARM", time: onset + delayMs, data: { startDate } });
  }
}

/** The fields of an alarm on a sum above `Threshold` for three minutes. */
export function alarmOn(
  Namespace: string,
  MetricName: string,
  dimensions: Record<string, string>,
  Threshold = 0,
): Record<string, unknown> {
  return {
    Namespace,
    MetricName,
    Dimensions: Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value })),
    Statistic: "Sum",
    Period: 60,
    EvaluationPeriods: 3,
    ComparisonOperator: "GreaterThanThreshold",
    Threshold,
  };
}

export function metricKey(
  namespace: string,
  name: string,
  dimensions: Record<string, string>,
): string {
  return JSON.stringify([namespace, name, Object.entries(dimensions).sort()]);
}
