import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsLambdaServer } from "./server.ts";

export type { LambdaDiagnosis } from "./function/diagnose.ts";
export type { QueueDiagnosis } from "./queue/diagnose.ts";
export { awsLambdaServer };

export function createAwsLambda(
  options?: LibraryOptions<typeof awsLambdaServer>,
): Library<typeof awsLambdaServer> {
  return createLibrary(awsLambdaServer, options);
}
