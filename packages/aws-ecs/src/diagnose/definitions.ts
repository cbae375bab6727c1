import type { EcsClient, TaskDefinition } from "@faultline-mcp/aws";
import { readTaskDefinition } from "@faultline-mcp/aws/internal";
import { type Attempt, attempt, type Call } from "@faultline-mcp/core";

export type ReadDefinition = (name: string) => Promise<Attempt<TaskDefinition>>;

/** Reads each revision once in a call, however many tasks ran it. */
export function definitionReader(ecs: EcsClient, call: Call): ReadDefinition {
  const known = new Map<string, Promise<Attempt<TaskDefinition>>>();
  return (name) => {
    const reading = known.get(name) ?? attempt(() => readTaskDefinition(ecs, call, name));
    known.set(name, reading);
    return reading;
  };
}
