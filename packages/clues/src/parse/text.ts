/** A lower-case UUID, as source for a pattern: ``new RegExp(`^${UUID}$`, "i")``. */
export const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/** A loop, because a regular expression anchored at the end is quadratic on a long run. */
export function trimEndOf(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Decodes percent escapes. Text with a broken escape stays as it is. */
export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Matches `label: value`, `label=value` and `"label":"value"`, also with escaped quotes. */
export function labelled(label: string, value: string): RegExp {
  return new RegExp(String.raw`(?<![\w-])${label}[\\"'\x60*:= \t]{1,24}(${value})(?![\w-])`, "gi");
}

/** The groups of a pattern that matches all of the text, in any case and with any spacing. */
export function matchWhole(text: string, pattern: string): (string | undefined)[] {
  return (
    new RegExp(`^${pattern.replaceAll(" ", String.raw`\s+`)}$`, "i").exec(text)?.slice(1) ?? []
  );
}

/** Up to the first parenthesis that closes what the text did not open, as in `(see link)`. */
export function untilUnpaired(text: string): string {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/[()]/g)) {
    depth += mark === "(" ? 1 : -1;
    if (depth < 0) return text.slice(0, index);
  }
  return text;
}
