import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsSfnServer } from "./server.ts";

export type { ExecutionDetails } from "./details/overview.ts";
export type { ExecutionValue, StateVisits } from "./details/visits.ts";
export type { StepFunctionDiagnosis } from "./diagnosis/result.ts";
export type {
  StateMachineDescription,
  StateMachinePart,
} from "./tools/get-state-machine-definition.ts";
export type { StateMachineList } from "./tools/list-state-machines.ts";
export type { ExecutionList } from "./tools/list-step-function-executions.ts";
export type { ExecutionSearch } from "./tools/search-step-function-executions.ts";
export { awsSfnServer };

export function createAwsSfn(
  options?: LibraryOptions<typeof awsSfnServer>,
): Library<typeof awsSfnServer> {
  return createLibrary(awsSfnServer, options);
}
