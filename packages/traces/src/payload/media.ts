import { formatBytes } from "@faultline-mcp/core/internal";

const DATA_URL = /data:([\w.+-]{1,40}\/[\w.+-]{1,80})(?:;[\w=.-]{1,40}){0,3};base64,([\w+/=-]+)/g;

/** Anything shorter may be an id or a signature that someone is looking for. */
const SHORTEST_BLOB = 512;

/** Says what base64 content is and how large, in place of showing it. */
export function summariseMedia(text: string): string {
  if (isBase64(text)) return describe("data", text);
  return text.replace(DATA_URL, (_, type: string, data: string) => describe(type, data));
}

function isBase64(text: string): boolean {
  if (text.length < SHORTEST_BLOB || /[^A-Za-z0-9+/=]/.test(text)) return false;
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

function describe(type: string, base64: string): string {
  return `[base64 ${type}, ${formatBytes(Buffer.byteLength(base64, "base64"))}]`;
}
