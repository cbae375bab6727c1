import { ACCOUNT } from "../aws/json-protocol.ts";
import { sfnEvent } from "../aws/sfn-event.ts";
import type { SfnEvent } from "../aws/sfn-store.ts";
import { framesOf, type Invocation, uuidOf } from "./functions.ts";
import type { World } from "./world.ts";

/** One state that calls a function: once, or in a Map once for each item in turn. */
export interface Workflow {
  machine: string;
  name: string;
  state: string;
  map?: string;
  /** The execution fails if the last of them does. */
  calls: [...Invocation[], Invocation];
}

interface Job extends Pick<Workflow, "machine" | "name" | "state"> {
  resourceType: string;
  resource: string;
  start: number;
  end: number;
  /** The job as its service describes it at the end. */
  cause: object;
}

type Details = Record<string, unknown>;

const LAMBDA_TASK = { resourceType: "lambda", resource: "invoke" };
const OVERHEAD_MS = 40;

export function functionArn(name: string): string {
  return `arn:aws:lambda:us-east-1:${ACCOUNT}:function:${name}`;
}

/** Adds the execution that made these invocations, and returns its ARN. */
export function execute({ aws }: World, workflow: Workflow): string {
  const { store } = aws.sfn;
  const machine = store.addMachine(workflow.machine, { definition: definitionOf(workflow) });
  return store.addExecution(machine, workflow.name, { events: historyOf(workflow) });
}

/** Adds an execution whose one state waits for a job in another service, which fails. */
export function executeJob({ aws }: World, job: Job): string {
  const { state, resourceType, resource, start, end } = job;
  const task = {
    Type: "Task",
    Resource: `arn:aws:states:::${resourceType}:${resource}`,
    End: true,
  };
  const failure = { error: "States.TaskFailed", cause: JSON.stringify(job.cause) };
  const history = new History(start);
  history.add("ExecutionStarted", { input: "{}" });
  history.add("TaskStateEntered", { name: state, input: "{}" });
  history.add("TaskScheduled", { resourceType, resource, region: "us-east-1", parameters: "{}" });
  history.add("TaskStarted", { resourceType, resource });
  history.time = end;
  history.add("TaskFailed", { resourceType, resource, ...failure });
  history.add("ExecutionFailed", failure);
  const { store } = aws.sfn;
  const definition = { StartAt: state, States: { [state]: task } };
  const machine = store.addMachine(job.machine, { definition });
  return store.addExecution(machine, job.name, { events: history.events });
}

/** Adds an execution that succeeds because its Distributed Map tolerates the items that fail. */
export function executeDistributedMap(
  { aws }: World,
  workflow: Pick<Workflow, "machine" | "name" | "state">,
  calls: Invocation[],
): string {
  const { store } = aws.sfn;
  const [first] = calls;
  if (!first) throw new Error("A Map needs an item");
  const map = "EachItem";
  const ProcessorConfig = { Mode: "DISTRIBUTED", ExecutionType: "STANDARD" };
  const body = definitionOf({ ...workflow, calls: [first] });
  const ItemProcessor = { ...body, ProcessorConfig };
  const each = {
    Type: "Map",
    Label: map,
    ToleratedFailurePercentage: 50,
    ItemProcessor,
    End: true,
  };
  const definition = { StartAt: map, States: { [map]: each } };
  const machine = store.addMachine(workflow.machine, { definition });
  const mapRunArn = `${machine.replace(":stateMachine:", ":mapRun:")}/${map}:${uuidOf(workflow.name)}`;
  for (const call of calls) {
    const name = uuidOf(call.requestId);
    const arn = `${machine.replace(":stateMachine:", ":execution:")}/${map}:${name}`;
    const events = historyOf({ ...workflow, calls: [call] });
    store.addExecution(machine, name, { arn, mapRunArn, events, definition: body });
  }
  const history = new History(first.start - 1000);
  history.add("ExecutionStarted", { input: "{}" });
  history.add("MapStateEntered", { name: map, input: "{}" });
  history.add("MapStateStarted", { length: calls.length });
  history.add("MapRunStarted", { mapRunArn });
  history.time = Math.max(...calls.map((call) => call.start + call.durationMs)) + 1000;
  history.add("MapRunSucceeded");
  history.add("MapStateSucceeded");
  history.add("MapStateExited", { name: map, output: "{}" });
  history.add("ExecutionSucceeded", { output: "{}" });
  const executionArn = store.addExecution(machine, workflow.name, { events: history.events });
  const failed = calls.filter(failureOf).length;
  const idle = { pending: 0, running: 0, timedOut: 0, aborted: 0, resultsWritten: 0 };
  const counts = { ...idle, total: calls.length, failed, succeeded: calls.length - failed };
  store.addMapRun(mapRunArn, {
    ...{ executionArn, status: "SUCCEEDED", toleratedFailurePercentage: 50 },
    ...{ startDate: first.start / 1000, stopDate: history.time / 1000 },
    ...{ itemCounts: counts, executionCounts: counts },
  });
  return executionArn;
}

function definitionOf({ state, map, calls }: Workflow): object {
  const Parameters = { FunctionName: functionArn(calls[0].functionName), "Payload.$": "$" };
  const task = { Type: "Task", Resource: "arn:aws:states:::lambda:invoke", Parameters, End: true };
  const body = { StartAt: state, States: { [state]: task } };
  if (!map) return body;
  const each = { Type: "Map", MaxConcurrency: 1, ItemProcessor: body, End: true };
  return { StartAt: map, States: { [map]: each } };
}

function historyOf({ state, map, calls }: Workflow): SfnEvent[] {
  const history = new History(calls[0].start - OVERHEAD_MS);
  history.add("ExecutionStarted", { input: "{}" });
  if (map) {
    history.add("MapStateEntered", { name: map, input: "{}" });
    history.add("MapStateStarted", { length: calls.length });
  }
  let failure: Details | undefined;
  for (const [index, call] of calls.entries()) {
    if (map) history.add("MapIterationStarted", { name: map, index });
    failure = addTask(history, state, call);
    if (map) history.add(`MapIteration${failure ? "Failed" : "Succeeded"}`, { name: map, index });
  }
  if (map) history.add(failure ? "MapStateFailed" : "MapStateSucceeded");
  if (map && !failure) history.add("MapStateExited", { name: map, output: "[]" });
  history.add(failure ? "ExecutionFailed" : "ExecutionSucceeded", failure ?? { output: "{}" });
  return history.events;
}

function addTask(history: History, name: string, call: Invocation): Details | undefined {
  const parameters = JSON.stringify({ FunctionName: functionArn(call.functionName), Payload: {} });
  history.time = call.start - OVERHEAD_MS;
  history.add("TaskStateEntered", { name, input: "{}" });
  history.add("TaskScheduled", { ...LAMBDA_TASK, region: "us-east-1", parameters });
  history.add("TaskStarted", LAMBDA_TASK);
  history.time = call.start + call.durationMs + OVERHEAD_MS;
  const failure = failureOf(call);
  history.add(failure ? "TaskFailed" : "TaskSucceeded", { ...LAMBDA_TASK, ...failure });
  if (!failure) history.add("TaskStateExited", { name, output: "{}" });
  return failure;
}

function failureOf({ raises, requestId, ending, durationMs }: Invocation): Details | undefined {
  if (ending === "timeout") {
    const errorMessage = `RequestId: ${requestId} Error: Task timed out after ${(durationMs / 1000).toFixed(2)} seconds`;
    const errorType = "Sandbox.Timedout";
    return { error: errorType, cause: JSON.stringify({ errorType, errorMessage }) };
  }
  // Node's runtime leaves the request id out.
  if (ending === "exception") {
    const cause = {
      errorType: "TypeError",
      errorMessage: "order.items is not iterable",
      trace: [],
    };
    return { error: cause.errorType, cause: JSON.stringify(cause) };
  }
  if (ending === "out_of_memory") {
    const cause =
      "The cause could not be determined because Lambda did not return an error type. Returned payload: null";
    return { error: "Lambda.Unknown", cause };
  }
  if (!raises) return undefined;
  const { type: errorType, message: errorMessage } = raises;
  const cause = { errorMessage, errorType, requestId, stackTrace: framesOf(raises) };
  return { error: errorType, cause: JSON.stringify(cause) };
}

/** Events in a row, each at the time that was last set. */
export class History {
  readonly events: SfnEvent[] = [];
  time: number;

  constructor(time: number) {
    this.time = time;
  }

  add(type: string, details?: Details): void {
    const id = this.events.length + 1;
    this.events.push(sfnEvent({ id, link: id - 1, time: this.time }, type, details));
  }
}
