import type { AwsClient, AwsService, AwsTarget } from "@faultline-mcp/aws";
import { attempt, type Failure, type TimeRange, type ToolContext } from "@faultline-mcp/core";
import type { Inventory } from "./inventory.ts";

/** A source that could not be read. */
export interface Unread {
  what: string;
  failure: Failure;
}

/** One diagnosis under way: where and when it looks, and what it has had to do without. */
export class Reading {
  readonly call: ToolContext<Inventory>;
  readonly target: AwsTarget;
  readonly range: TimeRange;
  readonly #failures = new Map<string, Failure>();

  constructor(call: ToolContext<Inventory>, target: AwsTarget, range: TimeRange) {
    this.call = call;
    this.target = target;
    this.range = range;
  }

  /** Each source once, in an order that does not depend on which reply came first. */
  get unread(): Unread[] {
    return [...this.#failures]
      .map(([what, failure]) => ({ what, failure }))
      .sort((a, b) => a.what.localeCompare(b.what));
  }

  /** Reads from a source that the diagnosis can do without. Undefined if that fails. */
  async optional<Operation extends string, Value>(
    what: string,
    service: AwsService<Operation>,
    read: (client: AwsClient<Operation>) => Promise<Value>,
  ): Promise<Value | undefined> {
    const client = await this.call.service.client(service, this.target);
    const result = await attempt(() => read(client));
    if (result.ok) return result.value;
    this.#failures.set(what, result.failure);
    return undefined;
  }
}
