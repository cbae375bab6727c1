import { type Blocks, type Continuation, quote } from "@faultline-mcp/core";
import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { Machine } from "../client/machines.ts";
import {
  asString,
  type Flow,
  type NestedState,
  parseDefinition,
  recordsIn,
  walkStates,
} from "./parse.ts";

const INTEGRATION = /^arn:[^:]*:states:::(?:aws-sdk:)?(.+)$/;

export interface StateMachineDefinition extends Omit<Machine, "definition" | "stateMachineArn"> {
  arn: string;
  /** Parsed, or the text itself where that is no JSON. */
  definition: unknown;
  resources: MachineResources;
  calls: ResourceCall[];
}

export function describeDefinition(machine: Machine, arn: string): StateMachineDefinition {
  const { definition: text, stateMachineArn, ...rest } = machine;
  const flow = parseDefinition(text);
  const calls = flow ? callsIn(flow) : [];
  return {
    ...rest,
    arn: stateMachineArn ?? arn,
    definition: parseJson(text ?? "") ?? text,
    resources: groupResources(calls),
    calls,
  };
}

/** Without indentation, which would take most of a result. */
export function definitionText({ definition }: StateMachineDefinition): string {
  return typeof definition === "string" ? definition : (JSON.stringify(definition) ?? "");
}

export function quoteDefinition(machine: StateMachineDefinition, whole: Continuation): Blocks {
  return quote(definitionText(machine), { language: "json", whole });
}

/** One thing that a state calls. */
interface ResourceCall {
  state: string;
  /** The Map and Parallel states around it, outermost first. */
  inside: string[];
  /** Such as `lambda:invoke` or `ecs:runTask.sync`. */
  action: string;
  /** The function, queue, table or other resource, as the definition names it. */
  target?: string;
  /** The expression that picks the target while the execution runs. */
  chosen_by?: string;
  /** The role under `Credentials`, or the expression that picks it. A name means its account. */
  role?: string;
}

type Group = "lambdas" | "sns_topics" | "sqs_queues" | "dynamodb_tables" | "step_functions";

type MachineResources = Record<Group | "other", string[]>;

const GROUPS = new Map<string, Group>([
  ["lambda", "lambdas"],
  ["sns", "sns_topics"],
  ["sqs", "sqs_queues"],
  ["dynamodb", "dynamodb_tables"],
  ["states", "step_functions"],
  ["sfn", "step_functions"],
]);

/** The parameter that says what a service acts on. */
const TARGET_PARAMETERS = new Map([
  ["lambda", ["FunctionName"]],
  ["sns", ["TopicArn", "TargetArn"]],
  ["sqs", ["QueueUrl"]],
  ["dynamodb", ["TableName"]],
  ["states", ["StateMachineArn"]],
  ["sfn", ["StateMachineArn"]],
  ["ecs", ["TaskDefinition", "Service"]],
  ["batch", ["JobDefinition"]],
  ["glue", ["JobName", "Name"]],
  ["s3", ["Bucket"]],
  ["http", ["ApiEndpoint"]],
  ["apigateway", ["ApiEndpoint"]],
  ["bedrock", ["ModelId"]],
  ["codebuild", ["ProjectName"]],
  ["events", ["EventBusName"]],
  ["eventbridge", ["EventBusName"]],
]);

/** What every Task calls, and what a Distributed Map reads and writes. */
export function callsIn(flow: Flow): ResourceCall[] {
  return [...walkStates(flow)].flatMap(callsByState);
}

function callsByState({ state, parents }: NestedState): ResourceCall[] {
  const { fields } = state;
  const { target, chosen_by } =
    (isRecord(fields.Credentials) && targetIn(fields.Credentials, "RoleArn")) || {};
  const role = target ?? chosen_by;
  const inside = parents.map((parent) => parent.state.name);
  const place = { state: state.name, inside, ...(role && { role }) };
  return recordsIn([fields, fields.ItemReader, fields.ResultWriter]).flatMap((caller) => {
    const resource = asString(caller.Resource);
    if (resource === undefined) return [];
    const [, action] = INTEGRATION.exec(resource) ?? [];
    if (!action) return [{ ...place, action: directAction(resource), target: resource }];
    const targets = callTargets(action, caller.Parameters ?? caller.Arguments);
    return targets.map((target) => ({ ...place, action, ...target }));
  });
}

function directAction(resource: string): string {
  if (resource.includes(":function:")) return "lambda:invoke";
  return resource.includes(":activity:") ? "activity" : "unknown";
}

function serviceOf(action: string): string {
  return action.split(":")[0] ?? "";
}

type CallTarget = Pick<ResourceCall, "target" | "chosen_by">;

function callTargets(action: string, parameters: unknown): CallTarget[] {
  // With JSONata, all the arguments can be one expression.
  if (!isRecord(parameters)) return [{ chosen_by: asString(parameters) }];
  const names = TARGET_PARAMETERS.get(serviceOf(action)) ?? [];
  const { RequestItems: batches, TransactItems, Entries } = parameters;
  const transactions = recordsIn(TransactItems).flatMap((item) => recordsIn(Object.values(item)));
  const targets = [
    ...[parameters, ...transactions, ...recordsIn(Entries)].flatMap((holder) =>
      names.flatMap((name) => targetIn(holder, name) ?? []).slice(0, 1),
    ),
    ...Object.keys(isRecord(batches) ? batches : {}).map((table) => ({
      target: table.replace(/\.\$$/, ""),
    })),
  ];
  return targets.length > 0 ? uniqBy(targets, (target) => JSON.stringify(target)) : [{}];
}

function targetIn(parameters: Record<string, unknown>, name: string): CallTarget | undefined {
  const value = asString(parameters[name]);
  if (value !== undefined) return value.startsWith("{%") ? { chosen_by: value } : { target: value };
  const path = asString(parameters[`${name}.$`]);
  return path === undefined ? undefined : { chosen_by: path };
}

/** A call with no fixed target is under `other`, by its action: it names no function or queue. */
function groupResources(calls: readonly ResourceCall[]): MachineResources {
  const resources: MachineResources = {
    lambdas: [],
    sns_topics: [],
    sqs_queues: [],
    dynamodb_tables: [],
    step_functions: [],
    other: [],
  };
  for (const { action, target } of calls) {
    const list = resources[(target && GROUPS.get(serviceOf(action))) || "other"];
    if (!list.includes(target ?? action)) list.push(target ?? action);
  }
  return resources;
}
