import { type AwsPlace, awsPlace, findClues, parseConsoleLink } from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";

export interface MachineRef extends AwsPlace {
  kind: "state_machine";
  name: string;
  /** Absent when only a name was given. It may end in a version or an alias. */
  arn?: string;
}

export interface ExecutionRef extends AwsPlace {
  kind: "execution";
  arn: string;
  name: string;
  /** Without the label that a Distributed Map's child has. */
  machineArn: string;
  isExpress: boolean;
  /** Whether a Distributed Map started it. */
  isMapChild: boolean;
  /** Epoch milliseconds, from the link to an Express execution. */
  startedAt?: number;
}

export interface MapRunRef extends AwsPlace {
  kind: "map_run";
  arn: string;
}

/** An execution given as `machine:execution`, whose ARN takes a request to find. */
interface ExecutionName extends AwsPlace {
  kind: "execution_name";
  machine: string;
  name: string;
}

export type Target = MachineRef | ExecutionRef | MapRunRef | ExecutionName;

/** Any text may stand for the partition, region and account, as in a scrubbed recording. */
const ARN = /^(arn:[^:]*:states:([^:]*):([^:]*)):(stateMachine|execution|express|mapRun):(.+)$/;
const REGION = /^[a-z]{2,4}(?:-[a-z]+){1,3}-\d+$/;
const NAMES = /^([^\s:/*?]{1,80})(?:[:/]([^\s:/*?]{1,80}))?$/;

/** Reads an ARN, a console link, a state machine's name, or `machine:execution`. */
export function parseTarget(text: string): Target {
  const given = text.trim();
  const target = /^https?:\/\//.test(given) ? inLink(given) : (inArn(given) ?? inNames(given));
  if (target) return target;
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not the ARN or console link of a Step Functions execution or state machine, ` +
      "nor a state machine's name. list_state_machines finds those.",
  );
}

/** Undefined unless the text is an execution's ARN. */
export function parseExecutionArn(arn: string): ExecutionRef | undefined {
  const target = inArn(arn);
  return target?.kind === "execution" ? target : undefined;
}

function inArn(arn: string): Target | undefined {
  const [, prefix, region = "", account, type, rest = ""] = ARN.exec(arn) ?? [];
  const [labelled = "", name] = rest.split(":");
  const [machine, label] = labelled.split("/");
  if (!machine) return undefined;
  const place = awsPlace({ region: REGION.test(region) ? region : undefined, account });
  if (type === "stateMachine") return { kind: "state_machine", name: machine, arn, ...place };
  if (!name) return undefined;
  if (type === "mapRun") return { kind: "map_run", arn, ...place };
  return {
    kind: "execution",
    arn,
    name,
    machineArn: `${prefix}:stateMachine:${machine}`,
    isExpress: type === "express",
    isMapChild: label !== undefined,
    ...place,
  };
}

function inNames(text: string): Target | undefined {
  const [, machine, name] = NAMES.exec(text) ?? [];
  if (!machine || (machine === "arn" && name)) return undefined;
  return name
    ? { kind: "execution_name", machine, name }
    : { kind: "state_machine", name: machine };
}

function inLink(link: string): Target | undefined {
  const arns = findClues(link).flatMap((clue) => ("arn" in clue && clue.arn) || []);
  // A Map Run is no kind of clue.
  const mapRun = /arn:[\w-]+:states:[\w-]+:\d+:mapRun:[^?&#\s]+/.exec(
    link.replace(/%3A/gi, ":").replace(/%2F/gi, "/"),
  );
  const target = [...arns, ...(mapRun ?? [])].map(inArn).find(Boolean);
  const [, startDate] =
    /[?&]startDate=(\d{13})\b/.exec(parseConsoleLink(link)?.url.href ?? link) ?? [];
  return target?.kind === "execution" && startDate
    ? { ...target, startedAt: Number(startDate) }
    : target;
}

/** The execution's page in the console. `region` serves where the ARN has none. */
export function executionLink(
  { arn, startDate }: { arn: string; startDate?: string },
  region: string,
): string {
  const ref = parseExecutionArn(arn);
  const place = ref?.region ?? region;
  const page = ref?.isExpress ? "express-executions" : "v2/executions";
  // The console finds an Express execution in its log group by this time.
  const start = ref?.isExpress && startDate ? `?startDate=${Date.parse(startDate)}` : "";
  return `https://${place}.${consoleHost(place)}/states/home?region=${place}#/${page}/details/${arn}${start}`;
}

function consoleHost(region: string): string {
  if (region.startsWith("cn-")) return "console.amazonaws.cn";
  if (region.startsWith("eusc-")) return "console.amazonaws-eusc.eu";
  return region.startsWith("us-gov-") ? "console.amazonaws-us-gov.com" : "console.aws.amazon.com";
}
