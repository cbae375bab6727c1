import type { ClueKindDefinition } from "../clue.ts";
import {
  type Arn,
  type AwsPlace,
  awsPlace,
  formatAwsPlace,
  isName,
  parseArn,
} from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import { matchWhole } from "../parse/text.ts";

export interface LambdaFunctionClue extends AwsPlace {
  kind: "lambda_function";
  name: string;
  /** When an alarm on it went off, as ISO 8601. A later failure did not set it off. */
  before?: string;
}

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

export const lambdaFunctionKind: ClueKindDefinition<LambdaFunctionClue> = {
  kind: "lambda_function",
  describe: (clue) => `Lambda function ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-logs",
  isResource: true,
  hasAwsPlace: true,
  inArn,
  inConsoleLink(link) {
    const [, name] = /\/functions\/([\w:-]+)/.exec(link.route) ?? [];
    if (consoleService(link) !== "lambda" || !name) return [];
    const arn = parseArn(name);
    return arn ? inArn(arn) : [{ kind: "lambda_function", name, ...link.place }];
  },
  inText: ({ plain }) => inAlarm(plain),
  asWholeQuery(query) {
    const [name] = matchWhole(query, String.raw`(?:lambda function|lambda) ([\w-]+)`);
    return name ? { kind: "lambda_function", name } : undefined;
  },
  window: ({ before }) => (before ? { end: before } : {}),
};

function inArn(arn: Arn): LambdaFunctionClue[] {
  const [type, name] = arn.resource.split(":");
  const isFunction = arn.service === "lambda" && type === "function" && isName(name);
  return isFunction ? [{ kind: "lambda_function", name, ...awsPlace(arn) }] : [];
}

/** The functions that a CloudWatch alarm watches, with the time at which it changed state. */
function inAlarm(given: string): LambdaFunctionClue[] {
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
