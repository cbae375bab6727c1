const MAX_JSON_DEPTH = 200;

/** Why a value is refused, for the message of whoever checks `isNestedTooDeep`. */
export const TOO_DEEP = `JSON nested over ${MAX_JSON_DEPTH} levels deep`;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Everything after this check may recurse over the value without running out of stack. */
export function isNestedTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth >= MAX_JSON_DEPTH) return true;
  return Object.values(value).some((child) => isNestedTooDeep(child, depth + 1));
}

/** The value of a text that may or may not be JSON, such as a log line or an error's cause. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isNestedTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** The fields of a line that starts as a JSON object. Other lines, which are most, are not parsed. */
export function parseRecord(line: string): Record<string, unknown> | undefined {
  const value = line.startsWith("{") ? parseJson(line) : undefined;
  return isRecord(value) ? value : undefined;
}

/** JSON data with its strings and keys changed. What has no change in it is not copied. */
export function mapStrings<Data>(data: Data, change: (text: string) => string): Data {
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return change(value);
    if (Array.isArray(value)) {
      const items = value.map(visit);
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (!isRecord(value) || value instanceof Uint8Array) return value;
    const entries = Object.entries(value).map(
      ([key, field]) => [change(key), visit(field)] as const,
    );
    const isSame = entries.every(([key, field]) => key in value && field === value[key]);
    return isSame ? value : Object.fromEntries(entries);
  };
  // Strings become strings and all else keeps its shape, so the type still holds.
  return visit(data) as Data;
}
