/** Made on first use: Intl takes some 20 ms and 7 MB to load, which a start has no need of. */
let numbers: Intl.NumberFormat | undefined;

/** `1,234.5`, never rounded. */
export function formatNumber(value: number): string {
  numbers ??= new Intl.NumberFormat("en-US", {
    maximumFractionDigits: 20,
    signDisplay: "negative",
  });
  return numbers.format(value);
}

/** `1,204`, `12.5`, `0.0312`: three digits, or the whole number if that has more. */
export function formatRounded(value: number): string {
  return formatNumber(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** `1 event`, `1,234 events`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];

/** `1.5 MB`, in multiples of 1,024. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${formatNumber(Number((bytes / 1024 ** power).toFixed(1)))} ${BYTE_UNITS[power]}`;
}

/** `850 ms`, `2.5 s`, `3 min 20 s`, `4 h 5 min`, `2 d 3 h`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return twoUnits(seconds, 60, "min", "s");
  const minutes = Math.round(seconds / 60);
  if (minutes < 1440) return twoUnits(minutes, 60, "h", "min");
  return twoUnits(Math.round(minutes / 60), 24, "d", "h");
}

function twoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const rest = amount % perLarge;
  return `${formatNumber(Math.floor(amount / perLarge))} ${large}${rest ? ` ${rest} ${small}` : ""}`;
}

/** Moves an index back when it would split a surrogate pair. */
export function characterBoundary(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return index > 0 && code >= 0xdc00 && code <= 0xdfff ? index - 1 : index;
}

/** Joins the lines of a text, so that it cannot start a heading, a row or a fence of its own. */
export function oneLine(text: string): string {
  return text
    .split(/[\r\n\u2028\u2029]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

/** The start of a text on one line, for labels and messages where the rest does not matter. */
export function abbreviate(text: string, maxChars: number): string {
  const line = oneLine(text);
  return line.length <= maxChars
    ? line
    : `${line.slice(0, characterBoundary(line, maxChars - 1))}…`;
}
