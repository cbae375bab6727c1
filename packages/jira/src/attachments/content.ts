import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Call, code, FaultlineError, formatNumber } from "@faultline-mcp/core";
import { type ByteCache, decodeText, errorCode, formatBytes } from "@faultline-mcp/core/internal";
import type { JiraApi } from "../client/api.ts";
import type { Attachment, Download } from "../client/wire.ts";
import { blocksOf } from "./blocks.ts";
import { type AttachmentImage, imageIn } from "./image.ts";

/** Whole lines, and where they end in the file's bytes, after unpacking. */
interface TextBlock {
  text: string;
  end: number;
}

export interface TextContent {
  gzip: boolean;
  /** It throws `EndOfReadable` where the file cannot be read on, and any other error of the download. */
  blocks: Iterable<TextBlock> | AsyncIterable<TextBlock>;
}

/** Where an earlier call stopped. */
export interface Position {
  byte: number;
  /** How many lines lie before it. */
  line: number;
  gzip: boolean;
}

/** Another call would get no further. */
export class EndOfReadable extends FaultlineError {
  constructor(reason: string) {
    super("upstream", reason);
  }
}

const MB = 1024 * 1024;
const MAX_BYTES = 1024 * MB;
const LARGEST_KEPT_BYTES = 20 * MB;
/** Model APIs take 5 MB of base64, and reject the whole conversation for more. */
const MAX_IMAGE_BYTES = 3.75 * MB;
const MAX_IMAGE_SIDE = 8000;
const NEVER_TEXT = /^(?:image|video|audio)\/|^application\/(?:pdf|zip|java-archive)/;
const SAMPLE_SIZE = 8192;
/** Compressed data has about 10%. A log may hold a stray one. */
const MOST_CONTROL_CHARACTERS = 0.02;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary data
const CONTROL = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/g;
const UNREADABLE = "Only text, gzipped text and PNG, JPEG, GIF or WebP images can be read";

/** Opens an attachment, whose text is downloaded as it is read. `link` is where a person can open it. */
export async function readContent(
  call: Call,
  jira: { api: JiraApi; attachmentTexts: ByteCache<TextContent> },
  file: Attachment,
  { link, from }: { link: string; from?: Position },
): Promise<TextContent | AttachmentImage> {
  const known = !from && jira.attachmentTexts.get(file.id);
  if (known) return known;
  const refuse = (reason: string): FaultlineError =>
    new FaultlineError(
      "invalid_input",
      `${code(file.filename)} (${file.mimeType ?? "unknown type"}, ${formatBytes(file.size)}) ${reason}. Open it at ${link}`,
    );
  if (file.size > LARGEST_KEPT_BYTES && NEVER_TEXT.test(file.mimeType ?? "")) {
    throw refuse(`is not text, and is over the limit of ${formatBytes(LARGEST_KEPT_BYTES)}`);
  }
  const download = await jira.api.attachment(call, file, {
    // Packed data can only be read from its start.
    from: from && !from.gzip ? from.byte : 0,
    firstBytes: MAX_IMAGE_BYTES + 1,
  });
  const image = !from && imageIn(download.head);
  if (image && isViewable(image)) return image;
  if (image) {
    const limit = `${formatBytes(MAX_IMAGE_BYTES)} and ${formatNumber(MAX_IMAGE_SIDE)} pixels a side`;
    throw refuse(`is an image of ${image.width} × ${image.height}, over the limit of ${limit}`);
  }
  const gzip = from?.gzip ?? isGzip(download.head);
  const start = from?.byte ?? 0;

  async function* blocks(): AsyncGenerator<TextBlock, void> {
    const stored = storedBytes(download, file.size);
    const bytes = between(
      gzip ? unpacked(stored) : stored,
      start - download.start,
      MAX_BYTES - download.start,
    );
    const binary = refuse(`is binary or damaged. ${UNREADABLE}`);
    const kept: TextBlock[] = [];
    let end = start;
    try {
      for await (const block of blocksOf(bytes)) {
        const text = await decodeText(block);
        if (end === 0 && isBinary(text)) throw binary;
        end += block.length;
        if (end <= LARGEST_KEPT_BYTES) kept.push({ text, end });
        else kept.length = 0;
        call.progress(`Read ${formatBytes(end)}`);
        yield { text, end };
      }
    } catch (error) {
      throw end === 0 && gzip && error instanceof EndOfReadable ? binary : error;
    }
    if (!from && end <= LARGEST_KEPT_BYTES)
      jira.attachmentTexts.set(file.id, { gzip, blocks: kept });
  }
  return { gzip, blocks: blocks() };
}

function isViewable({ bytes, width, height }: AttachmentImage): boolean {
  return bytes.length <= MAX_IMAGE_BYTES && Math.max(width, height) <= MAX_IMAGE_SIDE;
}

function isBinary(text: string): boolean {
  // A log that was rotated while it was open starts with zeros.
  const start = Math.max(text.search(/[^\0]/), 0);
  const sample = text.slice(start, start + SAMPLE_SIZE);
  const controls = sample.match(CONTROL)?.length ?? 0;
  return (
    sample.startsWith("%PDF-") || controls > Math.max(1, sample.length * MOST_CONTROL_CHARACTERS)
  );
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

async function* storedBytes(
  { start, head, rest }: Download,
  statedSize: number,
): AsyncGenerator<Buffer, void> {
  let size = start + head.length;
  yield head;
  for await (const chunk of rest ?? []) {
    size += chunk.length;
    yield chunk;
  }
  if (size < statedSize) {
    throw new EndOfReadable(
      `Jira sent only ${formatNumber(size)} of the file's ${formatNumber(statedSize)} bytes.`,
    );
  }
}

async function* unpacked(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  try {
    yield* pipeline(Readable.from(packed), createGunzip({ chunkSize: MB / 4 }), () => undefined);
  } catch (error) {
    if (!errorCode(error)?.startsWith("Z_")) throw error;
    throw new EndOfReadable("The gzip data is damaged or cut short, so only its start was read.");
  }
}

async function* between(
  chunks: AsyncIterable<Buffer>,
  start: number,
  limit: number,
): AsyncGenerator<Buffer, void> {
  let at = 0;
  for await (const chunk of chunks) {
    if (at + chunk.length > start) yield chunk.subarray(Math.max(start - at, 0), limit - at);
    at += chunk.length;
    if (at > limit)
      throw new EndOfReadable("Only the first 1 GB of text was read, which is the limit.");
  }
}
