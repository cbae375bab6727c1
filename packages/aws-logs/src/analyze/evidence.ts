import {
  code,
  type Evidence,
  type FailureFinding,
  formatNumber,
  type HealthyFinding,
} from "@faultline-mcp/core";
import { errorKeyLines, gapFrom, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import { cluesInEvents } from "../event.ts";
import { describeAnalysis } from "./render.ts";
import type { LogAnalysis, LogPattern } from "./result.ts";

const OTHER_PATTERNS = 2;
const FOLLOWED = ["lambda_request", "trace", "execution", "error"];

/** Nothing but time ties a group's errors to an incident, so each is a guess. */
export function evidenceInAnalysis(analysis: LogAnalysis): Evidence {
  const { window, patterns, log_group: group } = analysis;
  const summary = toSummaryLine(describeAnalysis(analysis));
  const gaps = gapFrom(`all of ${code(group)}`, window.failure);
  const [top, ...others] = patterns.filter(({ level }) => level === "error");
  if (top) return { findings: [{ summary, ...showPattern(top, others, analysis) }], gaps };
  // A silent group, or a sample of one, does not show that all is well.
  const isClean = window.errors === 0 && window.coverage === "complete" && window.events !== 0;
  if (isClean) return { findings: [{ role: "healthy", summary }], gaps };
  return { findings: [], gaps: [summary, ...gaps] };
}

function showPattern(
  { example, template, trend }: LogPattern,
  others: readonly LogPattern[],
  analysis: LogAnalysis,
): Omit<FailureFinding | HealthyFinding, "summary"> {
  const clues = cluesInEvents([example], analysis).filter(({ kind }) => FOLLOWED.includes(kind));
  const error = clues.find((clue) => clue.kind === "error");
  const before = trend === "ongoing" ? ", and it also occurred before" : "";
  const also = others
    .slice(0, OTHER_PATTERNS)
    .map(({ count, template }) => `Also ${formatNumber(count)}×: ${template}`);
  return {
    role: "failure",
    guess: `the group's leading error, found by time alone${before}`,
    error: keyLines([error?.signature ?? template])[0],
    lines: [...(error ? errorKeyLines(error) : keyLines([example.message])), ...keyLines(also)],
    time: example.timestamp,
    leads: FOLLOWED.flatMap((kind) => clues.find((clue) => clue.kind === kind) ?? []).map(
      (clue) => ({ clue, why: "in the first event with that error" }),
    ),
  };
}
