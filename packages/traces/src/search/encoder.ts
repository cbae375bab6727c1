// Runs a sentence model on ONNX Runtime's WebAssembly build. Only `import()` may load this file.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { ModelFiles } from "./model-files.ts";

export type Encoder = (text: string) => Promise<Float32Array>;

const RUNTIME = "ort-wasm-simd-threaded.wasm";
const MOST_TOKENS = 512;

export async function createEncoder(files: ModelFiles): Promise<Encoder> {
  const tokenizer = new Tokenizer(
    JSON.parse(files.tokenizer.toString()),
    JSON.parse(files.tokenizerConfig.toString()),
  );
  env.logLevel = "fatal";
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary ??= await readRuntime();
  const session = await InferenceSession.create(files.weights, { logSeverityLevel: 4 });

  const encode: Encoder = async (text) => {
    const all: number[] = tokenizer.encode(text).ids;
    // The last token marks the end, so a cut keeps it.
    const ids = all.toSpliced(MOST_TOKENS - 1, Math.max(all.length - MOST_TOKENS, 0));
    const tensorOf = (values: number[]): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const outputs = await session.run({
      input_ids: tensorOf(ids),
      attention_mask: tensorOf(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && {
        token_type_ids: tensorOf(ids.map(() => 0)),
      }),
    });
    return meanOfRows(outputs.sentence_embedding ?? Object.values(outputs)[0]);
  };
  // A model of another kind loads well, and fails only when it is run.
  await encode("test");
  return encode;
}

/** The build puts it beside the bundle. The source runs with the package installed. */
async function readRuntime(): Promise<Buffer> {
  const packed = new URL(`${RUNTIME}.gz`, import.meta.url);
  if (existsSync(packed)) return promisify(gunzip)(await readFile(packed));
  return readFile(createRequire(import.meta.url).resolve(`onnxruntime-web/${RUNTIME}`));
}

/** A text's vector is the mean of its tokens' vectors. */
function meanOfRows(output: Tensor | undefined): Float32Array {
  const width = output?.dims.at(-1);
  const data = output?.data;
  if (!width || !(data instanceof Float32Array)) throw new Error("it gives no float32 vectors");
  const mean = new Float32Array(width);
  data.forEach((value, index) => {
    mean[index % width] = (mean[index % width] ?? 0) + (value * width) / data.length;
  });
  return mean;
}
