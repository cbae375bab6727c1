import { type Blocks, type Continuation, quote } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import type { Machine } from "../api/index.ts";
import { parseDefinition } from "./parse.ts";
import { callsIn, type MachineResources, type ResourceCall, resourcesOf } from "./resources.ts";

export interface StateMachineDefinition extends Omit<Machine, "definition" | "stateMachineArn"> {
  arn: string;
  /** Parsed, or the text itself where that is no JSON. */
  definition: unknown;
  resources: MachineResources;
  calls: ResourceCall[];
}

export function describeDefinition(machine: Machine, arn: string): StateMachineDefinition {
  const { definition: text, stateMachineArn, ...rest } = machine;
  const flow = parseDefinition(text);
  const calls = flow ? callsIn(flow) : [];
  return {
    ...rest,
    arn: stateMachineArn ?? arn,
    definition: parseJson(text ?? "") ?? text,
    resources: resourcesOf(calls),
    calls,
  };
}

/** Without indentation, which would take most of a result. */
export function definitionText({ definition }: StateMachineDefinition): string {
  return typeof definition === "string" ? definition : (JSON.stringify(definition) ?? "");
}

export function quoteDefinition(machine: StateMachineDefinition, whole: Continuation): Blocks {
  return quote(definitionText(machine), { language: "json", whole });
}
