import { AsyncLocalStorage } from "node:async_hooks";
import type { Call } from "../tool/call.ts";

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
