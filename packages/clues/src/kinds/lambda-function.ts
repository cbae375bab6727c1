import { readAlarm } from "../parse/alarm.ts";
import {
  type Arn,
  type AwsPlace,
  awsPlace,
  formatAwsPlace,
  isName,
  parseArn,
} from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import { matchWhole, percentDecode } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

export interface LambdaFunctionClue extends AwsPlace {
  kind: "lambda_function";
  name: string;
  /** When an alarm on it went off, as ISO 8601. A later failure did not set it off. */
  before?: string;
}

const LAMBDA_NAMESPACE = /\bAWS\\{0,8}\/Lambda\b|\bLambdaInsights\b/;
/** Lambda's own API, as API Gateway's log and the SDKs' errors show it. */
const API_HOST = /^lambda\.([a-z\d-]+)\.(?:amazonaws\.com(?:\.cn)?|api\.aws)$/;

export const lambdaFunctionKind: ClueKindDefinition<LambdaFunctionClue> = {
  kind: "lambda_function",
  describe: (clue) => `Lambda function ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-logs",
  isResource: true,
  hasAwsPlace: true,
  inArn,
  inLink({ hostname, pathname }) {
    const [, region] = API_HOST.exec(hostname) ?? [];
    return region ? inRoute(percentDecode(pathname), { region }) : [];
  },
  inConsoleLink: (link) =>
    consoleService(link) === "lambda" ? inRoute(link.route, link.place) : [],
  inText: ({ plain }) => inAlarm(plain),
  asWholeQuery(query) {
    const [name] = matchWhole(query, String.raw`(?:lambda function|lambda) ([\w-]+)`);
    return name ? { kind: "lambda_function", name } : undefined;
  },
  window: ({ before }) => (before ? { end: before } : {}),
};

function inArn(arn: Arn): LambdaFunctionClue[] {
  const [type, name] = arn.resource.split(/[:/]/);
  const isFunction = arn.service === "lambda" && type === "function" && isName(name);
  return isFunction ? [{ kind: "lambda_function", name, ...awsPlace(arn) }] : [];
}

function inRoute(route: string, place: AwsPlace): LambdaFunctionClue[] {
  const [, name] = /\/functions\/([\w:-]+)/.exec(route) ?? [];
  if (!name) return [];
  const arn = parseArn(name);
  return arn ? inArn(arn) : [{ kind: "lambda_function", name, ...place }];
}

/** The functions that a CloudWatch alarm watches, with the time at which it changed state. */
function inAlarm(text: string): LambdaFunctionClue[] {
  const alarm = readAlarm(text, LAMBDA_NAMESPACE);
  if (!alarm) return [];
  return alarm.dimension("Function_?Name").map((name) => ({
    kind: "lambda_function",
    name,
    ...alarm.place,
    ...(alarm.changedAt && { before: alarm.changedAt }),
  }));
}
