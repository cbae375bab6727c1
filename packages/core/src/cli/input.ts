import type { Readable } from "node:stream";
import { decodeText } from "../text/decode.ts";
import { MAX_ARGUMENT_BYTES } from "../tool/validate.ts";
import { usageError } from "./command-line.ts";

/** The text of stdin or a file. It stops reading at the limit of an argument, and refuses it. */
export async function readInput(stream: Readable, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_ARGUMENT_BYTES) throw usageError(`${name} is over the limit of 1 MB.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
