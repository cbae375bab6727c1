import { code, FaultlineError } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";

export interface Segment {
  key: string;
  /** A key in brackets is whole, and is never joined to its neighbours. */
  bracketed: boolean;
}

const SEGMENT = /\.?(?:\[("(?:[^"\\]|\\.)*")\]|\['([^']*)'\]|\[(-?\d+)\]|([^.[]+))/y;
const PLAIN_KEY = /^[^\s.[\]\p{C}]+$/u;

/** Reads `a.b.0`, `a.b[0]` and `a["b.c"]`. */
export function parsePath(path: string): Segment[] {
  const text = path.trim();
  const segments: Segment[] = [];
  for (let at = 0; at < text.length && text !== "."; at = SEGMENT.lastIndex) {
    SEGMENT.lastIndex = at;
    const [, json, quoted, index, plain] = SEGMENT.exec(text) ?? [];
    const key = json === undefined ? (quoted ?? index ?? plain) : parseJson(json);
    if (typeof key !== "string") {
      throw new FaultlineError(
        "invalid_input",
        `The path ${code(text)} is malformed at character ${at + 1}. Write it as a.b.0 or a["b.c"].`,
      );
    }
    segments.push({ key, bracketed: plain === undefined });
  }
  return segments;
}

/** A path that `parsePath` reads back as these keys, after `base`. */
export function formatPath(keys: readonly string[], base = ""): string {
  return keys.reduce((path, key) => {
    if (!PLAIN_KEY.test(key)) return `${path}[${JSON.stringify(key)}]`;
    return path === "" ? key : `${path}.${key}`;
  }, base);
}
