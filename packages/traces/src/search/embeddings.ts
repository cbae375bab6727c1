import {
  type Call,
  FaultlineError,
  HttpClient,
  type Settings,
  type SettingValues,
} from "@faultline-mcp/core";
import * as z from "zod";

/** For a server to spread into its own settings. */
export const embeddingsSettings = {
  embeddingsUrl: {
    description: "OpenAI-compatible API for `similar` search. It receives trace text, masked.",
    schema: z.url({ protocol: /^https?$/ }).optional(),
    env: ["FAULTLINE_EMBEDDINGS_URL"],
    placeholder: "URL",
  },
  embeddingsModel: {
    description: "The model to ask the embeddings API for.",
    schema: z.string().default("text-embedding-3-small"),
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
} satisfies Settings;

export interface Embeddings {
  host: string;
  /** One vector for each text, in order. */
  embed(call: Call, texts: readonly string[]): Promise<Float32Array[]>;
}

const OPERATION = "POST /embeddings";

/** The client, or nothing when no URL is set. Keep it: vectors are cached for each client. */
export function connectEmbeddings({
  embeddingsUrl,
  embeddingsModel: model,
  embeddingsKey,
}: SettingValues<typeof embeddingsSettings>): Embeddings | undefined {
  if (!embeddingsUrl) return undefined;
  const baseUrl = new URL(embeddingsUrl);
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
