export {
  describeMapRun,
  type Execution,
} from "./executions.ts";
export { historyEventsOf } from "./history-events.ts";
export { listExecutions } from "./listing.ts";
export { describeMachine, type Machine, machineOfExecution, machinePages } from "./machines.ts";
export { type ExecutionRef, executionLink, parseExecutionArn } from "./names.ts";
export { type ExecutionRecord, readExecution } from "./record.ts";
export { type Resolved, resolveTarget } from "./resolve.ts";
export { type Connection, connectTo } from "./service.ts";
export type { ExecutionSummary } from "./summary.ts";
