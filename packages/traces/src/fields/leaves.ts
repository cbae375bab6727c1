import { nameOfField } from "@faultline-mcp/core/internal";
import { decode } from "../payload/decode.ts";

/** `keys` is reused between visits: copy it to keep it. */
export type Visit = (value: unknown, keys: readonly string[], name: string) => void;

export function isContainer(value: unknown): value is Record<string, unknown> | unknown[] {
  return typeof value === "object" && value !== null;
}

/** Visits all that is under a value, containers before their content, with JSON decoded. */
export function walk(
  root: unknown,
  visit: Visit,
  skip?: (key: string, value: unknown) => boolean,
): void {
  const keys: string[] = [];
  const enter = (parent: unknown, parentName: string): void => {
    if (!isContainer(parent)) return;
    for (const [key, raw] of Object.entries(parent)) {
      if (raw === undefined || skip?.(key, raw)) continue;
      const value = decode(raw);
      const name = nameOfField(parent, key, parentName);
      keys.push(key);
      visit(value, keys, name);
      enter(value, name);
      keys.pop();
    }
  };
  enter(root, "");
}
