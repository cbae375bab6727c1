import { awsPlace } from "./aws-place.ts";
import type { Clue } from "./clue.ts";

const LAMBDA_NAMESPACE = /\bAWS\\?\/Lambda\b/;
/** The dimension, as SNS (in either order), EventBridge and the alarm's email write it. */
const FUNCTION_DIMENSIONS = [
  /"value":\s{0,40}"([\w-]{1,64})",\s{0,40}"name":\s{0,40}"FunctionName"/gi,
  /"name":\s{0,40}"FunctionName",\s{0,40}"value":\s{0,40}"([\w-]{1,64})"/gi,
  /"FunctionName":\s{0,40}"([\w-]{1,64})"/g,
  /\[FunctionName = ([\w-]{1,64})\]/g,
];
const ALARM_ARN = /\barn:aws[\w-]{0,12}:cloudwatch:([a-z\d-]{1,30}):(\d{12}):alarm:/;
/** A monitoring account's alarm names the account of the metric that it watches. */
const METRIC_ACCOUNT = /"accountId":\s{0,40}"(\d{12})"/i;
const ALARM_ACCOUNT = /(?:"AWSAccountId"|"account"|AWS Account):\s{0,40}"?(\d{12})(?!\d)/;
const REGION = /(?:"region":\s{0,40}"|[?&]region=)([a-z]{2,4}(?:-[a-z]{1,16}){1,3}-\d)/;
const CHANGED_AT = /(?:"StateChangeTime"|"time"|- Timestamp):\s{0,40}"?([^"\n]{10,60})/;

/** The functions that a CloudWatch alarm watches, with the time at which it changed state. */
export function findAlarmedFunctions(given: string): Clue[] {
  if (!LAMBDA_NAMESPACE.test(given) || !/alarm/i.test(given)) return [];
  // SNS wraps the alarm's JSON in a string.
  const text = given.replaceAll('\\"', '"');
  const [, region = REGION.exec(text)?.[1], owner = ALARM_ACCOUNT.exec(text)?.[1]] =
    ALARM_ARN.exec(text) ?? [];
  const place = awsPlace({ region, account: METRIC_ACCOUNT.exec(text)?.[1] ?? owner });
  const time = Date.parse(CHANGED_AT.exec(text)?.[1] ?? "");
  const before = Number.isNaN(time) ? undefined : new Date(time).toISOString();
  return FUNCTION_DIMENSIONS.flatMap((form) => [...text.matchAll(form)]).map(([, name = ""]) => ({
    kind: "lambda_function",
    name,
    ...place,
    ...(before && { before }),
  }));
}
