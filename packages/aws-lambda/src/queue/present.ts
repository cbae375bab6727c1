// A queue's diagnosis as text and as evidence.
import { notingProfile } from "@faultline-mcp/aws/internal";
import { awsPlace, type Clue } from "@faultline-mcp/clues";
import {
  type Blocks,
  bullets,
  cards,
  code,
  countOf,
  type Evidence,
  type Finding,
  fields,
  formatDuration,
  formatNumber,
  heading,
  type Lead,
  paragraph,
  section,
} from "@faultline-mcp/core";
import { formatRange, keyLines, SECOND } from "@faultline-mcp/core/internal";
import { uniq } from "es-toolkit";
import { describeTraffic } from "../function/present.ts";
import { describeBatching } from "../function/triggers.ts";
import { gapsOf, renderDiagnosis, toFinding } from "../problem.ts";
import type { QueueProblem } from "./causes.ts";
import type { ConsumerSummary, QueueDiagnosis, QueueSummary } from "./diagnose.ts";

const MOST_NAMED = 20;

/** Problems that the function's own log can explain further. A setting is a cause in itself. */
const IN_THE_CODE: readonly QueueProblem["kind"][] = ["errors", "timeouts", "slower"];

function verdict({ status, queue, sources, senders }: QueueDiagnosis): string {
  const subject = `SQS queue ${code(queue.name)}`;
  if (status === "unknown") return `Whether ${subject} is healthy could not be told.`;
  if (sources.length + senders.length > 0) return `Dead-letter queue ${code(queue.name)} is empty.`;
  if (status === "idle") return `${subject} is empty, and had no traffic in this range.`;
  return `${subject} looks healthy: ${describeFlow(queue) ?? `${countOf(queue.visible, "message")} waiting`}.`;
}

function describeFlow({ flow }: QueueSummary): string | undefined {
  return (
    flow &&
    `${formatNumber(flow.sent)} sent, ${formatNumber(flow.deleted)} deleted, longest wait ${formatDuration(flow.oldest_s * SECOND)}`
  );
}

function describeConsumer({
  function: name,
  trigger,
  timeout_s,
  traffic,
}: ConsumerSummary): string {
  const parts = [
    trigger && describeBatching(trigger),
    timeout_s !== undefined && `timeout ${timeout_s} s`,
    traffic && describeTraffic(traffic),
  ];
  return `${code(name)} (${parts.filter(Boolean).join("; ")})`;
}

function queueFields(queue: QueueSummary, deadLetters?: QueueSummary): Blocks {
  const { visible, in_flight, delayed, redrive, consumers } = queue;
  const held = deadLetters ? `, which holds ${formatNumber(deadLetters.visible)}` : "";
  return [
    fields({
      Now: `${formatNumber(visible)} waiting, ${formatNumber(in_flight)} in flight, ${formatNumber(delayed)} delayed`,
      "In the range": describeFlow(queue),
      Settings: `visibility timeout ${queue.visibility_timeout_s} s, retention ${formatDuration(queue.retention_s * SECOND)}`,
      "Dead letters":
        redrive &&
        `after ${countOf(redrive.max_receive_count, "receive")} to ${code(redrive.dead_letter_queue)}${held}`,
      Consumers:
        consumers &&
        (consumers.map(describeConsumer).join(", ") || "no Lambda trigger in this account"),
    }),
  ];
}

export function renderQueue(diagnosis: QueueDiagnosis): Blocks {
  const { queue, sources, other_sources: others, senders, latest_redrive: move } = diagnosis;
  const reason = move?.failure_reason ? `: ${code(move.failure_reason)}` : "";
  return renderDiagnosis(diagnosis, verdict(diagnosis), [
    queueFields(queue, diagnosis.dead_letter_queue),
    move &&
      paragraph(
        `Its latest redrive began at ${move.started_at}, moved ${countOf(move.moved, "message")}, and is ${move.status}${reason}.`,
      ),
    cards(sources, {
      noun: "source queues",
      card: (source) => [heading(`Source queue ${code(source.name)}`, 2), queueFields(source)],
    }),
    others.length > 0 &&
      paragraph(
        `${countOf(others.length, "source queue")} went unread, such as ${others.slice(0, MOST_NAMED).join(", ")}. Diagnose one by its name.`,
      ),
    section("Functions whose failed events come here", [
      bullets(senders, { noun: "functions", line: describeConsumer }),
    ]),
  ]);
}

/** The symptom, and beneath it the weightiest problem of a consumer. */
export function evidenceInQueue(diagnosis: QueueDiagnosis): Evidence {
  const { status, problems, range } = diagnosis;
  const [symptom, ...rest] = problems;
  const gaps = gapsOf(diagnosis);
  if (!symptom) {
    const healthy: Finding = {
      role: "healthy",
      summary: verdict(diagnosis),
      read: formatRange(range),
    };
    return notingProfile(diagnosis, { findings: status === "unknown" ? [] : [healthy], gaps });
  }
  const cause = symptom.function ? undefined : rest.find((problem) => problem.function);
  const deepest = cause ?? symptom;
  const lesser = rest.filter((problem) => problem !== cause).map(({ summary }) => summary);
  const suspects = deepest.function ? [deepest.function] : consumersOf(diagnosis);
  const clueOf = (name: string): Clue => ({
    kind: "lambda_function",
    name,
    ...awsPlace(diagnosis),
  });
  const isExplained =
    deepest.kind === "trigger_off" || (deepest.function && !IN_THE_CODE.includes(deepest.kind));
  const isOld = symptom.kind === "dead_letters" && !symptom.time;
  const isOnly =
    suspects.length === 1 && (deepest.function || diagnosis.other_sources.length === 0);
  const byTime = isOld ? "no dead letter is known to have arrived in this range" : undefined;
  const guess = byTime ?? (isOnly ? undefined : "it is one of several that handle them");
  const leads = (isExplained ? [] : suspects).map(
    (name): Lead => ({
      clue: clueOf(name),
      why: "it handles the queue's messages",
      ...(guess ? { guess } : { isSameIncident: true }),
    }),
  );
  if (symptom.kind === "backlog" && diagnosis.queue.consumers?.length === 0) {
    gaps.push(
      "No Lambda trigger reads this queue, so its consumer was not read. Investigate that by its name.",
    );
  }
  const ending = { lines: keyLines(lesser), leads };
  const outer = toFinding(symptom, diagnosis);
  // The function's own diagnosis will show what is wrong in its code, so that is not said twice.
  const findings: Finding[] =
    cause?.function && (isExplained || !symptom.signal)
      ? [
          outer,
          {
            ...toFinding(cause, diagnosis),
            about: cause.queue
              ? { kind: "queue", name: cause.queue, ...awsPlace(diagnosis) }
              : clueOf(cause.function),
            via: "as what handles its messages",
            guess: byTime,
            ...ending,
          },
        ]
      : [{ ...outer, ...ending }];
  return notingProfile(diagnosis, { findings, gaps, mentions: suspects.map(clueOf) });
}

/** A dead-letter queue's own consumer only clears up after those of its sources. */
function consumersOf({ queue, sources, senders }: QueueDiagnosis): string[] {
  const queues = sources.length > 0 ? sources : [queue];
  const consumers = [...queues.flatMap((each) => each.consumers ?? []), ...senders];
  return uniq(consumers.map((consumer) => consumer.function));
}
