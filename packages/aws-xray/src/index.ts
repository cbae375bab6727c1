import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsXrayServer } from "./server.ts";

export type { FaultyServiceResult, XraySuspect } from "./graph/result.ts";
export type { XrayTraceResult } from "./tools/get-xray-trace.ts";
export { awsXrayServer };

export function createAwsXray(
  options?: LibraryOptions<typeof awsXrayServer>,
): Library<typeof awsXrayServer> {
  return createLibrary(awsXrayServer, options);
}
