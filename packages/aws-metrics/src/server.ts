import { Aws, awsSettings, targetInput } from "@faultline-mcp/aws";
import { cloudWatch } from "@faultline-mcp/aws/internal";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { alarmsNamedIn } from "./alarms/named.ts";
import { alarmPages } from "./client/alarms.ts";
import { findResources } from "./health/find.ts";
import { clueOf, KINDS_KNOWN_BY_METRICS } from "./health/resources.ts";
import { explainAlarm } from "./tools/explain-alarm.ts";
import { getCloudWatchMetric } from "./tools/get-cloudwatch-metric.ts";
import { getResourceHealth } from "./tools/get-resource-health.ts";
import { listAlarms } from "./tools/list-alarms.ts";

export const awsMetricsServer = defineServer({
  name: "aws-metrics",
  instructions:
    "For CloudWatch, explain_alarm says why an alarm fired, and get_resource_health which metrics moved and when.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  optional: true,
  carriedArguments: ["profile"],
  tools: [listAlarms, explainAlarm, getResourceHealth, getCloudWatchMetric],
  startWith: ["list_alarms", "explain_alarm", "get_resource_health"],
  connect: (settings, host) => new Aws(settings, host),
  async check(context) {
    const client = await context.service.client(cloudWatch, {});
    await alarmPages(client, context, { MaxRecords: 1 }).next();
    return `Reached ${client.source}.`;
  },
  async lookUp(clue, context, given) {
    if (clue.kind !== "name") return [];
    const client = await context.service.client(cloudWatch, z.object(targetInput).parse(given));
    const [alarms, { matches }] = await Promise.all([
      alarmsNamedIn(client, context, clue.name),
      findResources(client, context, clue.name, KINDS_KNOWN_BY_METRICS),
    ]);
    const { region, account } = client.target;
    return [
      ...alarms.map(({ name }) => ({ kind: "alarm", name, region, account }) as const),
      ...matches.map((resource) => clueOf(resource, { region, account })),
    ].map((match) => ({ clue: match, why: "it has that name" }));
  },
});
