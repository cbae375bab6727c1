// Cuts a stream of bytes into blocks of whole lines, so that a file of any size takes little memory.

const KB = 1024;
const BLOCK_BYTES = 1024 * KB;
const LONGEST_LINE_BYTES = 20 * 1024 * KB;
/** Longer than a private key. */
const WINDOW_BYTES = 32 * KB;

// These read bytes as Latin-1, where UTF-16 has a zero beside each ASCII character.
const KEY_MARK = /-\0?-\0?B\0?E\0?G\0?I\0?N/;
/** A line that starts with a time or a bracket is no part of the stack trace above it. */
const LINE_ENDS = [/\n(?=\0?[\d[{])/, /\n/];
const LAST_RESORTS = [/\r/, /[, ]/, /^./s];

/** When the stream fails, what came before is still given, up to its last whole line or word. */
export async function* blocksOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let pending: Buffer[] = [];
  let size = 0;
  // Twice a block, so that the last one is long enough to tell its encoding.
  let enough = 2 * BLOCK_BYTES;
  try {
    for await (const chunk of chunks) {
      pending.push(chunk);
      size += chunk.length;
      while (size >= enough) {
        const bytes = Buffer.concat(pending);
        const end = endOfBlock(bytes);
        pending = [bytes.subarray(end)];
        size -= end;
        enough = end === 0 ? Math.min(2 * size, LONGEST_LINE_BYTES) : 2 * BLOCK_BYTES;
        if (end > 0) yield bytes.subarray(0, end);
      }
    }
  } catch (error) {
    if (size > 0) yield withoutBrokenEnd(Buffer.concat(pending));
    throw error;
  }
  if (size > 0) yield Buffer.concat(pending);
}

/** 0 when a line is not yet whole. A private key stays in one block, since half is not masked. */
function endOfBlock(bytes: Buffer): number {
  const isFull = bytes.length >= LONGEST_LINE_BYTES;
  const ends = isFull ? [...LINE_ENDS, ...LAST_RESORTS] : LINE_ENDS;
  for (let start = BLOCK_BYTES; start + WINDOW_BYTES < bytes.length; start += WINDOW_BYTES) {
    const around = bytes.toString("latin1", start - WINDOW_BYTES, start + WINDOW_BYTES);
    if (KEY_MARK.test(around)) continue;
    const window = around.slice(WINDOW_BYTES);
    const at = ends.map((end) => window.search(end)).find((index) => index >= 0);
    if (at !== undefined) return after(bytes, start + at);
  }
  return isFull ? bytes.lastIndexOf("\n-----BEGIN") + 1 || bytes.length : 0;
}

/** Half a secret would not be recognised, so the text ends with a whole line, or else a whole word. */
function withoutBrokenEnd(bytes: Buffer): Buffer {
  const at = ["\n", ",", " "].map((end) => bytes.lastIndexOf(end)).find((index) => index >= 0);
  return at === undefined ? bytes : bytes.subarray(0, after(bytes, at));
}

/** The position after the character at `index`, which has two bytes in little-endian UTF-16. */
function after(bytes: Buffer, index: number): number {
  return index + (index % 2 === 0 && bytes[index + 1] === 0 ? 2 : 1);
}
