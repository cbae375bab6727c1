import { MINUTE } from "@faultline-mcp/core/internal";
import { alarmOn } from "../aws/cloudwatch-store.ts";
import { ACCOUNT } from "../aws/json-protocol.ts";
import { redriveTo } from "../aws/sqs.ts";
import { History } from "./executions.ts";
import { addFunction, type Stage } from "./generated/causes.ts";
import { EcsService } from "./generated/ecs-service.ts";
import type { Line } from "./generated/failures.ts";
import { type Case, setStage } from "./generated/generate.ts";
import type { Truth } from "./generated/grade.ts";
import { addApi, addQueue, queueMetric } from "./generated/resources.ts";
import type { World } from "./world.ts";

export type OneOff = (stage: Stage) => Pick<Case, "form" | "clue"> & Omit<Truth, "decoys">;

const FIRST_SEED = 501;
const CONSOLE = "https://us-east-1.console.aws.amazon.com";

const SCRIPTS: Record<string, OneOff> = {
  "a new layer that lacks a module": (stage) => {
    const { account, onset } = stage;
    const thumbnails = addFunction(stage, "thumbnails", { runtime: "python" });
    const Arn = `arn:aws:lambda:us-east-1:${ACCOUNT}:layer:imaging:12`;
    thumbnails.configure(onset, { Layers: [{ Arn }] });
    const line =
      "[ERROR] Runtime.ImportModuleError: Unable to import module 'app': No module named 'pillow_heif'\rTraceback (most recent call last):";
    thumbnails.calls.affect(onset, 1, { outcome: "threw", failure: undefined, lines: [line] });
    const alarm = account.alarm("Uploads unhealthy", thumbnails.metric("Errors"), onset);
    const timestamp = new Date(alarm.changedAt).toISOString().replace("Z", "+0000");
    const metric = { namespace: alarm.namespace, name: alarm.name, dimensions: alarm.dimensions };
    const clue = JSON.stringify({
      ...{ source: "aws.cloudwatch", "detail-type": "CloudWatch Alarm State Change" },
      ...{ account: ACCOUNT, region: "us-east-1", resources: [alarm.arn] },
      detail: {
        ...{ alarmName: alarm.alarmName, state: { value: "ALARM", timestamp } },
        configuration: { metrics: [{ id: "m1", metricStat: { metric, period: 60, stat: "Sum" } }] },
      },
    });
    return {
      form: "EventBridge",
      clue,
      cause: [/pillow_heif/],
      symptom: /layer/i,
      change: /imaging/,
    };
  },

  "a partner's expired certificate, under a composite alarm": (stage) => {
    const { account, onset } = stage;
    const failure = { type: "Error", message: "certificate has expired (pay.partner.example)" };
    const children = ["authorise", "capture", "void"].map((job) => {
      const each = addFunction(stage, job, { runtime: "node" });
      each.calls.affect(onset, 1, { outcome: "threw", failure });
      return account.alarm(`${each.name}-errors`, each.metric("Errors"), onset);
    });
    const { cloudWatch } = account.world;
    const AlarmRule = children.map(({ alarmName }) => `ALARM("${alarmName}")`).join(" OR ");
    cloudWatch.addAlarm("Card payments SLO", { AlarmRule });
    const triggeringAlarms = children.map(({ arn }) => ({ arn, state: { value: "ALARM" } }));
    const time = Math.min(...children.map(({ changedAt }) => changedAt));
    cloudWatch.setState("Card payments SLO", { state: "ALARM", time, data: { triggeringAlarms } });
    const clue = "got paged for Card payments SLO, any idea?";
    return { form: "sentence", clue, cause: [/certificate has expired/] };
  },

  "a rotated secret that a service did not read again": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-backend`, { runtime: "java" });
    const secretId = `prod/${service.name}/database`;
    account.record(onset - 40_000, "secretsmanager:PutSecretValue", { secretId }, [secretId]);
    const type = "org.postgresql.util.PSQLException";
    const failure = { type, message: 'FATAL: password authentication failed for user "app"' };
    service.calls.affect(onset, 0.7, { outcome: "handled", failure });
    const clue = `[FIRING:1] HighErrorRate production (critical)
Value: B=0.68, C=1
Labels:
 - alertname = HighErrorRate
 - cluster = prod
 - service = ${service.name}
Annotations:
 - summary = More than 5% of requests fail`;
    return { form: "Grafana", clue, cause: [/password authentication/], change: /PutSecretValue/ };
  },

  "a schedule that was switched off, under an alarm on silence": (stage) => {
    const { account, onset } = stage;
    const poller = addFunction(stage, "poller");
    poller.calls.affect(onset, 1, { outcome: "absent" });
    const name = `${poller.name}-schedule`;
    account.record(onset, "events:DisableRule", { name }, [name]);
    const { cloudWatch } = account.world;
    const clue = cloudWatch.addAlarm("heartbeat missing", {
      ...alarmOn("AWS/Lambda", "Invocations", { FunctionName: poller.name }, 1),
      ...{ ComparisonOperator: "LessThanThreshold", TreatMissingData: "breaching" },
    });
    const reason =
      "Threshold Crossed: no datapoints were received for 3 periods and 3 missing datapoints were treated as [Breaching].";
    cloudWatch.setState("heartbeat missing", { state: "ALARM", time: onset + 4 * MINUTE, reason });
    return {
      ...{ form: "alarm ARN", clue, cause: [/DisableRule|disabled/i], change: /DisableRule/ },
      symptom: /invo[ck]|missing data|no data|silen/i,
    };
  },

  "a visibility timeout shorter than the work": (stage) => {
    const { account, team, onset } = stage;
    const name = `${team}-renders`;
    const renderer = addFunction(stage, "renderer", { usualMs: 4500 });
    addQueue(account, name, renderer, { deadLetters: { since: onset, perMinute: 3 } });
    const { sqs } = account.world;
    const redrive = redriveTo(`arn:aws:sqs:us-east-1:${ACCOUNT}:${name}-dlq`, 1);
    const { url: queueUrl } = sqs.add(name, { VisibilityTimeout: 2, ...redrive });
    const request = { queueUrl, attributes: { VisibilityTimeout: "2" } };
    account.record(onset - 20_000, "sqs:SetQueueAttributes", request);
    return {
      ...{ form: "queue URL", clue: `${queueUrl}-dlq`, cause: [/visibility/i] },
      ...{ symptom: /dead.letter/i, change: /SetQueueAttributes|VisibilityTimeout/ },
    };
  },

  "a deploy whose image was never pushed": ({ account, team, onset }) => {
    const stops = {
      ...{ stopCode: "TaskFailedToStart", startedAt: undefined },
      stoppedReason: `CannotPullContainerError: pull image manifest has been retried 5 time(s): failed to resolve ref ${team}-storefront: not found`,
    };
    const service = new EcsService(account, `${team}-storefront`, {}, { time: onset, stops });
    service.calls.affect(onset, 1, { outcome: "timeout" });
    const clue = `@here is anyone deploying? ${team} Storefront has been down for a while :fire:`;
    return { form: "Slack", clue, cause: [/pull/i], change: RegExp(`${service.name}:\\w`) };
  },

  "a batch's failed messages, logged without a trace": (stage) => {
    const { account, team, onset } = stage;
    const sender = addFunction(stage, "sms", { runtime: "node" });
    const lines: Line[] = [
      ["ERROR", "could not send message: provider answered 402 account balance exhausted"],
      ["INFO", "returning 10 batchItemFailures"],
    ];
    sender.calls.affect(onset, 1, { lines });
    const trigger = { FunctionResponseTypes: ["ReportBatchItemFailures"] };
    const pile = { since: onset, perMinute: 20 };
    addQueue(account, `${team}-texts`, sender, { backlog: pile, trigger });
    const age = queueMetric(`${team}-texts`, "ApproximateAgeOfOldestMessage", 600);
    account.alarm("texts-are-late", age, onset);
    const clue = "Opsgenie Alert #912: [CloudWatch] texts-are-late is ALARM (P2) Ack | Close";
    return {
      form: "Opsgenie",
      clue,
      cause: [/balance exhausted/],
      symptom: /backlog|oldest|batch/i,
    };
  },

  "a Catch that hides a failure in every execution": (stage) => {
    const { account, team, onset } = stage;
    const mailer = addFunction(stage, "welcome", { runtime: "python", perMinute: 0.5 });
    const failure = { type: "TemplateNotFound", message: "welcome_v3.html" };
    mailer.calls.affect(onset, 1, { outcome: "threw", failure });
    const Catch = [{ ErrorEquals: ["States.ALL"], Next: "Done" }];
    const Greet = { Type: "Task", Resource: mailer.arn, Catch, Next: "Done" };
    const definition = { StartAt: "Greet", States: { Greet, Done: { Type: "Succeed" } } };
    const { store } = account.world.aws.sfn;
    const machine = store.addMachine(`${team}-onboarding`, { definition });
    for (const call of mailer.calls.logged().slice(-150)) {
      const requestId = mailer.calls.idOf(call);
      const history = new History(call.start - 40);
      history.add("ExecutionStarted", { input: "{}" });
      history.add("TaskStateEntered", { name: "Greet", input: "{}" });
      history.add("LambdaFunctionScheduled", { resource: mailer.arn, input: "{}" });
      history.add("LambdaFunctionStarted");
      history.time = call.start + call.ms + 40;
      const { type: errorType, message: errorMessage } = call.failure ?? {};
      const cause = JSON.stringify({ errorMessage, errorType, requestId });
      if (errorType) history.add("LambdaFunctionFailed", { error: errorType, cause });
      else history.add("LambdaFunctionSucceeded", { output: "{}" });
      history.add("TaskStateExited", { name: "Greet", output: "{}" });
      history.add("SucceedStateEntered", { name: "Done", input: "{}" });
      history.add("SucceedStateExited", { name: "Done", output: "{}" });
      history.add("ExecutionSucceeded", { output: "{}" });
      store.addExecution(machine, `signup-${requestId.slice(0, 8)}`, { events: history.events });
    }
    const clue = `New users get no mail, but every run of ${team}-onboarding shows as succeeded`;
    return { form: "sentence", clue, cause: [/TemplateNotFound|welcome_v3/] };
  },

  "one response's headers, which only an access log ties to a function": (stage) => {
    const { account, team, onset } = stage;
    const handler = addFunction(stage, "profile", { runtime: "dotnet" });
    addApi(account, `${team}-public`, handler);
    const [requestId, id] = [account.random.uuid(), account.random.uuid()];
    const failure = { type: "System.FormatException", message: "'31/02/1990' is not a valid date" };
    handler.calls.add({ start: onset, id, outcome: "threw", failure });
    const entry = { requestId, httpMethod: "PUT", path: "/prod/me", status: "502" };
    const message = JSON.stringify({ ...entry, integrationRequestId: id });
    const group = `/aws/apigateway/${team}-public-access`;
    account.world.aws.logs.store.add(group, [{ timestamp: onset + 500, message }]);
    const clue = `< HTTP/2 502
< date: ${new Date(onset).toUTCString()}
< content-type: application/json
< x-amzn-requestid: ${requestId}
< x-amzn-errortype: InternalServerErrorException
< x-amz-apigw-id: Kx3bQHn1IAMEfLw=
{"message": "Internal server error"}`;
    return { form: "headers", clue, cause: [/not a valid date/], symptom: /502/, onset: undefined };
  },

  "an error rate that was rolled back hours ago": (stage) => {
    const { account } = stage;
    const [onset, end] = [account.ago(430), account.ago(385)];
    const scorer = addFunction(stage, "scorer", { runtime: "python" });
    const version = scorer.deploy(onset);
    scorer.deploy(end);
    const failure = { type: "ZeroDivisionError", message: "float division by zero" };
    scorer.calls.affect(onset, 0.6, { outcome: "threw", failure }, end);
    const { cloudWatch } = account.world;
    const Dimensions = [{ Name: "FunctionName", Value: scorer.name }];
    const inputs = ["Errors", "Invocations"].map((MetricName, index) => {
      const Metric = { Namespace: "AWS/Lambda", MetricName, Dimensions };
      return {
        Id: `m${index}`,
        ReturnData: false,
        MetricStat: { Metric, Period: 60, Stat: "Sum" },
      };
    });
    cloudWatch.expressions.set("100 * m0 / m1", ({ m0 = 0, m1 = 0 }) => (100 * m0) / m1);
    cloudWatch.addAlarm("scoring-error-rate", {
      Metrics: [{ Id: "rate", Expression: "100 * m0 / m1", ReturnData: true }, ...inputs],
      ...{ ComparisonOperator: "GreaterThanThreshold", Threshold: 5, EvaluationPeriods: 3 },
    });
    cloudWatch.fire("scoring-error-rate", onset);
    cloudWatch.setState("scoring-error-rate", { state: "OK", time: end + 2 * MINUTE });
    return {
      ...{
        form: "sentence",
        clue: "scoring-error-rate went off overnight and cleared. Why?",
        onset,
      },
      ...{
        cause: [/division by zero/],
        change: RegExp(`version\\W+${version}\\b|-> ${version}\\b`, "i"),
      },
    };
  },

  "a surge against a limit that nobody changed": (stage) => {
    const { account, onset } = stage;
    const redeem = addFunction(stage, "redeem", { perMinute: 4, usualMs: 4000 });
    redeem.reserve(account.ago(100_000), 2);
    for (let second = 0; onset + second * 1000 < account.now; second++) {
      const outcome = second % 5 < 2 ? "ok" : "throttled";
      if (second % 10 !== 0) redeem.calls.add({ start: onset + second * 1000, outcome });
    }
    const clue = `clients see "TooManyRequestsException: Rate Exceeded." from ${redeem.arn}:live`;
    return { form: "function ARN", clue, cause: [/reserved/i], symptom: /throttl|Rate Exceeded/i };
  },

  "a Go service that panics, with no deploy": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-router`, { runtime: "node" });
    const lines = [
      "http: panic serving 10.0.1.7:51234: assignment to entry in nil map",
      "goroutine 88 [running]:",
      "main.(*Routes).Remember(0xc000112000, {0xc00001a0f0, 0x9})",
      "\t/src/routes.go:47 +0x5d",
      "main.reload()",
      "\t/src/main.go:112 +0x1b2",
    ];
    service.calls.affect(onset, 0.15, { outcome: "handled", lines });
    const clue = `${CONSOLE}/cloudwatch/home?region=us-east-1#logsV2:log-groups/log-group/$252Fecs$252F${service.name}`;
    return { form: "log group link", clue, cause: [/nil map/] };
  },

  "a disk that fills, in ever more environments": (stage) => {
    const { team, onset } = stage;
    const { calls } = addFunction(stage, "pdf-builder", { runtime: "node" });
    const failure = { type: "Error", message: "ENOSPC: no space left on device, write" };
    for (let step = 0; step < 5; step++) {
      calls.affect(onset + step * 5 * MINUTE, 0.15, { outcome: "threw", failure });
    }
    const clue = `Support says some ${team} PDFs never arrive. I think it's the PDF builder?`;
    return { form: "sentence", clue, cause: [/ENOSPC|no space left/] };
  },
};

/** Incidents of other shapes than the generator's, each in an account with the same noise. */
export const ONE_OFFS = staged(SCRIPTS, FIRST_SEED);

export function staged(
  scripts: Record<string, OneOff>,
  firstSeed: number,
): ((world: World) => Case)[] {
  return Object.entries(scripts).map(([kind, script], index) => (world) => {
    const stage = setStage(world, firstSeed + index);
    const { form, clue, ...truth } = script(stage);
    return { kind, form, clue, truth: { onset: stage.onset, decoys: stage.decoys, ...truth } };
  });
}
