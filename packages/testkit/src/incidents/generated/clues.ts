import { ACCOUNT } from "../../aws/json-protocol.ts";
import type { Alarm } from "./account.ts";

const CONSOLE = "https://us-east-1.console.aws.amazon.com/cloudwatch";

function reasonOf({ threshold }: Alarm): string {
  return `Threshold Crossed: 3 out of the last 3 datapoints were greater than the threshold (${threshold.toFixed(1)}) (minimum 3 datapoints for OK -> ALARM transition).`;
}

function mail(alarm: Alarm): string {
  const { alarmName, arn, namespace, name, dimensions, statistic, changedAt } = alarm;
  const pairs = Object.entries(dimensions).map(([key, value]) => `[${key} = ${value}]`);
  return `You are receiving this email because your Amazon CloudWatch Alarm "${alarmName}" in the US East (N. Virginia) region has entered the ALARM state, because "${reasonOf(alarm)}" at "${new Date(changedAt).toUTCString()}".

View this alarm in the AWS Management Console:
${CONSOLE}/deeplink.js?region=us-east-1#alarmsV2:alarm/${encodeURIComponent(alarmName)}

Alarm Details:
- Name:                       ${alarmName}
- State Change:               OK -> ALARM
- AWS Account:                ${ACCOUNT}
- Alarm Arn:                  ${arn}

Monitored Metric:
- MetricNamespace:                     ${namespace}
- MetricName:                          ${name}
- Dimensions:                          ${pairs.join(" ")}
- Period:                              60 seconds
- Statistic:                           ${statistic}`;
}

function sns(alarm: Alarm): string {
  const Message = JSON.stringify({
    ...{ AlarmName: alarm.alarmName, AlarmArn: alarm.arn, AWSAccountId: ACCOUNT },
    ...{ NewStateValue: "ALARM", OldStateValue: "OK", NewStateReason: reasonOf(alarm) },
    StateChangeTime: new Date(alarm.changedAt).toISOString().replace("Z", "+0000"),
    Region: "US East (N. Virginia)",
    Trigger: {
      ...{ MetricName: alarm.name, Namespace: alarm.namespace, Period: 60, EvaluationPeriods: 3 },
      ...{ Statistic: alarm.statistic.toUpperCase(), Threshold: alarm.threshold },
      Dimensions: Object.entries(alarm.dimensions).map(([name, value]) => ({ value, name })),
    },
  });
  const TopicArn = `arn:aws:sns:us-east-1:${ACCOUNT}:on-call`;
  return JSON.stringify({ Type: "Notification", TopicArn, Message }, null, 2);
}

/** Datadog has its own monitor, so only the metric and the tags lead back to AWS. */
function datadog({ namespace, name, dimensions, threshold }: Alarm): string {
  const tags = Object.entries(dimensions).map(([key, value]) => `${key}:${value}`.toLowerCase());
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  const metric = `${namespace.replace("/", ".")}.${words}`.toLowerCase();
  return `[Triggered on {${tags.join(",")}}] Production is above its threshold
${metric} over env:prod,${tags.join(",")} was > ${threshold} on average during the last 5m.
Tags: env:prod, region:us-east-1, ${tags.join(", ")}`;
}

/** The forms in which a firing alarm reaches the person on call. */
export const ALARM_CLUES: Record<string, (alarm: Alarm) => string> = {
  "alarm name": ({ alarmName }) => alarmName,
  "alarm ARN": ({ arn }) => arn,
  "alarm link": ({ alarmName }) =>
    `${CONSOLE}/home?region=us-east-1#alarmsV2:alarm/${encodeURIComponent(alarmName)}`,
  mail,
  SNS: sns,
  PagerDuty: ({ alarmName }) =>
    `[PagerDuty] Triggered #4821: ALARM: "${alarmName}" in US East (N. Virginia)`,
  Slack: ({ alarmName }) =>
    `:rotating_light: CloudWatch Alarm | ${alarmName} | us-east-1 | Account: ${ACCOUNT}`,
  Datadog: datadog,
  "what is broken?": () => "what is broken?",
};
