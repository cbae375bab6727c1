import type { AwsTarget, EcsContainerLog, EcsStopCause } from "@faultline-mcp/aws";
import type { Failure } from "@faultline-mcp/core";
import type { EcsUnreadCluster } from "../client/clusters.ts";
import type { EcsDeployment } from "../client/services.ts";
import type { EcsEventGroup } from "../service/events.ts";
import type { EcsRollback, EcsServiceStatus } from "../service/status.ts";
import type { EcsComparison } from "./comparison.ts";
import type { EcsStopGroup } from "./stops.ts";

/** Tasks that should be running and are not, or are unhealthy. */
export interface EcsWaitingTasks {
  /** ECS's status, such as PROVISIONING, or UNHEALTHY. */
  status: string;
  count: number;
  /** The oldest. */
  task_id?: string;
  created_at?: string;
}

/** What explains the status. */
export interface EcsFinding {
  cause: EcsStopCause;
  /** With `tasks`, it is the first of `failures`. */
  source: "tasks" | "events";
}

export interface EcsServiceDiagnosis extends AwsTarget {
  service: string;
  cluster: string;
  status: EcsServiceStatus;
  finding: EcsFinding | null;
  task_definition?: string;
  desired: number;
  running: number;
  pending: number;
  deployments: EcsDeployment[];
  circuit_breaker?: { enable: boolean; rollback: boolean };
  health_check_grace_seconds?: number;
  rollback?: EcsRollback;
  /** Null when no stopped task could be read. */
  failures: EcsStopGroup[] | null;
  routine_stops: number | null;
  /** The service has more stopped tasks than were read. */
  has_more_stopped: boolean;
  waiting: EcsWaitingTasks[];
  /** ECS waits for tasks under scale-in protection, which is no failure. */
  waits_for_protected_tasks?: boolean;
  /** The last lines of the task behind `finding`: the newest of the first of `failures`. */
  log?: EcsContainerLog;
  /** The same for the other distinct causes. With `log`, there are at most three. */
  other_logs: EcsContainerLog[];
  /** The last lines of a task that ECS no longer has, and that only the events name. */
  expired_log?: EcsContainerLog;
  /** Where the revision that is examined writes its logs. */
  log_groups: { name: string; region: string }[];
  comparison?: EcsComparison;
  events: EcsEventGroup[];
  /** Old or routine ones, which `all_events` adds. */
  events_left_out: number;
  /** The parts that could not be read. */
  unread: {
    stopped_tasks?: Failure;
    running_tasks?: Failure;
    deployment_history?: Failure;
    task_definition?: Failure;
  };
  unread_clusters: EcsUnreadCluster[];
}
