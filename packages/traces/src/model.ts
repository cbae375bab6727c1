import type { Mask } from "@faultline-mcp/core";

/** One step of a trace, as a vendor's adapter hands it over. */
export interface Step {
  id: string;
  /** It may name a step that the trace lacks, or form a cycle. */
  parentId?: string;
  name: string;
  /** In lower case: `llm`, `tool`, `chain`, `retriever`, `agent`, or the vendor's own word. */
  kind: string;
  status: "ok" | "error" | "running";
  /** Epoch milliseconds. */
  start?: number;
  end?: number;
  error?: string;
  warning?: string;
  model?: string;
  /** Its own, without its children's, so that a sum over steps counts each once. */
  usage?: Usage;
  input?: unknown;
  output?: unknown;
  /** Its further fields under the vendor's names, such as `metadata` and `tags`. */
  details: Record<string, unknown>;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  totalTokens?: number;
  /** Absent when the model has no price, which is not the same as free. */
  costUsd?: number;
}

export interface Trace {
  id: string;
  /** In any order. */
  steps: Step[];
  /** Why steps or their content are missing, when they are. */
  incomplete?: string;
  /** The vendor does not pass errors up, so a root without one is no proof of success. */
  errorsStayLocal?: boolean;
}

/** What a vendor calls a step's content. Field paths start with these. */
export interface FieldNames {
  input: string;
  output: string;
  error: string;
}

/** Long values are masked before they are cut, since half a secret is not recognised. */
export interface MaskOptions {
  /** A tool passes `context.mask`, which also knows its credentials. The default masks by shape. */
  mask?: Mask;
}
