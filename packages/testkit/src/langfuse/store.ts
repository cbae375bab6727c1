import { HOUR } from "@faultline-mcp/core/internal";
import {
  type StoredModel,
  type StoredObservation,
  type StoredPrompt,
  type StoredScore,
  type StoredTrace,
  sumOf,
} from "./model.ts";

type Time = number | string | Date;

export interface ObservationSpec
  extends Partial<Omit<StoredObservation, "trace" | "start" | "end" | "completionStart">> {
  /** By default a child starts 1 ms after its parent starts, or after its elder sibling ends. */
  start?: Time;
  /** Null while it runs. By default it lasts 100 ms, or until its children have ended. */
  durationMs?: number | null;
  firstTokenMs?: number;
  /** Short for level ERROR with this status message. */
  error?: string;
  children?: ObservationSpec[];
}

/** Describes a trace and its root, which has the same name, input, output and metadata. */
export interface TraceSpec
  extends ObservationSpec,
    Partial<Omit<StoredTrace, "timestamp" | "observations">> {
  rootId?: string;
  /** The root never arrived: its children name a parent that does not exist. */
  rootless?: boolean;
}

type ScoreSpec = Pick<StoredScore, "name" | "value"> & Partial<Omit<StoredScore, "trace">>;
type PromptSpec = Pick<StoredPrompt, "name" | "prompt"> & Partial<Omit<StoredPrompt, "version">>;

/** One project's data. Several stand-ins can serve it at once. */
export class LangfuseData {
  project = { id: "cmproject0000000000000001", name: "support-bot" };
  readonly traces: StoredTrace[] = [];
  readonly observations: StoredObservation[] = [];
  readonly scores: StoredScore[] = [];
  readonly prompts: StoredPrompt[] = [];
  readonly models: StoredModel[] = [];
  #ids = 0;

  /** The trace starts an hour ago by default. `observations[0]` is its root, if it has one. */
  addTrace(spec: TraceSpec = {}): StoredTrace {
    const trace: StoredTrace = {
      id: spec.id ?? this.#nextId(32),
      name: spec.name ?? "trace",
      timestamp: new Date(spec.start ?? Date.now() - HOUR).getTime(),
      userId: spec.userId ?? null,
      sessionId: spec.sessionId ?? null,
      tags: spec.tags ?? [],
      environment: spec.environment ?? "default",
      release: spec.release ?? null,
      version: spec.version ?? null,
      metadata: spec.metadata ?? {},
      input: spec.input ?? null,
      output: spec.output ?? null,
      // Without a root, attributes can only have arrived on the other spans.
      propagates: spec.propagates ?? spec.rootless ?? false,
      observations: [],
    };
    this.traces.push(trace);
    const id = spec.rootId ?? this.#nextId(16);
    if (spec.rootless) this.#addChildren(trace, id, trace.timestamp, spec.children);
    else
      this.addObservation(trace, {
        isRoot: true,
        ...spec,
        id,
        name: trace.name,
        start: trace.timestamp,
      });
    return trace;
  }

  /** One with a model is a generation. Totals are added to usage and cost that lack them. */
  addObservation(trace: StoredTrace, spec: ObservationSpec): StoredObservation {
    const start = new Date(spec.start ?? trace.timestamp).getTime();
    const observation: StoredObservation = {
      id: spec.id ?? this.#nextId(16),
      trace,
      parentId: spec.parentId ?? null,
      isRoot: spec.isRoot ?? !spec.parentId,
      type: spec.type ?? (spec.model ? "GENERATION" : "SPAN"),
      name: spec.name ?? "step",
      start,
      end: null,
      completionStart: spec.firstTokenMs === undefined ? null : start + spec.firstTokenMs,
      level: spec.level ?? (spec.error === undefined ? "DEFAULT" : "ERROR"),
      statusMessage: spec.statusMessage ?? spec.error ?? null,
      model: spec.model ?? null,
      modelParameters: spec.modelParameters ?? {},
      usageDetails: withTotal(spec.usageDetails),
      costDetails: withTotal(spec.costDetails),
      promptName: spec.promptName ?? null,
      promptVersion: spec.promptVersion ?? null,
      metadata: spec.metadata ?? {},
      input: spec.input ?? null,
      output: spec.output ?? null,
    };
    this.observations.push(observation);
    trace.observations.push(observation);
    const childrenEnd = this.#addChildren(trace, observation.id, start, spec.children);
    const { durationMs = Math.max(100, childrenEnd - start) } = spec;
    if (durationMs !== null) observation.end = start + durationMs;
    return observation;
  }

  addScore(trace: StoredTrace, spec: ScoreSpec): StoredScore {
    const score: StoredScore = {
      id: this.#nextId(16),
      trace,
      observationId: null,
      source: "API",
      comment: null,
      timestamp: trace.timestamp,
      ...spec,
    };
    this.scores.push(score);
    return score;
  }

  /** Adds the next version. It takes `latest`, and its own labels, from the older ones. */
  addPrompt(spec: PromptSpec): StoredPrompt {
    const older = this.prompts.filter(({ name }) => name === spec.name);
    const labels = [...(spec.labels ?? []), "latest"];
    for (const prompt of older) {
      prompt.labels = prompt.labels.filter((label) => !labels.includes(label));
    }
    const version = older.length + 1;
    const prompt = {
      tags: older.at(-1)?.tags ?? [],
      config: {},
      commitMessage: null,
      updatedAt: Date.UTC(2026, 0, version),
      ...spec,
      version,
      labels,
    };
    this.prompts.push(prompt);
    return prompt;
  }

  /** Lists a price. It does not change the cost of any observation. */
  addModel(spec: Omit<StoredModel, "id"> & { id?: string }): StoredModel {
    const model = { id: this.#nextId(16), ...spec };
    this.models.push(model);
    return model;
  }

  #addChildren(
    trace: StoredTrace,
    parentId: string,
    from: number,
    children: ObservationSpec[] = [],
  ): number {
    let time = from;
    for (const child of children) {
      const { start, end } = this.addObservation(trace, { parentId, start: time + 1, ...child });
      time = Math.max(time, end ?? start);
    }
    return time;
  }

  /** Scrambled, so that ids differ early and say nothing of order. */
  #nextId(length: number): string {
    const word = (Math.imul(++this.#ids, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
    return word.repeat(length / 8);
  }
}

function withTotal(details: Record<string, number> = {}): Record<string, number> {
  const parts = Object.values(details);
  return parts.length === 0 || "total" in details ? details : { ...details, total: sumOf(parts) };
}
