export const OBSERVATION_TYPES = [
  "SPAN",
  "GENERATION",
  "EVENT",
  "AGENT",
  "TOOL",
  "CHAIN",
  "RETRIEVER",
  "EVALUATOR",
  "EMBEDDING",
  "GUARDRAIL",
] as const;

/** From the least severe to the most. */
export const LEVELS = ["DEBUG", "DEFAULT", "WARNING", "ERROR"] as const;

/** Times are milliseconds since the epoch, here and in every stored record. */
export interface StoredTrace {
  id: string;
  name: string;
  timestamp: number;
  userId: string | null;
  sessionId: string | null;
  tags: string[];
  environment: string;
  release: string | null;
  version: string | null;
  metadata: Record<string, unknown>;
  input: unknown;
  output: unknown;
  /** The application copied the name, user, session and tags onto every span. */
  propagates: boolean | "exceptName";
  observations: StoredObservation[];
}

export interface StoredObservation {
  id: string;
  trace: StoredTrace;
  parentId: string | null;
  /** A logical root may still have a parent id. */
  isRoot: boolean;
  type: (typeof OBSERVATION_TYPES)[number];
  name: string;
  start: number;
  end: number | null;
  completionStart: number | null;
  level: (typeof LEVELS)[number];
  statusMessage: string | null;
  model: string | null;
  modelParameters: Record<string, unknown>;
  usageDetails: Record<string, number>;
  /** Empty when the model has no price. */
  costDetails: Record<string, number>;
  promptName: string | null;
  promptVersion: number | null;
  metadata: Record<string, unknown>;
  input: unknown;
  output: unknown;
}

export interface StoredScore {
  id: string;
  trace: StoredTrace;
  observationId: string | null;
  name: string;
  /** A string is a category. */
  value: number | boolean | string;
  source: "API" | "EVAL" | "ANNOTATION";
  comment: string | null;
  timestamp: number;
}

type ChatEntry = { role: string; content: string } | { type: "placeholder"; name: string };

export interface StoredPrompt {
  name: string;
  version: number;
  prompt: string | ChatEntry[];
  labels: string[];
  tags: string[];
  config: unknown;
  commitMessage: string | null;
  updatedAt: number;
}

export interface StoredModel {
  id: string;
  modelName: string;
  /** Dollars a unit, by usage type. */
  prices: Record<string, number>;
}

type Attributes = Pick<StoredTrace, "userId" | "sessionId" | "tags"> & { name: string | null };

/** v4 has no record of a trace. An observation has only the attributes that its span was sent with. */
export function attributesOn({ trace, isRoot }: StoredObservation): Attributes {
  if (isRoot || trace.propagates === true) return trace;
  const kept = trace.propagates ? trace : { userId: null, sessionId: null, tags: [] };
  return { ...kept, name: null };
}

/** Langfuse counts every key that has the word in it, such as `input_cached_tokens`. */
export function sideOf(details: Record<string, number>, side: "input" | "output"): number {
  let sum = 0;
  for (const key in details) if (key.toLowerCase().includes(side)) sum += details[key] ?? 0;
  return sum;
}

/** Adds as the service's decimal columns do, to twelve places. */
export function sumOf(values: number[]): number {
  if (values.every(Number.isInteger)) return values.reduce((sum, value) => sum + value, 0);
  return values.reduce((sum, value) => sum + Math.round(value * 1e12), 0) / 1e12;
}

export function millisecondsTo(time: number | null, { start }: StoredObservation): number | null {
  return time === null ? null : time - start;
}

export function secondsTo(time: number | null, { start }: StoredObservation): number | null {
  return time === null ? null : (time - start) / 1000;
}

/** Milliseconds from the first start to the last end. */
export function spanOf(observations: StoredObservation[]): number {
  const first = observations.reduce((time, { start }) => Math.min(time, start), Infinity);
  return observations.reduce((span, { start, end }) => Math.max(span, (end ?? start) - first), 0);
}

export function dataTypeOf({ value }: StoredScore): "NUMERIC" | "BOOLEAN" | "CATEGORICAL" {
  if (typeof value === "string") return "CATEGORICAL";
  return typeof value === "boolean" ? "BOOLEAN" : "NUMERIC";
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function iso(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}
