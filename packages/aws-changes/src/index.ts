import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsChangesServer } from "./server.ts";

export type { ChangeEntry } from "./entries.ts";
export type { ChangeReport } from "./report.ts";
export { awsChangesServer };

export function createAwsChanges(
  options?: LibraryOptions<typeof awsChangesServer>,
): Library<typeof awsChangesServer> {
  return createLibrary(awsChangesServer, options);
}
