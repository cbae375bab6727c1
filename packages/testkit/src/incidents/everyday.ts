// The incidents of an ordinary week, each beside errors and deploys that have no part in it.
import { MINUTE } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "../aws/json-protocol.ts";
import { execute, History } from "./executions.ts";
import type { Account } from "./generated/account.ts";
import { addFunction } from "./generated/causes.ts";
import { ALARM_CLUES } from "./generated/clues.ts";
import { EcsService } from "./generated/ecs-service.ts";
import { sdkFailure } from "./generated/failures.ts";
import { type LambdaFunction, TIMEOUT_MS } from "./generated/lambda-function.ts";
import { addApi, addQueue, queueMetric } from "./generated/resources.ts";
import type { Call } from "./generated/workload.ts";
import { type OneOff, staged } from "./one-offs.ts";

const FIRST_SEED = 171;

/** Adds a state machine's metrics, from the function that each execution calls once. */
function addMachineMetrics(
  { world }: Account,
  StateMachineArn: string,
  { calls }: LambdaFunction,
  isCaught: boolean,
): void {
  const series = {
    ExecutionsStarted: calls.total,
    ExecutionsFailed: isCaught ? calls.count() : calls.failed,
    ExecutionsSucceeded: isCaught ? calls.total : calls.count("ok"),
  };
  world.cloudWatch.addMetrics("AWS/States", { StateMachineArn }, series);
}

function recentCalls(account: Account, { calls }: LambdaFunction): Call[] {
  return calls.logged().filter(({ start }) => start > account.ago(480));
}

const SCRIPTS: Record<string, OneOff> = {
  "a deploy's bug, rarer than an error that was always there": (stage) => {
    const { account, team, onset } = stage;
    const cart = addFunction(stage, "cart-totals", { runtime: "node", perMinute: 12 });
    cart.calls.affect(0, 0.4, { lines: [["ERROR", "telemetry flush failed: socket hang up"]] });
    addFunction(stage, "cart-emails").deploy(onset - 20_000);
    const version = cart.deploy(onset - 40_000);
    const failure = { type: "RangeError", message: "Invalid currency code : undefined" };
    cart.calls.affect(onset, 0.18, { outcome: "threw", failure });
    const errors = cart.metric("Errors", { threshold: 1 });
    const { alarmName } = account.alarm(`${team}-Prod-TotalsErrors7F3A`, errors, onset);
    return {
      ...{ form: "Opsgenie", cause: [/Invalid currency/], change: RegExp(`version ${version}`) },
      clue: `Opsgenie #412 [CloudWatch] ALARM: "${alarmName}" in US East (N. Virginia) P2, unacked`,
    };
  },

  "a state machine whose step lost a permission": (stage) => {
    const { account, team, onset } = stage;
    const step = addFunction(stage, "reserve-stock", { runtime: "python", perMinute: 1.5 });
    const roleName = `${team}-prod-StepRole-1K9ZQ`;
    step.configure(account.ago(9000), { Role: `arn:aws:iam::${ACCOUNT}:role/${roleName}` });
    const policyArn = `arn:aws:iam::${ACCOUNT}:policy/stock-tables`;
    account.record(onset - 45_000, "iam:DetachRolePolicy", { roleName, policyArn }, [roleName]);
    const reason = `User: arn:aws:sts::${ACCOUNT}:assumed-role/${roleName}/${step.name} is not authorized to perform: dynamodb:UpdateItem on resource: arn:aws:dynamodb:us-east-1:${ACCOUNT}:table/stock`;
    const denied = sdkFailure("python", "AccessDeniedException", "UpdateItem", reason);
    step.calls.affect(onset, 1, { outcome: "threw", failure: denied });
    const machine = `${team}-fulfilment`;
    for (const call of recentCalls(account, step)) {
      const { start, ms: durationMs, failure } = call;
      const requestId = step.calls.idOf(call);
      const raises = failure && { ...failure, frames: [] };
      execute(account.world, {
        ...{ machine, name: `order-${requestId.slice(0, 8)}`, state: "ReserveStock" },
        calls: [{ functionName: step.name, requestId, start, durationMs, raises }],
      });
    }
    const StateMachineArn = `arn:aws:states:us-east-1:${ACCOUNT}:stateMachine:${machine}`;
    addMachineMetrics(account, StateMachineArn, step, false);
    const metric = { namespace: "AWS/States", name: "ExecutionsFailed" };
    const alarm = account.alarm(
      "Orders stuck",
      { ...metric, dimensions: { StateMachineArn } },
      onset,
    );
    return {
      ...{ form: "mail", clue: ALARM_CLUES.mail?.(alarm) ?? "", change: /DetachRolePolicy/ },
      ...{ cause: [/not authorized|AccessDenied/], symptom: /executions? ?failed/i },
    };
  },

  "a Java service's memory is cut, after a harmless deploy next door": (stage) => {
    const { account, team, onset } = stage;
    const killed = "OutOfMemoryError: Container killed due to memory usage";
    const stops = {
      ...{ stopCode: "EssentialContainerExited" },
      stoppedReason: "Essential container in task exited",
      containers: [{ name: "app", exitCode: 137, reason: killed }],
    };
    const rollout = { time: onset - 2 * MINUTE, memory: 2048, stops };
    const service = new EcsService(account, `${team}-basket`, { runtime: "java" }, rollout);
    new EcsService(account, "cms-pages", {}, { time: onset - MINUTE });
    const lines = [
      "ERROR o.a.c.c.C.[Tomcat] org.apache.catalina.connector.ClientAbortException: java.io.IOException: Broken pipe",
    ];
    service.calls.affect(0, 0.15, { lines });
    service.calls.affect(onset, 0.35, { outcome: "out_of_memory" });
    account.alarm("Public ALB 502s", service.metric("HTTPCode_ELB_5XX_Count"), onset);
    return {
      ...{ form: "what is broken?", clue: "Just got paged. What's broken in prod?" },
      ...{ cause: [/memory|\bOOM/i], symptom: /5xx|stopp/i, change: /4096.{1,40}2048/ },
    };
  },

  "an API's 5XX, from a handler whose concurrency was capped": (stage) => {
    const { account, team, onset } = stage;
    const traffic = { runtime: "dotnet", perMinute: 30, usualMs: 3000 } as const;
    const handler = addFunction(stage, "lookup", traffic);
    handler.deploy(onset - 300 * MINUTE);
    handler.reserve(onset - 20_000, 1);
    handler.calls.affect(onset, 0.55, { outcome: "throttled" });
    const ApiName = `${team}-partner-api`;
    account.world.apis.add("p4rtn3r001", { name: ApiName, targets: [`${handler.arn}:live`] });
    // API Gateway answers 500 for a call that Lambda throttles.
    const dimensions = { ApiName, Stage: "v1" };
    account.world.cloudWatch.addMetrics("AWS/ApiGateway", dimensions, {
      Count: (minute) => handler.calls.attemptsIn(minute).length,
      "5XXError": handler.calls.count("throttled", "threw"),
    });
    const metric = { namespace: "AWS/ApiGateway", name: "5XXError", dimensions, threshold: 3 };
    const clue = account.alarm("partner-api-availability", metric, onset).arn;
    return {
      ...{ form: "alarm ARN", clue, cause: [/reserved|PutFunctionConcurrency/i] },
      ...{ symptom: /throttl|5xx/i, change: /PutFunctionConcurrency|reserved\W?concurren/i },
    };
  },

  "a service that waits for a slow table": (stage) => {
    const { account, team, onset } = stage;
    const { name, calls } = new EcsService(account, `${team}-finder`, { runtime: "node" });
    const [index, cache] = ["product-index", "price-cache"].map((callee) => ({
      ...{ name: callee, calls: account.workload(callee, { usualMs: 40 }) },
    }));
    const failure = { type: "SyntaxError", message: "Unexpected end of JSON input" };
    calls.affect(0, 0.02, { outcome: "handled", failure });
    for (const slowed of [calls, index?.calls]) {
      slowed?.affect(onset, 1, ({ ms }) => ({ ms: ms + 2600 }));
    }
    const callees = [index, cache].flatMap((each) =>
      each ? { name: each.name, type: "remote", load: each.calls.load } : [],
    );
    const type = "AWS::ECS::Fargate";
    account.world.xray.addService({ name, type, load: calls.load, calls: callees });
    return {
      ...{
        form: "sentence",
        clue: `${team} finder has been crawling for a while, pages take ages`,
      },
      ...{ cause: [/product-index/], symptom: /slow|response ?time/i },
    };
  },

  "dead letters from a consumer that hangs on a mail server": (stage) => {
    const { account, team, onset } = stage;
    const mailer = addFunction(stage, "mailer", { runtime: "java" });
    const opening: Call["lines"] = [["INFO", "Opening SMTP session to smtp.relay.example:587"]];
    mailer.calls.affect(0, 1, { lines: [...opening, ["INFO", "Message accepted"]] });
    mailer.calls.affect(onset, 0.85, {
      ...{ outcome: "timeout", failure: undefined, ms: TIMEOUT_MS, lines: opening },
    });
    mailer.deploy(onset + 15 * MINUTE);
    const deadLetters = { since: onset + 5 * MINUTE, perMinute: 0.8 };
    addQueue(account, `${team}-outbound`, mailer, { deadLetters });
    const depth = queueMetric(`${team}-outbound-dlq`, "ApproximateNumberOfMessagesVisible");
    const alarm = account.alarm("DLQ not empty - mail", depth, onset);
    return {
      ...{ form: "SNS", clue: ALARM_CLUES.SNS?.(alarm) ?? "" },
      ...{ cause: [/time[sd]? ?out/i, /smtp/i], symptom: /time[sd]? ?out|dead.letter/i },
    };
  },

  "a 500's headers, from a handler that catches what its deploy broke": (stage) => {
    const { account, team, onset } = stage;
    const handler = addFunction(stage, "profile-api", { runtime: "dotnet" });
    const version = handler.deploy(onset - 30_000);
    const message = "String '31/12/1990' was not recognized as a valid DateTime.";
    const failure = { type: "System.FormatException", message };
    handler.calls.affect(onset, 0.4, { outcome: "handled", failure });
    addApi(account, `${team}-profiles`, handler);
    const [id, start] = [account.random.uuid(), account.ago(6)];
    const lines: Call["lines"] = [["INFO", `PUT /me apiRequestId=${id}`]];
    handler.calls.add({ start, outcome: "handled", failure, lines });
    const clue = `< HTTP/2 500
< date: ${new Date(start).toUTCString()}
< content-type: application/json
< x-amzn-requestid: ${id}
< x-amz-apigw-id: Qm3xPHd2IAMEc7w=
{"message":"Something went wrong"}`;
    return {
      ...{ form: "headers", clue, cause: [/valid DateTime/], symptom: /500/ },
      change: RegExp(`version ${version}`),
    };
  },

  "a Catch that skips the tax step since a deploy": (stage) => {
    const { account, team, onset } = stage;
    const step = addFunction(stage, "add-vat", { runtime: "node", perMinute: 1 });
    const version = step.deploy(onset - 10_000);
    const failure = { type: "ReferenceError", message: "vatTable is not defined" };
    step.calls.affect(onset, 1, { outcome: "threw", failure });
    const Catch = [{ ErrorEquals: ["States.ALL"], ResultPath: "$.skipped", Next: "Send" }];
    const States = {
      AddVat: { Type: "Task", Resource: step.arn, Catch, Next: "Send" },
      Send: { Type: "Pass", End: true },
    };
    const { store } = account.world.aws.sfn;
    const name = `${team}-invoice-flow`;
    const machine = store.addMachine(name, { definition: { StartAt: "AddVat", States } });
    for (const call of recentCalls(account, step)) {
      const { type: errorType, message: errorMessage } = call.failure ?? {};
      const history = new History(call.start - 30);
      history.add("ExecutionStarted", { input: "{}" });
      history.add("TaskStateEntered", { name: "AddVat", input: "{}" });
      history.add("LambdaFunctionScheduled", { resource: step.arn, input: "{}" });
      history.add("LambdaFunctionStarted");
      history.time = call.start + call.ms + 30;
      const cause = JSON.stringify({ errorType, errorMessage, trace: [] });
      if (errorType) history.add("LambdaFunctionFailed", { error: errorType, cause });
      else history.add("LambdaFunctionSucceeded", { output: "{}" });
      history.add("TaskStateExited", { name: "AddVat", output: "{}" });
      history.add("PassStateEntered", { name: "Send", input: "{}" });
      history.add("PassStateExited", { name: "Send", output: "{}" });
      history.add("ExecutionSucceeded", { output: "{}" });
      store.addExecution(machine, step.calls.idOf(call), { events: history.events });
    }
    addMachineMetrics(account, machine, step, true);
    return {
      ...{ form: "sentence", clue: `Finance says invoices from ${name} go out without VAT` },
      ...{ cause: [/vatTable/], symptom: /caught/i, change: RegExp(`version ${version}`) },
    };
  },

  "a correlation id, from a gateway to a database that is read-only": (stage) => {
    const { account, team, onset } = stage;
    const gateway = new EcsService(account, `${team}-bff`, { runtime: "node" });
    const writer = new EcsService(account, "address-book", { runtime: "python" });
    const answered = { type: "UpstreamError", message: "address-book responded 500" };
    const readOnly = {
      type: "psycopg2.errors.ReadOnlySqlTransaction",
      message: "cannot execute UPDATE in a read-only transaction",
    };
    gateway.calls.affect(onset, 0.3, { outcome: "handled", failure: answered });
    writer.calls.affect(onset, 0.3, { outcome: "handled", failure: readOnly });
    const [id, start] = ["01JGB7Q2M4X8ZK5T9RWCE3NH6D", account.ago(14)];
    gateway.calls.add({ id, start, ms: 140, outcome: "handled", failure: answered });
    writer.calls.add({ id, start: start + 30, ms: 70, outcome: "handled", failure: readOnly });
    return {
      form: "id in a sentence",
      clue: `Customer can't save her address. The error page says "Reference: ${id}"`,
      ...{ cause: [/read-only transaction/], symptom: /responded 500/ },
    };
  },

  "a function fails because the service it calls was deployed": (stage) => {
    const { account, onset } = stage;
    const caller = addFunction(stage, "quote-builder", { runtime: "python" });
    const rates = new EcsService(
      account,
      "fx-rates",
      { runtime: "java" },
      { time: onset - MINUTE },
    );
    caller.deploy(onset - 400 * MINUTE);
    const message = "No enum constant com.shop.fx.Currency.eur";
    const failure = { type: "java.lang.IllegalArgumentException", message };
    rates.calls.affect(onset, 0.7, { outcome: "handled", failure });
    const refused = {
      type: "HTTPError",
      message: "500 Server Error: Internal Server Error for url: http://fx-rates.internal/v1/rate",
    };
    caller.calls.affect(onset, 0.7, { outcome: "threw", failure: refused });
    const callee = { name: rates.name, type: "AWS::ECS::Fargate", load: rates.calls.load };
    account.world.xray.addService(caller.node([callee]));
    return {
      ...{ form: "name", clue: caller.name, cause: [/No enum constant/] },
      ...{ symptom: /500 Server Error|fx-rates/, change: /fx-rates:\w/ },
    };
  },

  "a healthy function that has always refused a few uploads": (stage) => {
    const { name, calls } = addFunction(stage, "avatars", { runtime: "python" });
    const failure = { type: "UnidentifiedImageError", message: "cannot identify image file" };
    calls.affect(0, 0.05, { outcome: "threw", failure });
    return { form: "name", clue: name, cause: null };
  },

  "a healthy service, deployed today, whose clients hang up": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-feed`, { runtime: "java" }, { time: onset });
    const failure = { type: "java.io.IOException", message: "Connection reset by peer" };
    service.calls.affect(0, 0.03, { outcome: "handled", failure });
    return { form: "name", clue: service.name, cause: null };
  },

  "a healthy consumer that logs an error for each duplicate": (stage) => {
    const { account, team, onset } = stage;
    const consumer = addFunction(stage, "points", { runtime: "node" });
    const duplicate = "ConditionalCheckFailedException: The conditional request failed";
    consumer.calls.affect(0, 0.12, { lines: [["ERROR", `skipping duplicate: ${duplicate}`]] });
    consumer.deploy(onset);
    addQueue(account, `${team}-purchases`, consumer);
    const clue = `Handing over my shift. Is anything wrong with ${consumer.name}?`;
    return { form: "sentence", clue, cause: null };
  },
};

export const EVERYDAY = staged(SCRIPTS, FIRST_SEED);
