import { basicCredential } from "@faultline-mcp/core/internal";
import type { Embeddings } from "@faultline-mcp/traces";
import { connectEmbeddings } from "@faultline-mcp/traces/internal";
import { LangfuseApi } from "./client/api.ts";
import { Metrics } from "./metrics/metrics.ts";
import type { LangfuseSettings } from "./settings.ts";
import { TraceLoader } from "./traces/loader.ts";

/** What the tools share: one project's client, and the caches in front of it. */
export class Langfuse {
  readonly api: LangfuseApi;
  readonly embeddings: Embeddings | undefined;
  readonly metrics: Metrics;
  readonly traces: TraceLoader;

  constructor(settings: LangfuseSettings) {
    const { langfusePublicKey = "", langfuseSecretKey = "" } = settings;
    const credential = basicCredential(langfusePublicKey, langfuseSecretKey);
    this.api = new LangfuseApi(settings.langfuseBaseUrl, credential, settings.langfuseApi);
    this.embeddings = connectEmbeddings(settings);
    this.metrics = new Metrics(this.api);
    this.traces = new TraceLoader(this.api);
  }
}
