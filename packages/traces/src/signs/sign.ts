import type { StepNode } from "../tree/build.ts";

/** What each sign means, the most telling first. */
export const SIGNS = {
  broken_arguments: "a tool call whose arguments are not whole JSON",
  unknown_tool: "a call to an unknown tool",
  invalid_arguments: "a tool call whose arguments fail its schema",
  tool_error: "a tool's result that is an error",
  swallowed_error: "an error that did not reach the root",
  content_filter: "output stopped by a content filter",
  cut_off: "output cut off at the token limit",
  step_limit: "a run that hit its step limit",
  empty_answer: "an empty final answer",
  loop: "the same call again and again",
  reworded_loop: "a loop with reworded arguments",
  empty_retrieval: "a retrieval that found nothing",
  unseen_id: "an id that appears nowhere earlier in the conversation",
} as const;

export type Sign = keyof typeof SIGNS;

/** How the later calls of a failed tool or step went. Other arguments may ask another question. */
export type LaterTry = "succeeded" | "succeeded_with_other_arguments" | "failed" | "none";

/** A sign at one step, before its evidence is masked and shortened. */
export interface Sighting {
  sign: Sign;
  node: StepNode;
  tool?: string;
  evidence: unknown;
  detail?: string;
  laterTry?: LaterTry;
}

/** Something that went wrong without failing the run. Like signs of one step or tool are one entry. */
export interface SuspiciousStep {
  /** A tool call that left no step has the model call that asked for it. */
  id: string;
  name: string;
  kind: string;
  sign: Sign;
  tool?: string;
  quote: string;
  detail?: string;
  later_try?: LaterTry;
  count: number;
}
