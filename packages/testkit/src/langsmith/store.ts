import { DAY, HOUR } from "@faultline-mcp/core/internal";

export const RUN_TYPES = [
  "tool",
  "chain",
  "llm",
  "retriever",
  "embedding",
  "prompt",
  "parser",
] as const;

type Payload = Record<string, unknown>;

/** A run and the runs under it. Only the name is needed. */
export interface RunSpec {
  name: string;
  id?: string;
  /** `chain`, by default. */
  type?: (typeof RUN_TYPES)[number];
  /** Epoch milliseconds. A root starts an hour ago, and a child when the one before it ends. */
  start?: number;
  /** By default 100 ms, after those of its children. */
  durationMs?: number;
  unfinished?: boolean;
  inputs?: Payload;
  outputs?: Payload;
  error?: string;
  /** The run's own, without those of its children. So is the cost, in dollars. */
  tokens?: { prompt: number; completion: number };
  cost?: number;
  tags?: string[];
  metadata?: Payload;
  /** Short for `metadata.thread_id`. */
  thread?: string;
  /** The rest of `extra`, such as `invocation_params`. */
  extra?: Payload;
  serialized?: Payload;
  /** A score for each feedback key. */
  feedback?: Record<string, number>;
  /** The run never reached the service, so its children are orphans. */
  lost?: boolean;
  children?: RunSpec[];
}

export interface StoredProject {
  id: string;
  name: string;
  start: number;
  description?: string;
}

export interface StoredRun extends Omit<RunSpec, "children"> {
  id: string;
  type: (typeof RUN_TYPES)[number];
  projectId: string;
  traceId: string;
  /** From the root down to the parent. */
  ancestors: StoredRun[];
  children: StoredRun[];
  start: number;
  end?: number;
  metadata: Payload;
}

const OWN_MS = 100;
const THREAD_KEYS = ["thread_id", "session_id", "conversation_id"];

/** Projects and runs in no API's shape. Stand-ins of both generations can share one. */
export class LangSmithStore {
  readonly workspaceId = "7e4a47aa-0000-4000-8000-000000000000";
  readonly projects: StoredProject[] = [];
  readonly runs: StoredRun[] = [];
  readonly #now = Date.now();
  #ids = 0;
  #traces = 0;

  addProject(name: string, details: Partial<StoredProject> = {}): StoredProject {
    const project = { id: this.#newId(), name, start: this.#now - 500 * DAY, ...details };
    this.projects.push(project);
    return project;
  }

  /** Adds the project too, if it is new. Each trace is a second newer than the one before. */
  addTrace(projectName: string, root: RunSpec): StoredRun {
    const known = this.projects.find(({ name }) => name === projectName);
    const project = known ?? this.addProject(projectName);
    return this.#add(root, project.id, [], this.#now - HOUR + 1000 * this.#traces++);
  }

  /** The first run with this name. */
  run(name: string): StoredRun {
    const run = this.runs.find((candidate) => candidate.name === name);
    if (!run) throw new Error(`The store has no run named "${name}".`);
    return run;
  }

  #add(spec: RunSpec, projectId: string, ancestors: StoredRun[], earliest: number): StoredRun {
    const { id = this.#newId(), type = "chain", start = earliest, children = [], thread } = spec;
    const run: StoredRun = {
      ...spec,
      id,
      type,
      projectId,
      traceId: ancestors[0]?.id ?? id,
      ancestors,
      children: [],
      start,
      metadata: { ...spec.metadata, ...(thread !== undefined && { thread_id: thread }) },
    };
    if (!spec.lost) this.runs.push(run);
    const lineage = [...ancestors, run];
    let clock = start;
    for (const child of children) {
      const added = this.#add(child, projectId, lineage, clock + 1);
      run.children.push(added);
      clock = Math.max(clock, added.end ?? added.start);
    }
    if (!spec.unfinished) run.end = start + (spec.durationMs ?? clock - start + OWN_MS);
    return run;
  }

  #newId(): string {
    // Multiplying by a large odd number gives each id a prefix of its own, as random ids have.
    const prefix = (Math.imul(++this.#ids, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
    return `${prefix}-0000-4000-8000-${this.#ids.toString(16).padStart(12, "0")}`;
  }
}

export function statusOf(run: StoredRun): "error" | "pending" | "success" {
  if (run.error !== undefined) return "error";
  return run.end === undefined ? "pending" : "success";
}

export function latencyOf(run: StoredRun): number | undefined {
  return run.end === undefined ? undefined : (run.end - run.start) / 1000;
}

export function threadOf(run: StoredRun): string | undefined {
  return THREAD_KEYS.map((key) => run.metadata[key]).find((value) => typeof value === "string");
}

/** The run and all below it that reached the service. */
export function subtreeOf(run: StoredRun): StoredRun[] {
  return [...(run.lost ? [] : [run]), ...run.children.flatMap(subtreeOf)];
}

export interface RunUsage {
  prompt?: number;
  completion?: number;
  total?: number;
  cost?: number;
}

/** The sum of the runs' own figures. One that none of them has stays unset. */
export function usageOf(runs: StoredRun[]): RunUsage {
  const sum = (figure: (run: StoredRun) => number | undefined): number | undefined => {
    const figures = runs.flatMap((run) => figure(run) ?? []);
    return figures.length > 0 ? Number(figures.reduce((a, b) => a + b).toFixed(10)) : undefined;
  };
  return {
    prompt: sum(({ tokens }) => tokens?.prompt),
    completion: sum(({ tokens }) => tokens?.completion),
    total: sum(({ tokens }) => tokens && tokens.prompt + tokens.completion),
    cost: sum(({ cost }) => cost),
  };
}
