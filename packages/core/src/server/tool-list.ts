import type { ToolCall } from "../call/call.ts";
import { listingOf, type ToolListing } from "../tool/input.ts";
import { needsOwnApproval, type Tool } from "../tool/tool.ts";
import type { Gateway, Server } from "./server.ts";
import type { Toolbox, ToolEntry } from "./toolbox.ts";

/** A longer list costs an agent more context than the detour through a gateway does. */
const LONGEST_WHOLE_LIST = 30;

/** What a caller knows of the tools, and so how a result must refer to them. */
export interface ToolView {
  /** The call as this caller can make it. */
  route(call: ToolCall): ToolCall;
  /** How to run a tool that the text names and the caller cannot see. Empty if there is none. */
  noteOn(text: string): string;
}

/** A shell's view: it calls any tool by name. */
export const EVERY_TOOL: ToolView = { route: (call) => call, noteOn: () => "" };

/** The tools that an MCP client is shown. */
export class ToolList implements ToolView {
  readonly listed: readonly ToolEntry[];
  /** The tools that are on, and that a client reaches through the gateway. */
  readonly unlisted: ReadonlySet<string>;
  readonly #servers: ReadonlySet<Server>;
  /** Set only while a tool is unlisted. */
  readonly #gateway: Gateway | undefined;
  #listing: ToolListing[] | undefined;

  /** `named` is for a user who has chosen the tools, by name or by running one server's bin. */
  constructor(tools: Toolbox["tools"], toolset: "short" | "all" | "named", gateway?: Gateway) {
    const all = [...tools.values()];
    this.#servers = new Set(all.map(({ instance }) => instance.server));
    const working = all.filter(({ tool }) => !gateway?.tools.includes(tool));
    const isShort = gateway && toolset === "short" && working.length > LONGEST_WHOLE_LIST;
    const left = isShort
      ? working.filter(({ tool, instance }) => !isOnShortList(tool, instance.server))
      : [];
    this.unlisted = new Set(left.map(({ tool }) => tool.name));
    this.#gateway = left.length > 0 ? gateway : undefined;
    const offered = this.#gateway || toolset === "named" ? all : working;
    this.listed = offered.filter((entry) => !left.includes(entry));
  }

  listing(): ToolListing[] {
    this.#listing ??= this.listed.map(({ tool, instance }) => listingOf(tool, instance.server));
    return this.#listing;
  }

  instructions(): string {
    const parts = [...this.#servers].map(({ instructions }) => instructions);
    return [...parts, this.#gateway?.instructions ?? []].flat().join("\n");
  }

  route(call: ToolCall): ToolCall {
    return this.#gateway && this.unlisted.has(call.tool) ? this.#gateway.wrap(call) : call;
  }

  noteOn(text: string): string {
    return this.#gateway?.noteOn(text, this.unlisted) ?? "";
  }
}

export function isOnShortList(tool: Tool, { startWith = [], gateway }: Server): boolean {
  const isGateway = gateway?.tools.includes(tool) ?? false;
  return isGateway || needsOwnApproval(tool) || startWith.includes(tool.name);
}
