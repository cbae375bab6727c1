// Incidents in the log formats of common frameworks, as other monitors and people report them.
import { MINUTE } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "../aws/json-protocol.ts";
import { addFunction } from "./generated/causes.ts";
import { EcsService } from "./generated/ecs-service.ts";
import { addQueue } from "./generated/resources.ts";
import type { Call } from "./generated/workload.ts";
import { type OneOff, staged } from "./one-offs.ts";

const FIRST_SEED = 151;

/** The effect of a call that ends so, and prints these lines as they are. */
function printing(outcome: Call["outcome"], write: (time: string) => (string | object)[]) {
  return ({ start }: Call): Partial<Call> => ({
    ...{ outcome, failure: undefined },
    lines: write(new Date(start).toISOString()).map((line) =>
      typeof line === "string" ? line : JSON.stringify(line),
    ),
  });
}

function railsFatal(time: string, heading: string, frame: string): string[] {
  return [`F, [${time.slice(0, -1)}000 #7] FATAL -- :`, heading, frame];
}

/** Rails logs each request for an unknown path as fatal, and answers 404. */
const SCANNED = printing("ok", (time) =>
  railsFatal(
    time,
    'ActionController::RoutingError (No route matches [GET] "/wp-login.php"):',
    "actionpack (7.1.3) lib/action_dispatch/middleware/debug_exceptions.rb:33:in `call'",
  ),
);

function pinoError(time: string, msg: string, type: string, message: string): object {
  const stack = `${type}: ${message}\n    at async handle (/app/dist/routes.js:88:17)`;
  return { level: 50, time: Date.parse(time), pid: 1, err: { type, message, stack }, msg };
}

const SCRIPTS: Record<string, OneOff> = {
  "Rails runs out of database connections, amid a scanner's 404s": ({ account, team, onset }) => {
    const { name, calls } = new EcsService(account, `${team}-portal`, { runtime: "python" });
    const refused = printing("handled", (time) =>
      railsFatal(
        time,
        "ActiveRecord::ConnectionNotEstablished (connection to server at 10.0.4.12, port 5432 failed: FATAL:  sorry, too many clients already):",
        "app/controllers/accounts_controller.rb:14:in `show'",
      ),
    );
    calls.affect(0, 0.45, SCANNED);
    calls.affect(onset, 0.25, refused);
    const clue = `[Triggered] Service ${name} has a high error rate on env:prod
sum(last_10m):sum:trace.rack.request.errors{env:prod,service:${name}}.as_count() / sum:trace.rack.request.hits{env:prod,service:${name}}.as_count() > 0.05
Metric value: 0.24 @pagerduty-${team}`;
    return { form: "Datadog", clue, cause: [/too many clients/], symptom: /5xx/i };
  },

  "a Go function is given a queue that does not exist": (stage) => {
    const { account, team, onset } = stage;
    const relay = addFunction(stage, "relay", { runtime: "java" });
    const sendingTo = (queue: string) => ({
      Runtime: "provided.al2023",
      Environment: {
        Variables: { OUTBOX_URL: `https://sqs.us-east-1.amazonaws.com/${ACCOUNT}/${queue}` },
      },
    });
    relay.configure(account.ago(8000), sendingTo(`${team}-outbox`));
    relay.configure(onset, sendingTo(`${team}-outbx`));
    const errorMessage =
      "publish: operation error SQS: SendMessage, https response error StatusCode: 400, AWS.SimpleQueueService.NonExistentQueue: The specified queue does not exist.";
    const returned = printing("threw", (time) => [
      `${time.slice(0, 19).replaceAll("-", "/").replace("T", " ")} ${JSON.stringify({ errorMessage, errorType: "wrapError" })}`,
    ]);
    relay.calls.affect(onset, 1, returned);
    account.alarm("Outbox relay failing (prod)", relay.metric("Errors"), onset);
    const clue =
      "Splunk On-Call: Incident #2210 CRITICAL Outbox relay failing (prod). Reply 41 to ack, 42 to resolve";
    return { form: "pager", clue, cause: [/queue does not exist/], change: /OUTBOX_URL/ };
  },

  "a Spring deploy leaks connections, under an alarm on latency": ({ account, team, onset }) => {
    const rollout = { time: onset - 7 * MINUTE };
    const service = new EcsService(account, `${team}-booking`, { runtime: "java" }, rollout);
    const starved = printing("handled", (time) => [
      `${time} ERROR 1 --- [nio-8080-exec-4] o.a.c.c.C.[.[.[/].[dispatcherServlet]    : Servlet.service() for servlet [dispatcherServlet] in context with path [] threw exception`,
      "org.springframework.transaction.CannotCreateTransactionException: Could not open JPA EntityManager for transaction",
      "\tat org.springframework.orm.jpa.JpaTransactionManager.doBegin(JpaTransactionManager.java:466)",
      "\tat com.shop.booking.SlotService.hold(SlotService.java:71)",
      "Caused by: java.sql.SQLTransientConnectionException: HikariPool-1 - Connection is not available, request timed out after 30000ms.",
      "\tat com.zaxxer.hikari.pool.HikariPool.getConnection(HikariPool.java:181)",
      "\t... 54 common frames omitted",
    ]);
    service.calls.affect(onset, 0.6, (call) => ({ ...starved(call), ms: 30_010 }));
    const latency = service.metric("TargetResponseTime", { statistic: "Maximum", threshold: 2 });
    const { alarmName } = account.alarm(`${team}/latency/page`, latency, onset);
    return {
      ...{ form: "Slack", clue: `:red_circle: *${alarmName}* is firing, can someone look?` },
      ...{ cause: [/HikariPool/], symptom: /slow|response ?time|EntityManager/i },
      change: RegExp(`${service.name}:\\w`),
    };
  },

  "a .NET deploy that lacks a setting keeps crashing": ({ account, team, onset }) => {
    const stops = {
      ...{ stopCode: "EssentialContainerExited", containers: [{ name: "app", exitCode: 139 }] },
      stoppedReason: "Essential container in task exited",
    };
    const [traffic, rollout] = [{ runtime: "dotnet" } as const, { time: onset, stops }];
    const service = new EcsService(account, `${team}-payments`, traffic, rollout);
    const lines = [
      "Unhandled exception. Microsoft.Extensions.Options.OptionsValidationException: Psp:SigningKey is required",
      "   at Microsoft.Extensions.Options.OptionsFactory`1.Create(String name)",
      "   at Shop.Payments.Reconciler.ExecuteAsync(CancellationToken token) in /src/Reconciler.cs:line 27",
    ];
    for (let stop = onset + 6 * MINUTE; stop < account.now; stop += 6 * MINUTE) {
      service.calls.add({ start: stop - 1500, outcome: "handled", lines });
    }
    service.calls.affect(onset, 0.2, { outcome: "timeout" });
    const hosts = service.metric("UnHealthyHostCount", { statistic: "Maximum" });
    account.alarm(`${team}-unhealthy-hosts`, hosts, onset);
    const clue = `targets in ${service.name}-tg keep going unhealthy`;
    return {
      ...{ form: "target group", clue, cause: [/SigningKey/], symptom: /unhealthy|exit|stop/i },
      change: RegExp(`${service.name}:\\w`),
    };
  },

  "a disabled key, two services down, in pino's logs": ({ account, team, onset }) => {
    const front = new EcsService(account, `${team}-frontend`, { runtime: "node" });
    const signer = new EcsService(account, "token-signer", { runtime: "node" });
    const keyId = account.random.uuid();
    const key = `arn:aws:kms:us-east-1:${ACCOUNT}:key/${keyId}`;
    account.record(onset - 20_000, "kms:DisableKey", { keyId }, [keyId, key]);
    const failing = (msg: string, type: string, message: string) =>
      printing("handled", (time) => [pinoError(time, msg, type, message)]);
    const answer = `Request failed with status code 500: POST http://${signer.name}.prod.local:8080/v1/sign`;
    signer.calls.affect(
      onset,
      1,
      failing("cannot sign", "DisabledException", `${key} is disabled.`),
    );
    front.calls.affect(onset, 0.7, failing("request errored", "HTTPError", answer));
    const errors = front.metric("HTTPCode_Target_5XX_Count");
    const { alarmName } = account.alarm("Sign-in errors", errors, onset);
    return {
      ...{ form: "pager", clue: `PagerDuty ALRT #7731 on Storefront: ${alarmName}. Reply 4:Ack` },
      ...{ cause: [/is disabled/], symptom: /status code 500|5xx/i, change: /DisableKey/ },
    };
  },

  "one record blocks a Kinesis shard": (stage) => {
    const { account, team, onset } = stage;
    const reader = addFunction(stage, "clickstream", { runtime: "python" });
    const { lambda, cloudWatch } = account.world;
    const stream = `arn:aws:kinesis:us-east-1:${ACCOUNT}:stream/${team}-clicks`;
    lambda.trigger(`${reader.name}:live`, stream, {
      ...{ MaximumRetryAttempts: -1, BisectBatchOnFunctionError: false },
      LastProcessingResult: "PROBLEM: Function call failed",
    });
    const message = "'utf-8' codec can't decode byte 0x8b in position 1: invalid start byte";
    const failure = { type: "UnicodeDecodeError", message };
    for (let start = onset; start < account.now; start += MINUTE) {
      reader.calls.add({ start, outcome: "threw", failure });
    }
    const IteratorAge = (minute: number): number => Math.max(400, minute - onset);
    cloudWatch.addMetrics("AWS/Lambda", { FunctionName: reader.name }, { IteratorAge });
    const age = reader.metric("IteratorAge", { statistic: "Maximum", threshold: 300_000 });
    account.alarm("analytics-lag", age, onset);
    const clue = "dashboards are stale and analytics-lag is red";
    return { form: "sentence", clue, cause: [/can't decode/], symptom: /iterator|behind/i };
  },

  "a Java function's heap no longer fits": (stage) => {
    const { account, onset } = stage;
    const statements = addFunction(stage, "statements", { runtime: "java" });
    statements.configure(account.ago(9000), { MemorySize: 3008 });
    statements.deploy(onset - 200 * MINUTE);
    statements.configure(onset, { MemorySize: 1024 });
    const failure = { type: "java.lang.OutOfMemoryError", message: "Java heap space" };
    statements.calls.affect(onset, 0.2, { outcome: "threw", failure, ms: 6000 });
    const clue = `https://us-east-1.console.aws.amazon.com/lambda/home?region=us-east-1#/functions/${statements.name}?tab=monitoring`;
    return { form: "function link", clue, cause: [/heap space/], change: /3008.{1,40}1024/ };
  },

  "a timeout set below what the work takes": (stage) => {
    const { account, onset } = stage;
    const quotes = addFunction(stage, "quotes", { runtime: "python", usualMs: 3200 });
    quotes.configure(onset, { Timeout: 3 });
    quotes.calls.affect(onset, 1, ({ ms }) => (ms > 3000 ? { outcome: "timeout", ms: 3000 } : {}));
    const [id, start] = [account.random.uuid(), account.ago(9)];
    quotes.calls.add({ id, start, outcome: "timeout", ms: 3000 });
    const clue = `the app got this back: {"errorType":"Sandbox.Timedout","errorMessage":"RequestId: ${id} Error: Task timed out after 3.00 seconds"}`;
    return {
      form: "error body",
      clue,
      cause: [/time[sd]? ?out/i],
      change: /timeout.{1,20}10.{1,20}3/i,
    };
  },

  "a backfill takes all of the account's concurrency": (stage) => {
    const { account, onset } = stage;
    const login = addFunction(stage, "login", { perMinute: 12 });
    const backfill = addFunction({ ...stage, team: "data" }, "backfill", { perMinute: 1 });
    login.calls.affect(onset, 0.5, { outcome: "throttled" });
    const stepping = (before: number, after: number) => (minute: number) =>
      minute < onset ? before : after;
    const { cloudWatch } = account.world;
    const all = stepping(40, 1000);
    const ofAccount = { ConcurrentExecutions: all, UnreservedConcurrentExecutions: all };
    cloudWatch.addMetrics("AWS/Lambda", {}, { ...ofAccount, ClaimedAccountConcurrency: all });
    const ofBackfill = { ConcurrentExecutions: stepping(1, 968), Invocations: stepping(1, 7200) };
    cloudWatch.addMetrics("AWS/Lambda", { FunctionName: backfill.name }, ofBackfill);
    const clue = `[FIRING:1] LambdaThrottles (${login.name} us-east-1 warning)
Labels: alertname=LambdaThrottles, dimension_FunctionName=${login.name}, job=yace`;
    return { form: "Grafana", clue, cause: [/account/i, /data-backfill/], symptom: /throttl/i };
  },

  "a bucket's policy shuts a function out, after a harmless deploy": (stage) => {
    const { account, team, onset } = stage;
    const uploader = addFunction(stage, "receipts", { runtime: "python" });
    const bucketName = "acme-finance-documents";
    uploader.deploy(onset - 50 * MINUTE);
    account.record(onset - 15_000, "s3:PutBucketPolicy", { bucketName }, [bucketName]);
    account.record(onset - 5000, "s3:PutBucketPolicy", { bucketName: "acme-web-assets" });
    const message = `An error occurred (AccessDenied) when calling the PutObject operation: User: arn:aws:sts::${ACCOUNT}:assumed-role/${uploader.name}-role/${uploader.name} is not authorized to perform: s3:PutObject on resource: "arn:aws:s3:::${bucketName}/receipts/r.pdf" with an explicit deny in a resource-based policy`;
    uploader.calls.affect(onset, 1, {
      outcome: "threw",
      failure: { type: "ClientError", message },
    });
    const clue = `[Sentry] New issue in ${team}: ClientError app in handler. environment: production, server_name: 169.254.41.5, transaction: ${uploader.name}`;
    return {
      ...{ form: "Sentry", clue, cause: [/AccessDenied|not authorized/] },
      change: /^(?!.*web-assets).*PutBucketPolicy/,
    };
  },

  "a partner's rate limit, logged only as warnings": (stage) => {
    const { account, team, onset } = stage;
    const pusher = addFunction(stage, "crm-push", { runtime: "java" });
    const limited = printing("handled", (time) => [
      `time=${time} level=WARN msg="returning message to the queue" host=api.crm.example status=429 err="daily request quota exceeded"`,
    ]);
    pusher.calls.affect(0, 0.3, { lines: [["WARN", "field 'fax' is deprecated"]] });
    pusher.calls.affect(onset, 0.95, limited);
    const trigger = { FunctionResponseTypes: ["ReportBatchItemFailures"] };
    const backlog = { since: onset, perMinute: 6 };
    addQueue(account, `${team}-contacts`, pusher, { backlog, trigger });
    const clue = `[Warn on {queuename:${team}-contacts}] Queue is falling behind
avg(last_15m):max:aws.sqs.approximate_age_of_oldest_message{env:prod} by {queuename} > 900`;
    return { form: "Datadog", clue, cause: [/quota exceeded/], symptom: /back|oldest|batch/i };
  },

  "a service scaled to nothing by mistake": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-mobile-api`);
    const cluster = account.world.ecs.addCluster();
    const { fields = {} } = cluster.services.find(({ name }) => name === service.name) ?? {};
    const counts = { desiredCount: 0, runningCount: 0 };
    const message = `(service ${service.name}) has stopped 2 running tasks.`;
    Object.assign(fields, counts, { events: [{ createdAt: new Date(onset), message }] });
    for (const deployment of [fields.deployments].flat()) Object.assign(deployment ?? {}, counts);
    cluster.tasks = cluster.tasks.filter(({ group }) => group !== `service:${service.name}`);
    const request = { cluster: "prod", service: service.name, desiredCount: 0 };
    account.record(onset - 30_000, "ecs:UpdateService", request);
    service.calls.affect(onset, 1, { outcome: "timeout", ms: 1 });
    // A request that finds no target is counted only as the balancer's error.
    const { namespace, dimensions } = service.metric("RequestCount");
    account.world.cloudWatch.addMetrics(namespace, dimensions, {
      RequestCount: service.calls.count("ok"),
      HealthyHostCount: (minute) => (minute < onset ? 2 : 0),
    });
    account.alarm("edge-503s", service.metric("HTTPCode_ELB_5XX_Count"), onset);
    return {
      ...{ form: "what is broken?", clue: "anything on fire right now?" },
      cause: [/desired\W?count\W+0|scaled (?:down |in )?to (?:0|zero)|wants (?:0|no)|0 desired/i],
      ...{ symptom: /5xx/i, change: /desiredCount/i },
    };
  },

  "a business metric's alarm, over a function with Powertools' logs": (stage) => {
    const { account, onset } = stage;
    const charge = addFunction(stage, "charge", { runtime: "python" });
    const declined = printing("handled", (timestamp) => [
      {
        ...{ level: "ERROR", location: "charge:64", message: "Charge failed", timestamp },
        ...{ service: charge.name, exception_name: "AuthenticationError" },
        exception:
          'Traceback (most recent call last):\n  File "/var/task/app.py", line 61, in charge\n    psp.create(order)\npsp.error.AuthenticationError: Expired API Key provided',
      },
    ]);
    const turnedDown = printing("ok", (timestamp) => [
      { level: "WARNING", location: "charge:58", message: "Card declined", timestamp },
    ]);
    charge.calls.affect(0, 0.1, turnedDown);
    charge.calls.affect(onset, 1, declined);
    const [namespace, dimensions] = ["Shop/Payments", { service: charge.name }];
    const ChargeFailed = charge.calls.count("handled");
    account.world.cloudWatch.addMetrics(namespace, dimensions, { ChargeFailed });
    const metric = { namespace, dimensions, name: "ChargeFailed" };
    const clue = account.alarm("revenue-at-risk", metric, onset).alarmName;
    return { form: "alarm name", clue, cause: [/Expired API Key/], symptom: /Charge ?Failed/i };
  },

  "one response's request id, in Serilog's compact logs": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-accounts`, { runtime: "dotnet" });
    const RequestId = account.random.hex(32);
    const entry = {
      ...{ "@t": new Date(onset).toISOString(), "@l": "Error", RequestId },
      "@mt": "An unhandled exception has occurred while executing the request.",
      "@x": "Microsoft.EntityFrameworkCore.DbUpdateException: An error occurred while saving the entity changes. See the inner exception for details.\n ---> Microsoft.Data.SqlClient.SqlException (0x80131904): String or binary data would be truncated in column 'Surname'.\n   at Microsoft.Data.SqlClient.SqlConnection.OnError(SqlException exception)\n   --- End of inner exception stack trace ---\n   at Shop.Accounts.Save(Account account) in /src/Accounts.cs:line 40",
    };
    service.calls.add({ start: onset, outcome: "handled", lines: [JSON.stringify(entry)] });
    const clue = `HTTP/1.1 500 Internal Server Error
Date: ${new Date(onset).toUTCString()}
Server: Kestrel
X-Request-ID: ${RequestId}
Content-Length: 0`;
    return {
      ...{ form: "headers", clue, cause: [/would be truncated/] },
      ...{ symptom: /unhandled|saving the entity/i, onset: undefined },
    };
  },

  "a healthy Rails service, just deployed and always scanned": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-shop`, { runtime: "python" }, { time: onset });
    service.calls.affect(0, 0.3, SCANNED);
    return { form: "sentence", clue: `we just shipped ${service.name}, is it ok?`, cause: null };
  },

  "a healthy function in a sale, whose retries succeed": (stage) => {
    const { account, onset } = stage;
    const { name, calls } = addFunction(stage, "vouchers", { runtime: "node" });
    calls.affect(0, 1, { lines: [["INFO", "batch done failed=0 errors=0"]] });
    calls.affect(0, 0.1, { lines: [["WARN", "ECONNRESET from the cache, retry 1 succeeded"]] });
    for (let start = onset; start < account.now; start += 4000) calls.add({ start });
    const clue = `[Triggered] Anomalous aws.lambda.invocations on functionname:${name}`;
    return { form: "Datadog", clue, cause: null };
  },
};

export const ON_CALL = staged(SCRIPTS, FIRST_SEED);
