import {
  code,
  countOf,
  formatDuration,
  formatNumber,
  type Signal,
  type TimeRange,
} from "@faultline-mcp/core";
import { MINUTE, SECOND, toIsoRange } from "@faultline-mcp/core/internal";
import { uniq, uniqBy } from "es-toolkit";
import type { Figure } from "../client/figures.ts";
import type { Trigger } from "../client/lambda.ts";
import type { Reading } from "../client/reading.ts";
import { type MessageMove, type QueueSettings, queueName } from "../client/sqs.ts";
import { type Traffic, trafficOf } from "../function/diagnose.ts";
import { triggerOff, triggersOff } from "../function/triggers.ts";
import { type Diagnosis, type Problem, risen, since, withSeriesApart } from "../problem.ts";
import {
  causesOfBacklog,
  causesOfRedelivery,
  failuresIn,
  type QueueProblem,
  riskySettings,
} from "./causes.ts";
import {
  type ConsumedQueue,
  type Consumer,
  type MeasuredQueue,
  readSurroundings,
  type Surroundings,
} from "./read.ts";

/** Here and below, an optional field is missing where it could not be read. */
export interface ConsumerSummary {
  function: string;
  timeout_s?: number;
  trigger?: Trigger;
  traffic?: Traffic;
}

export interface QueueSummary extends QueueSettings {
  /** Over the range. Messages that SQS moves to a dead-letter queue do not count as sent. */
  flow?: { sent: number; deleted: number; oldest_s: number };
  consumers?: ConsumerSummary[];
}

export interface QueueDiagnosis extends Diagnosis {
  /** The symptom, and then what may explain it. */
  problems: QueueProblem[];
  queue: QueueSummary;
  dead_letter_queue?: QueueSummary;
  /** The queues whose dead letters come here, and those of them that were not read. */
  sources: QueueSummary[];
  other_sources: string[];
  /** Functions whose failed asynchronous events come here. */
  senders: ConsumerSummary[];
  latest_redrive?: MessageMove;
}

/** A wait that grew matters from the first of these on, and one that did not from the second. */
const RISEN_WAIT_MS = MINUTE;
const STEADY_WAIT_MS = 15 * MINUTE;
const NEAR_EXPIRY = 0.8;
const DAILY_MARGIN = 1.5;
const RECENT_PERIODS = 5;

export async function queueDiagnosis(
  reading: Reading,
  url: string,
  settings: QueueSettings,
): Promise<QueueDiagnosis> {
  const around = await readSurroundings(reading, url, settings);
  const { queue, deadLetterQueue, sources, sourceUrls = [], senders } = around;
  const problems = uniqBy(problemsOf(around, reading.range), ({ summary }) => summary);
  const read = new Set(sources.map((source) => source.settings.name));
  return {
    status: statusOf(problems, queue, reading),
    ...reading.target,
    range: toIsoRange(reading.range),
    ...withSeriesApart(problems),
    queue: summarise(queue),
    dead_letter_queue: deadLetterQueue && summarise(deadLetterQueue),
    sources: sources.map(summarise),
    other_sources: sourceUrls.map(queueName).filter((name) => !read.has(name)),
    senders: senders.map(summariseConsumer),
    latest_redrive: around.latestMove,
    warnings: uniq([...nearExpiry(queue), ...[queue, ...sources].flatMap(riskySettings)]),
    unread: reading.unread,
  };
}

function problemsOf(around: Surroundings, range: TimeRange): QueueProblem[] {
  const { queue, deadLetterQueue, sources, sourceUrls = [], senders } = around;
  const origins = [...sourceUrls.map(queueName), ...senders.map(({ name }) => name)];
  if (origins.length > 0) {
    // Messages are meant to wait in a dead-letter queue, so only their being there is a symptom.
    const symptom = deadLetters(queue, origins);
    const causes = [...sources.flatMap(causesOfRedelivery), ...senders.flatMap(failuresIn)];
    return symptom ? [symptom, ...causes] : [];
  }
  const waiting = backlog(queue);
  const lost = deadLetterQueue && deadLetters(deadLetterQueue, []);
  const causes = causesOfRedelivery(queue);
  // A dead-letter queue may be shared, and hold old messages: neither is this queue's trouble.
  const losing = lost && (lost.signal || causes.length > 0) ? [lost] : [];
  if (waiting) {
    const reasons = causesOfBacklog(queue, range);
    const isRoutine = !waiting.signal && reasons.length === 0 && drainsAsEveryDay(queue);
    return isRoutine ? losing : [waiting, ...reasons, ...losing];
  }
  const triggers = (queue.consumers ?? []).flatMap(({ trigger }) => trigger ?? []);
  const stranded = queue.settings.visible > 0 ? triggersOff(triggers, range).map(triggerOff) : [];
  return [...stranded, ...losing, ...causes];
}

function deadLetters({ settings, figures }: MeasuredQueue, origins: string[]): Problem | undefined {
  const { name, visible } = settings;
  const signal = figures && growthOf(`Messages in ${name}`, figures.depth);
  if (visible === 0 && !signal) return undefined;
  const [first, ...others] = origins.map((origin) => code(origin));
  const summary = [
    `Dead-letter queue ${code(name)} holds ${countOf(visible, "message")}.`,
    signal
      ? `It grew from ${formatNumber(signal.from)} to ${formatNumber(signal.to)}, starting at ${signal.onset}.`
      : figures?.depth.points.length && "It did not grow in this range.",
    first &&
      `It serves ${first}${others.length > 0 ? ` and ${formatNumber(others.length)} more` : ""}.`,
  ];
  return {
    kind: "dead_letters",
    summary: summary.filter(Boolean).join(" "),
    time: signal?.onset,
    signal,
  };
}

/** A dead-letter queue's depth has no noise: each step up is a message that was given up. */
function growthOf(what: string, { series, points, symptom, unit }: Figure): Signal | undefined {
  // SQS stops reporting on a queue that has been idle for hours, so before any point it was empty.
  const before = series[series.length - points.length - 1]?.value ?? 0;
  const levels = [before, ...points.map(({ value }) => value)];
  const at = points.findIndex(({ value }, index) => value > (levels[index] ?? 0));
  const [first, from] = [points[at], levels[at]];
  if (!first || from === undefined) return undefined;
  const to = Math.max(...levels.slice(at + 1));
  return { what, symptom, from, to, unit, onset: first.time, series };
}

function backlog({ settings, figures }: MeasuredQueue): Problem | undefined {
  if (!figures) return undefined;
  const { name, visible, visibility_timeout_s } = settings;
  const byAge = risen(`Age of the oldest message in ${name}`, figures.age);
  const rise = byAge.signal ? byAge : risen(`Messages in ${name}`, figures.depth);
  const oldestMs = figures.age.peak * SECOND;
  // One message that is tried a second time has waited out a visibility timeout.
  const steadyMs = Math.max(STEADY_WAIT_MS, 2 * visibility_timeout_s * SECOND);
  if (oldestMs < (rise.signal ? RISEN_WAIT_MS : steadyMs)) return undefined;
  const summary = `SQS queue ${code(name)} backed up${since(rise)}: up to ${countOf(figures.depth.peak, "message")} waited, the oldest for ${formatDuration(oldestMs)}. It has ${formatNumber(visible)} now.`;
  return { kind: "backlog", summary, ...rise };
}

/** A daily batch: the queue went from clear to about as long a wait yesterday, and still moves. */
function drainsAsEveryDay({ settings, figures }: MeasuredQueue): boolean {
  const yesterday = figures?.age.day_before_span;
  if (!figures || !yesterday) return false;
  const isMoving = figures.deleted.points.slice(-RECENT_PERIODS).some(({ value }) => value > 0);
  return (
    yesterday.lowest * SECOND < RISEN_WAIT_MS &&
    figures.age.peak <= DAILY_MARGIN * yesterday.peak &&
    (isMoving || settings.visible === 0)
  );
}

function nearExpiry({ settings: { name, retention_s }, figures }: MeasuredQueue): string[] {
  if ((figures?.age.peak ?? 0) < NEAR_EXPIRY * retention_s) return [];
  return [
    `Messages in ${code(name)} are near its retention of ${formatDuration(retention_s * SECOND)}, after which SQS deletes them.`,
  ];
}

function statusOf(
  problems: readonly Problem[],
  { figures, settings }: ConsumedQueue,
  { unread }: Reading,
): Diagnosis["status"] {
  if (problems.length > 0) return "failing";
  // SQS reports on every queue that has messages, so without those points their wait is unknown.
  const isUnmeasured = settings.visible > 0 && !figures?.age.points.length;
  if (!figures || isUnmeasured || unread.length > 0) return "unknown";
  return figures.sent.sum + figures.deleted.sum + settings.visible > 0 ? "healthy" : "idle";
}

function summarise({ settings, figures, consumers }: ConsumedQueue): QueueSummary {
  return {
    ...settings,
    flow: figures?.age.points.length
      ? { sent: figures.sent.sum, deleted: figures.deleted.sum, oldest_s: figures.age.peak }
      : undefined,
    consumers: consumers?.map(summariseConsumer),
  };
}

function summariseConsumer({ name, settings, trigger, load }: Consumer): ConsumerSummary {
  return { function: name, timeout_s: settings?.timeout_s, trigger, traffic: trafficOf(load) };
}
