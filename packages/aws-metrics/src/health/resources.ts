// The kinds of resource: how their metrics name them, and which of those metrics matter.
import type { Metric, Trend, WatchedMetric } from "@faultline-mcp/aws/internal";
import { type AwsPlace, type Clue, parseArn } from "@faultline-mcp/clues";
import type { Symptom } from "@faultline-mcp/core";
import { pick } from "es-toolkit";

export const KINDS_KNOWN_BY_METRICS = [
  "target_group",
  "load_balancer",
  "api_stage",
  "dynamodb_table",
  "rds_instance",
] as const;

export const RESOURCE_KINDS = [
  "lambda_function",
  "state_machine",
  "ecs_service",
  "queue",
  ...KINDS_KNOWN_BY_METRICS,
] as const;

export type ResourceKind = (typeof RESOURCE_KINDS)[number];

type Dimensions = Metric["dimensions"];

export interface Resource {
  kind: ResourceKind;
  dimensions: Dimensions;
}

export interface KeyMetric extends Omit<WatchedMetric, "namespace" | "dimensions"> {
  /** Beside the resource's own. */
  dimensions?: Dimensions;
  /** At this level it is trouble even if it has not moved. */
  limit?: number;
}

interface Definition {
  noun: string;
  namespace: string;
  /** The sets of dimensions that name one, the narrowest first. */
  keys: string[][];
  /** Its full name, then any shorter ones. By default, the value of its one dimension. */
  names?(dimensions: Dimensions): (string | undefined)[];
  /** Its dimensions, when a name is enough to know them. */
  dimensionsOf?(name: string): Dimensions | false;
  /** A metric that each one publishes, or several of which it publishes one, to list them by. */
  listedBy: string | string[];
  /** What its first metric counts, if that is the work of which errors are a share. */
  work?: string;
  metrics(dimensions: Dimensions): KeyMetric[];
}

const counts = (symptom: Symptom, ...names: string[]): KeyMetric[] =>
  names.map((name) => ({ name, statistic: "Sum", symptom }));

function gauge(
  name: string,
  statistic: string,
  symptom: Symptom,
  unit: string,
  leastChange: number,
): KeyMetric {
  return { name, statistic, symptom, unit, leastChange };
}

const utilisation = (name: string): KeyMetric => ({
  ...gauge(name, "Maximum", "saturation", "%", 20),
  limit: 95,
});

const TABLE_OPERATIONS = [
  ...["GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query", "Scan"],
  ...["BatchGetItem", "BatchWriteItem", "TransactGetItems", "TransactWriteItems"],
];

const TARGET_METRICS = [
  ...counts("traffic", "RequestCount"),
  ...counts("errors", "HTTPCode_Target_5XX_Count"),
  gauge("TargetResponseTime", "p99", "latency", "s", 0.05),
];

export const DEFINITIONS: Record<ResourceKind, Definition> = {
  lambda_function: {
    noun: "Lambda function",
    namespace: "AWS/Lambda",
    keys: [["FunctionName"]],
    dimensionsOf: (FunctionName) => ({ FunctionName }),
    listedBy: "Invocations",
    work: "invocation",
    metrics: () => [
      ...counts("traffic", "Invocations"),
      ...counts("errors", "Errors", "DeadLetterErrors", "DestinationDeliveryFailures"),
      ...counts("throttles", "Throttles"),
      gauge("Duration", "p99", "latency", "ms", 50),
      gauge("ConcurrentExecutions", "Maximum", "traffic", "", 5),
      gauge("IteratorAge", "Maximum", "backlog", "ms", 30_000),
    ],
  },
  state_machine: {
    noun: "state machine",
    namespace: "AWS/States",
    keys: [["StateMachineArn"]],
    names: ({ StateMachineArn: arn }) => [arn, arn?.split(":")[6]],
    dimensionsOf: (StateMachineArn) => StateMachineArn.startsWith("arn:") && { StateMachineArn },
    listedBy: "ExecutionsStarted",
    work: "execution",
    metrics: () => [
      ...counts("traffic", "ExecutionsStarted"),
      ...counts("errors", "ExecutionsFailed", "ExecutionsTimedOut"),
      // Some workflows are meant to be cancelled, so only a rise in aborts is trouble.
      { name: "ExecutionsAborted", statistic: "Sum", symptom: "errors", limit: Infinity },
      ...counts("throttles", "ExecutionThrottled"),
      gauge("ExecutionTime", "p99", "latency", "ms", 200),
    ],
  },
  ecs_service: {
    noun: "ECS service",
    namespace: "AWS/ECS",
    keys: [["ClusterName", "ServiceName"]],
    names: ({ ClusterName, ServiceName }) => [`${ClusterName}/${ServiceName}`, ServiceName],
    dimensionsOf(name) {
      const [ClusterName, ServiceName] = name.split("/");
      return !!ClusterName && !!ServiceName && { ClusterName, ServiceName };
    },
    listedBy: "CPUUtilization",
    metrics: () => [utilisation("CPUUtilization"), utilisation("MemoryUtilization")],
  },
  queue: {
    noun: "SQS queue",
    namespace: "AWS/SQS",
    keys: [["QueueName"]],
    dimensionsOf: (QueueName) => ({ QueueName }),
    listedBy: "ApproximateNumberOfMessagesVisible",
    metrics: () => [
      ...counts("traffic", "NumberOfMessagesSent", "NumberOfMessagesDeleted"),
      gauge("ApproximateNumberOfMessagesVisible", "Maximum", "backlog", "", 2),
      gauge("ApproximateAgeOfOldestMessage", "Maximum", "backlog", "s", 60),
    ],
  },
  target_group: {
    noun: "target group",
    namespace: "AWS/ApplicationELB",
    keys: [["TargetGroup", "LoadBalancer"]],
    names: ({ TargetGroup }) => [TargetGroup, TargetGroup?.split("/")[1]],
    listedBy: "RequestCount",
    work: "request",
    metrics: () => [
      ...TARGET_METRICS,
      ...counts("errors", "TargetConnectionErrorCount"),
      { ...gauge("UnHealthyHostCount", "Maximum", "errors", "", 0.5), limit: 1 },
      gauge("HealthyHostCount", "Minimum", "traffic", "", 0.5),
    ],
  },
  load_balancer: {
    noun: "load balancer",
    namespace: "AWS/ApplicationELB",
    keys: [["LoadBalancer"]],
    names: ({ LoadBalancer }) => [LoadBalancer, LoadBalancer?.split("/")[1]],
    dimensionsOf: (LoadBalancer) => LoadBalancer.startsWith("app/") && { LoadBalancer },
    listedBy: "RequestCount",
    work: "request",
    metrics: () => [
      ...TARGET_METRICS,
      ...counts("errors", "HTTPCode_ELB_5XX_Count"),
      ...counts("throttles", "RejectedConnectionCount"),
    ],
  },
  api_stage: {
    noun: "API stage",
    namespace: "AWS/ApiGateway",
    keys: [["ApiName", "Stage"], ["ApiId", "Stage"], ["ApiName"], ["ApiId"]],
    names: ({ ApiName, ApiId, Stage }) => [
      Stage && `${ApiName ?? ApiId}/${Stage}`,
      ApiName ?? ApiId,
    ],
    listedBy: "Count",
    work: "request",
    metrics: ({ ApiId }) => [
      ...counts("traffic", "Count"),
      ...counts("errors", ApiId ? "5xx" : "5XXError"),
      // A client's mistake is no failure of the API, but a rise in them may be its throttling.
      { name: ApiId ? "4xx" : "4XXError", statistic: "Sum", symptom: "traffic" },
      gauge("Latency", "p99", "latency", "ms", 50),
      gauge("IntegrationLatency", "p99", "latency", "ms", 50),
    ],
  },
  dynamodb_table: {
    noun: "DynamoDB table",
    namespace: "AWS/DynamoDB",
    keys: [["TableName"]],
    dimensionsOf: (TableName) => ({ TableName }),
    listedBy: ["ConsumedReadCapacityUnits", "ConsumedWriteCapacityUnits"],
    metrics: () => [
      ...counts("traffic", "ConsumedReadCapacityUnits", "ConsumedWriteCapacityUnits"),
      ...counts("throttles", "ReadThrottleEvents", "WriteThrottleEvents"),
      ...TABLE_OPERATIONS.flatMap((Operation) =>
        [
          ...counts("throttles", "ThrottledRequests"),
          ...counts("errors", "SystemErrors"),
          gauge("SuccessfulRequestLatency", "Average", "latency", "ms", 20),
        ].map((metric) => ({ ...metric, dimensions: { Operation } })),
      ),
    ],
  },
  rds_instance: {
    noun: "RDS instance",
    namespace: "AWS/RDS",
    keys: [["DBInstanceIdentifier"]],
    dimensionsOf: (DBInstanceIdentifier) => ({ DBInstanceIdentifier }),
    listedBy: "CPUUtilization",
    metrics: () => [
      utilisation("CPUUtilization"),
      gauge("DatabaseConnections", "Maximum", "saturation", "", 10),
      gauge("DiskQueueDepth", "Average", "saturation", "", 2),
      gauge("ReadLatency", "Average", "latency", "s", 0.005),
      gauge("WriteLatency", "Average", "latency", "s", 0.005),
      gauge("ReplicaLag", "Maximum", "backlog", "s", 10),
      { ...gauge("FreeableMemory", "Minimum", "saturation", "bytes", 0), isHeadroom: true },
      { ...gauge("FreeStorageSpace", "Minimum", "saturation", "bytes", 0), isHeadroom: true },
    ],
  },
};

/** More traffic is no trouble in itself, but its loss is. */
export function isTrouble({ moved, symptom, name }: Omit<Trend, "series">): boolean {
  if (!moved) return false;
  if (/^4xx/i.test(name)) return moved.to > moved.from;
  return symptom !== "traffic" || (moved.to <= moved.from / 5 && name !== "ConcurrentExecutions");
}

/** The narrowest resource that these dimensions name, among some kinds. */
export function resourceWith(
  dimensions: Dimensions,
  kinds: readonly ResourceKind[],
): Resource | undefined {
  for (const kind of kinds) {
    const key = DEFINITIONS[kind].keys.find((names) => names.every((name) => name in dimensions));
    if (key) return { kind, dimensions: pick(dimensions, key) };
  }
  return undefined;
}

export function namesOf({ kind, dimensions }: Resource): string[] {
  const names = DEFINITIONS[kind].names?.(dimensions) ?? Object.values(dimensions);
  return names.filter((name) => name !== undefined);
}

export function nameOf(resource: Resource): string {
  return namesOf(resource)[0] ?? "";
}

export function clueOf(resource: Resource, { region, account }: AwsPlace): Clue {
  const { kind, dimensions } = resource;
  if (kind === "state_machine") return { kind, arn: nameOf(resource) };
  if (kind !== "ecs_service") return { kind, name: nameOf(resource), region, account };
  const { ServiceName: service = "", ClusterName: cluster } = dimensions;
  return { kind, service, cluster, region, account };
}

export interface Reference extends AwsPlace {
  kind: ResourceKind;
  name: string;
}

/** The resource that a clue points at, if it is of a kind that has metrics. */
export function referenceIn(clue: Clue): Reference | undefined {
  if (clue.kind === "state_machine") {
    const { region, account } = parseArn(clue.arn) ?? {};
    // Without a version or an alias.
    return { kind: clue.kind, name: clue.arn.split(":", 7).join(":"), region, account };
  }
  if (clue.kind === "ecs_service") {
    const { kind, cluster, service, region, account } = clue;
    return { kind, name: cluster ? `${cluster}/${service}` : service, region, account };
  }
  const kind = RESOURCE_KINDS.find((each) => each === clue.kind);
  if (!kind || !("name" in clue) || clue.name === undefined) return undefined;
  const { region, account }: AwsPlace & { kind: string } = clue;
  return { kind, name: clue.name, region, account };
}
