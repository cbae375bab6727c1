// The settings that choose what embeds text: a local model, or an API.

import {
  type Call,
  FaultlineError,
  HttpClient,
  type Settings,
  type SettingValues,
} from "@faultline-mcp/core";
import { expandHome } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { localModel } from "./local-model.ts";
import { defaultCacheFolder } from "./model-files.ts";
import type { Embeddings } from "./similar.ts";

const LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2";
const API_MODEL = "text-embedding-3-small";

/** For a server to spread into its own settings. */
export const embeddingsSettings = {
  embeddingsUrl: {
    description:
      "OpenAI-compatible API for `similar` search, in place of the local model. It receives trace text, masked.",
    schema: z.url({ protocol: /^https?$/ }).optional(),
    env: ["FAULTLINE_EMBEDDINGS_URL"],
    placeholder: "URL",
  },
  embeddingsModel: {
    description: `The model for \`similar\` search: a Hugging Face name or a folder (by default \`${LOCAL_MODEL}\`), or the API's model (\`${API_MODEL}\`).`,
    schema: z.string().optional(),
    env: ["FAULTLINE_EMBEDDINGS_MODEL"],
    placeholder: "NAME",
  },
  embeddingsKey: {
    description: "The key of the embeddings API.",
    schema: z.string().optional(),
    env: ["FAULTLINE_EMBEDDINGS_KEY"],
    placeholder: "KEY",
    secret: true,
  },
  modelHubUrl: {
    description: "Where the local model is downloaded from, once.",
    schema: z.url({ protocol: /^https?$/ }).default("https://huggingface.co"),
    env: ["HF_ENDPOINT"],
    placeholder: "URL",
  },
  cacheDir: {
    description:
      "Where the local model is kept. By default, `faultline` in the user's cache folder.",
    schema: z.string().optional(),
    env: ["FAULTLINE_CACHE_DIR"],
    placeholder: "DIR",
  },
} satisfies Settings;

const OPERATION = "POST /embeddings";

/** Keep the result: vectors are cached for each one. */
export function connectEmbeddings(settings: SettingValues<typeof embeddingsSettings>): Embeddings {
  const { embeddingsUrl, embeddingsModel, embeddingsKey, modelHubUrl, cacheDir } = settings;
  if (embeddingsUrl) {
    return embeddingsApi(new URL(embeddingsUrl), embeddingsModel ?? API_MODEL, embeddingsKey);
  }
  return localModel({
    model: embeddingsModel ?? LOCAL_MODEL,
    hub: new URL(modelHubUrl),
    cacheFolder: cacheDir ? expandHome(cacheDir) : defaultCacheFolder(),
  });
}

function embeddingsApi(baseUrl: URL, model: string, embeddingsKey: string | undefined): Embeddings {
  baseUrl.pathname = baseUrl.pathname.replace(/\/embeddings\/?$/, "");
  const http = new HttpClient({
    service: "The embeddings API",
    baseUrl,
    headers: embeddingsKey ? { authorization: `Bearer ${embeddingsKey}` } : {},
    operations: [OPERATION],
    quota: { concurrency: 4 },
    advice: {
      authentication: "Check --embeddings-key.",
      not_found: "Check --embeddings-model, and --embeddings-url, which usually ends in /v1.",
    },
  });
  const reply = z.object({
    data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
  });
  return {
    host: baseUrl.host,
    async embed(call: Call, input: readonly string[]): Promise<Float32Array[]> {
      const { data } = await http.json(call, OPERATION, { json: { model, input } }, reply);
      if (data.length !== input.length) {
        throw new FaultlineError(
          "upstream",
          `The embeddings API (${baseUrl.host}) sent ${data.length} vectors for ${input.length} texts.`,
        );
      }
      return data
        .sort((a, b) => (a.index ?? 0) - (b.index ?? 0))
        .map(({ embedding }) => Float32Array.from(embedding));
    },
  };
}
