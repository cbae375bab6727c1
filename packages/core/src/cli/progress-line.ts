import type { CallOptions } from "../call/deadline.ts";
import { stripEscapes } from "../redact/escapes.ts";
import type { Terminal } from "../server/command.ts";
import { abbreviate } from "../text/format.ts";
import { SECOND } from "../time/parse.ts";

/** A call that ends before the first tick shows nothing. */
const TICK_MS = 250;
const USUAL_COLUMNS = 80;

const ERASE_LINE = "\r\x1b[K";
// A line that wraps cannot be erased, and a wide character takes two columns.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

/**
 * While work runs, keeps one line on a terminal with the time taken and the latest progress, which
 * the pipeline has masked. The line is gone when the work ends. A pipe or a file gets nothing.
 */
export async function withProgressLine<Result>(
  { stderr, env, signal }: Terminal,
  title: string,
  work: (options: CallOptions) => Promise<Result>,
): Promise<Result> {
  if (!stderr.isTTY || env.TERM === "dumb") return work({ signal });
  const startedAt = performance.now();
  let latest = "";
  let isShown = false;
  const timer = setInterval(() => {
    const seconds = Math.floor((performance.now() - startedAt) / SECOND);
    const line = `${title} (${seconds} s)${latest && `: ${latest}`}`;
    const shown = abbreviate(stripEscapes(line), (stderr.columns || USUAL_COLUMNS) - 1);
    stderr.write(ERASE_LINE + WRAP_OFF + shown + WRAP_ON);
    isShown = true;
  }, TICK_MS);
  const onProgress = (message: string): void => {
    latest = message;
  };
  try {
    return await work({ signal, onProgress });
  } finally {
    clearInterval(timer);
    if (isShown) stderr.write(ERASE_LINE);
  }
}
