import { type Call, code, FaultlineError } from "@faultline-mcp/core";
import {
  type CachedTrace,
  type Embeddings,
  type Step,
  type Trace,
  TraceCache,
} from "@faultline-mcp/traces";
import { connectEmbeddings, wasSettled } from "@faultline-mcp/traces/internal";
import { LangSmithApi } from "./client/api.ts";
import { markUnread, type PartlyRead, withPayloads } from "./client/payloads.ts";
import { DEFAULT_PROJECT, type Project } from "./client/projects.ts";
import { parseRunReference, type RunReference } from "./client/references.ts";
import { type LangSmithSettings, type Profile, Profiles } from "./settings.ts";

/** What the tools share: a client for each profile, and one cache. */
export class LangSmith {
  readonly profiles: Profiles;
  readonly embeddings: Embeddings;
  readonly #cache = new TraceCache<LoadedTrace>();
  readonly #apis = new Map<Profile, LangSmithApi>();

  constructor(settings: LangSmithSettings) {
    this.profiles = new Profiles(settings);
    this.embeddings = connectEmbeddings(settings);
  }

  environment(label: string | undefined): Environment {
    const profile = this.profiles.select(label);
    const api = this.#apis.get(profile) ?? new LangSmithApi(profile);
    this.#apis.set(profile, api);
    return new Environment(label ?? profile.name, profile, api, this.#cache);
  }
}

/** How every result says whose runs it shows. */
export interface LangSmithOrigin {
  environment: string;
  /** Set when `environment` names no profile, to say what was read instead. */
  environment_note?: string;
}

interface LoadedTrace extends CachedTrace, PartlyRead {
  project: Project;
}

export interface LoadedRun extends CachedTrace {
  project: Project;
  step: Step;
}

export interface LoadOptions {
  project?: string;
  /** Looks again for steps that came late. */
  recheck?: boolean;
  /** In a very large trace: the steps whose payloads to fetch, and those that the result covers. */
  needs(trace: Trace, runId: string): { fetch: string[]; covers: string[] };
}

/** One profile, under the label that a call gave. */
class Environment {
  readonly api: LangSmithApi;
  readonly defaultProject: string;
  readonly #label: string;
  readonly #profile: Profile;
  readonly #cache: TraceCache<LoadedTrace>;

  constructor(label: string, profile: Profile, api: LangSmithApi, cache: TraceCache<LoadedTrace>) {
    this.api = api;
    this.defaultProject = profile.project ?? DEFAULT_PROJECT;
    this.#profile = profile;
    this.#cache = cache;
    this.#label = label;
  }

  /** For a result that read this project, or no project in particular. */
  origin(project?: Project): LangSmithOrigin {
    const environment = this.#label;
    if (environment === this.#profile.name) return { environment };
    const where = project ? `project ${code(project.name)} at ${this.api.host}` : this.api.host;
    const why = `no profiles are configured, so ${code(environment)} is only a label`;
    return { environment, environment_note: `Read ${where} with the default key: ${why}.` };
  }

  project(call: Call, reference: string | undefined): Promise<Project> {
    return this.api.projects.find(call, reference ?? this.defaultProject);
  }

  /** A run, by id or link, in its whole trace. */
  async load(call: Call, run: string, options: LoadOptions): Promise<LoadedRun> {
    const reference = parseRunReference(run);
    const loaded = await this.#traceWith(call, reference, options);
    const found = withStep(loaded, reference.runId);
    if (loaded.unread.length === 0) return found;
    const { fetch, covers } = options.needs(loaded.trace, reference.runId);
    const read = await withPayloads(call, this.api, loaded.project.id, loaded, fetch);
    if (read.trace !== loaded.trace)
      this.#keep({ ...loaded, trace: read.trace, unread: read.unread });
    return withStep({ ...loaded, trace: markUnread(read, covers) }, reference.runId);
  }

  async #traceWith(
    call: Call,
    reference: RunReference,
    { project, recheck }: LoadOptions,
  ): Promise<LoadedTrace> {
    const cached = this.#cache.withStep(reference.runId, this.#profile.name);
    if (cached && (!recheck || wasSettled(cached))) return cached;
    const found = cached
      ? { traceId: cached.trace.id, projectId: cached.project.id }
      : await this.api.findRun(call, reference, project ?? this.defaultProject);
    const loaded = {
      loadedAt: call.startedAt,
      project: await this.project(call, found.projectId),
      ...(await this.api.traceOf(call, found)),
    };
    this.#keep(loaded);
    return loaded;
  }

  #keep(loaded: LoadedTrace): void {
    const lifetimeMs = isFinished(loaded.trace) ? Number.POSITIVE_INFINITY : 0;
    this.#cache.put(loaded, lifetimeMs, this.#profile.name);
  }
}

function isFinished({ id, steps }: Trace): boolean {
  return steps.some((step) => step.id === id) && steps.every(({ status }) => status !== "running");
}

function withStep({ trace, project, loadedAt }: LoadedTrace, runId: string): LoadedRun {
  const step = trace.steps.find(({ id }) => id === runId);
  if (step) return { trace, project, loadedAt, step };
  throw new FaultlineError(
    "upstream",
    `LangSmith has run ${runId}, but it was not among the steps read of trace ${trace.id}. ` +
      (trace.incomplete ?? "Try again."),
  );
}
