import { createGunzip } from "node:zlib";

export interface Unpacked {
  bytes: Buffer;
  /** The data ends early or is corrupt, and `bytes` is what came before that. */
  isBroken: boolean;
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Unpacks the first `maxBytes`, and does no work beyond them. */
export async function gunzipStart(packed: Buffer, maxBytes: number): Promise<Unpacked> {
  const stream = createGunzip({ chunkSize: 256 * 1024 });
  const chunks: Buffer[] = [];
  let size = 0;
  const isBroken = await new Promise<boolean>((resolve) => {
    stream.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= maxBytes) stream.destroy();
    });
    stream.on("error", () => resolve(true));
    stream.on("close", () => resolve(false));
    stream.end(packed);
  });
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), isBroken };
}
