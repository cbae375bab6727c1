import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { pdbServer } from "./server.ts";

export type { Breakpoint, Stop } from "./model.ts";
export type { CallTrace, DebugReport, NoDebugSession } from "./report.ts";
export type { BreakpointsCleared } from "./tools/clear-breakpoint.ts";
export type { EndedSession } from "./tools/end-debug.ts";
export type { ExaminedValue } from "./tools/examine-variable.ts";
export type { DebugStatus } from "./tools/get-debug-status.ts";
export type { BreakpointList } from "./tools/list-breakpoints.ts";
export type { CommandResult } from "./tools/send-pdb-command.ts";
export type { BreakpointSet } from "./tools/set-breakpoint.ts";
export { pdbServer };

export function createPdb(options?: LibraryOptions<typeof pdbServer>): Library<typeof pdbServer> {
  return createLibrary(pdbServer, options);
}
