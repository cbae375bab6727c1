import { ALARM_TYPES, type CloudWatchClient } from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, paginate } from "@faultline-mcp/core";
import { DAY, parseJson, toError } from "@faultline-mcp/core/internal";
import { chunk } from "es-toolkit";
import * as z from "zod";
import { awsMetric } from "./metrics.ts";

const epochMs = z.date().transform((date) => date.getTime());
const jsonText = z.string().transform(parseJson);
const timeText = z.string().transform(Date.parse).pipe(z.number());

/** What CloudWatch records about a change of state. Its form is not promised, so it may be empty. */
const reasonData = z
  .object({
    startDate: timeText.optional().catch(undefined),
    triggeringAlarms: z
      .array(z.object({ arn: z.string(), state: z.object({ value: z.string() }).optional() }))
      .optional(),
  })
  .catch({});

/** Loose, since an alarm's queries are sent back to GetMetricData as they are. */
const query = z.looseObject({
  Id: z.string(),
  MetricStat: z.looseObject({ Metric: awsMetric, Period: z.number(), Stat: z.string() }).optional(),
  Expression: z.string().optional(),
  Period: z.number().optional(),
  ReturnData: z.boolean().optional(),
  AccountId: z.string().optional(),
});

export type AlarmQuery = z.output<typeof query>;

const alarm = z
  .object({
    AlarmName: z.string(),
    AlarmDescription: z.string().optional(),
    AlarmConfigurationUpdatedTimestamp: epochMs.optional(),
    ActionsEnabled: z.boolean().optional(),
    ActionsSuppressedBy: z.string().optional(),
    StateValue: z.string(),
    StateReason: z.string().optional(),
    StateReasonData: jsonText.pipe(reasonData).optional(),
    StateUpdatedTimestamp: epochMs,
    StateTransitionedTimestamp: epochMs.optional(),
    ...awsMetric.partial().shape,
    Statistic: z.string().optional(),
    ExtendedStatistic: z.string().optional(),
    Unit: z.string().optional(),
    Period: z.number().optional(),
    Metrics: z.array(query).optional(),
    ComparisonOperator: z.string().optional(),
    Threshold: z.number().optional(),
    ThresholdMetricId: z.string().optional(),
    EvaluationPeriods: z.number().default(1),
    DatapointsToAlarm: z.number().optional(),
    TreatMissingData: z.string().optional(),
    AlarmRule: z.string().optional(),
    EvaluationCriteria: z
      .object({ PromQLCriteria: z.object({ Query: z.string() }).optional() })
      .optional(),
    ScheduledQueryConfiguration: z
      .object({ QueryString: z.string(), LogGroupIdentifiers: z.array(z.string()).default([]) })
      .optional(),
  })
  .transform(({ AlarmName, StateTransitionedTimestamp, StateUpdatedTimestamp, ...rest }) => ({
    ...rest,
    name: AlarmName,
    since: StateTransitionedTimestamp ?? StateUpdatedTimestamp,
  }));

export type Alarm = z.output<typeof alarm>;

const alarms = z.array(alarm).optional();

const alarmPage = z.object({
  MetricAlarms: alarms,
  CompositeAlarms: alarms,
  LogAlarms: alarms,
  NextToken: z.string().optional(),
});

interface Page<Item> {
  items: Item[];
  next?: string;
}

export function alarmPages(
  client: CloudWatchClient,
  call: Call,
  filter: object,
): AsyncGenerator<Page<Alarm>, void> {
  const input = { AlarmTypes: ALARM_TYPES, MaxRecords: 100, ...filter };
  return paginate(client.source, async (NextToken) => {
    const reply = await client.send(call, "DescribeAlarms", { ...input, NextToken }, alarmPage);
    const { MetricAlarms = [], CompositeAlarms = [], LogAlarms = [] } = reply;
    return { items: [...MetricAlarms, ...CompositeAlarms, ...LogAlarms], next: reply.NextToken };
  });
}

const LONGEST_NAME = 255;

/** Those of the named alarms that exist. */
export async function describeAlarms(
  client: CloudWatchClient,
  call: Call,
  names: readonly string[],
): Promise<Alarm[]> {
  const possible = names.filter((name) => name.length <= LONGEST_NAME);
  const batches = chunk(possible, 100).map(async (AlarmNames) => {
    const found: Alarm[] = [];
    for await (const { items } of alarmPages(client, call, { AlarmNames })) found.push(...items);
    return found;
  });
  return (await Promise.all(batches)).flat();
}

const state = z.object({
  stateValue: z.string(),
  stateReason: z.string().optional(),
  stateReasonData: reasonData.optional(),
});

const transition = z
  .object({
    AlarmName: z.string(),
    Timestamp: epochMs,
    HistoryData: jsonText.pipe(z.object({ oldState: state.optional(), newState: state })),
  })
  .transform(({ AlarmName, Timestamp, HistoryData }) => ({
    name: AlarmName,
    time: Timestamp,
    ...HistoryData,
  }));

export type Transition = z.output<typeof transition>;

const historyPage = z.object({
  AlarmHistoryItems: z.array(transition),
  NextToken: z.string().optional(),
});

export const HISTORY_KEPT_MS = 30 * DAY;

export function transitionPages(
  client: CloudWatchClient,
  call: Call,
  filter: object,
): AsyncGenerator<Page<Transition>, void> {
  const input = {
    AlarmTypes: ALARM_TYPES,
    HistoryItemType: "StateUpdate",
    MaxRecords: 100,
    ...filter,
  };
  return paginate(client.source, async (NextToken) => {
    const reply = await client.send(
      call,
      "DescribeAlarmHistory",
      { ...input, NextToken },
      historyPage,
    );
    return { items: reply.AlarmHistoryItems, next: reply.NextToken };
  });
}

export interface Collected<Item> {
  items: Item[];
  /** It stopped at the limit on pages. */
  hasMore: boolean;
  /** Why it stopped after some pages. */
  failure?: Failure;
}

/** Keeps the pages that were read before a failure. With none, the failure is thrown. */
export async function collect<Item>(
  pages: AsyncIterable<Page<Item>>,
  mostPages = Infinity,
): Promise<Collected<Item>> {
  const read: Page<Item>[] = [];
  const outcome = await attempt(async () => {
    for await (const page of pages) if (read.push(page) >= mostPages) break;
  });
  if (!outcome.ok && read.length === 0) throw toError(outcome.failure);
  return {
    items: read.flatMap(({ items }) => items),
    hasMore: outcome.ok && Boolean(read.at(-1)?.next),
    failure: outcome.ok ? undefined : outcome.failure,
  };
}
