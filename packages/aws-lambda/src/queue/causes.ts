// Why a queue's messages wait or come back: its consumers' trouble, and the settings between them.
import { code, countOf, formatDuration, type TimeRange } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
import type { QueueSettings } from "../client/sqs.ts";
import { failedState } from "../function/diagnose.ts";
import { failuresOf, isAtLimit, slowdown } from "../function/load.ts";
import { failingTriggers, isOff, triggerOff, triggersOff } from "../function/triggers.ts";
import type { Problem } from "../problem.ts";
import type { ConsumedQueue, Consumer } from "./read.ts";

export interface QueueProblem extends Problem {
  /** The function that it lies in. */
  function?: string;
  /** Set when a setting of this queue is at fault. */
  queue?: string;
}

/** What AWS advises for a queue that Lambda reads, so that a throttled batch can be tried again. */
const ADVISED_TIMEOUTS = 6;
const ADVISED_RECEIVES = 5;

/** What makes a message be received again, and so in the end a dead letter. */
export function causesOfRedelivery({ settings, consumers = [] }: ConsumedQueue): QueueProblem[] {
  return consumers.flatMap((consumer) => [
    ...failuresIn(consumer),
    ...outlastsVisibility(settings, consumer),
  ]);
}

export function causesOfBacklog(queue: ConsumedQueue, range: TimeRange): QueueProblem[] {
  const { consumers = [] } = queue;
  const triggers = consumers.flatMap(({ trigger }) => trigger ?? []);
  const off = triggersOff(triggers, range);
  return [
    ...consumers.flatMap((consumer) => {
      const { trigger } = consumer;
      if (!trigger) return [];
      return lyingIn(
        consumer,
        off.includes(trigger) ? [triggerOff(trigger)] : failingTriggers([trigger]),
      );
    }),
    ...causesOfRedelivery(queue),
    ...consumers.flatMap((consumer) =>
      lyingIn(consumer, [
        ...(consumer.settings ? slowdown(consumer.settings, consumer.load) : []),
        ...atMaximumConcurrency(consumer),
      ]),
    ),
  ];
}

export function failuresIn(consumer: Consumer): QueueProblem[] {
  const { settings, load } = consumer;
  return settings
    ? lyingIn(consumer, [...failedState(settings), ...failuresOf(settings, load)])
    : [];
}

function lyingIn({ name }: Consumer, problems: QueueProblem[]): QueueProblem[] {
  return problems.map((problem) => ({ ...problem, function: name }));
}

/** A short visibility timeout does harm only when runs really outlast it. */
function outlastsVisibility(queue: QueueSettings, consumer: Consumer): QueueProblem[] {
  const { name, settings, load } = consumer;
  const longest = load.figures?.longest.peak ?? 0;
  const visibility = queue.visibility_timeout_s;
  if (!settings || visibility >= settings.timeout_s || longest <= visibility * SECOND) return [];
  const summary =
    `The visibility timeout of ${code(queue.name)}, ${visibility} s, is under the timeout of ${code(name)}, ${settings.timeout_s} s. ` +
    `Runs took up to ${formatDuration(longest)}, so messages are delivered again while they are still being handled.`;
  return lyingIn(consumer, [{ kind: "visibility_too_short", summary, queue: queue.name }]);
}

function atMaximumConcurrency({ name, trigger, load }: Consumer): Problem[] {
  const limit = trigger?.max_concurrency;
  if (!limit || !isAtLimit(load.figures?.concurrency.peak ?? 0, limit)) return [];
  const summary = `Lambda function ${code(name)} reached its trigger's maximum concurrency of ${limit}.`;
  return [{ kind: "concurrency_capped", summary }];
}

/** The settings that cause redelivery, where they are not already known to have done so. */
export function riskySettings({ settings: queue, consumers = [] }: ConsumedQueue): string[] {
  const { redrive, visibility_timeout_s: visibility } = queue;
  const ofConsumer = (consumer: Consumer): (string | false)[] => {
    const { name, settings, trigger, load } = consumer;
    if (!settings || !trigger || isOff(trigger)) return [];
    const advised = ADVISED_TIMEOUTS * settings.timeout_s + trigger.batch_window_s;
    const fails = Boolean(load.figures?.errors.sum);
    return [
      visibility < advised &&
        outlastsVisibility(queue, consumer).length === 0 &&
        `The visibility timeout of ${code(queue.name)} is ${visibility} s, and ${code(name)} may run for ${settings.timeout_s} s. AWS advises ${advised} s.`,
      fails &&
        (trigger.batch_size ?? 1) > 1 &&
        !trigger.reports_item_failures &&
        `The trigger of ${code(name)} lacks ReportBatchItemFailures, so one bad message brings back its whole batch of up to ${trigger.batch_size}.`,
      fails &&
        !redrive &&
        `${code(queue.name)} has no dead-letter queue, so a message that always fails comes back until it expires.`,
    ];
  };
  return [
    ...consumers.flatMap(ofConsumer),
    redrive &&
      consumers.length > 0 &&
      redrive.max_receive_count < ADVISED_RECEIVES &&
      `${code(queue.name)} gives a message up after ${countOf(redrive.max_receive_count, "receive")}, and a throttled one counts. AWS advises ${ADVISED_RECEIVES}.`,
  ].filter((warning) => typeof warning === "string");
}
