import { type ErrorClue, findErrors } from "@faultline-mcp/clues";
import {
  code,
  type Evidence,
  type FailureFinding,
  type Finding,
  type HealthyFinding,
} from "@faultline-mcp/core";
import {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  MINUTE,
  toSummaryLine,
} from "@faultline-mcp/core/internal";
import { type LogAroundError, lastKeyLines, leadsInLog } from "../logs/leads.ts";
import type { EcsContainerLog } from "./container-log.ts";
import { describeTask, type EcsTaskReport, tellingReason } from "./explain.ts";
import type { EcsStop } from "./stop.ts";

/** A container serves many requests, so only what lies this close belongs together. */
const NEAR = { lines: 5, ms: MINUTE };

type Lines = NonNullable<EcsContainerLog["lines"]>;

export function evidenceInEcsTask(report: EcsTaskReport): Evidence {
  const { task, stop, log } = report;
  const summary = toSummaryLine(describeTask(report));
  if (stop?.is_failure) {
    const time = task.stopped_at;
    return { findings: [{ summary, time, ...showStop(stop, log, time) }], gaps: gapsInLog(log) };
  }
  if (!stop && task.health === "UNHEALTHY") {
    const lines = lastKeyLines(messagesOf(log?.lines ?? []));
    const finding: Finding = { role: "failure", summary: `${summary} It is unhealthy.`, lines };
    return { findings: [finding], gaps: gapsInLog(log) };
  }
  return { findings: [{ role: "healthy", summary, time: task.stopped_at ?? task.started_at }] };
}

/** A failed stop. The log's last error is its cause only if the container exited right after it. */
export function showStop(
  stop: EcsStop,
  log: EcsContainerLog | undefined,
  stoppedAt: string | undefined,
): Pick<FailureFinding | HealthyFinding, "role" | "error" | "lines" | "leads"> {
  const lines = log?.lines ?? [];
  const { error, start, end } = lastErrorIn(lines) ?? { start: lines.length, end: lines.length };
  const isLast = lines.length - end <= NEAR.lines && isNear(lines[end - 1], lines.at(-1)?.time);
  // ECS records a stop only once the task is drained and torn down, which takes minutes.
  const isRecent = isNear(lines[end - 1], stoppedAt, 10 * NEAR.ms);
  const reason = tellingReason(stop);
  if (error && stop.cause === "application_exit" && isLast && isRecent) {
    const around = splitAt(lines, start, end);
    return {
      role: "failure",
      error: keyLines([error.signature])[0],
      lines: [...lastKeyLines(around.before), ...errorKeyLines(error)],
      leads: [
        ...leadsInLog(around, { nearLines: nearLinesBefore(lines, start) }),
        errorLead(error, "the container's last error"),
      ],
    };
  }
  const guess = "in the container's log, but not shown to have stopped it";
  return {
    role: "failure",
    error: keyLines([reason])[0],
    lines: [...lastKeyLines(messagesOf(lines)), ...keyLines([reason])],
    leads: [
      ...(reason ? [errorLead({ kind: "error", signature: reason }, "ECS's reason")] : []),
      ...(error && !reason ? [errorLead(error, "the container's last error", guess)] : []),
      ...leadsInLog(splitAt(lines, lines.length, lines.length)).map((lead) => ({ ...lead, guess })),
    ],
  };
}

export function gapsInLog(log: EcsContainerLog | undefined): string[] {
  if (!log) return [];
  const what = `the log of the container ${code(log.container)}`;
  return log.absent ? [`Could not read ${what}: ${log.absent}.`] : gapFrom(what, log.failure);
}

/** The last error, and the lines that it spans. awslogs makes an event of each line of a trace. */
function lastErrorIn(lines: Lines): { error?: ErrorClue; start: number; end: number } | undefined {
  const messages = messagesOf(lines);
  const located = findErrors(messages.join("\n")).flatMap((error) => {
    const names = (text: string): boolean =>
      text.includes(error.signature) ||
      findErrors(text).some(({ signature }) => signature === error.signature);
    const at = messages.findLastIndex(names);
    const trace = error.stackTrace?.split("\n") ?? [];
    const isOneEvent = findErrors(messages[at] ?? "").some(({ stackTrace }) => stackTrace);
    if (at < 0 || isOneEvent || trace.length === 0) {
      return at < 0 ? [] : { error, start: at, end: at + 1 };
    }
    const start = Math.max(at - Math.max(trace.findLastIndex(names), 0), 0);
    return { error, start, end: Math.min(start + trace.length, lines.length) };
  });
  return located.toSorted((a, b) => a.end - b.end).at(-1);
}

function splitAt(lines: Lines, start: number, end: number): LogAroundError {
  const all = messagesOf(lines);
  return { before: all.slice(0, start), error: all.slice(start, end), after: all.slice(end) };
}

function nearLinesBefore(lines: Lines, start: number): number {
  const last = lines.slice(0, start).slice(-NEAR.lines);
  return last.filter((line) => isNear(line, lines[start]?.time)).length;
}

function isNear(line: Lines[number] | undefined, later: string | undefined, ms = NEAR.ms): boolean {
  return !line || !later || Date.parse(later) - Date.parse(line.time) <= ms;
}

function messagesOf(lines: Lines): string[] {
  return lines.map(({ message }) => message.trimEnd());
}
