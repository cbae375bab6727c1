// Where a local model's files come from: a folder, the user's cache or the Hugging Face hub.

import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Call, HttpClient } from "@faultline-mcp/core";
import { formatBytes, isErrorOfKind, replaceFile } from "@faultline-mcp/core/internal";

export interface ModelFiles {
  tokenizer: Buffer;
  tokenizerConfig: Buffer;
  weights: Buffer;
}

const TOKENIZER = "tokenizer.json";
const TOKENIZER_CONFIG = "tokenizer_config.json";
const QUANTIZED = "onnx/model_quantized.onnx";
const FULL_SIZE = "onnx/model.onnx";
const WEIGHTS = "model.onnx";

export function defaultCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "faultline");
}

export async function readModel(folder: string): Promise<ModelFiles> {
  const read = (name: string): Promise<Buffer> => readFile(join(folder, name));
  const weights = [QUANTIZED, FULL_SIZE].find((name) => existsSync(join(folder, name)));
  return {
    tokenizer: await read(TOKENIZER),
    tokenizerConfig: await read(TOKENIZER_CONFIG),
    weights: await read(weights ?? WEIGHTS),
  };
}

/** Each file appears whole or not at all, and `readModel` needs all three. */
export async function saveModel(folder: string, files: ModelFiles): Promise<void> {
  await mkdir(folder, { recursive: true });
  await replaceFile(join(folder, TOKENIZER), files.tokenizer);
  await replaceFile(join(folder, TOKENIZER_CONFIG), files.tokenizerConfig);
  await replaceFile(join(folder, WEIGHTS), files.weights);
}

/** `model` is `owner/name`. */
export async function downloadModel(call: Call, hub: URL, model: string): Promise<ModelFiles> {
  const [owner = "", name = ""] = model.split("/");
  const operationFor = (file: string): string => `GET /:owner/:name/resolve/main/${file}`;
  const advice = "Check --embeddings-model: it must be a public model with ONNX weights.";
  const http = new HttpClient({
    service: "The model hub",
    baseUrl: hub,
    headers: {},
    operations: [TOKENIZER, TOKENIZER_CONFIG, QUANTIZED, FULL_SIZE].map(operationFor),
    quota: { concurrency: 1 },
    advice: { not_found: advice, authentication: advice, denied: advice },
  });
  const download = async (file: string): Promise<Buffer> => {
    const { body, rest, headers } = await http.send(call, operationFor(file), {
      path: { owner, name },
      headers: { accept: "*/*", "accept-encoding": "identity" },
      firstBytes: 1,
      mayLeaveOrigin: true,
    });
    const total = Number(headers["content-length"]);
    const chunks = [body];
    let size = body.length;
    for await (const chunk of rest ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      call.progress(`${formatBytes(size)}${total ? ` of ${formatBytes(total)}` : ""}`);
    }
    return Buffer.concat(chunks);
  };
  return {
    tokenizer: await download(TOKENIZER),
    tokenizerConfig: await download(TOKENIZER_CONFIG),
    weights: await download(QUANTIZED).catch((error: unknown) => {
      if (!isErrorOfKind(error, "not_found")) throw error;
      return download(FULL_SIZE);
    }),
  };
}
