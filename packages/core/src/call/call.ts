import { AsyncLocalStorage } from "node:async_hooks";

/** What work needs to know about the call that it is part of. */
export interface Call {
  /** Aborts shortly before the deadline, on cancellation, and when the call has ended. */
  readonly signal: AbortSignal;
  /** Epoch milliseconds. Relative times count from here. */
  readonly startedAt: number;
  /** The time left until `signal` aborts. */
  remainingMs(): number;
  progress(message: string): void;
  /** Writes an event to the call log, with its fields masked. It does nothing when the log is off. */
  log(event: string, fields?: object): void;
}

export type Arguments = Record<string, unknown>;

export interface ToolCall {
  tool: string;
  arguments: Arguments;
}

export function formatCall(call: ToolCall): string {
  return `${call.tool}(${JSON.stringify(call.arguments)})`;
}

/** The logged call that the running code is part of. */
export interface CallScope {
  readonly id: string;
  readonly log: Call["log"];
  /** What the code above knows about the requests that are sent here. */
  readonly request?: RequestLabels;
}

interface RequestLabels {
  operation?: string;
  retry?: number;
}

const scopes = new AsyncLocalStorage<CallScope>();

/** Ties the requests and nested calls of `work` to a logged call. */
export function runInScope<Result>(scope: CallScope, work: () => Result): Result {
  return scopes.run(scope, work);
}

export function currentScope(): CallScope | undefined {
  return scopes.getStore();
}

/** Writes an event under the current call. It does nothing when the log is off. */
export function currentLog(): Call["log"] {
  return currentScope()?.log ?? ignore;
}

/** Adds to what the call log says of each request that `work` sends. */
export function labelRequests<Result>(labels: RequestLabels, work: () => Result): Result {
  const scope = currentScope();
  if (!scope) return work();
  return scopes.run({ ...scope, request: { ...scope.request, ...labels } }, work);
}

function ignore(): void {}
