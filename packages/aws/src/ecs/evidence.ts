import { type ErrorClue, type ParsedError, shortenError } from "@faultline-mcp/clues";
import { code, type Evidence, type FailureFinding, type Finding } from "@faultline-mcp/core";
import {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  MINUTE,
  toSummaryLine,
} from "@faultline-mcp/core/internal";
import { type LogAroundError, lastKeyLines, leadsInLog } from "../logs/leads.ts";
import {
  type ContainerLine,
  type EcsContainerLog,
  lastErrorIn,
  linesWithTrace,
} from "./container-log.ts";
import { describeTask, type EcsTaskReport, tellingReason } from "./explain.ts";
import type { EcsStop } from "./stop.ts";

/** A container serves many requests, so only what lies this close belongs together. */
const NEAR = { lines: 5, ms: MINUTE };

type Lines = ContainerLine[];
type Shown = Pick<FailureFinding, "role" | "error" | "lines" | "leads" | "guess">;

export function evidenceInEcsTask(report: EcsTaskReport): Evidence {
  const { task, stop, log } = report;
  const summary = toSummaryLine(describeTask(report));
  if (task.is_expired) {
    const shown = showExpired(log);
    return shown ? { findings: [{ summary, ...shown }] } : { findings: [], gaps: [summary] };
  }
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
): Shown {
  const lines = linesWithTrace(log);
  const final = stop.cause === "application_exit" ? showFinalError(lines, stoppedAt) : undefined;
  if (final) return final;
  const logged = lastErrorIn(lines)?.error;
  const told = tellingReason(stop);
  const reason = told ? toClue({ signature: told }) : undefined;
  const guess = "in the container's log, but not shown to have stopped it";
  return {
    role: "failure",
    error: keyLines([reason?.signature])[0],
    lines: [...lastKeyLines(messagesOf(lines)), ...keyLines([reason?.signature])],
    leads: [
      ...(reason ? [errorLead(reason, "ECS's reason")] : []),
      ...(logged && !reason
        ? [errorLead(toClue(logged), "the container's last error", guess)]
        : []),
      ...leadsInLog(splitAt(lines, lines.length, lines.length)).map((lead) => ({ ...lead, guess })),
    ],
  };
}

/** The error that an expired task's log ends in, if it ends in one. */
export function showExpired(
  log: EcsContainerLog | undefined,
): (Shown & { time?: string }) | undefined {
  const lines = linesWithTrace(log);
  const final = showFinalError(lines, undefined);
  const guess = "its log ends in this error, but ECS no longer says why it stopped";
  return final && { ...final, guess, time: lines.at(-1)?.time };
}

/** The last error, unless the container went on working after it. */
function showFinalError(lines: Lines, stoppedAt: string | undefined): Shown | undefined {
  const last = lastErrorIn(lines);
  if (!last) return undefined;
  const { start, end } = last;
  const isLast = lines.length - end <= NEAR.lines && isNear(lines[end - 1], lines.at(-1)?.time);
  // A last line such as `connection refused` is read only apart from an older, named error.
  if (!isLast)
    return showFinalError(lines.slice(Math.max(end, lines.length - NEAR.lines)), stoppedAt);
  // ECS records a stop only once the task is drained and torn down, which takes minutes.
  if (!isNear(lines[end - 1], stoppedAt, 10 * NEAR.ms)) return undefined;
  const error = toClue(last.error);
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

export function gapsInLog(log: EcsContainerLog | undefined): string[] {
  if (!log) return [];
  const what = `the log of the container ${code(log.container)}`;
  return log.absent ? [`Could not read ${what}: ${log.absent}.`] : gapFrom(what, log.failure);
}

function toClue({
  signature,
  stackTrace,
}: Pick<ParsedError, "signature" | "stackTrace">): ErrorClue {
  return shortenError({ kind: "error", signature, ...(stackTrace && { stackTrace }) });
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
