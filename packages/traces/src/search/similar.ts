import {
  attempt,
  type Call,
  countOf,
  type Failure,
  FaultlineError,
  formatNumber,
  type MaskingCall,
} from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import { chunk, sortBy } from "es-toolkit";
import { type Corpus, distinct, type Entry, type Ranked } from "./corpus.ts";

export interface Embeddings {
  /** Where the text goes. */
  host: string;
  /** Without them, those that suit an API. */
  limits?: EmbeddingLimits;
  /** One vector for each text, in order. */
  embed(call: Call, texts: readonly string[]): Promise<Float32Array[]>;
}

interface EmbeddingLimits {
  /** The most that one search compares. */
  passages: number;
  /** Texts in one call of `embed`, and such calls at once. */
  batch: number;
  concurrency: number;
  /** The cosine below which two texts are unrelated. */
  leastSimilarity: number;
}

const API_LIMITS: EmbeddingLimits = {
  passages: 512,
  batch: 64,
  concurrency: 4,
  leastSimilarity: 0.3,
};

/** Passages overlap by a tenth. */
export const CHUNK_STRIDE = 450;
const CHUNK_CHARS = 500;
const SEARCHES_KEPT = 4;
const PROGRESS_EVERY = 32;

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

/** `likely` entries go first, for when there is more text than room or time. */
export async function findSimilar(
  call: MaskingCall,
  embeddings: Embeddings,
  { query, corpus, likely }: { query: string; corpus: Corpus; likely: readonly Entry[] },
): Promise<Similar> {
  const { passages, leastSimilarity } = embeddings.limits ?? API_LIMITS;
  const entries = distinct([...likely, ...corpus.held.entries]).filter(isProse);
  // Masked whole, since a passage may end inside a secret. Later entries are only counted.
  const masked = call.maskOutgoing(
    entries.slice(0, passages).map(({ name, text }) => ({ name, value: text })),
  );
  const isMasked = new Set(entries.slice(0, passages));
  const all = entries.flatMap((entry, index) =>
    splitIntoChunks(entry, masked[index]?.value ?? entry.text),
  );
  // One long document must not keep the other values from their turn.
  const isLikely = new Set(likely);
  const chosen = sortBy(all, [({ entry }) => (isLikely.has(entry) ? 0 : 1), "chunk"])
    .filter(({ entry }) => isMasked.has(entry))
    .slice(0, passages);
  const asked = call.maskOutgoing(query);
  const { vectors, failure } = await embedWithCache(call, embeddings, [
    asked,
    ...chosen.map(({ text }) => text),
  ]);
  const chunks = chosen.filter(({ text }) => vectors.has(text));
  if (failure && (!vectors.has(asked) || chunks.length === 0)) throw toError(failure);
  const best = new Map<Entry, Ranked>();
  for (const { entry, chunk, text } of chunks) {
    const score = cosine(vectors.get(asked), vectors.get(text));
    if (score >= (best.get(entry)?.score ?? leastSimilarity)) {
      best.set(entry, { entry, chunk, score });
    }
  }
  const total = `${corpus.held.overflowed ? "more than " : ""}${formatNumber(all.length)}`;
  const why = failure?.kind === "timeout" ? "Time ran out." : failure?.message;
  const advice = failure ? ` ${why} The same search again goes on from there.` : "";
  return {
    ranked: [...best.values()].sort((a, b) => b.score - a.score),
    note: `${countOf(chunks.length, "passage")} compared on ${embeddings.host}, without keys, numbers and one-word values.`,
    incomplete:
      corpus.held.overflowed || all.length > chunks.length
        ? `Only ${chunks.length} of ${total} passages were compared, first those that share a word with the query.${advice}`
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

/** After a failure, `vectors` has those that were made before it. */
async function embedWithCache(
  call: Call,
  embeddings: Embeddings,
  texts: readonly string[],
): Promise<{ vectors: ReadonlyMap<string, Float32Array>; failure?: Failure }> {
  const { passages, batch: batchSize, concurrency } = embeddings.limits ?? API_LIMITS;
  const known = caches.get(embeddings) ?? new Map<string, Float32Array>();
  const needed = new Set(texts);
  const isFull = known.size >= SEARCHES_KEPT * passages;
  const vectors = isFull ? new Map([...known].filter(([text]) => needed.has(text))) : known;
  caches.set(embeddings, vectors);
  const missing = [...needed].filter((text) => !vectors.has(text));
  let done = 0;
  const embed = async (batch: string[]): Promise<void> => {
    const made = await embeddings.embed(call, batch);
    for (const [index, vector] of made.entries()) vectors.set(batch[index] ?? "", vector);
    done += batch.length;
    if (done % PROGRESS_EVERY === 0)
      call.progress(`Embedded ${done} of ${missing.length} passages`);
  };
  const outcome = await attempt(async () => {
    for (const batches of chunk(chunk(missing, batchSize), concurrency)) {
      await Promise.all(batches.map(embed));
    }
  });
  return outcome.ok ? { vectors } : { vectors, failure: outcome.failure };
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
