// What a diagnosis finds wrong, and how that is shown and handed to `investigate`.
import type { AwsTarget } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import {
  type Blocks,
  bullets,
  type Finding,
  failed,
  type Impact,
  type IsoRange,
  paragraph,
  type Signal,
  section,
} from "@faultline-mcp/core";
import { formatRange, gapFrom } from "@faultline-mcp/core/internal";
import { omit } from "es-toolkit";
import type { Figure } from "./client/figures.ts";
import type { Unread } from "./client/reading.ts";

export interface Problem {
  kind:
    | "function_failed"
    | "trigger_off"
    | "trigger_failing"
    | "throttled"
    | "errors"
    | "timeouts"
    | "out_of_memory"
    | "undelivered"
    | "falling_behind"
    | "slower"
    | "stopped"
    | "dead_letters"
    | "backlog"
    | "visibility_too_short"
    | "concurrency_capped";
  summary: string;
  /** When it began, or when the setting was changed. */
  time?: string;
  /** Set when it had already begun at `time`, where the metrics that were read start. */
  began_earlier?: boolean;
  ended?: string;
  impact?: Impact;
  signal?: Signal;
}

export interface Diagnosis extends AwsTarget {
  /** `unknown` when no problem was found, but a source that could show one was not read. */
  status: "failing" | "healthy" | "idle" | "unknown";
  range: IsoRange;
  /** The weightiest first. */
  problems: Problem[];
  /** What is risky or unusual, and is not known to have done harm. */
  warnings: string[];
  unread: Unread[];
  /** By each signal's `what`. Only evidence gets these. */
  series?: Record<string, Signal["series"]>;
}

type Rise = Pick<Problem, "signal" | "time" | "ended" | "began_earlier">;

/** The signal of a figure that rose, as a problem's fields. */
export function risen(what: string, figure: Figure): Rise {
  return figure.moved && figure.moved.to > figure.moved.from ? movementOf(what, figure) : {};
}

export function movementOf(what: string, { moved, symptom, unit, series }: Figure): Rise {
  if (!moved) return {};
  const { from, to, onset, ended, began_earlier } = moved;
  const signal = { what, symptom, from, to, unit, onset, series };
  return { time: onset, ended, began_earlier, signal };
}

export function since({ time, ended, began_earlier }: Rise): string {
  if (!time) return "";
  const start = began_earlier ? `before ${time}` : time;
  return ended ? ` from ${start} until ${ended}` : ` since ${start}`;
}

/** Moves the problems' series to a field of their own, which results leave out. */
export function withSeriesApart(problems: Problem[]): Pick<Diagnosis, "problems" | "series"> {
  const signals = problems.flatMap(({ signal }) => signal ?? []);
  return {
    problems: problems.map(({ signal, ...problem }) => ({
      ...problem,
      signal: signal && omit(signal, ["series"]),
    })),
    series: Object.fromEntries(signals.map(({ what, series }) => [what, series])),
  };
}

/** The problems that are only a figure, and leave open why. */
const SYMPTOMS: Partial<Record<Problem["kind"], Signal["symptom"]>> = {
  throttled: "throttles",
  errors: "errors",
  timeouts: "errors",
  out_of_memory: "errors",
  dead_letters: "backlog",
  backlog: "backlog",
};

export function toFinding(
  { kind, summary, time, impact, signal }: Problem,
  { series }: Diagnosis,
): Finding {
  return signal
    ? {
        role: "signal",
        summary,
        time,
        impact,
        signal: { ...signal, series: series?.[signal.what] },
      }
    : { role: "failure", symptom: SYMPTOMS[kind], summary, time, impact };
}

export function gapsOf({ unread }: Diagnosis): string[] {
  return unread.flatMap(({ what, failure }) => gapFrom(what, failure));
}

/** The findings, then `details`, then the warnings. `verdict` stands in when nothing is wrong. */
export function renderDiagnosis(diagnosis: Diagnosis, verdict: string, details: Blocks): Blocks {
  const { problems, warnings, unread, range } = diagnosis;
  return [
    problems.length === 0 && paragraph(verdict),
    ...problems.map(({ summary }) => paragraph(summary)),
    ...unread.map(({ what, failure }) => failed(what, failure)),
    paragraph(`Read ${formatRange(range)} in ${describeTarget(diagnosis)}. Settings are today's.`),
    details,
    section("Worth a look", [bullets(warnings, { noun: "warnings", line: (line) => line })]),
  ];
}
