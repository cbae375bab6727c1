import { MINUTE } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "../../aws/json-protocol.ts";
import { executeDistributedMap } from "../executions.ts";
import type { Invocation } from "../functions.ts";
import type { Account, Metric } from "./account.ts";
import { addStrayErrors } from "./background.ts";
import { EcsService } from "./ecs-service.ts";
import {
  BAD_VALUE,
  BROKEN_CONNECTION,
  inRuntime,
  missingField,
  sdkFailure,
  unknownHost,
} from "./failures.ts";
import type { Truth } from "./grade.ts";
import { LambdaFunction, TIMEOUT_MS } from "./lambda-function.ts";
import { addApi, addQueue, addTable, queueMetric } from "./resources.ts";
import type { Call, Traffic } from "./workload.ts";

export interface Stage {
  account: Account;
  /** Starts the name of each resource in the incident. */
  team: string;
  onset: number;
}

export interface Planted extends Omit<Truth, "decoys"> {
  /** The metric that someone has an alarm on. */
  watched?: Metric;
  /** What else a person may have in hand, by its form. */
  clues: Record<string, string>;
}

const FIELDS = ["currency_code", "shippingTier", "tenant_ref", "vatNumber", "promo_window"];
const WORKERS = ["worker", "processor", "dispatcher", "settler"];

export function addFunction(stage: Stage, job?: string, traffic?: Partial<Traffic>) {
  const { account, team } = stage;
  const name = `${team}-${job ?? account.random.pick(WORKERS)}`;
  const added = new LambdaFunction(account, name, traffic);
  addStrayErrors(account, added.calls);
  return added;
}

export function cluesTo({ name }: { name: string }, complaint = "failing"): Planted["clues"] {
  return { name, sentence: `why is the ${name.replace("-", " ")} lambda ${complaint}?` };
}

function failingShare({ account }: Stage): number {
  return account.random.between(0.45, 0.95);
}

/** A moment shortly before the onset. */
function justBefore({ account, onset }: Stage): number {
  return onset - account.random.int(5000, 90_000);
}

/** Each adds the resources of an incident to an account, and breaks them. */
export const CAUSES: Record<string, (stage: Stage) => Planted> = {
  "bad deploy": (stage) => {
    const worker = addFunction(stage);
    const field = stage.account.random.pick(FIELDS);
    const version = worker.deploy(stage.onset);
    const failure = missingField(worker.calls.runtime, field);
    worker.calls.affect(stage.onset, failingShare(stage), { outcome: "threw", failure });
    return {
      ...{ watched: worker.metric("Errors"), clues: cluesTo(worker), cause: [RegExp(field)] },
      symptom: RegExp(`version ${version}|deploy`, "i"),
      change: RegExp(`version\\W+${version}\\b|-> ${version}\\b|UpdateFunctionCode`, "i"),
    };
  },

  "changed policy": (stage) => {
    const worker = addFunction(stage);
    const roleName = `${worker.name}-role`;
    const action = stage.account.random.pick(["PutRolePolicy", "DeleteRolePolicy"]);
    const request = { roleName, policyName: "tables" };
    stage.account.record(justBefore(stage), `iam:${action}`, request, [roleName]);
    const reason = `User: arn:aws:sts::${ACCOUNT}:assumed-role/${roleName}/${worker.name} is not authorized to perform: dynamodb:PutItem on resource: arn:aws:dynamodb:us-east-1:${ACCOUNT}:table/${stage.team} because no identity-based policy allows the dynamodb:PutItem action`;
    const failure = sdkFailure(worker.calls.runtime, "AccessDeniedException", "PutItem", reason);
    worker.calls.affect(stage.onset, 1, { outcome: "threw", failure });
    return {
      ...{ watched: worker.metric("Errors"), clues: cluesTo(worker), change: RegExp(action) },
      cause: [/not authorized|AccessDenied|dynamodb:PutItem/],
      symptom: /policy/i,
    };
  },

  "lowered concurrency": (stage) => {
    const worker = addFunction(stage, undefined, { perMinute: 14, usualMs: 3500 });
    worker.reserve(justBefore(stage), 1);
    worker.calls.affect(stage.onset, 0.45, { outcome: "throttled" });
    return {
      ...{ watched: worker.metric("Throttles"), clues: cluesTo(worker, "dropping requests") },
      ...{ cause: [/reserved|PutFunctionConcurrency/i], symptom: /throttl/i },
      change: /PutFunctionConcurrency|reserved\W?concurren/i,
    };
  },

  "timeout on a dependency": (stage) => {
    const worker = addFunction(stage);
    const host = `${stage.account.random.pick(["rates", "geocoder", "carrier"])}.partner.example`;
    const asking: Call["lines"] = [["INFO", `calling https://${host}/v2/quote`]];
    worker.calls.affect(0, 1, { lines: [...asking, ["INFO", "quote received"]] });
    const timeout = { outcome: "timeout", ms: TIMEOUT_MS, lines: asking } as const;
    worker.calls.affect(stage.onset, failingShare(stage), timeout);
    return {
      ...{ watched: worker.metric("Errors"), clues: cluesTo(worker) },
      ...{ cause: [/time[sd]? ?out/i, RegExp(host)], symptom: /time[sd]? ?out/i },
    };
  },

  "service with less memory": (stage) => {
    const { account, team, onset } = stage;
    const reason = "OutOfMemoryError: Container killed due to memory usage";
    const stops = {
      ...{ stopCode: "EssentialContainerExited" },
      stoppedReason: "Essential container in task exited",
      containers: [{ name: "app", exitCode: 137, reason }],
    };
    const rollout = { time: justBefore(stage), memory: 2048, stops };
    const service = new EcsService(account, `${team}-web`, {}, rollout);
    addStrayErrors(account, service.calls);
    service.calls.affect(onset, 0.5, { outcome: "out_of_memory" });
    return {
      watched: service.metric("HTTPCode_ELB_5XX_Count"),
      clues: { name: service.name, sentence: `customers get 502s from ${team} web` },
      ...{ cause: [/memory|\bOOM/i], symptom: /5xx|unhealthy|stopp/i, change: /4096.{1,40}2048/ },
    };
  },

  "poison messages": (stage) => {
    const { account, team, onset } = stage;
    const worker = addFunction(stage);
    const message = `amount "${account.random.int(1, 9)}.249,00" is not a decimal`;
    const failure = inRuntime(worker.calls.runtime, BAD_VALUE, message);
    // A bad message every five minutes, each received five times.
    for (let start = onset; start < account.now; start += MINUTE) {
      worker.calls.add({ start, outcome: "threw", failure });
    }
    const deadLetters = { since: onset + 4 * MINUTE, perMinute: 0.2 };
    addQueue(account, `${team}-events`, worker, { deadLetters });
    const name = `${team}-events-dlq`;
    return {
      watched: queueMetric(name, "ApproximateNumberOfMessagesVisible"),
      clues: { name, sentence: `messages keep landing in ${name}` },
      ...{ cause: [/is not a decimal/], symptom: /dead.letter/i },
    };
  },

  "disabled trigger": (stage) => {
    const { account, team, onset } = stage;
    const worker = addFunction(stage);
    const [name, uUID] = [`${team}-jobs`, account.random.uuid()];
    const off = { State: "Disabled", StateTransitionReason: "USER_INITIATED" };
    const trigger = { ...off, UUID: uUID, LastModified: onset / 1000 };
    addQueue(account, name, worker, { backlog: { since: onset, perMinute: 6 }, trigger });
    const request = { uUID, functionName: `${worker.arn}:live`, enabled: false };
    account.record(onset, "lambda:UpdateEventSourceMapping20150331", request);
    worker.calls.affect(onset, 1, { outcome: "absent" });
    return {
      watched: queueMetric(name, "ApproximateAgeOfOldestMessage", 300),
      clues: { name, sentence: `${name} is backing up and nothing gets processed` },
      ...{ cause: [/disabled|(?:turned|switched|is) off/i], symptom: /backlog|oldest|waiting/i },
      change: /EventSourceMapping|disabled/i,
    };
  },

  "handled exception": (stage) => {
    const { account, team, onset } = stage;
    const handler = addFunction(stage, "api-handler");
    const column = account.random.pick(FIELDS);
    const sql = ["UndefinedColumn", "DatabaseError"] as const;
    const drivers = ["org.postgresql.util.PSQLException", "Npgsql.PostgresException"] as const;
    const message = `column "${column}" does not exist`;
    const failure = inRuntime(handler.calls.runtime, [...sql, ...drivers], message);
    handler.calls.affect(onset, failingShare(stage), { outcome: "handled", failure });
    return {
      watched: addApi(account, `${team}-api`, handler),
      clues: { name: `${team}-api`, sentence: `the ${team} api is returning 500s` },
      ...{ cause: [RegExp(column)], symptom: /5xx|500|fault/i },
    };
  },

  "slow downstream": (stage) => {
    const { account, team, onset } = stage;
    const { random, world } = account;
    const caller = addFunction(stage, "query", { usualMs: 300 });
    const callees = ["ranker", "profiles", "stock"].map((job) =>
      account.workload(`${team}-${job}`, { usualMs: 70 }),
    );
    const slow = random.pick(callees);
    const addedMs = random.int(1800, 4000);
    for (const calls of [caller.calls, slow]) {
      calls.affect(onset, 1, ({ ms }) => ({ ms: ms + addedMs }));
    }
    world.xray.addService(caller.node(callees.map(({ name, load }) => ({ name, load }))));
    const start_time = Math.floor(account.ago(8) / 1000);
    const segment = (name: string, seconds: number, parent_id?: string) => ({
      ...{ id: random.hex(16), name, parent_id, start_time, end_time: start_time + seconds },
    });
    const root = segment(caller.name, addedMs / 1000 + 0.3);
    const below = callees.map((callee) =>
      segment(callee.name, callee === slow ? addedMs / 1000 : 0.07, root.id),
    );
    const traceId = `1-${start_time.toString(16)}-${random.hex(24)}`;
    world.xray.traces.set(traceId, [root, ...below]);
    return {
      watched: caller.metric("Duration", { statistic: "Maximum", threshold: 1500 }),
      clues: { ...cluesTo(caller, "so slow"), "X-Ray id": `X-Amzn-Trace-Id: Root=${traceId}` },
      ...{
        cause: [RegExp(slow.name)],
        symptom: /^(?!.*(?:ranker|profiles|stock)).*(?:slow|duration)/is,
      },
    };
  },

  "tolerated failures": (stage) => {
    const { account, team, onset } = stage;
    const worker = addFunction(stage, "item", { runtime: "python", perMinute: 0 });
    const failure = { type: "LookupError", message: "no exchange rate for XOF" };
    const calls = Array.from({ length: 30 }, (_, index): Invocation => {
      const fails = index % 3 === 1;
      const call: Call = { start: onset + index * 2000, ms: 200, outcome: "ok", lines: [] };
      worker.calls.add(fails ? { ...call, outcome: "threw", failure } : call);
      return {
        ...{ functionName: worker.name, requestId: worker.calls.idOf(call) },
        ...{ start: call.start, durationMs: call.ms },
        raises: fails ? { ...failure, frames: [] } : undefined,
      };
    });
    const [machine, name] = [`${team}-nightly`, `run-${account.random.hex(8)}`];
    const arn = executeDistributedMap(account.world, { machine, name, state: "Convert" }, calls);
    return {
      clues: {
        "execution ARN": arn,
        sentence: `${machine} is green but a third of rows are missing`,
      },
      ...{ cause: [/no exchange rate/], symptom: /tolerat|items failed/i },
    };
  },

  "correlation id": (stage) => {
    const { account, team, onset } = stage;
    const { random } = account;
    const edge = new EcsService(account, `${team}-edge`, { perMinute: 2 });
    const middle = addFunction(stage, "composer", { perMinute: 2 });
    const store = new EcsService(account, `${random.pick(["vault", "quota"])}-core`, {
      perMinute: 2,
    });
    const id = random.pick([random.uuid(), `req_${random.hex(20)}`]);
    const fail = ({ calls }: EcsService | LambdaFunction, message: string, call: Partial<Call>) =>
      calls.add({
        ...{ start: onset, ...call },
        outcome: "handled",
        lines: [["INFO", `received correlation_id=${id}`]],
        failure: inRuntime(calls.runtime, BROKEN_CONNECTION, message),
      });
    fail(edge, `${middle.name} answered 500`, { id, ms: 900 });
    fail(middle, `${store.name} answered 500`, { start: onset + 50, ms: 800 });
    fail(store, "deadlock detected on holds", { id, start: onset + 120, ms: 200 });
    return {
      clues: { id, "id in a sentence": `a customer got an error page with correlation id ${id}` },
      ...{ cause: [/deadlock detected/], symptom: /answered 500/, onset: undefined },
    };
  },

  "throttled table": (stage) => {
    const { account, team, onset } = stage;
    const worker = addFunction(stage);
    const [tableName, share] = [`${team}-state`, failingShare(stage)];
    const writes = account.workload(tableName);
    writes.affect(onset, share, { outcome: "throttled" });
    const provisionedThroughput = { readCapacityUnits: 50, writeCapacityUnits: 1 };
    const request = { tableName, provisionedThroughput };
    account.record(justBefore(stage), "dynamodb:UpdateTable", request, [tableName]);
    const reason =
      "The level of configured provisioned throughput for the table was exceeded. Consider increasing your provisioning level with the UpdateTable API.";
    const code = "ProvisionedThroughputExceededException";
    const failure = sdkFailure(worker.calls.runtime, code, "PutItem", reason);
    worker.calls.affect(onset, share, { outcome: "threw", failure });
    const table = { name: tableName, type: "AWS::DynamoDB::Table", load: writes.load };
    const load = (time: number) => {
      const { faults, ...rest } = worker.calls.load(time);
      return { ...rest, meanMs: 8, throttles: time >= onset ? faults : 0 };
    };
    account.world.xray.addService(worker.node([{ ...table, load }]));
    const throttles = addTable(account, tableName, writes);
    return {
      ...{ watched: account.random.pick([throttles, worker.metric("Errors")]) },
      ...{ clues: cluesTo(worker), symptom: /throttl/i, change: /writeCapacityUnits/i },
      cause: [/provisioned ?throughput|write ?capacity|UpdateTable/i],
    };
  },

  "changed variable": (stage) => {
    const worker = addFunction(stage);
    const host = `${stage.team}-db.staging.internal`;
    const variables = (DATABASE_HOST: string) => ({
      Environment: { Variables: { DATABASE_HOST } },
    });
    worker.configure(stage.account.ago(6000), variables(`${stage.team}-db.prod.internal`));
    worker.configure(stage.onset, variables(host));
    const failure = unknownHost(worker.calls.runtime, host);
    worker.calls.affect(stage.onset, 1, { outcome: "threw", failure });
    return {
      ...{ watched: worker.metric("Errors"), clues: cluesTo(worker), change: /DATABASE_HOST/ },
      cause: [/staging\.internal|DATABASE_HOST/],
    };
  },

  "function with less memory": (stage) => {
    const worker = addFunction(stage);
    worker.configure(stage.onset, { MemorySize: 128 });
    worker.calls.affect(stage.onset, failingShare(stage), { outcome: "out_of_memory" });
    return {
      ...{ watched: worker.metric("Errors"), clues: cluesTo(worker) },
      ...{ cause: [/memory/i], change: /512.{1,40}128/ },
    };
  },

  "bad image": (stage) => {
    const { account, team, onset } = stage;
    const service = new EcsService(account, `${team}-web`, {}, { time: justBefore(stage) });
    const field = account.random.pick(FIELDS);
    addStrayErrors(account, service.calls);
    const failure = missingField(service.calls.runtime, field);
    service.calls.affect(onset, failingShare(stage), { outcome: "handled", failure });
    return {
      watched: service.metric("HTTPCode_Target_5XX_Count"),
      clues: { name: service.name, "log group": `/ecs/${service.name}` },
      ...{ cause: [RegExp(field)], symptom: /5xx|deploy/i, change: RegExp(`${service.name}:\\w`) },
    };
  },
};
