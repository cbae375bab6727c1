// A function's traffic against its limits. A queue's consumer is judged in the same way.
import { lambdaService } from "@faultline-mcp/aws/internal";
import { code, countOf, formatDuration, formatNumber } from "@faultline-mcp/core";
import { MINUTE, SECOND } from "@faultline-mcp/core/internal";
import { maxBy, sumBy } from "es-toolkit";
import {
  type Figure,
  listDimensions,
  readFigures,
  readTotals,
  type Watched,
} from "../client/figures.ts";
import {
  type FunctionSettings,
  readReservedConcurrency,
  readUnreservedConcurrency,
} from "../client/lambda.ts";
import type { Reading } from "../client/reading.ts";
import { movementOf, type Problem, risen, since } from "../problem.ts";

const METRICS = {
  invocations: { name: "Invocations", statistic: "Sum", symptom: "traffic" },
  errors: { name: "Errors", statistic: "Sum", symptom: "errors" },
  throttles: { name: "Throttles", statistic: "Sum", symptom: "throttles" },
  concurrency: { name: "ConcurrentExecutions", statistic: "Maximum", symptom: "saturation" },
  duration: {
    name: "Duration",
    statistic: "Average",
    symptom: "latency",
    unit: "ms",
    leastChange: 50,
  },
  longest: { name: "Duration", statistic: "Maximum", symptom: "latency", unit: "ms" },
  iteratorAge: { name: "IteratorAge", statistic: "Maximum", symptom: "backlog", unit: "ms" },
  dropped: { name: "AsyncEventsDropped", statistic: "Sum", symptom: "errors" },
  deadLetterErrors: { name: "DeadLetterErrors", statistic: "Sum", symptom: "errors" },
  destinationErrors: { name: "DestinationDeliveryFailures", statistic: "Sum", symptom: "errors" },
} satisfies Record<string, Watched>;

const SHARED = { used: { name: "UnreservedConcurrentExecutions", statistic: "Maximum" } };

export type FunctionFigures = Record<keyof typeof METRICS, Figure>;

/** A field is missing where it could not be read. */
export interface Load {
  figures?: FunctionFigures;
  reserved?: number | null;
  /** Read only for a throttled function that has no reserved concurrency. */
  shared?: { limit: number; peak: number; busiest?: Busiest };
}

interface Busiest {
  name: string;
  peak: number;
}

/** Failures that did not rise are the function's usual ones, unless they reach this share. */
const HARMFUL_SHARE = 0.05;
/** Concurrency is sampled, so its peak can stay just under a limit that was hit. */
const AT_LIMIT = 0.9;
/** The period in which calls stopped may still hold a few. */
const SILENT_SHARE = 0.05;
const RISEN_RATE = 2;
const HARMFUL_LAG_MS = MINUTE;
/** One request takes no more, and they cost half a cent. */
const MOST_COMPARED = 500;

export async function readLoad(reading: Reading, FunctionName: string): Promise<Load> {
  const [figures, reserved] = await Promise.all([
    readFigures(reading, "AWS/Lambda", { FunctionName }, METRICS),
    reading.optional("the reserved concurrency", lambdaService, (lambda) =>
      readReservedConcurrency(lambda, reading.call, FunctionName),
    ),
  ]);
  if (!figures?.throttles.sum || reserved !== null) return { figures, reserved };
  const [limit, account] = await Promise.all([
    reading.optional("the account's concurrency", lambdaService, (lambda) =>
      readUnreservedConcurrency(lambda, reading.call),
    ),
    readFigures(reading, "AWS/Lambda", {}, SHARED),
  ]);
  if (limit === undefined || !account) return { figures, reserved };
  const { peak } = account.used;
  const busiest = isAtLimit(peak, limit) ? await readBusiest(reading) : undefined;
  return { figures, reserved, shared: { limit, peak, busiest } };
}

/** The function with the highest concurrency. */
async function readBusiest(reading: Reading): Promise<Busiest | undefined> {
  const peak = METRICS.concurrency.name;
  const listed = await listDimensions(reading, "AWS/Lambda", peak, {});
  const names = (listed ?? [])
    .flatMap(({ FunctionName, Resource }) => (FunctionName && !Resource ? FunctionName : []))
    .slice(0, MOST_COMPARED);
  if (names.length === 0) return undefined;
  const sets = names.map((FunctionName) => ({ FunctionName }));
  const peaks = await readTotals(reading, "AWS/Lambda", sets, { peak }, "Maximum");
  const all = names.map((name, at) => ({ name, peak: peaks?.[at]?.peak ?? 0 }));
  return maxBy(all, (each) => each.peak);
}

export function isAtLimit(peak: number, limit: number): boolean {
  return peak >= AT_LIMIT * limit;
}

/** Throttles and errors, whichever hit more calls first. `aboutErrors` says more of the errors. */
export function failuresOf(settings: FunctionSettings, load: Load, aboutErrors = ""): Problem[] {
  return [throttling(settings, load), errors(settings, load, aboutErrors)]
    .filter((problem) => problem !== undefined)
    .sort((a, b) => Number(!a.signal) - Number(!b.signal) || failedIn(b) - failedIn(a));
}

function failedIn({ impact }: Problem): number {
  return impact?.failed ?? 0;
}

function throttling({ name }: FunctionSettings, load: Load): Problem | undefined {
  const { figures, reserved } = load;
  const subject = `Lambda function ${code(name)}`;
  if (!figures) {
    const summary = `${subject} cannot run: its reserved concurrency is 0.`;
    return reserved === 0 ? { kind: "throttled", summary } : undefined;
  }
  // A throttled call is not among the invocations.
  const failed = figures.throttles.sum;
  const total = failed + figures.invocations.sum;
  const rise = risen(`Throttles of ${name}`, figures.throttles);
  if (!isHarmful(failed, total, rise)) return undefined;
  return {
    kind: "throttled",
    summary:
      `${subject} was throttled${since(rise)}: ${formatNumber(failed)} of ${countOf(total, "call")} were refused. ` +
      whyThrottled(load, figures.concurrency.peak),
    impact: { failed, total, noun: "calls" },
    ...rise,
  };
}

function whyThrottled({ reserved, shared }: Load, peak: number): string {
  const peaked = `Its concurrency peaked at ${formatNumber(peak)}`;
  if (reserved === 0) return "Its reserved concurrency is 0, so it cannot run.";
  if (reserved) {
    const limit = `its reserved concurrency of ${formatNumber(reserved)}`;
    return isAtLimit(peak, reserved)
      ? `It reached ${limit}.`
      : `${peaked}, under ${limit}: that may have been raised since, or calls came in a burst.`;
  }
  if (!shared) return `${peaked}.`;
  const limit = `the account's unreserved concurrency of ${formatNumber(shared.limit)}`;
  const { name = "", peak: most = 0 } = shared.busiest ?? {};
  const taker =
    most > peak && most >= shared.limit / 4
      ? `, and that of ${code(name)} at ${formatNumber(most)}`
      : "";
  return isAtLimit(shared.peak, shared.limit)
    ? `It reserves none, and ${limit} was used up. ${peaked}${taker}.`
    : `It reserves none, and ${limit} was not reached: a reservation may have been removed since, or calls came in a burst.`;
}

function errors(settings: FunctionSettings, { figures }: Load, more: string): Problem | undefined {
  if (!figures) return undefined;
  const { name, timeout_s } = settings;
  const [failed, total] = [figures.errors.sum, figures.invocations.sum];
  const rise = keepsPace(figures) ? {} : risen(`Errors of ${name}`, figures.errors);
  if (!isHarmful(failed, total, rise)) return undefined;
  const isTimeout = failsAtTimeout(figures, timeout_s * SECOND);
  const summary = [
    `Lambda function ${code(name)} failed ${formatNumber(failed)} of ${countOf(total, "invocation")}${since(rise) && `, with more errors than usual${since(rise)}`}.`,
    isTimeout && `When they failed, runs reached its timeout of ${timeout_s} s.`,
    more,
  ];
  return {
    kind: isTimeout ? "timeouts" : "errors",
    summary: summary.filter(Boolean).join(" "),
    impact: { failed, total, noun: "invocations" },
    ...rise,
  };
}

/** More traffic brings more errors at the same rate, which is nothing new. */
function keepsPace({
  errors: { moved },
  invocations: { moved: traffic },
}: FunctionFigures): boolean {
  if (!moved || !traffic || traffic.from === 0) return false;
  return moved.to / traffic.to <= (RISEN_RATE * moved.from) / traffic.from;
}

/** One slow run at another time does not make the errors timeouts. */
function failsAtTimeout({ errors, longest }: FunctionFigures, timeoutMs: number): boolean {
  const atTimeout = new Set(
    longest.points.filter(({ value }) => value >= 0.99 * timeoutMs).map(({ time }) => time),
  );
  const then = errors.points.filter(({ time }) => atTimeout.has(time));
  const sum = (points: Figure["points"]): number => sumBy(points, ({ value }) => value);
  return sum(then) > sum(errors.points) / 2;
}

function isHarmful(failed: number, total: number, { signal }: Pick<Problem, "signal">): boolean {
  return failed > 0 && (signal !== undefined || failed >= HARMFUL_SHARE * total);
}

export function slowdown({ name, timeout_s }: FunctionSettings, { figures }: Load): Problem[] {
  const rise = figures ? risen(`Duration of ${name}`, figures.duration) : {};
  if (!rise.signal) return [];
  const summary = `Lambda function ${code(name)} was slower${since(rise)}: from ${formatDuration(rise.signal.from)} to ${formatDuration(rise.signal.to)} on average, with a timeout of ${timeout_s} s.`;
  return [{ kind: "slower", summary, ...rise }];
}

/** A function that nothing calls any more has no errors, and is not healthy for that. */
export function silence({ name }: FunctionSettings, { figures }: Load): Problem[] {
  const { moved } = figures?.invocations ?? {};
  if (!figures || !moved || moved.ended || moved.to > moved.from * SILENT_SHARE) return [];
  const fall = movementOf(`Invocations of ${name}`, figures.invocations);
  const summary = `Lambda function ${code(name)} is no longer invoked${since(fall)}.`;
  return [{ kind: "stopped", summary, ...fall }];
}

export function streamLag({ name }: FunctionSettings, { figures }: Load): Problem[] {
  const rise = figures ? risen(`Iterator age of ${name}`, figures.iteratorAge) : {};
  if (!figures || !rise.signal || figures.iteratorAge.peak < HARMFUL_LAG_MS) return [];
  const summary = `Lambda function ${code(name)} fell behind its stream${since(rise)}: records waited up to ${formatDuration(figures.iteratorAge.peak)}.`;
  return [{ kind: "falling_behind", summary, ...rise }];
}

export function undelivered({ name }: FunctionSettings, { figures }: Load): Problem[] {
  const failed = figures ? figures.deadLetterErrors.sum + figures.destinationErrors.sum : 0;
  if (failed === 0) return [];
  const summary = `Lambda function ${code(name)} could not deliver ${countOf(failed, "event")} to its destination or dead-letter queue. Check that its role may write there, and the events' size.`;
  return [{ kind: "undelivered", summary, impact: { failed, noun: "events" } }];
}
