// Small pieces that several results share.
import type { Clue } from "@faultline-mcp/clues";
import { type Blocks, formatTime, paragraph } from "@faultline-mcp/core";
import type { Usage } from "@faultline-mcp/traces";
import type { LangSmithOrigin } from "./environment.ts";

export interface LangSmithTiming {
  start_time: string | null;
  end_time: string | null;
  latency_seconds: number | null;
}

/** With the run's descendants. Null where LangSmith has no figure. */
export interface LangSmithUsage {
  total_tokens: number | null;
  prompt_tokens: number | null;
  completion_tokens: number | null;
  total_cost: number | null;
}

export function timingOf({ start, end }: { start?: number; end?: number }): LangSmithTiming {
  return {
    start_time: start === undefined ? null : formatTime(start),
    end_time: end === undefined ? null : formatTime(end),
    latency_seconds: start === undefined || end === undefined ? null : (end - start) / 1000,
  };
}

export function usageOf(usage: Usage = {}): LangSmithUsage {
  return {
    total_tokens: usage.totalTokens || null,
    prompt_tokens: usage.inputTokens || null,
    completion_tokens: usage.outputTokens || null,
    total_cost: usage.costUsd ?? null,
  };
}

/** It goes first, so that nobody takes what follows for the environment that they named. */
export function renderOrigin({ environment_note }: LangSmithOrigin): Blocks {
  return environment_note && paragraph(environment_note);
}

export function traceClue(id: string): Clue {
  return { kind: "trace", id, vendor: "langsmith" };
}
