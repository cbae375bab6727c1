import {
  type Call,
  countOf,
  FaultlineError,
  formatNumber,
  HttpClient,
  type MaskingCall,
  type Settings,
  type SettingValues,
} from "@faultline-mcp/core";
import { chunk } from "es-toolkit";
import * as z from "zod";
import { type Corpus, distinct, type Entry, type Ranked } from "./corpus.ts";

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

/** Passages overlap by a tenth. */
export const CHUNK_STRIDE = 450;
const CHUNK_CHARS = 500;
const MOST_CHUNKS = 512;
const BATCH = 64;
const MOST_VECTORS_KEPT = 4 * MOST_CHUNKS;
const LEAST_SIMILARITY = 0.3;

interface Similar {
  ranked: Ranked[];
  note: string;
  incomplete?: string;
}

interface Chunk {
  entry: Entry;
  chunk: number;
  text: string;
}

const caches = new WeakMap<Embeddings, Map<string, Float32Array>>();

/** `likely` entries go first, for when there is more text than is sent. */
export async function findSimilar(
  call: MaskingCall,
  embeddings: Embeddings,
  { query, corpus, likely }: { query: string; corpus: Corpus; likely: readonly Entry[] },
): Promise<Similar> {
  const entries = distinct([...likely, ...corpus.held.entries]).filter(isProse);
  // Masked whole, since a passage may end inside a secret. Later entries are only counted.
  const masked = call.maskOutgoing(
    entries.slice(0, MOST_CHUNKS).map(({ name, text }) => ({ name, value: text })),
  );
  const all = entries.flatMap((entry, index) =>
    splitIntoChunks(entry, masked[index]?.value ?? entry.text),
  );
  const chunks = all.slice(0, MOST_CHUNKS);
  const texts = [call.maskOutgoing(query), ...chunks.map(({ text }) => text)];
  const [wanted, ...vectors] = await embedWithCache(call, embeddings, texts);
  const best = new Map<Entry, Ranked>();
  for (const [index, { entry, chunk }] of chunks.entries()) {
    const score = cosine(wanted, vectors[index]);
    if (score >= (best.get(entry)?.score ?? LEAST_SIMILARITY)) {
      best.set(entry, { entry, chunk, score });
    }
  }
  const total = `${corpus.held.overflowed ? "more than " : ""}${formatNumber(all.length)}`;
  return {
    ranked: [...best.values()].sort((a, b) => b.score - a.score),
    note: `${countOf(chunks.length, "passage")} compared through ${embeddings.host}, without keys, numbers and one-word values.`,
    incomplete:
      corpus.held.overflowed || all.length > chunks.length
        ? `Only ${chunks.length} of ${total} passages were compared, first those that share a word with the query.`
        : undefined,
  };
}

function isProse({ text, isKey }: Entry): boolean {
  return !isKey && /\S\s+\S|[\u3040-\u9fff]/.test(text);
}

function splitIntoChunks(entry: Entry, text: string): Chunk[] {
  const length = Math.max(Math.ceil((text.length - CHUNK_CHARS) / CHUNK_STRIDE), 0) + 1;
  return Array.from({ length }, (_, chunk) => {
    const start = chunk * CHUNK_STRIDE;
    return { entry, chunk, text: text.slice(start, start + CHUNK_CHARS).toWellFormed() };
  });
}

async function embedWithCache(
  call: Call,
  embeddings: Embeddings,
  texts: readonly string[],
): Promise<(Float32Array | undefined)[]> {
  const known = caches.get(embeddings);
  const cache = known && known.size < MOST_VECTORS_KEPT ? known : new Map<string, Float32Array>();
  caches.set(embeddings, cache);
  const missing = [...new Set(texts)].filter((text) => !cache.has(text));
  await Promise.all(
    chunk(missing, BATCH).map(async (batch) => {
      const vectors = await embeddings.embed(call, batch);
      for (const [index, vector] of vectors.entries()) cache.set(batch[index] ?? "", vector);
    }),
  );
  return texts.map((text) => cache.get(text));
}

function cosine(a: Float32Array | undefined, b: Float32Array | undefined): number {
  if (!a || !b || a.length !== b.length) {
    throw new FaultlineError("upstream", "The embeddings API sent vectors of unequal length.");
  }
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}
