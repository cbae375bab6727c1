import { ACCOUNT } from "../../aws/json-protocol.ts";
import type { Account } from "./account.ts";
import { EcsService } from "./ecs-service.ts";
import { BAD_VALUE, inRuntime } from "./failures.ts";
import { LambdaFunction } from "./lambda-function.ts";
import { addApi, addQueue, queueMetric } from "./resources.ts";
import type { Workload } from "./workload.ts";

export const TEAMS = (
  "orders billing search catalog shipping returns loyalty pricing inventory reviews payouts " +
  "identity coupons invoices ledger media fraud checkout wishlist vendors tax support " +
  "giftcards warehouse newsletter"
).split(" ");

const JOBS = "import export sync notify cleanup audit archive digest resize webhook".split(" ");
const SERVICES = ["admin", "reports"];

/** Errors that every account has had for weeks, and that cause nothing. */
export const STRAY_ERRORS = [
  "locale xx-ZZ is not supported",
  "cursor has expired",
  "postcode is too long",
  "attachment is empty",
];

const CHATTER = [
  "ssm:UpdateInstanceInformation",
  "logs:CreateLogStream",
  "kms:CreateGrant",
  "ec2:CreateNetworkInterface",
  "ecr:PutImage",
];

/** Gives a workload the rare errors and the warnings that healthy code has. */
export function addStrayErrors({ random }: Account, calls: Workload, share = 0.004): void {
  const failure = inRuntime(calls.runtime, BAD_VALUE, random.pick(STRAY_ERRORS));
  calls.affect(0, 0.03, { lines: [["WARN", "cache miss, reading the database"]] });
  calls.affect(0, share, { outcome: "threw", failure });
}

/**
 * Adds 250 functions, 50 services and 50 queues that have no part in any incident, and returns the
 * names of the functions and services. Some are deployed just before `busyAt`.
 */
export function addBackground(account: Account, busyAt: number): string[] {
  const { random } = account;
  const deployTime = (): number | undefined => {
    if (random.chance(0.015)) return busyAt - random.int(10_000, 600_000);
    return random.chance(0.08) ? account.ago(random.between(6, 1400)) : undefined;
  };
  const traffic = () => ({ perMinute: random.chance(0.03) ? 1 : random.between(0.01, 0.08) });
  const names = TEAMS.flatMap((team) => {
    const functions = JOBS.map((job) => {
      const each = new LambdaFunction(account, `${team}-${job}`, traffic());
      const time = deployTime();
      if (time) each.deploy(time);
      if (random.chance(0.3)) addStrayErrors(account, each.calls, 0.04);
      if (random.chance(0.4)) account.alarm(`${each.name}-errors`, each.metric("Errors"));
      if (job === "webhook") addApi(account, `${team}-hooks`, each);
      if (job !== "notify") return each;
      addQueue(account, `${team}-notices`, each);
      const depth = queueMetric(`${team}-notices-dlq`, "ApproximateNumberOfMessagesVisible");
      account.alarm(`${team}-notices-dlq-depth`, depth);
      return each;
    });
    const services = SERVICES.map((job) => {
      const time = deployTime();
      const each = new EcsService(
        account,
        `${team}-${job}`,
        traffic(),
        time ? { time } : undefined,
      );
      if (random.chance(0.3)) addStrayErrors(account, each.calls, 0.04);
      account.alarm(`${each.name}-5xx`, each.metric("HTTPCode_Target_5XX_Count"));
      return each;
    });
    return [...functions, ...services].map(({ name }) => name);
  });
  addScaleInAlarm(account, `${random.pick(TEAMS)}-reports`);
  addChatter(account);
  return names;
}

/** Auto Scaling's own alarm, which fires for as long as a service is quiet. */
function addScaleInAlarm(account: Account, ServiceName: string): void {
  const { cloudWatch } = account.world;
  const name = `TargetTracking-service/prod/${ServiceName}-AlarmLow-${account.random.hex(8)}`;
  cloudWatch.addAlarm(name, {
    ...{ Namespace: "AWS/ECS", MetricName: "CPUUtilization", Statistic: "Average", Period: 60 },
    ...{ EvaluationPeriods: 15, ComparisonOperator: "LessThanThreshold", Threshold: 45 },
    AlarmDescription: "DO NOT EDIT OR DELETE. For TargetTrackingScaling policy.",
    AlarmActions: [`arn:aws:autoscaling:us-east-1:${ACCOUNT}:scalingPolicy:${ServiceName}`],
    Dimensions: [
      { Name: "ClusterName", Value: "prod" },
      { Name: "ServiceName", Value: ServiceName },
    ],
  });
  cloudWatch.fire(name, account.ago(13_000));
}

/** A day of CloudTrail: about 20 writes and 60 reads an hour. */
function addChatter(account: Account): void {
  const { random, world } = account;
  const time = (): number => account.ago(random.between(5, 1440));
  for (let count = 0; count < 480; count++) {
    account.record(time(), random.pick(CHATTER), { name: `${random.pick(TEAMS)}-shared` });
  }
  for (let count = 0; count < 1440; count++) {
    world.trail.add({ time: time(), action: "kms:Decrypt", readOnly: true });
  }
  for (let count = 0; count < 6; count++) {
    const roleName = `${random.pick(TEAMS)}-${random.pick(JOBS)}-role`;
    account.record(time(), "iam:PutRolePolicy", { roleName, policyName: "logs" }, [roleName]);
  }
}
