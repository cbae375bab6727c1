import {
  ago,
  exited,
  notStarted,
  type openAccount,
  SCALED_IN,
  stoppedBy,
  TRACEBACK,
} from "./support.ts";

type Account = Awaited<ReturnType<typeof openAccount>>;

const event = (minutes: number, message: string) => ({ createdAt: ago(minutes), message });

const TARGET_GROUP =
  "(target-group arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web-failover/555a47e25c5a1850)";
const STEADY = "has reached a steady state.";
const PROTECTED = "was unable to scale in due to (reason 1 tasks under protection)";
const NO_IMAGE =
  "CannotPullContainerError: pull image manifest has been retried 1 time(s): failed to resolve ref 123456789012.dkr.ecr.us-east-1.amazonaws.com/web:v7: not found";
const NO_MEMORY =
  "was unable to place a task because no container instance met all of its requirements. The closest matching (container-instance 47d5cb9a6e38495e97775ae6d02a3720) has insufficient memory available.";
const LOG = [
  ...Array.from(
    { length: 30 },
    (_, step) =>
      `2025-03-04 11:58:${10 + step},120 INFO shop.startup loaded module ${step} of 30 in 41 ms`,
  ),
  ...TRACEBACK,
];

export const starts = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    event(2 + index, `has started 1 tasks: (task ${String(index).padStart(32, "c")}).`),
  );

export const settled = (more = {}) => ({
  taskDefinition: "web:7",
  deployments: [{ id: "ecs-svc/7", createdAt: ago(5000) }],
  events: [event(200, STEADY)],
  ...more,
});

/** web:7 is being deployed while web:6 serves. */
export const deploying = (events = starts(6), failedTasks = 3) => ({
  taskDefinition: "web:7",
  deploymentConfiguration: { deploymentCircuitBreaker: { enable: true, rollback: true } },
  healthCheckGracePeriodSeconds: 0,
  loadBalancers: [{ containerName: "web" }],
  deployments: [
    {
      id: "ecs-svc/7",
      rolloutState: "IN_PROGRESS",
      runningCount: 0,
      failedTasks,
      createdAt: ago(20),
    },
    { id: "ecs-svc/6", status: "ACTIVE", taskDefinition: "web:6", createdAt: ago(5000) },
  ],
  events: [...events, event(400, STEADY)],
});

/** The deployment of web:7 is gone, and web:6 is steady again. */
export const rolledBack = (minutes: number, more = {}) => ({
  taskDefinition: "web:6",
  deployments: [{ id: "ecs-svc/6", createdAt: ago(5000) }],
  events: [
    event(minutes - 2, STEADY),
    event(minutes, "rolling back to deployment ecs-svc/6."),
    event(minutes, "(deployment ecs-svc/7) deployment failed: tasks failed to start."),
  ],
  ...more,
});

export const history = [
  { taskDefinition: "web:6", status: "SUCCESSFUL", createdAt: ago(5000) },
  {
    taskDefinition: "web:7",
    status: "ROLLBACK_SUCCESSFUL",
    statusReason:
      "Service deployment rolled back because the circuit breaker threshold was exceeded.",
    createdAt: ago(310),
  },
];

export const SPOT = stoppedBy("Your Spot Task was interrupted.", "SpotInterruption");

const deployingForHours = (more = {}) => ({
  taskDefinition: "web:7",
  deployments: [
    { id: "ecs-svc/7", rolloutState: "IN_PROGRESS", runningCount: 0, createdAt: ago(300) },
    { id: "ecs-svc/6", status: "ACTIVE", taskDefinition: "web:6", createdAt: ago(5000) },
  ],
  events: [event(299, "has started 2 tasks: (task a) (task b).")],
  ...more,
});

interface Scenario {
  service: Parameters<Account["store"]["addService"]>[1];
  /** Three of each are added. */
  tasks?: object[];
  status: string;
  cause?: string;
  says: string[];
  omits?: string[];
}

const DIFF = ["web.image: ", "web:v6 -> ", "web.environment.FLAVOUR: changed (value masked)"];

export const SCENARIOS: Record<string, Scenario> = {
  "a crash in a new revision": {
    service: deploying(),
    tasks: [exited({ exitCode: 1 }, { exitCode: 137 }), SCALED_IN],
    status: "failing",
    cause: "application_exit",
    says: [
      "3 tasks of `web:7` stopped, each because container `web` exited with code 1",
      "KeyError: 'DATABASE_URL'",
      "3 routine stops",
      "which is still running",
      ...DIFF,
    ],
  },
  "an image that is missing": {
    service: deploying([event(3, `was unable to place a task. Reason: ${NO_IMAGE}.`)]),
    tasks: [notStarted(NO_IMAGE)],
    status: "failing",
    cause: "image_pull",
    says: [NO_IMAGE, ...DIFF],
    omits: ["Last lines", "Could not read"],
  },
  "a missing image that only an event still tells of": {
    service: deploying([event(3, `was unable to place a task. Reason: ${NO_IMAGE}.`)]),
    status: "failing",
    cause: "image_pull",
    says: ["Service events say", "about an hour"],
  },
  "a secret that is denied": {
    service: deploying(),
    tasks: [
      notStarted(
        "ResourceInitializationError: unable to pull secrets or registry auth: execution resource retrieval failed: unable to retrieve secret from asm: service call has been retried 1 time(s): AccessDeniedException",
      ),
    ],
    status: "failing",
    cause: "secrets",
    says: ["AccessDeniedException"],
  },
  "a lack of memory long after the deployment": {
    service: settled(),
    tasks: [
      exited({ exitCode: 137, reason: "OutOfMemoryError: Container killed due to memory usage" }),
    ],
    status: "unstable",
    cause: "out_of_memory",
    says: ["container `web` ran out of memory (limit 512 MiB)"],
    omits: ["What changed"],
  },
  "failed load balancer health checks": {
    service: deploying(
      [3, 6, 9].map((minutes) =>
        event(
          minutes,
          `(port 8000) is unhealthy in ${TARGET_GROUP} due to (reason Health checks failed with these codes: [502]).`,
        ),
      ),
    ),
    tasks: [stoppedBy(`Task failed ELB health checks in ${TARGET_GROUP}`)],
    status: "failing",
    cause: "health_check",
    says: ["(3× since", "[502]", "grace period: 0 s", "Last lines of `web`"],
    omits: ["memory"],
  },
  "no room, said once five hours ago": {
    service: settled({ runningCount: 1, events: [event(300, NO_MEMORY), event(400, STEADY)] }),
    status: "failing",
    cause: "no_capacity",
    says: ["1 of 2 tasks running", "insufficient memory"],
  },
  "Spot tasks that cannot be replaced": {
    service: settled({
      runningCount: 0,
      events: [
        event(3, "was unable to place a task. Reason: Capacity is unavailable at this time."),
      ],
    }),
    tasks: [SPOT],
    status: "failing",
    cause: "no_capacity",
    says: ["Spot capacity was taken back"],
  },
  "a rollback that has finished": {
    service: rolledBack(10),
    tasks: [exited({ exitCode: 1 })],
    status: "rolled_back",
    cause: "application_exit",
    says: ["`web:7` was rolled back to `web:6`", "`web:7` against `web:6`", "KeyError", ...DIFF],
  },
  "a rollback whose tasks have expired": {
    service: rolledBack(300, { history }),
    status: "rolled_back",
    says: [
      "`web:7` was rolled back to `web:6`",
      "threshold was exceeded",
      "about an hour",
      ...DIFF,
    ],
  },
  "a rollback whose cause only an old event still tells": {
    service: rolledBack(300, {
      history,
      events: [
        ...rolledBack(300).events,
        event(303, `was unable to place a task. Reason: ${NO_IMAGE}.`),
        event(400, STEADY),
        event(500, NO_MEMORY),
      ],
    }),
    status: "rolled_back",
    cause: "image_pull",
    says: [NO_IMAGE, ...DIFF],
    omits: ["insufficient memory"],
  },
  "a rollback under way": {
    service: rolledBack(1, {
      deployments: [
        { id: "ecs-svc/6", rolloutState: "IN_PROGRESS", createdAt: ago(5000) },
        {
          id: "ecs-svc/7",
          status: "ACTIVE",
          taskDefinition: "web:7",
          rolloutState: "FAILED",
          runningCount: 0,
        },
      ],
      events: rolledBack(1).events.slice(1),
    }),
    tasks: [exited({ exitCode: 1 })],
    status: "rolled_back",
    cause: "application_exit",
    says: ["`web:7` is being rolled back to `web:6`", "KeyError", ...DIFF],
  },
  "a rollback of which only the events are left": {
    service: rolledBack(300),
    status: "rolled_back",
    says: ["could not be identified"],
    omits: ["What changed"],
  },
  "a rollback that a later deployment has followed": {
    service: rolledBack(300, { deployments: [{ id: "ecs-svc/8", createdAt: ago(100) }] }),
    status: "healthy",
    says: ["is healthy"],
    omits: ["rolled back"],
  },
  "a tripped circuit breaker without rollback": {
    service: settled({
      runningCount: 0,
      deployments: [
        {
          id: "ecs-svc/7",
          rolloutState: "FAILED",
          rolloutStateReason: "ECS deployment circuit breaker: tasks failed to start.",
          createdAt: ago(30),
        },
      ],
    }),
    tasks: [exited({ exitCode: 0 })],
    status: "failing",
    cause: "application_exit",
    says: [
      "exited with code 0",
      "circuit breaker: tasks failed to start",
      "may never have been deployed",
    ],
  },
  "a blue/green deployment whose new tasks crash": {
    service: {
      taskDefinition: "web:6",
      deployments: [],
      taskSets: [
        { status: "PRIMARY", taskDefinition: "web:6", runningCount: 2, computedDesiredCount: 2 },
        { status: "ACTIVE", taskDefinition: "web:7", runningCount: 0, computedDesiredCount: 2 },
      ],
    },
    tasks: [exited({ exitCode: 1 })],
    status: "failing",
    cause: "application_exit",
    says: ["`web:7` against `web:6`"],
  },
  "a crash that a new deployment has mended": {
    service: settled({ deployments: [{ id: "ecs-svc/8", createdAt: ago(3) }] }),
    tasks: [exited({ exitCode: 1 })],
    status: "healthy",
    says: ["not the current deployment"],
  },
  "a deployment whose old tasks are killed with 137": {
    service: deploying([event(2, `registered 1 targets in ${TARGET_GROUP}`)], 0),
    tasks: [SCALED_IN],
    status: "deploying",
    says: ["No failed task", "3 routine stops"],
    omits: ["memory"],
  },
  "tasks that wait for an instance": {
    service: settled({ runningCount: 0, desiredCount: 3 }),
    tasks: [{ lastStatus: "PROVISIONING" }],
    status: "degraded",
    says: ["3 PROVISIONING"],
  },
  "Spot interruptions during a rollout": {
    service: deploying(starts(3), 0),
    tasks: [SPOT],
    status: "deploying",
    says: ["Spot capacity was taken back"],
  },
  "Spot interruptions during a rollout that lacks its image": {
    service: deploying([event(3, `was unable to place a task. Reason: ${NO_IMAGE}.`)]),
    tasks: [SPOT],
    status: "failing",
    cause: "image_pull",
    says: [NO_IMAGE, ...DIFF],
  },
  "a rollout that has stood still for hours": {
    service: deployingForHours(),
    tasks: [{ lastStatus: "PROVISIONING" }],
    status: "stalled",
    says: ["no progress for over an hour", "3 PROVISIONING", ...DIFF],
  },
  "a long rollout that still moves": {
    service: deployingForHours({ events: starts(2) }),
    status: "deploying",
    says: ["is deploying"],
  },
  "a rollout within its bake time": {
    service: deployingForHours({ deploymentConfiguration: { bakeTimeInMinutes: 360 } }),
    status: "deploying",
    says: ["is deploying"],
  },
  "crashed tasks without a group or a desired status": {
    service: settled(),
    tasks: [{ ...exited({ exitCode: 0 }), group: undefined, desiredStatus: undefined }],
    status: "unstable",
    cause: "application_exit",
    says: ["3 tasks of `web:7` stopped"],
  },
  "a crash in a service without its optional fields": {
    service: {
      taskDefinition: "web:7",
      status: undefined,
      clusterArn: undefined,
      deployments: [],
      deploymentConfiguration: { deploymentCircuitBreaker: { enable: true } },
    },
    tasks: [exited({ exitCode: 1 })],
    status: "unstable",
    cause: "application_exit",
    says: ["Cluster: `prod`", "KeyError", "on, without rollback"],
  },
  "a service that ECS can no longer maintain": {
    service: settled({
      events: [
        event(
          90,
          "IAM trust relationship has been misconfigured or changed, and ECS can no longer maintain your service.",
        ),
        event(200, STEADY),
      ],
    }),
    status: "unstable",
    cause: "permissions",
    says: ["could not use an IAM role", "can no longer maintain"],
  },
  "a target group that is gone": {
    service: settled({
      events: [
        event(
          9,
          `(task ${"d".repeat(32)}) (port 80) is not healthy in ${TARGET_GROUP} due to (reason TARGET GROUP IS NOT FOUND)`,
        ),
      ],
    }),
    status: "unstable",
    cause: "load_balancer",
    says: ["target group or target was not found"],
  },
  "a role that ECS cannot assume": {
    service: deploying([
      event(
        3,
        "failed to launch a task with (error ECS was unable to assume the role 'arn:aws:iam::123456789012:role/web' that was provided for this task.).",
      ),
    ]),
    status: "failing",
    cause: "permissions",
    says: ["could not use an IAM role"],
    omits: ["names a cause"],
  },
  "a scale-in that waits for a protected task": {
    service: settled({ runningCount: 3, events: [event(9, PROTECTED)] }),
    status: "healthy",
    says: ["scale-in protection"],
  },
  "a rollout that has waited hours for a protected task": {
    service: deployingForHours({ events: [event(200, PROTECTED)] }),
    status: "deploying",
    says: ["scale-in protection"],
  },
  ...Object.fromEntries(
    Object.entries({
      "a canary that bakes": { canaryConfiguration: { canaryBakeTimeInMinutes: 600 } },
      "a linear rollout that bakes": {
        linearConfiguration: { stepPercent: 25, stepBakeTimeInMinutes: 120 },
      },
      "a rollout that a hook has paused": { lifecycleHooks: [{ targetType: "PAUSE" }] },
    }).map(([name, deploymentConfiguration]) => [
      name,
      {
        service: deployingForHours({ deploymentConfiguration }),
        status: "deploying",
        says: ["is deploying"],
      },
    ]),
  ),
  "a canary long past its bake time": {
    service: deployingForHours({
      deploymentConfiguration: { canaryConfiguration: { canaryBakeTimeInMinutes: 30 } },
    }),
    status: "stalled",
    says: ["no progress"],
  },
  "a healthy service that was just deployed": {
    service: settled({
      deployments: [{ id: "ecs-svc/7", createdAt: ago(40) }],
      history: [history[0]],
    }),
    status: "healthy",
    says: ["Logs: `/company/shop`", "the last to deploy successfully", ...DIFF],
  },
  "a healthy service that was only restarted": {
    service: settled({
      deployments: [{ id: "ecs-svc/8", createdAt: ago(40) }],
      history: [
        history[0],
        ...[40, 3000].map((minutes) => ({
          taskDefinition: "web:7",
          status: "SUCCESSFUL",
          createdAt: ago(minutes),
        })),
      ],
    }),
    status: "healthy",
    says: ["Logs: `/company/shop`"],
    omits: ["What changed"],
  },
  "a rollback on the second page of a sparse history": {
    service: rolledBack(300, {
      history: [
        {},
        ...Array.from({ length: 120 }, (_, index) => ({ createdAt: ago(6000 + index) })),
        ...history,
      ],
    }),
    status: "rolled_back",
    says: ["`web:7` was rolled back to `web:6`"],
    omits: ["Could not read"],
  },
  "a service scaled to zero": {
    service: settled({ desiredCount: 0 }),
    status: "scaled_to_zero",
    says: ["scaled to zero"],
  },
};

export function stage({ store, addTask }: Account, { service, tasks = [] }: Scenario) {
  store.addService("web", service);
  for (const task of [...tasks, ...tasks, ...tasks]) addTask(task, LOG);
}
