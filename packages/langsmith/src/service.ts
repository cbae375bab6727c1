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
import { DEFAULT_PROJECT, type Project } from "./client/projects.ts";
import { parseRunReference } from "./client/references.ts";
import { type LangSmithSettings, type Profile, Profiles } from "./settings.ts";

/** What the tools share: a client for each profile, and one cache. */
export class LangSmith {
  readonly profiles: Profiles;
  readonly embeddings: Embeddings | undefined;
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

interface LoadedTrace extends CachedTrace {
  project: Project;
}

export interface LoadedRun extends LoadedTrace {
  step: Step;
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

  /** A run, by id or link, in its whole trace. `recheck` looks again for steps that came late. */
  async load(
    call: Call,
    run: string,
    { project, recheck = false }: { project?: string; recheck?: boolean } = {},
  ): Promise<LoadedRun> {
    const reference = parseRunReference(run);
    const cached = this.#cache.withStep(reference.runId, this.#profile.name);
    if (cached && (!recheck || wasSettled(cached))) return withStep(cached, reference.runId);
    const found = cached
      ? { traceId: cached.trace.id, projectId: cached.project.id }
      : await this.api.findRun(call, reference, project ?? this.defaultProject);
    const loaded = {
      loadedAt: call.startedAt,
      project: await this.project(call, found.projectId),
      trace: await this.api.traceOf(call, found),
    };
    const lifetimeMs = isFinished(loaded.trace) ? Number.POSITIVE_INFINITY : 0;
    this.#cache.put(loaded, lifetimeMs, this.#profile.name);
    return withStep(loaded, reference.runId);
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
