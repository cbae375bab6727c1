// Twelve healthy accounts that look broken, then four broken ones that look like them.
// The labels are model-labelled.
import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "../aws/json-protocol.ts";
import { redriveTo } from "../aws/sqs.ts";
import { History } from "./executions.ts";
import type { Account } from "./generated/account.ts";
import { addFunction, type Stage } from "./generated/causes.ts";
import { ALARM_CLUES } from "./generated/clues.ts";
import { EcsService } from "./generated/ecs-service.ts";
import type { Failure } from "./generated/failures.ts";
import { addApi, addQueue } from "./generated/resources.ts";
import type { Call } from "./generated/workload.ts";
import { type OneOff, staged } from "./one-offs.ts";

const FIRST_SEED = 401;
const TERMINATED = { containers: [{ name: "app", exitCode: 143 }] };

function countPerMinute(times: number[]): (minute: number) => number {
  const minutes = times.map((time) => time - (time % MINUTE));
  return (minute) => minutes.filter((each) => each === minute).length;
}

/** Adds an event to a service's list, which is newest first. */
function announce({ world }: Account, service: string, time: number, text: string): void {
  const { fields } = world.ecs.addCluster().services.find(({ name }) => name === service) ?? {};
  const events = fields?.events as { createdAt: Date; message: string }[];
  events.push({ createdAt: new Date(time), message: `(service ${service}) ${text}` });
  events.sort((one, other) => Number(other.createdAt) - Number(one.createdAt));
}

/** Adds a task of the service's first revision that stopped in good order. */
function retire(account: Account, service: string, time: number, why: object, message: string) {
  const { ecs, aws } = account.world;
  const taskDefinition =
    ecs.definitions.find(({ fields }) => fields.family === service)?.name ?? "";
  const times = { startedAt: new Date(account.ago(20_000)), stoppedAt: new Date(time) };
  const task = ecs.addTask({ service, taskDefinition, ...TERMINATED, ...times, ...why });
  const stream = `ecs/app/${task.name}`;
  aws.logs.store.add(`/ecs/${service}`, [{ timestamp: time - 2000, stream, message }]);
  announce(account, service, time - 30_000, `has stopped 1 running tasks: (task ${task.name}).`);
  return { ...task, taskDefinition };
}

/** Node prints its warnings to stderr, which Lambda logs as errors. */
function upgradeNode(stage: Stage, job: string) {
  const upgraded = addFunction(stage, job, { runtime: "node", perMinute: 10 });
  upgraded.configure(stage.account.ago(9000), { Runtime: "nodejs20.x" });
  upgraded.configure(stage.onset, { Runtime: "nodejs22.x" });
  const warning =
    "(node:2) [DEP0040] DeprecationWarning: The `punycode` module is deprecated. Please use a userland alternative instead.";
  upgraded.calls.affect(stage.onset, 0.15, { lines: [["ERROR", warning]] });
  return upgraded;
}

/** Each day 3,000 messages arrive at once, and take 50 minutes. Today's came 35 minutes ago. */
function addDailyBatch(stage: Stage, job: string, fault?: { since: number; failure: Failure }) {
  const { account, team } = stage;
  const consumer = addFunction(stage, `${job}-loader`, { runtime: "java", perMinute: 0 });
  const starts = Array.from({ length: 9 }, (_, day) => account.ago(35) - day * DAY);
  const done: number[] = [];
  for (const first of starts) {
    for (let start = first; start < Math.min(first + 50 * MINUTE, account.now); start += 10_000) {
      const failure = fault && start >= fault.since ? fault.failure : undefined;
      consumer.calls.add({ start, ms: 9000, failure, outcome: failure ? "threw" : "ok" });
      if (!failure) done.push(start);
    }
  }
  const QueueName = `${team}-${job}`;
  addQueue(account, QueueName, consumer, { trigger: { BatchSize: 10 } });
  const { sqs, cloudWatch } = account.world;
  const arrived = (minute: number): number[] => starts.filter((start) => start <= minute);
  const depth = (minute: number): number =>
    3000 * arrived(minute).length - 10 * done.filter((time) => time < minute).length;
  const age = (minute: number) => (depth(minute) ? (minute - (arrived(minute)[0] ?? 0)) / 1000 : 0);
  const series = {
    ...{ ApproximateNumberOfMessagesVisible: depth, ApproximateAgeOfOldestMessage: age },
    NumberOfMessagesSent: (minute: number) => (starts.includes(minute) ? 3000 : 0),
    NumberOfMessagesDeleted: (minute: number) => 10 * (consumer.calls.count("ok")(minute) ?? 0),
  };
  cloudWatch.addMetrics("AWS/SQS", { QueueName }, series);
  const redrive = redriveTo(`arn:aws:sqs:us-east-1:${ACCOUNT}:${QueueName}-dlq`);
  const ApproximateNumberOfMessages = depth(account.now);
  return sqs.add(QueueName, { ApproximateNumberOfMessages, VisibilityTimeout: 60, ...redrive });
}

/** A state machine that polls by Retry: its function throws until the job is ready. */
function addPoller(stage: Stage, job: string, fault?: { since: number; failure: Failure }) {
  const { account, team } = stage;
  const check = addFunction(stage, `${job}-status`, { runtime: "python", perMinute: 0 });
  const pending = { type: "JobNotReady", message: "job is still IN_PROGRESS" };
  const Retry = [
    { ErrorEquals: [pending.type], IntervalSeconds: 20, BackoffRate: 1, MaxAttempts: 9 },
  ];
  const States = { AwaitJob: { Type: "Task", Resource: check.arn, Retry, End: true } };
  const { store } = account.world.aws.sfn;
  const name = `${team}-${job}-flow`;
  const arn = store.addMachine(name, { definition: { StartAt: "AwaitJob", States } });
  const [started, succeeded, failed]: [number[], number[], number[]] = [[], [], []];
  for (let first = account.ago(3 * 1440); first < account.ago(2); first += 6 * MINUTE) {
    const last = fault && first >= fault.since ? fault.failure : undefined;
    const history = new History(first);
    history.add("ExecutionStarted", { input: "{}" });
    history.add("TaskStateEntered", { name: "AwaitJob", input: "{}" });
    let ending: Record<string, string> | undefined;
    for (const failure of [...Array(account.random.int(1, 3)).fill(pending), last]) {
      if (ending) history.time += 20_000;
      const [id, start] = [account.random.uuid(), history.time + 30];
      check.calls.add({ id, start, ms: 150, failure, outcome: failure ? "threw" : "ok" });
      history.add("LambdaFunctionScheduled", { resource: check.arn, input: "{}" });
      history.add("LambdaFunctionStarted");
      history.time += 200;
      const cause = { errorMessage: failure?.message, errorType: failure?.type, requestId: id };
      ending = failure && { error: failure.type, cause: JSON.stringify(cause) };
      history.add(`LambdaFunction${ending ? "Failed" : "Succeeded"}`, ending ?? { output: "{}" });
    }
    if (!ending) history.add("TaskStateExited", { name: "AwaitJob", output: "{}" });
    history.add(`Execution${ending ? "Failed" : "Succeeded"}`, ending ?? { output: "{}" });
    store.addExecution(arn, account.random.uuid(), { events: history.events });
    started.push(first);
    (ending ? failed : succeeded).push(history.time);
  }
  addEndings(account, arn, { Started: started, Succeeded: succeeded, Failed: failed });
  return { name, arn };
}

function addEndings({ world }: Account, StateMachineArn: string, all: Record<string, number[]>) {
  for (const [ending, times] of Object.entries(all)) {
    const series = { [`Executions${ending}`]: countPerMinute(times) };
    world.cloudWatch.addMetrics("AWS/States", { StateMachineArn }, series);
  }
}

const SCRIPTS: Record<string, OneOff> = {
  "a healthy function whose new runtime prints a deprecation as an error": (stage) => {
    const { name } = upgradeNode(stage, "labels");
    return { form: "sentence", clue: `Moved ${name} to Node 22. Did it break?`, cause: null };
  },

  "a healthy service whose old tasks exit with 143 in a deploy": ({ account, team }) => {
    const time = account.ago(22);
    const { name } = new EcsService(account, `${team}-gateway`, { runtime: "java" }, { time });
    const stoppedReason = "Scaling activity initiated by (deployment ecs-svc/1)";
    for (const stop of [time + 80_000, time + 100_000]) {
      const line = `${new Date(stop - 2000).toISOString()} WARN [worker-1] Poller interrupted by shutdown: java.lang.InterruptedException: sleep interrupted`;
      retire(account, name, stop, { stopCode: "ServiceSchedulerInitiated", stoppedReason }, line);
    }
    announce(account, name, time + 2 * MINUTE, "has reached a steady state.");
    const clue = `:eyes: two stopped tasks under ${name} in the console. Is it crashing?`;
    return { form: "Slack", clue, cause: null };
  },

  "a healthy service that replaced a Spot task in time": ({ account, team }) => {
    const { name } = new EcsService(account, `${team}-render`, { runtime: "dotnet" });
    const time = account.ago(31);
    const why = { stopCode: "SpotInterruption", stoppedReason: "Your Spot Task was interrupted." };
    const line = "info: Microsoft.Hosting.Lifetime[0] Application is shutting down...";
    retire(account, name, time, { ...why, capacityProviderName: "FARGATE_SPOT" }, line);
    const { tasks } = account.world.ecs.addCluster();
    const next = tasks.find(({ group }) => group === `service:${name}`);
    const since = new Date(time - 70_000);
    Object.assign(next?.fields ?? {}, { createdAt: since, startedAt: since });
    announce(account, name, time - 70_000, `has started 1 tasks: (task ${next?.name}).`);
    announce(account, name, time + 20_000, "has reached a steady state.");
    const clue = `arn:aws:ecs:us-east-1:${ACCOUNT}:service/prod/${name}`;
    return { form: "service ARN", clue, cause: null };
  },

  "a healthy queue that drains its daily batch at the usual pace": (stage) => {
    return { form: "queue URL", clue: addDailyBatch(stage, "price-list").url, cause: null };
  },

  "a healthy state machine that polls by throwing": (stage) => {
    return { form: "state machine ARN", clue: addPoller(stage, "transcode").arn, cause: null };
  },

  "a healthy state machine whose reminders are cancelled by design": ({ account, team }) => {
    const { store } = account.world.aws.sfn;
    const States = { Hold: { Type: "Wait", Seconds: 7200, Next: "Due" }, Due: { Type: "Succeed" } };
    const name = `${team}-cart-reminder`;
    const arn = store.addMachine(name, { definition: { StartAt: "Hold", States } });
    const [Started, Succeeded, Aborted]: [number[], number[], number[]] = [[], [], []];
    for (let start = account.ago(3 * 1440); start < account.now; start += 7 * MINUTE) {
      const isPaid = account.random.chance(0.6);
      const history = new History(start);
      history.add("ExecutionStarted", { input: "{}" });
      history.add("WaitStateEntered", { name: "Hold", input: "{}" });
      history.time += isPaid ? account.random.int(2, 40) * MINUTE : 2 * HOUR;
      Started.push(start);
      if (history.time < account.now) (isPaid ? Aborted : Succeeded).push(history.time);
      if (history.time < account.now && isPaid) {
        history.add("ExecutionAborted", { cause: "Customer checked out, no reminder needed" });
      } else if (history.time < account.now) {
        history.add("WaitStateExited", { name: "Hold", output: "{}" });
        history.add("SucceedStateEntered", { name: "Due", input: "{}" });
        history.add("SucceedStateExited", { name: "Due", output: "{}" });
        history.add("ExecutionSucceeded", { output: "{}" });
      }
      store.addExecution(arn, `cart-${account.random.hex(10)}`, { events: history.events });
    }
    addEndings(account, arn, { Started, Succeeded, Aborted, Failed: [] });
    return { form: "sentence", clue: `New to this rota. Is ${name} healthy?`, cause: null };
  },

  "a healthy API that turns a scanner away": (stage) => {
    const { account, team, onset } = stage;
    const handler = addFunction(stage, "stores", { runtime: "python", perMinute: 15 });
    const { namespace, dimensions } = addApi(account, `${team}-locator`, handler);
    const probes = account.around(240);
    const refused = (minute: number) => (minute < onset ? 0 : Math.round(probes(minute)));
    const Count = (minute: number) => (handler.calls.total(minute) ?? 0) + refused(minute);
    account.world.cloudWatch.addMetrics(namespace, dimensions, { Count, "4XXError": refused });
    const clue = `Security is scanning the ${team}-locator API today. Any 5XX or slowness from it?`;
    return { form: "sentence", clue, cause: null };
  },

  "a healthy request that answered 200 after one retry": (stage) => {
    const { account, team } = stage;
    const handler = addFunction(stage, "wallet", { runtime: "dotnet" });
    addApi(account, `${team}-wallets`, handler);
    const [id, start] = [account.random.uuid(), account.ago(11)];
    const retried: Call["lines"] = [
      ["warn", "Attempt 1 of 3: System.IO.IOException: The response ended prematurely. Retrying"],
      ["info", "Attempt 2 of 3 succeeded, top-up stored, responding with status 200"],
    ];
    handler.calls.affect(0, 0.02, { outcome: "ok", failure: undefined, lines: retried });
    handler.calls.add({ start, lines: [["info", `POST /top-up apiRequestId=${id}`], ...retried] });
    const clue = `Did this top-up fail on our side?\nHTTP/2 200\ndate: ${new Date(start).toUTCString()}\nx-amzn-requestid: ${id}`;
    return { form: "headers", clue, cause: null };
  },

  "a healthy function whose staging copy is broken": (stage) => {
    const { account, onset } = stage;
    const { name } = addFunction(stage, "capture", { runtime: "java" });
    const copy = addFunction(stage, "capture-staging", { runtime: "java" });
    copy.deploy(onset - 20_000);
    const failure = { type: "java.lang.NoClassDefFoundError", message: "com/shop/psp/ClientV2" };
    copy.calls.affect(onset, 1, { outcome: "threw", failure });
    account.alarm(`${copy.name}-errors`, copy.metric("Errors"), onset);
    return { form: "sentence", clue: `Is ${name} failing in production?`, cause: null };
  },

  "a healthy consumer whose alarm was set off to test the pager": (stage) => {
    const { account, team } = stage;
    const consumer = addFunction(stage, "settle", { runtime: "node" });
    addQueue(account, `${team}-settlements`, consumer);
    consumer.deploy(account.ago(19));
    const alarm = account.alarm("Settlements failing", consumer.metric("Errors", { threshold: 5 }));
    const [{ alarmName }, time, reason] = [alarm, account.ago(8), "Testing the new rota"];
    const request = { alarmName, stateValue: "ALARM", stateReason: reason };
    account.record(time, "monitoring:SetAlarmState", request, [alarmName]);
    account.world.cloudWatch.setState(alarmName, { state: "ALARM", time, reason });
    account.world.cloudWatch.setState(alarmName, { state: "OK", time: time + 50_000 });
    return { form: "PagerDuty", clue: ALARM_CLUES.PagerDuty?.(alarm) ?? "", cause: null };
  },

  "a healthy service that indexes posts about other people's errors": ({
    account,
    team,
    onset,
  }) => {
    const { name, calls } = new EcsService(account, `${team}-forum`, { runtime: "python" });
    const indexed = (title: string): Partial<Call> => ({
      lines: [["INFO", `indexed reply in thread title="${title}"`]],
    });
    calls.affect(0, 1, indexed("Which tent for two?"));
    calls.affect(onset, 0.4, indexed("Printer driver: FATAL ERROR 0x8007, Access denied"));
    return { form: "log group", clue: `/ecs/${name}`, cause: null };
  },

  "a healthy function, idle as every day, that someone failed to cap": (stage) => {
    const { account, onset } = stage;
    const { name, calls } = addFunction(stage, "till-totals", { runtime: "python" });
    const isClosed = (time: number): boolean => (((time - onset) % DAY) + DAY) % DAY < 12 * HOUR;
    calls.affect(0, 1, ({ start }) => (isClosed(start) ? { outcome: "absent" } : {}));
    account.world.trail.add({
      ...{ time: onset - 4 * MINUTE, action: "lambda:PutFunctionConcurrency20171031" },
      ...{ request: { functionName: name, reservedConcurrentExecutions: 0 }, listedAs: [name] },
      ...{ by: "assumed-role/read-only/ops", errorCode: "AccessDenied" },
    });
    const clue = `https://us-east-1.console.aws.amazon.com/lambda/home?region=us-east-1#/functions/${name}`;
    return { form: "function link", clue, cause: null };
  },

  "a new runtime prints a deprecation, and lacks a call that a few requests need": (stage) => {
    const { name, calls } = upgradeNode(stage, "share-links");
    const failure = { type: "TypeError", message: "crypto.createCipher is not a function" };
    calls.affect(stage.onset, 0.08, { outcome: "handled", failure });
    const clue = `Moved ${name} to Node 22. Anything to worry about?`;
    return { form: "sentence", clue, cause: [/createCipher/], change: /nodejs22/ };
  },

  "tasks exit with 143 because a deploy moved the health check": ({ account, team, onset }) => {
    const stoppedReason = "Task failed ELB health checks";
    const stops = { ...TERMINATED, stopCode: "ServiceSchedulerInitiated", stoppedReason };
    const rollout = { time: onset, stops };
    const { name, calls } = new EcsService(account, `${team}-edge`, { runtime: "java" }, rollout);
    const lines: Call["lines"] = [["INFO", "GET /health 404 1ms ELB-HealthChecker/2.0"]];
    calls.affect(onset, 0.3, { lines });
    calls.affect(onset, 0.05, { outcome: "timeout" });
    const text = `(port 8080) is unhealthy in (target-group ${name}-tg) due to (reason Health checks failed with these codes: [404]).`;
    for (let stop = onset + 6 * MINUTE; stop < account.now; stop += 6 * MINUTE) {
      announce(account, name, stop - 30_000, text);
    }
    return {
      ...{ form: "Slack", clue: `:eyes: stopped tasks under ${name}. Just the deploy, right?` },
      ...{
        cause: [/health.?check/i],
        symptom: /stop|unhealthy|5xx/i,
        change: RegExp(`${name}:\\w`),
      },
    };
  },

  "a daily batch that stopped draining, below its usual peak": (stage) => {
    const onset = stage.account.ago(20);
    const message = 'ERROR: could not extend file "base/16401/24588": No space left on device';
    const failure = { type: "org.postgresql.util.PSQLException", message };
    const { url } = addDailyBatch(stage, "stock-list", { since: onset, failure });
    return {
      ...{ form: "queue URL", clue: url, onset },
      ...{ cause: [/could not extend|No space left/], symptom: /backlog|oldest/i },
    };
  },

  "a state machine that polls by throwing, whose jobs are now rejected": (stage) => {
    const failure = { type: "JobRejected", message: "the OCR licence has no pages left" };
    const { arn } = addPoller(stage, "scan", { since: stage.onset, failure });
    return {
      ...{ form: "state machine ARN", clue: arn },
      ...{ cause: [/no pages left/], symptom: /executions? ?failed|JobRejected/i },
    };
  },
};

export const FALSE_ALARMS = staged(SCRIPTS, FIRST_SEED);
