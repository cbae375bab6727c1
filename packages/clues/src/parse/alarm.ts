import { type AwsPlace, awsPlace } from "./arn.ts";
import { regionNamedIn } from "./region-name.ts";

/** A CloudWatch alarm, as SNS, EventBridge, the CLI, its history, its email or a chat writes it. */
export interface Alarm {
  name?: string;
  /** Where the alarm is. */
  ownPlace: AwsPlace;
  /** Where its metrics are. */
  place: AwsPlace;
  /** When it changed state, as ISO 8601. */
  changedAt?: string;
  /** The values that its metrics have for a dimension, such as `FunctionName`. */
  dimension(name: string): string[];
}

const REGION = String.raw`[a-z]{2,4}(?:-[a-z]{1,16}){1,3}-\d`;
const ARN = String.raw`arn:aws[\w-]{0,12}:cloudwatch:(${REGION}):(\d{12}):alarm:`;

/** A composite's notice also has its children's ARNs, so the labelled one comes first. */
const OWN_ARN = new RegExp(
  String.raw`(?:"alarmArn":\s{0,40}"|"resources":\s{0,40}\[\s{0,40}"|Alarm Arn:\s{0,40})${ARN}([^"\r\n]{1,255})`,
  "i",
);
const ANY_ARN = new RegExp(ARN);
const NAMES = [
  /"alarmName":\s{0,40}"([^"\n]{1,255})"/i,
  /\bCloudWatch Alarm "([^"\n]{1,255})" in the /,
  /\b(?:ALARM|OK|INSUFFICIENT_DATA): "([^"\n]{1,255})" in /,
  /\bCloudWatch Alarm \| ([^|\n]{1,255}) \| /,
  /Alarm Details:\s{1,40}- Name:[ \t]{0,40}(\S[^\r\n]{0,254})/,
];
const ACCOUNT = /(?:"AWSAccountId"|"account(?:Id)?"|\bAccount):\s{0,40}"?(\d{12})(?!\d)/;
const REGION_CODE = new RegExp(String.raw`(?:"region":\s{0,40}"|[?&]region=|\| )(${REGION})`);
/** A monitoring account's alarm names the account of the metric that it watches. */
const METRIC_ACCOUNT = /"accountId":\s{0,40}"(\d{12})"/i;
const CHANGED_AT =
  /(?:"StateChangeTime"|"StateUpdatedTimestamp"|"time"|- Timestamp):\s{0,40}"?([^"\n]{10,60})/;
/** Each envelope escapes the quotes again, and Python prints single ones. */
const QUOTE = /\\{0,15}(?:["“”]|(?<![\p{L}\d])'|'(?![\p{L}\d]))/gu;
const ESCAPED_CHARACTER = /\\{1,15}(?:u([\da-f]{4})|\/)/gi;

/** Undefined unless the text is an alarm, on a metric of that namespace if one is given. */
export function readAlarm(given: string, namespace?: RegExp): Alarm | undefined {
  if (namespace?.test(given) === false || !/alarm|\bOK: |_DATA: /i.test(given)) return undefined;
  const text = given.replace(QUOTE, '"');
  const [
    ,
    region = REGION_CODE.exec(text)?.[1] ?? regionNamedIn(text),
    owner = ACCOUNT.exec(text)?.[1],
    inArn,
  ] = OWN_ARN.exec(text) ?? ANY_ARN.exec(text) ?? [];
  const name = NAMES.map((form) => form.exec(text)?.[1]).find(Boolean) ?? inArn;
  const time = Date.parse(CHANGED_AT.exec(text)?.[1] ?? "");
  return {
    name: name
      ?.trim()
      .replace(ESCAPED_CHARACTER, (_, hex = "2f") => String.fromCharCode(Number(`0x${hex}`))),
    ownPlace: awsPlace({ region, account: owner }),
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
