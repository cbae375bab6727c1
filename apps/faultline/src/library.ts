import { createLibrary, type Library, type LibraryOptions, type Server } from "@faultline-mcp/core";
import { type AnyServer, servers } from "./servers.ts";

export { FaultlineError } from "@faultline-mcp/core";
export type * from "./investigate/report.ts";

export type Faultline<Extra extends Server = never> = Library<AnyServer | Extra>;

export type FaultlineOptions<Extra extends Server = never> = {
  /** Servers of your own, from `defineServer`. Their settings become options too. */
  extraServers?: readonly Extra[];
  /** What `mount` registers: every tool (the default), or the short list of the bin. */
  toolset?: "short" | "all";
} & NoInfer<LibraryOptions<AnyServer | Extra>>;

/** Every server in one object. The tools of one that is not configured say what to set. */
export function createFaultline<Extra extends Server = never>(
  options?: FaultlineOptions<Extra>,
): Faultline<Extra> {
  const { extraServers = [], ...settings } = options ?? {};
  // TypeScript cannot take a key off a generic type, but `settings` is all of the rest.
  return createLibrary<AnyServer | Extra>(
    [...servers, ...extraServers],
    settings as LibraryOptions<AnyServer | Extra>,
  );
}
