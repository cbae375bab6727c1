import { isRecord } from "@faultline-mcp/core/internal";

/** The value at a path, since any part of a ticket may be hidden, unset or of another shape. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), value);
}

export function textAt(value: unknown, ...path: string[]): string | null {
  const found = at(value, ...path);
  return (typeof found === "string" && found) || (typeof found === "number" ? String(found) : null);
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function personAt(value: unknown, name: string): string | null {
  return textAt(value, name, "displayName") ?? textAt(value, name, "name");
}
