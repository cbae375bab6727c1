import { type AwsPlace, awsPlace } from "./arn.ts";

/** A CloudWatch alarm, as SNS, EventBridge, the CLI, its history or its email writes it. */
export interface Alarm {
  place: AwsPlace;
  /** When it changed state, as ISO 8601. */
  changedAt?: string;
  /** The values that its metrics have for a dimension, such as `FunctionName`. */
  dimension(name: string): string[];
}

const ALARM_ARN = /\barn:aws[\w-]{0,12}:cloudwatch:([a-z\d-]{1,30}):(\d{12}):alarm:/;
/** A monitoring account's alarm names the account of the metric that it watches. */
const METRIC_ACCOUNT = /"accountId":\s{0,40}"(\d{12})"/i;
const ALARM_ACCOUNT = /(?:"AWSAccountId"|"account"|AWS Account):\s{0,40}"?(\d{12})(?!\d)/;
const REGION = /(?:"region":\s{0,40}"|[?&]region=)([a-z]{2,4}(?:-[a-z]{1,16}){1,3}-\d)/;
const CHANGED_AT =
  /(?:"StateChangeTime"|"StateUpdatedTimestamp"|"time"|- Timestamp):\s{0,40}"?([^"\n]{10,60})/;
/** Each envelope escapes the quotes again, and Python prints single ones. */
const QUOTE = /\\{0,15}["']/g;

/** Undefined unless the text is an alarm on a metric of that namespace. */
export function readAlarm(given: string, namespace: RegExp): Alarm | undefined {
  if (!namespace.test(given) || !/alarm/i.test(given)) return undefined;
  const text = given.replace(QUOTE, '"');
  const [, region = REGION.exec(text)?.[1], owner = ALARM_ACCOUNT.exec(text)?.[1]] =
    ALARM_ARN.exec(text) ?? [];
  const time = Date.parse(CHANGED_AT.exec(text)?.[1] ?? "");
  return {
    place: awsPlace({ region, account: METRIC_ACCOUNT.exec(text)?.[1] ?? owner }),
    ...(!Number.isNaN(time) && { changedAt: new Date(time).toISOString() }),
    dimension: (name) =>
      [...text.matchAll(dimensionForms(name))].flatMap(([, ...values]) => values.filter(Boolean)),
  };
}

function dimensionForms(name: string): RegExp {
  const value = String.raw`([\w-]{1,255})`;
  const forms = [
    `"value": "${value}", "name": "${name}"`,
    `"name": "${name}", "value": "${value}"`,
    `"${name}": "${value}"`,
    String.raw`\b${name} [=:] ${value}`,
  ];
  return new RegExp(forms.join("|").replaceAll(" ", String.raw`\s{0,40}`), "gi");
}
