import { type AwsPlace, awsPlace, formatAwsPlace } from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import { matchWhole } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** An SQS queue. */
export interface QueueClue extends AwsPlace {
  kind: "queue";
  name: string;
}

const NAME = String.raw`[\w-]{1,80}(?:\.fifo)?`;
const PATH = String.raw`/(\d{12})/(${NAME})/?`;
/** Today's hosts, FIPS and dual-stack ones, private endpoints, and the legacy `queue.` ones. */
const HOST =
  /^(?:(?:[\w-]+\.)?sqs(?:-fips)?\.([a-z\d-]+)(?:\.vpce)?|(?:([a-z\d-]+)\.)?queue)\.(?:amazonaws\.com(?:\.cn)?|amazonaws\.eu|api\.aws)$/;
const URL_IN_ROUTE = new RegExp(String.raw`/queues/(https://[\w.-]{1,200}${PATH})`);

export const queueKind: ClueKindDefinition<QueueClue> = {
  kind: "queue",
  describe: (clue) => `SQS queue ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-lambda",
  isResource: true,
  hasAwsPlace: true,
  inArn(arn) {
    const [name] = arn.service === "sqs" ? matchWhole(arn.resource, `(${NAME})`) : [];
    return name ? [{ kind: "queue", name, ...awsPlace(arn) }] : [];
  },
  inLink: inQueueUrl,
  inConsoleLink(link) {
    const [, url = ""] = URL_IN_ROUTE.exec(link.route) ?? [];
    return consoleService(link) === "sqs" && URL.canParse(url) ? inQueueUrl(new URL(url)) : [];
  },
  asWholeQuery(query) {
    const [name] = matchWhole(query, `(?:sqs queue|sqs|queue) (${NAME})`);
    return name ? { kind: "queue", name } : undefined;
  },
};

function inQueueUrl({ hostname, pathname }: URL): QueueClue[] {
  const host = HOST.exec(hostname);
  const [account, name] = matchWhole(pathname, PATH);
  if (!host || !name) return [];
  const region = host[1] ?? host[2] ?? "us-east-1";
  return [{ kind: "queue", name, ...awsPlace({ region, account }) }];
}
