import { findClues } from "@faultline-mcp/clues";
import { code, countOf, type Evidence, type Finding, type Lead } from "@faultline-mcp/core";
import { gapFrom, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import { describeGroup } from "./render-survey.ts";
import type { FailureSurvey, MachineDiagnosis } from "./result.ts";

const MOST_GROUPS = 3;

export function inMachine(machine: MachineDiagnosis): Evidence {
  const { arn, since, examined, has_more, groups } = machine;
  const gaps = gapsInSurvey(machine);
  const name = code(arn.replace(/^.*:stateMachine:/, ""));
  const [latest] = groups.toSorted((a, b) => (b.last_at ?? "").localeCompare(a.last_at ?? ""));
  if (!latest) {
    const summary = `No failed execution of ${name} was found since ${since}.`;
    return { findings: [{ role: "healthy", summary }], gaps };
  }
  const count = `${has_more ? "At least " : ""}${countOf(examined, "execution")}`;
  const guess = "recent failures of the state machine, not matched by execution";
  const [largest = latest] = groups;
  const finding: Finding = {
    role: "failure",
    summary: `${count} of ${name} did not succeed since ${since}.`,
    guess,
    lines: groupLines(machine),
    time: latest.last_at,
    leads: [
      ...executionLead(largest.latest_arn, "the latest with its most common failure", guess),
      ...(latest === largest ? [] : executionLead(latest.latest_arn, "its latest failure", guess)),
    ],
  };
  return { findings: [finding], gaps };
}

export function executionLead(arn: string | undefined, why: string, guess?: string): Lead[] {
  const clues = findClues(arn ?? "").filter(({ kind }) => kind === "execution");
  return clues.map((clue) => ({ clue, why, guess }));
}

export function groupLines({ groups }: FailureSurvey): string[] {
  return keyLines(groups.slice(0, MOST_GROUPS).map((group) => toSummaryLine(describeGroup(group))));
}

export function gapsInSurvey({ listing_failure, unread }: FailureSurvey): string[] {
  return [
    ...gapFrom("the whole list of executions", listing_failure),
    ...gapFrom(countOf(unread.length, "failed execution"), unread[0]?.failure),
  ];
}
