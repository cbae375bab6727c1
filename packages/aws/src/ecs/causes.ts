/** How each cause of a stop is said, to follow "because". */
export const STOP_CAUSES = {
  image_pull: "its image could not be pulled",
  secrets: "its secrets or environment files could not be fetched",
  network: "its network could not be set up, or could not reach an AWS service",
  logging: "its logging could not be set up",
  volume: "a volume could not be set up",
  permissions: "ECS could not use an IAM role",
  load_balancer: "its target group or target was not found",
  no_capacity: "there was no capacity for it",
  start_failure: "it could not be started",
  out_of_memory: "it ran out of memory",
  health_check: "it failed health checks",
  application_exit: "it exited",
  completed: "it finished",
  spot_interruption: "its Spot capacity was taken back",
  host: "its host was stopped or unhealthy",
  maintenance: "its host was drained or retired",
  scaling: "of a deployment or scaling",
  user: "someone asked for that",
  unknown: "of a reason that is not recognised",
};

export type EcsStopCause = keyof typeof STOP_CAUSES;

/** The first match wins: one message can name several things, such as "secrets or registry auth". */
const CAUSES_BY_REASON: [RegExp, EcsStopCause][] = [
  [/OutOfMemoryError/, "out_of_memory"],
  [/CannotPull\w{0,40}Error/, "image_pull"],
  [/failed (?:ELB|container|\w+ \w+) health checks/i, "health_check"],
  [/Spot Task was interrupted|SpotInterruption/i, "spot_interruption"],
  [/Scaling activity initiated|(?:Zone|AZ) rebalanc/i, "scaling"],
  [/performing maintenance|DRAINING state|task retirement/i, "maintenance"],
  [/Host EC2 .{0,200}(?:stopped|terminated)|instance deregistration/i, "host"],
  [/EFS (?:utils|volume)|CannotCreateVolume|EBS volume|Amazon EBS/, "volume"],
  [
    /connection issue|i\/o timeout|dial tcp|network interface|(?<!:)\bENI\b|FreeAddresses|network configuration/i,
    "network",
  ],
  // The request got no answer, so the secret or log group that it names is not at fault.
  [
    /(?:secret|registry auth|env files|logger args|log stream).{0,1000}(?:context deadline exceeded|RequestCanceled|Client\.Timeout|connection timed out|handshake timeout|no such host|send request failed|signal: killed)/is,
    "network",
  ],
  [/unable to assume the role|IAM (?:permissions policies|trust relationship)/i, "permissions"],
  [/ecr registry auth|registry auth from/i, "image_pull"],
  [
    /retrieve (?:the )?secret|fetching secret data|Secrets Manager|asm fetching|secretsmanager:Get|ssm:GetParam/i,
    "secrets",
  ],
  [/logger args|logging driver|log stream|log group/i, "logging"],
  [/pull secrets|env(?:ironment)? ?file|unable to download file/i, "secrets"],
  [
    /RESOURCE:[A-Z]|Capacity is unavailable|CAPACITY PROVIDER|No Container Instances/i,
    "no_capacity",
  ],
  [
    /ResourceInitializationError|Cannot(?:Start|Create)\w{0,40}Error|transition to (?:start|creat|run)/,
    "start_failure",
  ],
];

const CAUSES_BY_CODE = new Map<string | undefined, EcsStopCause>([
  ["TaskFailedToStart", "start_failure"],
  ["SpotInterruption", "spot_interruption"],
  ["TerminationNotice", "host"],
  ["InfrastructureHealth", "host"],
]);

export function causeInReason(reason: string | undefined): EcsStopCause | undefined {
  // A secret or a role may be called anything, such as `eni-config`.
  const words = reason?.replace(/arn:aws\S*/g, "") ?? "";
  return CAUSES_BY_REASON.find(([pattern]) => pattern.test(words))?.[1];
}

export function causeOfStopCode(stopCode: string | undefined): EcsStopCause {
  return CAUSES_BY_CODE.get(stopCode) ?? "unknown";
}
