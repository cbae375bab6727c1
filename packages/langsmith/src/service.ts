import { type Embeddings, TraceCache } from "@faultline-mcp/traces";
import { connectEmbeddings } from "@faultline-mcp/traces/internal";
import { LangSmithApi } from "./client/index.ts";
import { Environment, type LoadedTrace } from "./environment.ts";
import { type Profile, Profiles } from "./profiles.ts";
import type { LangSmithSettings } from "./settings.ts";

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
