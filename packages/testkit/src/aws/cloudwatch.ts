import { DAY, MINUTE } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { CloudWatchStore, metricKey, type StoredMetric } from "./cloudwatch-store.ts";
import { ACCOUNT, type AwsApi, type AwsCall, operation, refuse } from "./json-protocol.ts";

const name = z.string().min(1).max(255);
const NextToken = z.string().optional();
const time = z.number().transform((seconds) => seconds * 1000);
const MaxRecords = z.int().min(1).max(100).default(50);
const AlarmTypes = z
  .array(z.enum(["MetricAlarm", "CompositeAlarm", "LogAlarm"]))
  .default(["MetricAlarm"]);

const query = z.strictObject({
  Id: z.string().regex(/^[a-z]\w*$/),
  MetricStat: z
    .strictObject({
      Metric: z.strictObject({
        Namespace: name,
        MetricName: name,
        Dimensions: z.array(z.strictObject({ Name: name, Value: z.string().min(1) })).default([]),
      }),
      Period: z.int().min(1),
      Stat: z.string().regex(/^(?:Sum|Average|Minimum|Maximum|SampleCount|p\d+(?:\.\d+)?)$/),
      Unit: z.string().optional(),
    })
    .optional(),
  Expression: z.string().optional(),
  Label: z.string().optional(),
  Period: z.int().optional(),
  ReturnData: z.boolean().default(true),
  AccountId: z.string().optional(),
});

const metricDataInput = z.strictObject({
  MetricDataQueries: z.array(query).min(1).max(500),
  StartTime: time,
  EndTime: time,
  ScanBy: z.enum(["TimestampAscending", "TimestampDescending"]).default("TimestampDescending"),
  NextToken,
});

const listMetricsInput = z.strictObject({
  Namespace: name.optional(),
  MetricName: name.optional(),
  Dimensions: z
    .array(z.strictObject({ Name: name, Value: z.string().min(1).optional() }))
    .max(10)
    .default([]),
  NextToken,
});

const alarmsInput = z.strictObject({
  AlarmNames: z.array(name).max(100).optional(),
  AlarmNamePrefix: name.optional(),
  StateValue: z.enum(["OK", "ALARM", "INSUFFICIENT_DATA"]).optional(),
  AlarmTypes,
  MaxRecords,
  NextToken,
});

const historyInput = z.strictObject({
  AlarmName: name.optional(),
  HistoryItemType: z.enum(["StateUpdate", "ConfigurationUpdate", "Action"]).optional(),
  StartDate: time.default(0),
  EndDate: time.default(Infinity),
  ScanBy: z.enum(["TimestampAscending", "TimestampDescending"]).optional(),
  AlarmTypes,
  MaxRecords,
  NextToken,
});

type Points = Map<number, number>;

/** CloudWatch's metrics and alarms. Serve it with `startLogsStandIn(new CloudWatchApi())`. */
export class CloudWatchApi implements AwsApi {
  readonly targetPrefix = "GraniteServiceVersion20100801";
  readonly iamPrefix = "cloudwatch";
  /** Lower it to make GetMetricData page. */
  pointsPerPage = 100_800;
  readonly #stores = new Map<string, CloudWatchStore>();

  readonly operations = {
    GetMetricData: operation(metricDataInput, (input, call) => this.#metricData(input, call)),
    ListMetrics: operation(listMetricsInput, (input, call) => {
      const matching = [...this.#storeOf(call).metrics.values()].filter(
        ({ namespace, name, dimensions }) =>
          namespace === (input.Namespace ?? namespace) &&
          name === (input.MetricName ?? name) &&
          input.Dimensions.every(
            ({ Name, Value }) => Name in dimensions && (!Value || dimensions[Name] === Value),
          ),
      );
      const { items, NextToken } = pageOf(matching, input.NextToken, 500);
      const Metrics = items.map(({ namespace, name, dimensions }) => ({
        Namespace: namespace,
        MetricName: name,
        Dimensions: Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value })),
      }));
      return { Metrics, NextToken };
    }),
    DescribeAlarms: operation(alarmsInput, (input, call) => {
      const { AlarmNames, AlarmNamePrefix, StateValue } = input;
      if (AlarmNames && AlarmNamePrefix) refuse("AlarmNames and a prefix exclude each other.");
      const matching = [...this.#storeOf(call).alarms.values()].filter(
        ({ name, type, fields }) =>
          input.AlarmTypes.includes(type) &&
          (AlarmNames?.includes(name) ?? name.startsWith(AlarmNamePrefix ?? "")) &&
          (!StateValue || fields.StateValue === StateValue),
      );
      const { items, NextToken } = pageOf(matching, input.NextToken, input.MaxRecords);
      const lists = ["MetricAlarm", "CompositeAlarm", "LogAlarm"].map((wanted) => [
        `${wanted}s`,
        items.filter(({ type }) => type === wanted).map(({ fields }) => fields),
      ]);
      return { ...Object.fromEntries(lists), NextToken };
    }),
    DescribeAlarmHistory: operation(historyInput, (input, call) => {
      const matching = this.#storeOf(call)
        .history.filter(
          ({ AlarmName, AlarmType, HistoryItemType, Timestamp }) =>
            input.AlarmTypes.includes(AlarmType) &&
            AlarmName === (input.AlarmName ?? AlarmName) &&
            HistoryItemType === (input.HistoryItemType ?? HistoryItemType) &&
            Timestamp * 1000 >= Math.max(input.StartDate, Date.now() - 30 * DAY) &&
            Timestamp * 1000 <= input.EndDate,
        )
        .sort((a, b) => b.Timestamp - a.Timestamp);
      if (input.ScanBy === "TimestampAscending") matching.reverse();
      const { items, NextToken } = pageOf(matching, input.NextToken, input.MaxRecords);
      return { AlarmHistoryItems: items, NextToken };
    }),
  };

  store(region = "us-east-1", account = ACCOUNT): CloudWatchStore {
    const key = `${region} ${account}`;
    const store = this.#stores.get(key) ?? new CloudWatchStore(region, account);
    this.#stores.set(key, store);
    return store;
  }

  #storeOf({ region, account }: AwsCall): CloudWatchStore {
    return this.store(region, account);
  }

  #metricData(input: z.output<typeof metricDataInput>, call: AwsCall): object {
    const { MetricDataQueries: queries, StartTime, EndTime } = input;
    if (StartTime >= EndTime) refuse("The parameter StartTime must be less than EndTime.");
    if (new Set(queries.map(({ Id }) => Id)).size < queries.length) refuse("Ids must be unique.");
    const read = new Map<string, Points>();
    for (const { Id, MetricStat, AccountId = call.account } of queries) {
      if (!MetricStat) continue;
      const { Namespace, MetricName, Dimensions } = MetricStat.Metric;
      const dimensions = Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value]));
      const { metrics } = this.store(call.region, AccountId);
      const metric = metrics.get(metricKey(Namespace, MetricName, dimensions));
      read.set(Id, aggregate(metric, MetricStat.Stat, MetricStat.Period * 1000, input));
    }
    const start = Number(input.NextToken ?? 0);
    const end = start + this.pointsPerPage;
    const results = queries
      .filter(({ ReturnData }) => ReturnData)
      .flatMap(({ Id, Expression }) => {
        const series = Expression
          ? evaluate(this.#storeOf(call), Expression, read)
          : [read.get(Id)];
        return series.map((points = new Map()) => {
          const all = input.ScanBy === "TimestampAscending" ? [...points] : [...points].reverse();
          return {
            Id,
            StatusCode: all.length > end ? "PartialData" : "Complete",
            Timestamps: all.slice(start, end).map(([at]) => at / 1000),
            Values: all.slice(start, end).map(([, value]) => value),
          };
        });
      });
    const hasMore = results.some(({ StatusCode }) => StatusCode === "PartialData");
    return { MetricDataResults: results, Messages: [], NextToken: hasMore ? `${end}` : undefined };
  }
}

function pageOf<Item>(
  all: Item[],
  token: string | undefined,
  size: number,
): { items: Item[]; NextToken?: string } {
  const start = Number(token ?? 0);
  if (!Number.isInteger(start)) refuse("The next token is invalid.");
  const end = start + size;
  return { items: all.slice(start, end), NextToken: end < all.length ? `${end}` : undefined };
}

/** As in AWS, a metric that does not exist is empty, and so is a period too fine for its age. */
function aggregate(
  metric: StoredMetric | undefined,
  statistic: string,
  periodMs: number,
  { StartTime, EndTime }: { StartTime: number; EndTime: number },
): Points {
  const now = Date.now();
  const finest = MINUTE * (now - StartTime > 63 * DAY ? 60 : now - StartTime > 15 * DAY ? 5 : 1);
  const points: Points = new Map();
  if (!metric || periodMs % finest !== 0) return points;
  for (let start = StartTime - (StartTime % finest); start < EndTime; start += periodMs) {
    const samples: number[] = [];
    for (let minute = start; minute < Math.min(start + periodMs, EndTime, now); minute += MINUTE) {
      samples.push(...[metric.at(minute) ?? []].flat());
    }
    if (samples.length > 0) points.set(start, summarise(samples, statistic));
  }
  return points;
}

function summarise(samples: number[], statistic: string): number {
  const sum = samples.reduce((total, value) => total + value, 0);
  if (statistic === "Sum") return sum;
  if (statistic === "Average") return sum / samples.length;
  if (statistic === "SampleCount") return samples.length;
  const rank = { Minimum: 0, Maximum: 100 }[statistic] ?? Number(statistic.slice(1));
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((rank / 100) * sorted.length) - 1)] ?? 0;
}

function evaluate(store: CloudWatchStore, expression: string, read: Map<string, Points>): Points[] {
  const compute = store.expressions.get(expression) ?? refuse(`Error in expression ${expression}`);
  const series: Points[] = [new Map()];
  for (const at of [...read.values()][0]?.keys() ?? []) {
    const values = Object.fromEntries([...read].map(([id, points]) => [id, points.get(at) ?? NaN]));
    for (const [index, value] of [compute(values)].flat().entries()) {
      series[index] ??= new Map();
      if (Number.isFinite(value)) series[index].set(at, value);
    }
  }
  return series;
}
