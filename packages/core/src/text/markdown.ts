import { oneLine } from "./format.ts";

/** Fences text so that nothing in it can close the fence. */
export function fence(text: string, language = ""): string {
  const backticks = longestRun(text, /`+/g);
  const tildes = backticks > 8 ? longestRun(text, /~+/g) : Number.POSITIVE_INFINITY;
  const [mark, run] = tildes < backticks ? ["~", tildes] : ["`", backticks];
  const bar = mark.repeat(Math.max(3, run + 1));
  return `${bar}${language.replace(/[^\w+#-]/g, "")}\n${text}\n${bar}`;
}

/** A short piece of someone else's text inside one of our sentences. */
export function code(text: string): string {
  return codeSpan(oneLine(text));
}

/** Inline code that keeps its white space. */
export function codeSpan(text: string): string {
  const run = longestRun(text, /`+/g);
  const bar = "`".repeat(run + 1);
  return run > 0 ? `${bar} ${text} ${bar}` : `${bar}${text}${bar}`;
}

/** Some runtimes separate the lines of one event with a bare carriage return. */
export function normalizeLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function longestRun(text: string, runs: RegExp): number {
  let longest = 0;
  for (const [run] of text.matchAll(runs)) longest = Math.max(longest, run.length);
  return longest;
}
