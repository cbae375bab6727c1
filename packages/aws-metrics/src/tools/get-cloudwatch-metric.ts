import type { Aws, AwsTarget } from "@faultline-mcp/aws";
import {
  type CloudWatchClient,
  describeMovement,
  describeTarget,
  formatFigure,
  type Metric,
  readTrends,
  type Trend,
  type Trends,
} from "@faultline-mcp/aws/internal";
import {
  again,
  type Call,
  code,
  defineTool,
  FaultlineError,
  failed,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import {
  formatRange,
  HOUR,
  nearNames,
  parseRecord,
  resolveWindow,
  toError,
} from "@faultline-mcp/core/internal";
import { isEqual } from "es-toolkit";
import * as z from "zod";
import { connectFor, placeInput, windowInput } from "../client/connect.ts";
import { formatDimensions, listMetrics } from "../client/metrics.ts";
import { chartOf, figuresOf, renderBaseline } from "../trend-text.ts";

export interface CloudWatchMetricResult
  extends AwsTarget,
    Omit<Trends, "metrics">,
    Omit<Trend, "series"> {
  /** With `points`: each period of the range that has data. */
  points?: Trend["series"];
  chart?: string;
}

const STATISTICS = ["Average", "Sum", "Minimum", "Maximum", "SampleCount"];
const SHORT_FORMS: Record<string, string> = { avg: "Average", min: "Minimum", max: "Maximum" };

export const getCloudWatchMetric = defineTool({
  name: "get_cloudwatch_metric",
  description:
    "CloudWatch: any one metric, with whether and when it moved. Use it for what get_resource_health " +
    "does not cover. Names the nearest metrics if it does not exist. Default: last 3h.",
  effect: "read",
  input: {
    namespace: z.string().min(1).max(255),
    metric: z.string().min(1).max(255),
    dimensions: z.string().optional().describe("All of them: Name=value,Other=value"),
    statistic: z
      .string()
      .default("Average")
      .describe("Or Sum, Minimum, Maximum, SampleCount, p99."),
    points: z.boolean().default(false).describe("List the values."),
    ...windowInput,
    ...placeInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<CloudWatchMetricResult> {
    const dimensions = parseDimensions(args.dimensions);
    const metric = { namespace: args.namespace.trim(), name: args.metric.trim(), dimensions };
    const statistic = parseStatistic(args.statistic.trim());
    const range = resolveWindow(context, args, { defaultSpanMs: 3 * HOUR });
    const client = await connectFor(context, args);
    const { metrics, ...frame } = await readTrends(
      client,
      context,
      [{ ...metric, statistic }],
      range,
    );
    const { series, ...trend } = metrics[0] ?? {
      ...metric,
      statistic,
      has_day_before: false,
      series: [],
    };
    if (series.length === 0 && trend.failure) throw toError(trend.failure);
    if (series.length === 0 && !trend.has_day_before) await throwIfUnknown(client, context, metric);
    return {
      ...client.target,
      ...trend,
      ...frame,
      chart: series.length > 0 ? chartOf(series, frame) : undefined,
      points: args.points ? series.filter(({ time }) => time >= frame.range.start) : undefined,
    };
  },

  render: (result) => [
    paragraph(
      `${code(formatMetric(result))} ${outcomeOf(result)} Read ${formatRange(result.range)} (${describeTarget(result)}).`,
    ),
    result.failure && failed("all of the series", result.failure),
    result.chart && [paragraph(result.chart), renderBaseline(result, result.has_day_before, true)],
    table(result.points ?? [], {
      noun: "points",
      columns: { Time: ({ time }) => time, Value: ({ value }) => formatFigure(value, result.unit) },
      resume: ({ time }) => again({ start_time: time, end_time: result.range.end }),
    }),
  ],
});

function outcomeOf(result: CloudWatchMetricResult): string {
  const { moved, unit, latest, failure } = result;
  const figures =
    latest === undefined
      ? "No data in this range, which is not zero."
      : `In this range: ${figuresOf(result)}, latest ${formatFigure(latest, unit)}.`;
  if (moved) return `**${describeMovement(moved, unit)}**. ${figures}`;
  if (failure) return `was read in part. ${figures}`;
  return `${latest === undefined ? "exists" : "did not move"}. ${figures}`;
}

function formatMetric({ namespace, name, dimensions }: Metric): string {
  return `${namespace} ${name} ${formatDimensions(dimensions)}`.trim();
}

function parseStatistic(given: string): string {
  const lower = given.toLowerCase();
  const known = STATISTICS.find((each) => each.toLowerCase() === lower) ?? SHORT_FORMS[lower];
  // CloudWatch checks the rest, such as TM(10%:90%), and its refusal names the statistic.
  return known ?? (/^p[\d.]+$/.test(lower) ? lower : given);
}

/** Also takes a JSON object, the AWS CLI's `Name=a,Value=b` and an alarm mail's `[a = b]`. */
function parseDimensions(given = ""): Metric["dimensions"] {
  const json = z.record(z.string(), z.string()).safeParse(parseRecord(given)).data;
  if (json) return json;
  const pairs = given
    .replace(/\bName=([^,=]{1,255}),Value=/g, ",$1=")
    .split(/[[\]]|,(?=[^,=]{1,255}=)/)
    .map((pair) => pair.trim())
    .filter((pair) => pair !== "" && pair !== ",");
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name = "", ...rest] = pair.split("=");
      const value = rest.join("=").trim();
      if (name && value) return [name.trim(), value];
      throw new FaultlineError(
        "invalid_input",
        `dimensions has ${code(pair)}, which is not a name and a value. Write it like QueueName=orders,Other=value.`,
      );
    }),
  );
}

/** A metric that does not exist reads just like an idle one, so only the listing can tell. */
async function throwIfUnknown(client: CloudWatchClient, call: Call, wanted: Metric): Promise<void> {
  const { namespace, name, dimensions } = wanted;
  const hasDimensions = Object.keys(dimensions).length > 0;
  const filters = [
    wanted,
    { namespace, name },
    ...(hasDimensions ? [{ dimensions }] : []),
    { name },
    { namespace },
    {},
  ];
  let nearest: Metric[] = [];
  for (const filter of filters) {
    nearest = (await listMetrics(client, call, filter)).metrics;
    if (nearest.length > 0) break;
  }
  if (nearest.some((metric) => isEqual(metric, wanted))) return;
  const listed = nearest.map(formatMetric);
  const near = nearNames(formatMetric(wanted), listed, 5);
  const offered = (near.length > 0 ? near : listed.slice(0, 5)).map((each) => code(each));
  throw new FaultlineError(
    "not_found",
    `${client.source} has no metric ${code(formatMetric(wanted))} with data in this range or the last two weeks. ` +
      `Names are case-sensitive, and dimensions must match as a whole set.${offered.length > 0 ? ` Nearest: ${offered.join(", ")}.` : ""}`,
  );
}
