import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsEcsServer } from "./server.ts";

export type { EcsServiceDiagnosis } from "./diagnosis/result.ts";
export type { EcsTaskResult } from "./tools/get-ecs-task.ts";
export type { EcsTaskDefinitionResult } from "./tools/get-ecs-task-definition.ts";
export type { EcsServiceList } from "./tools/list-ecs-services.ts";
export { awsEcsServer };

export function createAwsEcs(
  options?: LibraryOptions<typeof awsEcsServer>,
): Library<typeof awsEcsServer> {
  return createLibrary(awsEcsServer, options);
}
