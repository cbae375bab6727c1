import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Call, code, FaultlineError } from "@faultline-mcp/core";
import {
  expandHome,
  isErrorOfKind,
  isFolder,
  MINUTE,
  messageOf,
  untilAborted,
  withDeadline,
} from "@faultline-mcp/core/internal";
import type { Encoder } from "./encoder.ts";
import { downloadModel, type ModelFiles, readModel, saveModel } from "./model-files.ts";
import type { Embeddings } from "./similar.ts";

interface ModelSource {
  /** `owner/name` on the hub, or a folder. */
  model: string;
  hub: URL;
  cacheFolder: string;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const LONGEST_DOWNLOAD_MS = 30 * MINUTE;
const PROGRESS_EVERY_MS = 1000;

const models = new Map<string, LocalModel>();

/** The servers of one process share a model. Nothing is read until it is first used. */
export function localModel(source: ModelSource): Embeddings {
  const key = JSON.stringify(source);
  const model = models.get(key) ?? new LocalModel(source);
  models.set(key, model);
  return model;
}

class LocalModel implements Embeddings {
  readonly host = "this machine";
  readonly limits = { passages: 4096, batch: 1, concurrency: 1, leastSimilarity: 0.2 };
  readonly #source: ModelSource;
  #loading: Promise<Encoder> | undefined;
  #encoder: Encoder | undefined;
  #state = "loading";

  constructor(source: ModelSource) {
    this.#source = source;
  }

  async embed(call: Call, texts: readonly string[]): Promise<Float32Array[]> {
    this.#encoder ??= await this.#waitForModel(call);
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      // The model runs on this thread, so other calls and the deadline get a turn between texts.
      await setImmediate();
      call.signal.throwIfAborted();
      vectors.push(await this.#encoder(text));
    }
    return vectors;
  }

  /** The loading outlives a call that gives up, and starts anew after a failure. */
  async #waitForModel(call: Call): Promise<Encoder> {
    const { model } = this.#source;
    this.#loading ??= this.#load().catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    const report = (): void => call.progress(`The model ${model} is ${this.#state}`);
    const timer = setInterval(report, PROGRESS_EVERY_MS);
    report();
    try {
      return await untilAborted(this.#loading, call.signal);
    } catch (error) {
      if (error !== call.signal.reason || !isErrorOfKind(error, "timeout")) throw error;
      throw new FaultlineError(
        "timeout",
        `The model ${code(model)} is still ${this.#state}. That goes on while the server runs, so search again shortly.`,
      );
    } finally {
      clearInterval(timer);
    }
  }

  async #load(): Promise<Encoder> {
    const { model, cacheFolder } = this.#source;
    this.#state = "loading";
    if (isFolder(expandHome(model))) return this.#start(readModel(expandHome(model)));
    if (!HUB_NAME.test(model)) {
      throw new FaultlineError(
        "not_configured",
        `--embeddings-model ${code(model)} is neither a folder nor a model's owner/name on Hugging Face.`,
      );
    }
    const folder = join(cacheFolder, "models", model);
    // A copy that is missing or damaged is fetched again.
    const cached = await this.#start(readModel(folder)).catch(() => undefined);
    if (cached) return cached;
    const files = await this.#download();
    // Only what runs is saved, since a network's login page also comes with status 200.
    const encoder = await this.#start(files);
    await saveModel(folder, files).catch((error: unknown) => {
      process.emitWarning(`The model was not saved; set --cache-dir. ${messageOf(error)}`);
    });
    return encoder;
  }

  async #download(): Promise<ModelFiles> {
    const { model, hub } = this.#source;
    const onProgress = (amount: string): void => {
      this.#state = `downloading from ${hub.host} (${amount})`;
    };
    onProgress("no answer yet");
    try {
      return await withDeadline({ timeoutMs: LONGEST_DOWNLOAD_MS, onProgress }, (call) =>
        downloadModel(call, hub, model),
      );
    } catch (error) {
      throw new FaultlineError(
        "upstream",
        `The model ${code(model)} could not be downloaded. ${messageOf(error)} Offline, set --embeddings-model to a folder that has it.`,
      );
    } finally {
      this.#state = "loading";
    }
  }

  async #start(files: ModelFiles | Promise<ModelFiles>): Promise<Encoder> {
    try {
      const read = await files;
      return await (await import("./encoder.ts")).createEncoder(read);
    } catch (error) {
      throw new FaultlineError(
        "not_configured",
        `The model ${code(this.#source.model)} could not be loaded: ${code(messageOf(error))}. It needs tokenizer.json, tokenizer_config.json and ONNX weights.`,
      );
    }
  }
}
