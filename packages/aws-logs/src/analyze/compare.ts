import { MAY_BE_FAILURE } from "@faultline-mcp/clues";
import type { Mask } from "@faultline-mcp/core";
import { finishMasks, groupByPattern } from "@faultline-mcp/core/internal";
import type { LogComparison, LogPattern } from "./result.ts";
import { eventsRead, type Scan } from "./scan.ts";
import { spanOf } from "./slice.ts";
import type { Survey } from "./survey.ts";
import { codesIn, estimateOf, type Occurrence, type Problem } from "./tally.ts";

/** One pattern's occurrences in both windows. */
interface Group {
  template: string;
  now: Occurrence[];
  before: Occurrence[];
}

export interface CountedPattern extends Group {
  /** That of the earliest occurrence. */
  problem: Problem;
  count: number;
  trend?: LogPattern["trend"];
}

/** An exception's class, such as `psycopg2.errors.QueryCanceled` or `S3UploadFailed`. */
const CLASS_NAME =
  /(?<![\w.$/-])(?:(?:[A-Za-z_]\w{0,60}\.){1,10}[A-Z]\w{0,12}[a-z]{2}[\w$]{0,80}|[A-Z][A-Za-z]{0,12}\d{1,3}(?:[A-Z][a-z]{2,20}){1,8})(?=: |$)/;
const ANY_CLASS = "AnyClassError";
const SPIKE_FACTOR = 3;
const FEWEST_IN_SPIKE = 10;
/** Standard deviations of a Poisson count by which a spike exceeds the window before. */
const SPIKE_DEVIATIONS = 3;

/** Whether the window before can be compared with, or else why not. */
export function comparisonOf({ before, beforeRange, keptFrom, described }: Survey): LogComparison {
  if (beforeRange.start < keptFrom) return "beyond_retention";
  if (!before) return "not_read";
  const { coverage, slices } = before.problems;
  if (coverage === "partial") return "failed";
  // Events can be put in with earlier times than their group's.
  const created = described?.creationTime ?? 0;
  const isBackfilled = slices.some(({ firstTime }) => firstTime < created);
  if (created > beforeRange.start && !isBackfilled) return "before_creation";
  const isEmpty = eventsRead(before.all?.slices ?? slices) === 0;
  return isEmpty && !described ? "maybe_expired" : coverage;
}

/** The patterns of a window, the most telling first. */
export function countPatterns(
  current: Scan,
  before: Scan | undefined,
  mask: Mask,
): CountedPattern[] {
  const patterns = groupTogether(current, before, mask).flatMap((group): CountedPattern[] => {
    group.now.sort((a, b) => a.time - b.time);
    const problem = group.now[0]?.problem;
    if (!problem) return [];
    const trend = before && trendOf(group, problem, current, before);
    return [{ ...group, problem, trend, count: estimateOf(group.now) }];
  });
  return patterns.sort(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      b.count - a.count ||
      a.problem.example.timestamp - b.problem.example.timestamp ||
      Number(a.template > b.template) - Number(a.template < b.template),
  );
}

/** Both windows are patterned at once, or one message could get two templates and look new. */
function groupTogether(current: Scan, before: Scan | undefined, mask: Mask): Group[] {
  const windows = { now: current.tally.occurrences, before: before?.tally.occurrences ?? [] };
  const templates = templatesOf(
    [...windows.before, ...windows.now].map(({ problem }) => problem),
    mask,
  );
  const groups = new Map<string, Group>();
  for (const window of ["now", "before"] as const) {
    for (const occurrence of windows[window]) {
      const { problem } = occurrence;
      const template = templates.get(problem) ?? problem.title;
      const key = `${problem.level} ${template}`;
      const group = groups.get(key) ?? { template, now: [], before: [] };
      groups.set(key, group);
      group[window].push(occurrence);
    }
  }
  return [...groups.values()];
}

/** The miner gets every occurrence, since it uses frequency to keep a rare variant apart. */
function templatesOf(problems: Problem[], mask: Mask): Map<Problem, string> {
  const open = problems
    .filter(({ isTemplate }) => !isTemplate)
    .sort((a, b) => a.example.timestamp - b.example.timestamp);
  const templates = new Map<Problem, string>();
  // Masked first: a template such as `AKIA<*>` keeps part of a secret in a form that masking misses.
  const titles = new Map(
    [...new Set(open)].map((each) => [each, finishMasks(mask(each.title)).data]),
  );
  // The miner would take a class with a digit, or two classes with one message, for a variable.
  const lines = new Map(
    [...titles].map(([each, title]) => [each, title.replace(CLASS_NAME, ANY_CLASS)]),
  );
  for (const { template, members } of groupByPattern(open, (each) => lines.get(each) ?? "")) {
    for (const problem of new Set(members)) {
      const [name = ANY_CLASS] = CLASS_NAME.exec(titles.get(problem) ?? "") ?? [];
      templates.set(
        problem,
        withCodes(
          template.replace(ANY_CLASS, () => name),
          problem.title,
        ),
      );
    }
  }
  return templates;
}

/** Patterns mask every number, which would hide a new 503 among the usual 404s. */
function withCodes(template: string, title: string): string {
  return codesIn(title).reduce((text, code) => {
    if (text.includes(code)) return text;
    const masked = code.replace(/-?(?<!\d)\d+$/, "<*>");
    return text.includes(masked) ? text.replace(masked, code) : `${text} (${code})`;
  }, template);
}

function trendOf(
  group: Group,
  problem: Problem,
  current: Scan,
  before: Scan,
): CountedPattern["trend"] {
  if (group.before.length === 0) {
    const mayBeFiltered = before.source.isPrefiltered && !passesFilter(problem);
    return before.coverage === "complete" && !mayBeFiltered ? "new" : "unseen";
  }
  if (isSpike(group, current, before)) return "spiking";
  // The unread part may hold a spike.
  return current.coverage === "partial" ? undefined : "ongoing";
}

/** Of a trace over several events, it is the line with the root exception that has to pass. */
function passesFilter({ title, isTemplate, example: { message } }: Problem): boolean {
  return MAY_BE_FAILURE.test(!isTemplate && message.trimEnd().includes("\n") ? title : message);
}

function isSpike(group: Group, current: Scan, before: Scan): boolean {
  const rateOf = (occurrences: Occurrence[], { range }: Scan): number =>
    estimateOf(occurrences) / spanOf(range);
  const factor = rateOf(group.now, current) / rateOf(group.before, before);
  // Chance is judged by what was really seen, however much a sample is scaled up.
  const [seen, seenBefore] = [group.now.length, group.before.length];
  const deviation = Math.sqrt(1 / seen + 1 / (seenBefore + 1));
  return (
    factor >= SPIKE_FACTOR &&
    seen >= FEWEST_IN_SPIKE &&
    Math.log(factor) >= SPIKE_DEVIATIONS * deviation
  );
}

const CHANGES: CountedPattern["trend"][] = ["new", "spiking", "unseen"];

function rankOf({ trend, problem }: CountedPattern): number {
  const change = CHANGES.indexOf(trend);
  const isWarning = Number(problem.level === "warning");
  return change < 0 ? 2 * CHANGES.length + isWarning : isWarning * CHANGES.length + change;
}
