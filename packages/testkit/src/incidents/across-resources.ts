// Incidents whose alarm is on one resource and whose cause is in another, with no X-Ray between them.
import { MINUTE } from "@faultline-mcp/core/internal";
import { alarmOn } from "../aws/cloudwatch-store.ts";
import { ACCOUNT } from "../aws/json-protocol.ts";
import type { Account, Metric } from "./generated/account.ts";
import { addFunction, type Stage } from "./generated/causes.ts";
import { EcsService } from "./generated/ecs-service.ts";
import { type LambdaFunction, TIMEOUT_MS } from "./generated/lambda-function.ts";
import { addQueue, queueMetric } from "./generated/resources.ts";
import { type OneOff, staged } from "./one-offs.ts";

const FIRST_SEED = 101;
const ROUTES = ["cart", "search", "login", "basket", "ratings", "address", "receipt", "banner"];

type Series = (minute: number) => number | undefined;

function addHandlers(stage: Stage, count: number): [LambdaFunction, ...LambdaFunction[]] {
  const others = ROUTES.slice(1, count).map((route) => addFunction(stage, `${route}-route`));
  return [addFunction(stage, `${ROUTES[0]}-route`, { runtime: "node" }), ...others];
}

/** The metrics of a stage that calls these functions. Returns that of its server errors. */
function addStage(
  account: Account,
  dimensions: Record<string, string>,
  handlers: LambdaFunction[],
  refused: Series = () => 0,
): Metric {
  const sum =
    (part: "total" | "failed"): Series =>
    (minute) =>
      handlers.reduce((all, { calls }) => all + (calls[part](minute) ?? 0), refused(minute) ?? 0);
  const name = dimensions.ApiId ? "5xx" : "5XXError";
  const series = { Count: sum("total"), [name]: sum("failed") };
  account.world.cloudWatch.addMetrics("AWS/ApiGateway", dimensions, series);
  return { namespace: "AWS/ApiGateway", name, dimensions, threshold: 1 };
}

const SCRIPTS: Record<string, OneOff> = {
  "one of an HTTP API's eight functions times out": (stage) => {
    const { account, team, onset } = stage;
    const [cart, ...others] = addHandlers(stage, 8);
    const asking = ["INFO", "connecting to redis sessions.cache.internal:6379"] as const;
    cart.configure(onset, { VpcConfig: { SubnetIds: ["subnet-0a1"], SecurityGroupIds: ["sg-9"] } });
    cart.calls.affect(onset, 0.9, { outcome: "timeout", ms: TIMEOUT_MS, lines: [[...asking]] });
    // Another has always failed now and then.
    const failure = { type: "Error", message: "unknown locale tlh" };
    others[0]?.calls.affect(0, 0.08, { outcome: "threw", failure });
    const handlers = [...others, cart];
    account.world.apis.add("h7tp4p1x0z", { targets: handlers.map(({ arn }) => `${arn}:live`) });
    const errors = addStage(account, { ApiId: "h7tp4p1x0z", Stage: "$default" }, handlers);
    const clue = account.alarm(`${team}-gateway-5xx`, errors, onset).alarmName;
    return { form: "alarm name", clue, cause: [/time[sd]? ?out/i, /redis/], change: /sg-9/ };
  },

  "a handler behind a stage variable answers 500": (stage) => {
    const { account, team, onset } = stage;
    const [cart, ...others] = addHandlers(stage, 4);
    const failure = { type: "TypeError", message: "price.toFixed is not a function" };
    const version = cart.deploy(onset);
    cart.calls.affect(onset, 0.8, { outcome: "handled", failure });
    const chronic = { type: "Error", message: "unknown locale tlh" };
    others[0]?.calls.affect(0, 0.8, { lines: [["ERROR", chronic.message]] });
    const ApiName = `${team}-storefront`;
    const byVariable = cart.arn.replace(cart.name, `\${stageVariables.cart}`);
    account.world.apis.add("r3st4p1xyz", {
      name: ApiName,
      targets: [...others.map(({ arn }) => `${arn}:\${stageVariables.alias}`), byVariable],
      stages: { test: { cart: "cart-test" }, prod: { cart: `${cart.name}:live`, alias: "live" } },
    });
    addStage(account, { ApiName, Stage: "prod" }, [cart, ...others]);
    const clue = `${ApiName} is throwing 500s`;
    return { form: "sentence", clue, cause: [/toFixed/], change: RegExp(`version ${version}`) };
  },

  "an API that may no longer invoke its function": (stage) => {
    const { account, team, onset } = stage;
    const [cart, ...others] = addHandlers(stage, 3);
    cart.calls.affect(onset, 1, { outcome: "absent" });
    const request = { functionName: cart.name, statementId: "AllowApiGateway" };
    account.record(onset - 10_000, "lambda:RemovePermission20150331v2", request, [cart.name]);
    const [ApiName, handlers] = [`${team}-mobile`, [cart, ...others]];
    account.world.apis.add("m0b1l3xyz9", {
      name: ApiName,
      targets: handlers.map(({ arn }) => arn),
    });
    const refused: Series = (minute) =>
      cart.calls.attemptsIn(minute).filter(({ outcome }) => outcome === "absent").length;
    const errors = addStage(account, { ApiName, Stage: "prod" }, handlers, refused);
    const clue = account.alarm(`${ApiName}-errors`, errors, onset).arn;
    return {
      ...{ form: "alarm ARN", clue, cause: [/cart-route/, /removed|permission/i] },
      ...{ symptom: /5xx|invo[ck]/i, change: /RemovePermission/ },
    };
  },

  "a rule with a generated name is disabled, beside another's": (stage) => {
    const { account, onset } = stage;
    const exporter = addFunction(stage, "exporter", { perMinute: 1 });
    exporter.calls.affect(onset, 1, { outcome: "absent" });
    const name = "Jobs-EveryMinuteRule4C1F-9QX";
    const { lambda, cloudWatch } = account.world;
    lambda.permit(`${exporter.name}:live`, `arn:aws:events:us-east-1:${ACCOUNT}:rule/jobs/${name}`);
    account.record(onset - 30_000, "events:DisableRule", { name, eventBusName: "jobs" }, [name]);
    account.record(onset - 5000, "events:DisableRule", { name: "Jobs-CleanupRule77-A" });
    cloudWatch.addAlarm("export heartbeat", {
      ...alarmOn("AWS/Lambda", "Invocations", { FunctionName: exporter.name }, 1),
      ...{ ComparisonOperator: "LessThanThreshold", TreatMissingData: "breaching" },
    });
    const reason =
      "Threshold Crossed: no datapoints were received for 5 periods and 5 missing datapoints were treated as [Breaching].";
    cloudWatch.setState("export heartbeat", { state: "ALARM", time: onset + 6 * MINUTE, reason });
    return {
      ...{ form: "what is broken?", clue: "what is broken?", cause: [/disabled/i] },
      ...{ symptom: /invo[ck]|missing data/i, change: /^(?!.*Cleanup).*EveryMinuteRule/ },
    };
  },

  "a queue whose mapping was deleted": (stage) => {
    const { account, team, onset } = stage;
    const { cloudWatch, sqs, trail } = account.world;
    const QueueName = `${team}-invoices`;
    const waited = (minute: number): number => Math.max(0, minute - onset) / MINUTE;
    const ApproximateNumberOfMessages = Math.round(9 * waited(account.now));
    const { arn: eventSourceArn } = sqs.add(QueueName, { ApproximateNumberOfMessages });
    cloudWatch.addMetrics(
      "AWS/SQS",
      { QueueName },
      {
        NumberOfMessagesSent: account.around(9),
        NumberOfMessagesDeleted: (minute) => (minute < onset ? 9 : 0),
        ApproximateNumberOfMessagesVisible: (minute) => Math.round(9 * waited(minute)),
        ApproximateAgeOfOldestMessage: (minute) => Math.round(60 * waited(minute)),
      },
    );
    const uUID = account.random.uuid();
    const { arn: functionArn } = addFunction(stage, "invoicer", { perMinute: 0 });
    const action = "lambda:DeleteEventSourceMapping20150331";
    const responseElements = { uUID, eventSourceArn, functionArn, state: "Deleting" };
    trail.add({ time: onset, action, request: { uUID }, responseElements });
    const age = queueMetric(QueueName, "ApproximateAgeOfOldestMessage", 300);
    const clue = `[PagerDuty] Triggered #88: ${account.alarm("invoices-stale", age, onset).alarmName}`;
    return {
      ...{ form: "PagerDuty", clue, cause: [/removed|deleted/i], symptom: /backed up|oldest/i },
      change: /DeleteEventSourceMapping/,
    };
  },

  "a parameter that a consumer reads was edited hours ago": (stage) => {
    const { account, team } = stage;
    const onset = account.ago(260);
    const shipper = addFunction(stage, "shipper", { runtime: "python" });
    const name = "/shared/carrier/endpoint";
    shipper.configure(account.ago(7000), { Environment: { Variables: { CARRIER_PARAM: name } } });
    account.record(onset - 4 * MINUTE, "ssm:PutParameter", { name, overwrite: true }, [name]);
    account.record(onset - MINUTE, "ssm:PutParameter", { name: "/shared/banner/text" });
    const failure = {
      type: "HTTPError",
      message: "404 Client Error: Not Found for url: /v3/labels",
    };
    shipper.calls.affect(onset, 1, { outcome: "threw", failure });
    addQueue(account, `${team}-labels`, shipper, {
      deadLetters: { since: onset + 3 * MINUTE, perMinute: 5 },
    });
    const clue = `no shipping labels are printed, ${shipper.name} maybe?`;
    return {
      form: "sentence",
      clue,
      onset,
      cause: [/v3\/labels/],
      change: /^(?!.*banner).*carrier/,
    };
  },

  "a deploy from last night, noticed in the morning": (stage) => {
    const onset = stage.account.ago(700);
    const indexer = addFunction(stage, "indexer", { runtime: "node", perMinute: 2 });
    const version = indexer.deploy(onset);
    const failure = { type: "ResponseError", message: "mapper_parsing_exception in field [tags]" };
    indexer.calls.affect(onset, 1, { outcome: "threw", failure });
    return {
      ...{ form: "name", clue: indexer.name, onset },
      ...{ cause: [/mapper_parsing/], change: RegExp(`version ${version}`) },
    };
  },

  "a service's deploy from four hours ago, known by its log group": ({ account, team }) => {
    const onset = account.ago(230);
    const service = new EcsService(account, `${team}-ledger`, { runtime: "java" }, { time: onset });
    const failure = { type: "java.lang.ArithmeticException", message: "Rounding necessary" };
    service.calls.affect(onset, 0.3, { outcome: "handled", failure });
    return {
      ...{ form: "log group", clue: `/ecs/${service.name}`, onset },
      ...{ cause: [/Rounding necessary/], change: RegExp(`${service.name}:\\w`) },
    };
  },
};

export const ACROSS_RESOURCES = staged(SCRIPTS, FIRST_SEED);
