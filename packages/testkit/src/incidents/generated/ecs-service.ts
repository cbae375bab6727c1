import { MINUTE } from "@faultline-mcp/core/internal";
import type { EcsFields } from "../../aws/ecs-store.ts";
import { ACCOUNT } from "../../aws/json-protocol.ts";
import type { NewEvent } from "../../aws/log-store.ts";
import type { Account, Metric } from "./account.ts";
import { stackTrace } from "./failures.ts";
import type { Call, Traffic, Workload } from "./workload.ts";

export interface Rollout {
  time: number;
  /** Without it, the image is what changes. */
  memory?: number;
  /** How its tasks keep stopping: the fields of a stopped task. */
  stops?: EcsFields;
}

const USUAL_MEMORY = 4096;
const TASK_LIFE_MS = 6 * MINUTE;

/** A service of two tasks behind a load balancer of its own, with its metrics and logs. */
export class EcsService {
  readonly name: string;
  readonly calls: Workload;
  readonly #account: Account;
  readonly #balancer: Record<"LoadBalancer" | "TargetGroup", string>;
  /** Oldest first. */
  readonly #tasks: { name: string; since: number }[] = [];

  constructor(account: Account, name: string, traffic?: Partial<Traffic>, rollout?: Rollout) {
    this.name = name;
    this.calls = account.workload(name, traffic);
    this.#account = account;
    this.#balancer = {
      LoadBalancer: `app/${name.split("-")[0]}-alb/${account.random.hex(16)}`,
      TargetGroup: `targetgroup/${name}-tg/${account.random.hex(16)}`,
    };
    this.#addService(rollout);
    this.#addMetrics(rollout);
    account.world.aws.logs.store.addLazily(`/ecs/${name}`, () =>
      this.calls.logged().flatMap((call) => this.#log(call)),
    );
  }

  /** A metric of its load balancer. */
  metric(name: string, more?: Partial<Metric>): Metric {
    const { LoadBalancer } = this.#balancer;
    const dimensions = name.includes("ELB") ? { LoadBalancer } : this.#balancer;
    return { namespace: "AWS/ApplicationELB", name, dimensions, ...more };
  }

  #addService(rollout?: Rollout): void {
    const { name } = this;
    const account = this.#account;
    const { ecs } = account.world;
    const options = { "awslogs-group": `/ecs/${name}`, "awslogs-stream-prefix": "ecs" };
    const first = account.random.int(3, 60);
    const rollouts = [{ time: account.ago(20_000) }, ...(rollout ? [rollout] : [])];
    let tag = "";
    const history = rollouts.map(({ time, memory, stops }: Rollout, index) => {
      if (!memory) tag = account.random.hex(7);
      const taskDefinition = `${name}:${first + index}`;
      const logConfiguration = { logDriver: "awslogs", options };
      const container = { name: "app", image: `${name}:${tag}`, essential: true, logConfiguration };
      const size = { cpu: "1024", memory: String(memory ?? USUAL_MEMORY) };
      ecs.addDefinition(taskDefinition, [container], size);
      account.record(time - 9000, "ecs:RegisterTaskDefinition", { family: name, ...size });
      account.record(time, "ecs:UpdateService", { cluster: "prod", service: name, taskDefinition });
      this.#addTasks(taskDefinition, time, index === rollouts.length - 1, stops);
      const times = { createdAt: new Date(time), finishedAt: new Date(time + 2 * MINUTE) };
      return { taskDefinition, status: "SUCCESSFUL", ...times };
    });
    const { taskDefinition = "", createdAt } = history.at(-1) ?? {};
    const targetGroupArn = `arn:aws:elasticloadbalancing:us-east-1:${ACCOUNT}:${this.#balancer.TargetGroup}`;
    ecs.addService(name, {
      ...{ taskDefinition, history, deployments: [{ createdAt }] },
      runningCount: rollout?.stops ? 1 : 2,
      loadBalancers: [{ targetGroupArn, containerName: "app", containerPort: 8080 }],
      events: this.#tasks.toReversed().map((task) => ({
        createdAt: new Date(task.since),
        message: `has started 1 tasks: (task ${task.name}).`,
      })),
    });
  }

  #addTasks(taskDefinition: string, from: number, isCurrent: boolean, stops?: EcsFields): void {
    const { now, world, random } = this.#account;
    const add = (since: number, fields?: EcsFields): void => {
      const times = { createdAt: new Date(since), startedAt: new Date(since) };
      const task = { taskDefinition, service: this.name, containers: [{ name: "app" }], ...times };
      this.#tasks.push({ name: world.ecs.addTask({ ...task, ...fields }).name, since });
    };
    // ECS forgets a task soon after it stops, and its log stream stays.
    if (!isCurrent) return void this.#tasks.push({ name: random.hex(32), since: from });
    let since = from;
    for (; stops && since + TASK_LIFE_MS < now; since += TASK_LIFE_MS) {
      add(since, { ...stops, stoppedAt: new Date(since + TASK_LIFE_MS) });
    }
    add(since);
    if (!stops) add(since);
  }

  #addMetrics(rollout?: Rollout): void {
    const account = this.#account;
    const { cloudWatch } = account.world;
    const { calls } = this;
    const usedMb = account.around(account.random.int(2200, 2700));
    const after = (minute: number): Rollout | undefined =>
      rollout && minute >= rollout.time ? rollout : undefined;
    cloudWatch.addMetrics(
      "AWS/ECS",
      { ClusterName: "prod", ServiceName: this.name },
      {
        CPUUtilization: account.around(account.random.int(12, 25)),
        MemoryUtilization: (minute) =>
          Math.min(100, (100 * usedMb(minute)) / (after(minute)?.memory ?? USUAL_MEMORY)),
      },
    );
    const { LoadBalancer } = this.#balancer;
    const unanswered = (minute: number): number | undefined =>
      calls.count("out_of_memory", "timeout")(minute) || undefined;
    const ofTargets = {
      RequestCount: calls.total,
      HTTPCode_Target_5XX_Count: (minute: number) =>
        calls.count("threw", "handled")(minute) || undefined,
      TargetResponseTime: (minute: number) => calls.durations(minute).map((ms) => ms / 1000),
    };
    const ofBalancer = { ...ofTargets, HTTPCode_ELB_5XX_Count: unanswered };
    cloudWatch.addMetrics("AWS/ApplicationELB", { LoadBalancer }, ofBalancer);
    cloudWatch.addMetrics("AWS/ApplicationELB", this.#balancer, {
      ...ofTargets,
      UnHealthyHostCount: (minute) => (after(minute)?.stops ? 1 : 0),
    });
  }

  #log(call: Call): NewEvent[] {
    const { start, ms, outcome, failure } = call;
    if (outcome === "out_of_memory" || outcome === "timeout") return [];
    const { runtime } = this.calls;
    const requestId = this.calls.idOf(call);
    const time = new Date(start + ms).toISOString();
    const line = (level: string, msg: string, stack: string[] = []): string[] =>
      runtime === "node"
        ? [JSON.stringify({ time, level, msg, requestId, stack: stack.join("\n") || undefined })]
        : [`${time} ${level} [${requestId}] ${msg}`, ...stack];
    const messages = [
      ...call.lines.flatMap((each) => (typeof each === "string" ? each : line(...each))),
      ...(failure ? line("ERROR", "request failed", stackTrace(runtime, failure)) : []),
      ...line(
        "INFO",
        `POST /v1/${this.name.split("-")[0]} ${outcome === "ok" ? 200 : 500} ${ms}ms`,
      ),
    ];
    const stream = `ecs/app/${this.#tasks.findLast(({ since }) => since <= start)?.name}`;
    return messages.map((message) => ({ timestamp: start + ms, stream, message }));
  }
}
