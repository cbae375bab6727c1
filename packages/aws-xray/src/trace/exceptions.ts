// X-Ray records an exception as fields. Written as its runtime would, it is read like one in a log.

import * as z from "zod";

const text = z.string().optional().catch(undefined);

const frame = z.looseObject({ path: text, label: text, line: z.coerce.number().catch(0) });

export const exception = z.looseObject({
  id: text,
  type: text,
  message: text,
  /** The id of the exception that caused it. */
  cause: text,
  stack: z.array(frame).optional().catch(undefined),
});

export type Exception = z.infer<typeof exception>;

const PYTHON_CAUSE = "\n\nThe above exception was the direct cause of the following exception:\n\n";

export function describeException(
  outermost: Exception,
  byId: ReadonlyMap<string | undefined, Exception>,
): string {
  const chain = new Set([outermost]);
  for (const { cause } of chain) {
    const next = cause === undefined ? undefined : byId.get(cause);
    if (next) chain.add(next);
  }
  const isPython = outermost.stack?.some(({ path }) => path?.endsWith(".py"));
  return isPython
    ? [...chain].reverse().map(asTraceback).join(PYTHON_CAUSE)
    : [...chain].map(asStackTrace).join("\nCaused by: ");
}

function headline({ type, message }: Exception): string {
  return [type, message].filter(Boolean).join(": ");
}

function asTraceback(thrown: Exception): string {
  const frames = (thrown.stack ?? []).map(
    ({ path = "?", line, label = "?" }) => `  File "${path}", line ${line}, in ${label}`,
  );
  return ["Traceback (most recent call last):", ...frames, headline(thrown)].join("\n");
}

function asStackTrace(thrown: Exception): string {
  const frames = (thrown.stack ?? []).map(({ path = "?", line, label = "<anonymous>" }) =>
    /\.(?:java|kt|scala)$/.test(path)
      ? `\tat ${label}(${path}:${line})`
      : `    at ${label} (${path}:${line})`,
  );
  return [headline(thrown), ...frames].join("\n");
}
