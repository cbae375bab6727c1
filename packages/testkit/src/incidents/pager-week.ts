// A week of pages and questions: twelve broken accounts, then six healthy ones.
// The labels are model-labelled.
import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "../aws/json-protocol.ts";
import { History } from "./executions.ts";
import { addFunction } from "./generated/causes.ts";
import { ALARM_CLUES } from "./generated/clues.ts";
import { EcsService } from "./generated/ecs-service.ts";
import { LambdaFunction } from "./generated/lambda-function.ts";
import { addApi, addQueue, queueMetric } from "./generated/resources.ts";
import { type OneOff, staged } from "./one-offs.ts";

const FIRST_SEED = 501;
const RULES = `arn:aws:events:us-east-1:${ACCOUNT}:rule`;

const SCRIPTS: Record<string, OneOff> = {
  "a security group no longer lets a service reach Redis": ({ account, team, onset }) => {
    const service = new EcsService(account, `${team}-sessions`, { runtime: "python" });
    const groupId = "sg-0b71c4e92d5a3f608";
    const ipPermissions = { items: [{ ipProtocol: "tcp", fromPort: 6379, toPort: 6379 }] };
    const request = { groupId, ipPermissions };
    account.record(onset - 40_000, "ec2:RevokeSecurityGroupIngress", request, [groupId]);
    const message = "Error 110 connecting to cache.prod.internal:6379. Connection timed out.";
    const failure = { type: "redis.exceptions.ConnectionError", message };
    service.calls.affect(onset, 0.8, { outcome: "handled", failure, ms: 5020 });
    const alarm = account.alarm("prod-web-5xx", service.metric("HTTPCode_Target_5XX_Count"), onset);
    const clue = ALARM_CLUES["alarm link"]?.(alarm) ?? "";
    const cause = [/redis|6379|SecurityGroup/i];
    return { form: "alarm link", clue, cause, symptom: /5xx/i, change: /RevokeSecurityGroup/ };
  },

  "an hourly upload has met a new host key since yesterday": ({ account, team }) => {
    const job = new LambdaFunction(account, `${team}-bank-file`, { runtime: "java", perMinute: 0 });
    account.world.lambda.permit(`${job.name}:live`, `${RULES}/${job.name}-hourly`);
    const onset = account.ago(27 * 60 + 20);
    const message = "HostKey has been changed: sftp.bank.example";
    const failure = { type: "com.jcraft.jsch.JSchException", message };
    for (let due = onset - 7 * DAY; due < account.now; due += HOUR) {
      if (due < onset) job.calls.add({ start: due, ms: 4200, lines: [["INFO", "file uploaded"]] });
      // Lambda tries a failed asynchronous invocation twice more, under the same id.
      const failed = { id: account.random.uuid(), ms: 900, outcome: "threw", failure } as const;
      for (const wait of due < onset ? [] : [0, 1, 3]) {
        job.calls.add({ ...failed, start: due + wait * MINUTE });
      }
    }
    const clue = `The bank says it has had no files from us since yesterday. ${job.name} sends them`;
    return { form: "sentence", clue, onset, cause: [/HostKey/] };
  },

  "a service runs out of CPU under four times its traffic": ({ account, team, onset }) => {
    const traffic = { runtime: "node", perMinute: 20, usualMs: 150 } as const;
    const service = new EcsService(account, `${team}-storefront`, traffic);
    const { name, calls } = service;
    const [slow, usual, spent] = [account.around(3200), account.around(32), account.around(105)];
    calls.affect(onset, 1, ({ start }) => ({ ms: Math.round(slow(start)) }));
    for (let start = onset; start < account.now; start += 1000) {
      calls.add({ start, ms: Math.round(slow(start)) });
    }
    const CPUUtilization = (time: number) =>
      time < onset ? usual(time) : Math.min(100, spent(time));
    const dimensions = { ClusterName: "prod", ServiceName: name };
    account.world.cloudWatch.addMetrics("AWS/ECS", dimensions, { CPUUtilization });
    const latency = service.metric("TargetResponseTime", { statistic: "Maximum", threshold: 2 });
    const clue = ALARM_CLUES.Slack?.(account.alarm("Storefront latency", latency, onset)) ?? "";
    const cause = [/\bCPU|traffic|surge|requests? ?(?:count )?(?:rose|grew)/i];
    return { form: "Slack", clue, cause, symptom: /slow|response ?time/i };
  },

  "a queue backs up once its mapping may run only two at a time": (stage) => {
    const { account, team, onset } = stage;
    const traffic = { runtime: "dotnet", perMinute: 0, usualMs: 6000 } as const;
    const packer = addFunction(stage, "packer", traffic);
    for (let start = account.ago(2 * 1440); start < account.now; ) {
      packer.calls.add({ start, ms: account.random.int(5600, 6000) });
      start += start < onset ? 2000 : 3000;
    }
    const [QueueName, uUID] = [`${team}-parcels`, account.random.uuid()];
    const capped = { ScalingConfig: { MaximumConcurrency: 2 }, LastModified: onset / 1000 };
    const trigger = { ...capped, UUID: uUID, BatchSize: 1 };
    addQueue(account, QueueName, packer, { backlog: { since: onset, perMinute: 10 }, trigger });
    const series = {
      NumberOfMessagesSent: () => 30,
      ApproximateAgeOfOldestMessage: (time: number) => Math.max(0, time - onset) / 3000,
    };
    account.world.cloudWatch.addMetrics("AWS/SQS", { QueueName }, series);
    const scalingConfig = { maximumConcurrency: 2 };
    const request = { uUID, functionName: `${packer.arn}:live`, scalingConfig };
    account.record(onset - 10_000, "lambda:UpdateEventSourceMapping20150331", request);
    const age = queueMetric(QueueName, "ApproximateAgeOfOldestMessage", 300);
    const clue = ALARM_CLUES.Datadog?.(account.alarm("parcels-late", age, onset)) ?? "";
    const change = /max\w*\W?concurrency|UpdateEventSourceMapping/i;
    return { form: "Datadog", clue, cause: [change], symptom: /back|oldest/i, change };
  },

  "a migration drops a column that a service still reads": ({ account, team, onset }) => {
    const { name, calls } = new EcsService(account, `${team}-history`, { runtime: "dotnet" });
    const request = { cluster: "prod", taskDefinition: `${team}-migrate:31` };
    account.record(onset - 50_000, "ecs:RunTask", request);
    const message = "42703: column o.legacy_ref does not exist";
    const failure = { type: "Npgsql.PostgresException", message };
    calls.affect(onset, 0.3, { outcome: "handled", failure });
    const clue = `Ticket 8841: "past purchases page shows Something went wrong", 14 customers so far. That page is served by ${name}.`;
    return { form: "ticket", clue, cause: [/legacy_ref/], symptom: /5xx/i };
  },

  "a bucket stops telling a function about uploads": (stage) => {
    const { account, team, onset } = stage;
    const { name, calls } = addFunction(stage, "virus-scan", { runtime: "python", perMinute: 3 });
    const bucketName = `acme-${team}-uploads`;
    account.world.lambda.permit(`${name}:live`, `arn:aws:s3:::${bucketName}`);
    const request = { bucketName, notification: "", NotificationConfiguration: {} };
    account.record(onset - 5000, "s3:PutBucketNotification", request, [bucketName]);
    calls.affect(onset, 1, { outcome: "absent" });
    const clue = `uploads are stuck on "scanning" and I see no errors from ${name}`;
    const symptom = /invo[ck]|silen|no calls/i;
    return { form: "sentence", clue, cause: [/notification/i], symptom, change: /PutBucketNotif/ };
  },

  "a deploy makes a step's result too large for its state machine": (stage) => {
    const { account, team, onset } = stage;
    const traffic = { runtime: "node", perMinute: 0.4 } as const;
    const step = new LambdaFunction(account, `${team}-list-lines`, traffic);
    const version = step.deploy(onset - 15_000);
    const States = { ListLines: { Type: "Task", Resource: step.arn, End: true } };
    const { store } = account.world.aws.sfn;
    const definition = { StartAt: "ListLines", States };
    const StateMachineArn = store.addMachine(`${team}-statement-run`, { definition });
    const cause = `The state/task '${step.arn}' returned a result with a size exceeding the maximum number of bytes service limit.`;
    let clue = "";
    for (const call of step.calls.logged()) {
      const history = new History(call.start - 30);
      history.add("ExecutionStarted", { input: "{}" });
      history.add("TaskStateEntered", { name: "ListLines", input: "{}" });
      history.add("LambdaFunctionScheduled", { resource: step.arn, input: "{}" });
      history.add("LambdaFunctionStarted");
      history.time = call.start + call.ms + 30;
      if (call.start < onset) {
        history.add("LambdaFunctionSucceeded", { output: "{}" });
        history.add("TaskStateExited", { name: "ListLines", output: "{}" });
        history.add("ExecutionSucceeded", { output: "{}" });
      } else {
        history.add("LambdaFunctionFailed", { error: "States.DataLimitExceeded", cause });
        history.add("ExecutionFailed", { error: "States.DataLimitExceeded", cause });
      }
      clue = store.addExecution(StateMachineArn, step.calls.idOf(call), { events: history.events });
    }
    const ended = (hasFailed: boolean) => (minute: number) =>
      step.calls.callsIn(minute).filter(({ start }) => start >= onset === hasFailed).length;
    const ends = { ExecutionsFailed: ended(true), ExecutionsSucceeded: ended(false) };
    const series = { ExecutionsStarted: step.calls.total, ...ends };
    account.world.cloudWatch.addMetrics("AWS/States", { StateMachineArn }, series);
    const truth = { cause: [/DataLimitExceeded|size exceeding/], symptom: /executions? ?failed/i };
    return { form: "execution ARN", clue, ...truth, change: RegExp(`version ${version}`) };
  },

  "Bedrock throttles the handler of an API": (stage) => {
    const { account, team, onset } = stage;
    const traffic = { runtime: "python", perMinute: 14, usualMs: 2400 } as const;
    const handler = addFunction(stage, "assistant", traffic);
    const message =
      "An error occurred (ThrottlingException) when calling the Converse operation (reached max retries: 4): Too many tokens, please wait before trying again.";
    const failure = { type: "ThrottlingException", message };
    handler.calls.affect(onset, 0.35, { outcome: "threw", failure, ms: 7400 });
    const errors = { ...addApi(account, `${team}-chat`, handler), threshold: 1 };
    const clue = ALARM_CLUES.PagerDuty?.(account.alarm("Chat API 5XX", errors, onset)) ?? "";
    return { form: "PagerDuty", clue, cause: [/Too many tokens|Converse/], symptom: /5xx/i };
  },

  "a queue's ECS worker waits on a database lock": ({ account, team, onset }) => {
    const worker = new EcsService(account, `${team}-postings-worker`, { runtime: "java" });
    const { sqs, ecs, cloudWatch } = account.world;
    const message = "Lock wait timeout exceeded; try restarting transaction";
    const type = "com.mysql.cj.jdbc.exceptions.MySQLTransactionRollbackException";
    worker.calls.affect(onset, 0.9, { outcome: "handled", failure: { type, message }, ms: 50_000 });
    const QueueName = `${team}-postings`;
    const waited = (minute: number): number => Math.max(0, minute - onset);
    const depth = (minute: number): number =>
      minute < onset ? 0 : depth(minute - MINUTE) + (worker.calls.failed(minute) ?? 0);
    const series = {
      ApproximateNumberOfMessagesVisible: depth,
      ApproximateAgeOfOldestMessage: (minute: number) => Math.round(waited(minute) / 1000),
      NumberOfMessagesSent: worker.calls.total,
      NumberOfMessagesDeleted: worker.calls.count("ok"),
    };
    cloudWatch.addMetrics("AWS/SQS", { QueueName }, series);
    const { url } = sqs.add(QueueName, { ApproximateNumberOfMessages: depth(account.now) });
    const { fields } = ecs.definitions.find((each) => each.fields.family === worker.name) ?? {};
    const [container] = [fields?.containerDefinitions].flat();
    Object.assign(container ?? {}, { environment: [{ name: "QUEUE_URL", value: url }] });
    const clue = `${url} keeps growing, why?`;
    return { form: "queue URL", clue, cause: [/Lock wait timeout/], symptom: /back|oldest/i };
  },

  "a deploy makes a handler ten times slower, with no errors": (stage) => {
    const { account, team } = stage;
    const onset = account.ago(310);
    const handler = addFunction(stage, "list-items", { runtime: "node", usualMs: 180 });
    const change = RegExp(`version ${handler.deploy(onset)}\\b`, "i");
    handler.calls.affect(onset, 1, ({ ms }) => ({ ms: ms * 10 }));
    addApi(account, `${team}-mobile`, handler);
    const clue = `The app team says the ${team}-mobile API takes about 2s today. It was 200ms.`;
    const symptom = /slow|duration|latency|mean time/i;
    return { form: "sentence", clue, onset, cause: [change], symptom, change };
  },

  "a slow partner uses up a function's reserved concurrency": (stage) => {
    const { account, onset } = stage;
    const traffic = { runtime: "java", perMinute: 40, usualMs: 300 } as const;
    const check = addFunction(stage, "address-check", traffic);
    check.reserve(account.ago(40_000), 3);
    check.calls.affect(onset, 1, ({ ms }) => ({ ms: ms + 6500 }));
    check.calls.affect(onset, 1, ({ start }) => {
      const { length } = check.calls.attemptsIn(start - (start % MINUTE) - DAY);
      const isTurnedAway = (start % 997) / 997 > 23 / length;
      return isTurnedAway ? { outcome: "throttled" } : {};
    });
    const load = (time: number) => {
      const { requests, meanMs = 0 } = check.calls.load(time);
      return { requests, meanMs: Math.max(0, meanMs - 40) };
    };
    account.world.xray.addService(
      check.node([{ name: "api.postal.example", type: "remote", load }]),
    );
    const peak = { ConcurrentExecutions: (minute: number) => (minute < onset ? 1 : 3) };
    account.world.cloudWatch.addMetrics("AWS/Lambda", { FunctionName: check.name }, peak);
    const alarm = account.alarm("Address checks throttled", check.metric("Throttles"), onset);
    const clue = ALARM_CLUES.mail?.(alarm) ?? "";
    return { form: "mail", clue, cause: [/postal\.example/], symptom: /throttl|reserved|slow/i };
  },

  "a service has leaked memory since a deploy, and is killed every 90 minutes": (stage) => {
    const { account, team } = stage;
    const [time, life] = [account.ago(200), 90 * MINUTE];
    const { name, calls } = new EcsService(account, `${team}-live`, { runtime: "node" }, { time });
    const { ecs, cloudWatch } = account.world;
    const { tasks, services } = ecs.addCluster();
    const taskDefinition = ecs.definitions.findLast((each) => each.fields.family === name)?.name;
    const events = services.find((each) => each.name === name)?.fields.events as object[];
    const reason = "OutOfMemoryError: Container killed due to memory usage";
    const why = {
      ...{ stopCode: "EssentialContainerExited", taskDefinition: taskDefinition ?? "" },
      stoppedReason: "Essential container in task exited",
      containers: [{ name: "app", exitCode: 137, reason }],
    };
    const [startedAt, stoppedAt] = [new Date(time + life), new Date(time + 2 * life)];
    for (const { fields } of tasks.filter(({ group }) => group === `service:${name}`)) {
      Object.assign(fields, { createdAt: stoppedAt, startedAt: stoppedAt });
      ecs.addTask({ service: name, ...why, createdAt: startedAt, startedAt, stoppedAt });
    }
    for (const createdAt of [startedAt, stoppedAt]) {
      events.unshift({ createdAt, message: `(service ${name}) has started 2 tasks.` });
      calls.affect(+createdAt, 1, { outcome: "out_of_memory" }, +createdAt + 2 * MINUTE);
    }
    const usual = account.around(30);
    const MemoryUtilization = (minute: number): number =>
      minute < time ? usual(minute) : 30 + (70 * ((minute - time) % life)) / life;
    const dimensions = { ClusterName: "prod", ServiceName: name };
    cloudWatch.addMetrics("AWS/ECS", dimensions, { MemoryUtilization });
    const clue = `${name} has had two short bursts of 502s today, the last about 20 min ago`;
    const truth = {
      cause: [/memory|\bOOM/i],
      symptom: /5xx|stopp/i,
      change: RegExp(`${name}:\\w`),
    };
    return { form: "sentence", clue, ...truth, onset: undefined };
  },

  "a healthy daily job that ran on time": ({ account, team }) => {
    const job = new LambdaFunction(account, `${team}-rollup`, { runtime: "python", perMinute: 0 });
    account.world.lambda.permit(`${job.name}:live`, `${RULES}/${job.name}-daily`);
    for (let start = account.ago(420); start > account.ago(20_000); start -= DAY) {
      const done = `rollup finished: ${account.random.int(9000, 9900)} rows, 0 rejected`;
      job.calls.add({ start, ms: account.random.int(5000, 6500), lines: [["INFO", done]] });
    }
    return { form: "sentence", clue: `Did the last run of ${job.name} go through?`, cause: null };
  },

  "a healthy service that Auto Scaling shrank": ({ account, team, onset }) => {
    const { name } = new EcsService(account, `${team}-suggest`, { runtime: "java" });
    const request = { cluster: "prod", service: name, desiredCount: 2 };
    const by = "assumed-role/AWSServiceRoleForApplicationAutoScaling_ECSService/AutoScaling";
    account.world.trail.add({ time: onset, action: "ecs:UpdateService", request, by });
    const { services } = account.world.ecs.addCluster();
    const events = services.find((each) => each.name === name)?.fields.events as object[];
    for (const text of ["has stopped 1 running tasks.", "has reached a steady state."]) {
      events.unshift({ createdAt: new Date(onset + 10_000), message: `(service ${name}) ${text}` });
    }
    const clue = `${name} went from 3 tasks to 2. Is something wrong with it?`;
    return { form: "sentence", clue, cause: null };
  },

  "a healthy queue that is empty because its consumer keeps up": (stage) => {
    const consumer = addFunction(stage, "points", { runtime: "dotnet", perMinute: 9 });
    addQueue(stage.account, `${stage.team}-earned`, consumer);
    const clue = `${stage.team}-earned shows 0 messages whenever I look. Is it working?`;
    return { form: "sentence", clue, cause: null };
  },

  "a healthy function that got faster with more memory": (stage) => {
    const preview = addFunction(stage, "preview", { runtime: "java", usualMs: 1800 });
    preview.configure(stage.onset, { MemorySize: 1536 });
    preview.calls.affect(stage.onset, 1, ({ ms }) => ({ ms: Math.round(ms * 0.4) }));
    const clue = `[Triggered] Anomaly in aws.lambda.duration on functionname:${preview.name}`;
    return { form: "Datadog", clue, cause: null };
  },

  "a healthy API that refuses expired tokens at its usual rate": (stage) => {
    const { account, team } = stage;
    const handler = addFunction(stage, "me", { runtime: "node", perMinute: 12 });
    handler.calls.affect(0, 0.06, ({ outcome }) =>
      outcome === "ok" ? { lines: [["WARN", "TokenExpiredError: jwt expired, sent 401"]] } : {},
    );
    const { namespace, dimensions } = addApi(account, `${team}-members`, handler);
    const refused = (minute: number): number =>
      handler.calls.callsIn(minute).filter(({ lines }) => /401/.test(String(lines))).length;
    account.world.cloudWatch.addMetrics(namespace, dimensions, { "4XXError": refused });
    const clue = `Someone tweeted that we're down. Is the ${team}-members API having an outage?`;
    return { form: "sentence", clue, cause: null };
  },

  "a healthy service, while another team's function fails": (stage) => {
    const { account, team, onset } = stage;
    const { name } = new EcsService(account, `${team}-public-api`, { runtime: "python" });
    const other = addFunction({ ...stage, team: "hr" }, "rota-feed", { runtime: "node" });
    other.deploy(onset - 20_000);
    const failure = { type: "TypeError", message: "shifts.map is not a function" };
    other.calls.affect(onset, 1, { outcome: "threw", failure });
    account.alarm("hr-rota-feed-errors", other.metric("Errors"), onset);
    const clue = `https://us-east-1.console.aws.amazon.com/ecs/v2/clusters/prod/services/${name}/health?region=us-east-1`;
    return { form: "service link", clue, cause: null };
  },
};

export const PAGER_WEEK = staged(SCRIPTS, FIRST_SEED);
