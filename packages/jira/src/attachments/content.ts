import { createGunzip } from "node:zlib";
import { type Call, code, FaultlineError, formatNumber } from "@faultline-mcp/core";
import { type ByteCache, decodeText, formatBytes } from "@faultline-mcp/core/internal";
import type { JiraApi } from "../client/api.ts";
import type { Attachment } from "../client/wire.ts";
import { type AttachmentImage, imageIn } from "./image.ts";

export interface TextContent {
  text: string;
  gzip: boolean;
  /** Why the text is only the start of the file. */
  partial?: string;
}

const MAX_BYTES = 20 * 1024 * 1024;
const MAX_LINES = 1_000_000;
/** Model APIs take 5 MB of base64, and reject the whole conversation for more. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_IMAGE_SIDE = 8000;
const NEVER_TEXT = /^(?:image|video|audio)\/|^application\/(?:pdf|zip|java-archive)/;
const SAMPLE_SIZE = 8192;
/** Compressed data has about 10%. A log may hold a stray one. */
const MOST_CONTROL_CHARACTERS = 0.02;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary data
const CONTROL = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/g;
const UNREADABLE = "Only text, gzipped text and PNG, JPEG, GIF or WebP images can be read";

/** Downloads and decodes an attachment. `link` is where a person can open it. */
export async function readContent(
  call: Call,
  jira: { api: JiraApi; attachmentTexts: ByteCache<TextContent> },
  file: Attachment,
  link: string,
): Promise<TextContent | AttachmentImage> {
  const known = jira.attachmentTexts.get(file.id);
  if (known) return known;
  const refuse = (reason: string): FaultlineError =>
    new FaultlineError(
      "invalid_input",
      `${code(file.filename)} (${file.mimeType ?? "unknown type"}, ${formatBytes(file.size)}) ${reason}. Open it at ${link}`,
    );
  if (file.size > MAX_BYTES && NEVER_TEXT.test(file.mimeType ?? "")) {
    throw refuse(`is not text, and is over the limit of ${formatBytes(MAX_BYTES)}`);
  }
  // One byte more shows whether the file goes on.
  const bytes = await jira.api.attachment(call, file, MAX_BYTES + 1);
  const image = imageIn(bytes);
  if (image && isViewable(image)) return image;
  if (image) {
    const limit = `${formatBytes(MAX_IMAGE_BYTES)} and ${formatNumber(MAX_IMAGE_SIDE)} pixels a side`;
    throw refuse(`is an image of ${image.width} × ${image.height}, over the limit of ${limit}`);
  }
  const content = await toText(bytes, file.size);
  if (!content) throw refuse(`is binary or damaged. ${UNREADABLE}`);
  const cameWhole = bytes.length >= Math.min(file.size, MAX_BYTES);
  if (cameWhole) jira.attachmentTexts.set(file.id, content);
  return content;
}

function isViewable({ bytes, width, height }: AttachmentImage): boolean {
  return bytes.length <= MAX_IMAGE_BYTES && Math.max(width, height) <= MAX_IMAGE_SIDE;
}

async function toText(downloaded: Buffer, statedSize: number): Promise<TextContent | undefined> {
  const gzip = isGzip(downloaded);
  const { bytes, isBroken } = gzip
    ? await gunzipStart(downloaded, MAX_BYTES + 1)
    : { bytes: downloaded, isBroken: false };
  const text = await decodeText(bytes);
  if (isBinary(text) || (isBroken && text === "")) return undefined;
  const end = endOfLine(text, MAX_LINES);
  if (end < text.length) {
    const partial = `Only the first ${formatNumber(MAX_LINES)} lines were read, which is the limit.`;
    return { text: text.slice(0, end), gzip, partial };
  }
  const partial =
    (Math.max(bytes.length, downloaded.length) > MAX_BYTES &&
      `Only the first ${formatBytes(MAX_BYTES)}${gzip ? " after unpacking" : ""} were read, which is the limit.`) ||
    (downloaded.length < statedSize &&
      `Jira sent only ${formatNumber(downloaded.length)} of the file's ${formatNumber(statedSize)} bytes.`) ||
    (isBroken && "The gzip data is damaged or cut short, so only its start was read.");
  return partial ? { text: withoutBrokenEnd(text), gzip, partial } : { text, gzip };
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

function endOfLine(text: string, line: number): number {
  let end = 0;
  for (let count = 0; count < line && end < text.length; count++) {
    end = text.indexOf("\n", end) + 1 || text.length;
  }
  return end;
}

/** Half a secret would not be recognised, so the text ends with a whole line, or else a whole word. */
function withoutBrokenEnd(text: string): string {
  const ends = ["\n", ",", " "].map((separator) => text.lastIndexOf(separator) + 1);
  return text.slice(
    0,
    ends.find((end) => end > 0),
  );
}

export interface Unpacked {
  bytes: Buffer;
  /** The data ends early or is corrupt, and `bytes` is what came before that. */
  isBroken: boolean;
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Unpacks the first `maxBytes`, and does no work beyond them. */
async function gunzipStart(packed: Buffer, maxBytes: number): Promise<Unpacked> {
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
