import { describeMovement, lambdaService, listAliases } from "@faultline-mcp/aws/internal";
import { code, countOf, formatDuration, formatNumber } from "@faultline-mcp/core";
import { HOUR, SECOND, toIsoRange } from "@faultline-mcp/core/internal";
import { compact, uniq, uniqBy } from "es-toolkit";
import {
  type AsyncSettings,
  type FunctionSettings,
  listAsyncSettings,
  listTriggers,
  type Trigger,
} from "../client/lambda.ts";
import type { Reading } from "../client/reading.ts";
import { type Diagnosis, type Problem, withSeriesApart } from "../problem.ts";
import {
  failuresOf,
  type Load,
  readLoad,
  silence,
  slowdown,
  streamLag,
  undelivered,
} from "./load.ts";
import { type ReportSample, readReports } from "./reports.ts";
import { failingTriggers, triggerOff, triggersOff } from "./triggers.ts";
import { blameVersion, readVersions, type VersionCounts } from "./versions.ts";

/** Of all the function's versions, over the range. */
export interface Traffic {
  invocations: number;
  errors: number;
  throttles: number;
  peak_concurrency: number;
  longest_ms: number;
}

/** An optional field is missing where it could not be read, and `unread` says why. */
export interface LambdaDiagnosis extends Diagnosis {
  function: FunctionSettings;
  traffic?: Traffic;
  /** Null when it has none. */
  reserved_concurrency?: number | null;
  /** Read only when there are errors. */
  versions?: VersionCounts[];
  reports?: ReportSample;
  triggers?: Trigger[];
  async?: AsyncSettings[];
}

const MOST_ALIASES = 8;
const NEAR_LIMIT = 0.9;

export async function functionDiagnosis(
  reading: Reading,
  settings: FunctionSettings,
  qualifier: string | undefined,
): Promise<LambdaDiagnosis> {
  const { call, range } = reading;
  const { name } = settings;
  const [load, aliases = [], reports, async] = await Promise.all([
    readLoad(reading, name),
    reading.optional("the aliases", lambdaService, (lambda) => listAliases(lambda, call, name)),
    readReports(reading, settings),
    reading.optional("the destinations", lambdaService, (lambda) =>
      listAsyncSettings(lambda, call, name),
    ),
  ]);
  const traffic = trafficOf(load);
  const qualifiers = [qualifier, ...aliases.slice(0, MOST_ALIASES).map(({ Name }) => Name)];
  const [triggers, versions] = await Promise.all([
    readTriggers(reading, name, uniq(compact(qualifiers))),
    traffic?.errors ? readVersions(reading, name, aliases) : undefined,
  ]);
  const off = triggersOff(triggers ?? [], range);
  // A trigger that was switched off long ago does not explain a function that is still called.
  const isTelling = ({ changed_at = "" }: Trigger): boolean =>
    traffic?.invocations === 0 || Date.parse(changed_at) >= range.start - HOUR;
  const failures = failuresOf(settings, load, blameVersion(versions ?? [], load.figures));
  const faults = [
    ...failedState(settings),
    ...off.filter(isTelling).map(triggerOff),
    ...failingTriggers(triggers ?? []),
    ...withReportedFaults(failures, settings, load, reports),
    ...undelivered(settings, load),
    ...streamLag(settings, load),
    ...slowdown(settings, load),
  ];
  const problems = faults.length > 0 ? faults : silence(settings, load);
  const skipped = aliases.length - MOST_ALIASES;
  return {
    status: statusOf(problems, traffic, triggers, reports),
    ...reading.target,
    range: toIsoRange(range),
    ...withSeriesApart(problems),
    function: settings,
    traffic,
    reserved_concurrency: load.reserved,
    versions,
    reports,
    triggers,
    async,
    warnings: [
      ...warningsAbout(settings, load, reports, problems),
      ...(skipped > 0
        ? [
            `Triggers of ${countOf(skipped, "more alias", "more aliases")} were not read. Name an alias to read its own.`,
          ]
        : []),
    ],
    unread: reading.unread,
  };
}

export function trafficOf({ figures }: Load): Traffic | undefined {
  return (
    figures && {
      invocations: figures.invocations.sum,
      errors: figures.errors.sum,
      throttles: figures.throttles.sum,
      peak_concurrency: figures.concurrency.peak,
      longest_ms: figures.longest.peak,
    }
  );
}

/** Lambda lists a trigger only under the alias that it invokes. */
function readTriggers(
  reading: Reading,
  name: string,
  qualifiers: readonly string[],
): Promise<Trigger[] | undefined> {
  const names = [name, ...qualifiers.map((qualifier) => `${name}:${qualifier}`)];
  return reading.optional("the triggers", lambdaService, async (lambda) => {
    const lists = await Promise.all(
      names.map((FunctionName) => listTriggers(lambda, reading.call, { FunctionName })),
    );
    return uniqBy(lists.flat(), ({ id }) => id);
  });
}

export function failedState({ name, state_failure }: FunctionSettings): Problem[] {
  if (!state_failure) return [];
  const summary = `Lambda function ${code(name)} is in the state Failed: ${code(state_failure)}.`;
  return [{ kind: "function_failed", summary }];
}

/** The log tells how invocations ended, and is all that there is when metrics cannot be read. */
function withReportedFaults(
  failures: Problem[],
  { name }: FunctionSettings,
  { figures }: Load,
  reports: ReportSample | undefined,
): Problem[] {
  if (!reports?.latest_fault) return failures;
  const { invocations: total, timeouts, out_of_memory } = reports;
  const ended = [
    out_of_memory > 0 && `${formatNumber(out_of_memory)} ran out of memory`,
    timeouts > 0 && `${formatNumber(timeouts)} timed out`,
  ];
  const said = `Of its last ${countOf(total, "invocation")}, ${ended.filter(Boolean).join(" and ")}.`;
  const kind = out_of_memory > timeouts ? "out_of_memory" : "timeouts";
  const impact = { failed: timeouts + out_of_memory, total, noun: "invocations" };
  if (!figures?.invocations.sum) {
    const summary = `Lambda function ${code(name)} is failing. ${said}`;
    return [...failures, { kind, summary, impact, time: reports.latest_fault.time }];
  }
  const explainsMost = impact.failed / total >= figures.errors.sum / figures.invocations.sum / 2;
  return failures.map((problem) =>
    problem.kind === "throttled"
      ? problem
      : { ...problem, ...(explainsMost && { kind }), summary: `${problem.summary} ${said}` },
  );
}

function statusOf(
  problems: readonly Problem[],
  traffic: Traffic | undefined,
  triggers: Trigger[] | undefined,
  reports: ReportSample | undefined,
): Diagnosis["status"] {
  if (problems.length > 0) return "failing";
  if (!traffic || !triggers) return "unknown";
  if (traffic.invocations > 0) return "healthy";
  // The log can show invocations that the metrics do not have yet.
  return reports?.invocations ? "unknown" : "idle";
}

function warningsAbout(
  { timeout_s, update_failure }: FunctionSettings,
  { figures, reserved }: Load,
  reports: ReportSample | undefined,
  problems: readonly Problem[],
): string[] {
  const lacks = (kind: Problem["kind"]): boolean => problems.every((each) => each.kind !== kind);
  const { fullest } = reports ?? {};
  const { moved, unit } = figures?.invocations ?? {};
  const longest = figures?.longest.peak ?? 0;
  const dropped = figures?.dropped.sum ?? 0;
  return [
    update_failure && `Its last update failed: ${code(update_failure)}.`,
    reserved === 0 && lacks("throttled") && "Its reserved concurrency is 0, so it cannot run.",
    !lacks("stopped") && "Check what calls it, such as a schedule.",
    moved && lacks("stopped") && `Invocations ${describeMovement(moved, unit)}.`,
    longest >= NEAR_LIMIT * timeout_s * SECOND &&
      lacks("timeouts") &&
      `A run took ${formatDuration(longest)}, against a timeout of ${timeout_s} s.`,
    fullest &&
      fullest.used_mb >= NEAR_LIMIT * fullest.size_mb &&
      lacks("out_of_memory") &&
      `A run used ${fullest.used_mb} of its ${fullest.size_mb} MB.`,
    dropped > 0 && `Lambda gave up on ${countOf(dropped, "asynchronous event")}.`,
  ].filter((warning) => typeof warning === "string");
}
