// Reads the service graph for a window and for the time before it, and ranks the suspects.

import { describeTarget } from "@faultline-mcp/aws/internal";
import {
  attempt,
  type Call,
  code,
  didYouMean,
  FaultlineError,
  formatTime,
  type TimeRange,
} from "@faultline-mcp/core";
import { DAY, formatRange, HOUR, MINUTE, toIsoRange } from "@faultline-mcp/core/internal";
import { clamp, maxBy, range, round, uniq } from "es-toolkit";
import { readServiceGraph } from "../client/graph.ts";
import type { XrayClient } from "../client/service.ts";
import { findTrace } from "../client/traces.ts";
import { type Component, joinGraphs, sumTallies, type Tally } from "./components.ts";
import { type Ranked, type Ranking, rankSuspects } from "./rank.ts";
import type {
  FaultyServiceResult,
  XrayComponent,
  XrayFigures,
  XraySeries,
  XraySuspect,
} from "./result.ts";
import { BASELINE_SLICES, levelOf, type Shift, type Symptom } from "./shift.ts";

/** Four slices of a day are as long as one request may be. */
const LONGEST_WINDOW_MS = DAY;
const MOST_WINDOW_SLICES = 4;
const SHORTEST_SLICE_MS = 5 * MINUTE;
const SHORTEST_BASELINE_MS = HOUR;
const MOST_NAMES_OFFERED = 8;
const EXAMPLE_SPAN_MS = 5 * MINUTE;

export interface ServiceQuestion {
  name: string;
  /** Narrows a name that several accounts have. */
  account?: string;
  symptom?: Symptom;
  window: TimeRange;
}

export async function findSuspects(
  client: XrayClient,
  call: Call,
  question: ServiceQuestion,
): Promise<FaultyServiceResult> {
  const { baseline, window, slices } = sliceTime(question.window);
  const graphs = await Promise.all(slices.map((slice) => readServiceGraph(client, call, slice)));
  const read = formatRange(toIsoRange({ start: baseline.start, end: window.end }));
  const where = `in X-Ray's service graph (${describeTarget(client.target)}) from ${read}`;
  const service = findService(joinGraphs(graphs), question, where);
  const [ranking, other] = rankBoth(service, question.symptom);
  const { symptom, suspects } = ranking;
  const [first] = suspects;
  const example =
    first &&
    (await attempt(() =>
      findTrace(client, call, filterFor(first, symptom), worstMinutes(first, symptom, slices)),
    ));
  return {
    ...client.target,
    status: statusOf(ranking.service),
    symptom,
    other_symptom: other.service.hasMoved ? other.symptom : undefined,
    service: describeComponent(service, ranking.service),
    window: toIsoRange(window),
    baseline: toIsoRange(baseline),
    components_compared: ranking.compared,
    suspects: suspects.map(describeSuspect),
    more_suspects: ranking.moreSuspects,
    ...(example?.ok ? { example_trace_id: example.value } : { example_failure: example?.failure }),
    series: seriesOf(service, ranking, slices),
  };
}

/** The baseline is as long as the window, and at least an hour. X-Ray counts by the minute. */
function sliceTime(asked: TimeRange): {
  baseline: TimeRange;
  window: TimeRange;
  slices: TimeRange[];
} {
  const toMinute = (time: number): number => Math.round(time / MINUTE) * MINUTE;
  const start = toMinute(asked.start);
  const window = { start, end: Math.max(toMinute(asked.end), start + MINUTE) };
  const length = window.end - start;
  if (length > LONGEST_WINDOW_MS) {
    throw new FaultlineError(
      "invalid_input",
      "The window is longer than 24 hours. Set start_time to when the trouble began, and end_time soon after.",
    );
  }
  const baseline = { start: start - Math.max(length, SHORTEST_BASELINE_MS), end: start };
  const split = (whole: TimeRange, parts: number): TimeRange[] => {
    const edge = (part: number): number =>
      toMinute(whole.start + ((whole.end - whole.start) * part) / parts);
    return range(parts).map((part) => ({ start: edge(part), end: edge(part + 1) }));
  };
  const parts = clamp(Math.floor(length / SHORTEST_SLICE_MS), 1, MOST_WINDOW_SLICES);
  return {
    baseline,
    window,
    slices: [...split(baseline, BASELINE_SLICES), ...split(window, parts)],
  };
}

/** A Lambda function is two nodes of one name, of which the outer one is taken. */
function findService(
  all: Component[],
  { name, account }: ServiceQuestion,
  where: string,
): Component {
  const inAccount = all.filter((each) => !account || (each.account ?? account) === account);
  const label = ({ name, type }: Component): string => (type ? `${name} (${type})` : name);
  const matches =
    [
      inAccount.filter((each) => label(each) === name && each.type),
      inAccount.filter((each) => each.name === name),
      inAccount.filter((each) => each.name.toLowerCase() === name.toLowerCase()),
    ].find((found) => found.length > 0) ?? [];
  const outer = matches.filter(
    (each) => !matches.some((caller) => caller !== each && caller.calls.has(each)),
  );
  const traced = outer.filter(({ type }) => type !== "remote");
  const [service = matches[0], ...others] = traced.length > 0 ? traced : outer;
  if (!service) throw new FaultlineError("not_found", missingService(inAccount, name, where));
  if (others.length === 0) return service;
  const choices = [service, ...others].map(
    (each) => code(label(each)) + (each.account ? ` in account ${each.account}` : ""),
  );
  throw new FaultlineError(
    "invalid_input",
    `${code(name)} names several nodes ${where}: ${choices.join(", ")}. Pass one with its type, or an ARN.`,
  );
}

function missingService(all: Component[], name: string, where: string): string {
  if (all.length === 0) {
    return `Nothing is ${where}. Tracing may be off, so this says nothing about ${code(name)}.`;
  }
  const busiest = all.toSorted(
    (a, b) => sumTallies(b.series).requests - sumTallies(a.series).requests,
  );
  const names = uniq(busiest.map((each) => each.name));
  const advice =
    didYouMean(name, names) ||
    ` The busiest are ${names.slice(0, MOST_NAMES_OFFERED).map(code).join(", ")}.`;
  return `${code(name)} is not ${where}. It may not be traced, or have another name there.${advice}`;
}

/** The ranking to show, and the other. Unless asked, it is of what the service shows, faults first. */
function rankBoth(service: Component, asked: Symptom | undefined): [Ranking, Ranking] {
  const [faults, latency] = [rankSuspects(service, "faults"), rankSuspects(service, "latency")];
  const weight = (ranking: Ranking): number =>
    ranking.service.hasMoved ? 2 : Math.min(ranking.suspects.length, 1);
  const isLatency = asked ? asked === "latency" : weight(latency) > weight(faults);
  return isLatency ? [latency, faults] : [faults, latency];
}

function statusOf({ before, during, hasMoved }: Shift): FaultyServiceResult["status"] {
  if (during.requests === 0) return "no_requests";
  if (before.requests === 0) return "no_baseline";
  return hasMoved ? "moved" : "steady";
}

function filterFor({ component: { name, type }, shift }: Ranked, symptom: Symptom): string {
  const id = type
    ? `id(name: ${JSON.stringify(name)}, type: ${JSON.stringify(type)})`
    : JSON.stringify(name);
  const seconds = (levelOf(shift.during, "latency") / 1000).toFixed(3);
  const failed = `fault OR ${type?.startsWith("AWS::Lambda") ? "error" : "throttle"}`;
  return `service(${id}) { ${symptom === "latency" ? `responsetime >= ${seconds}` : failed} }`;
}

function worstMinutes({ component }: Ranked, symptom: Symptom, slices: TimeRange[]): TimeRange {
  const levels = component.series.map((tally) => levelOf(tally, symptom));
  const worst = maxBy(range(BASELINE_SLICES, slices.length), (slice) => levels[slice] ?? 0);
  const { start = 0, end = 0 } = slices[worst ?? BASELINE_SLICES] ?? {};
  return { start: Math.max(start, end - EXAMPLE_SPAN_MS), end };
}

function seriesOf(
  { series }: Component,
  { symptom, service }: Ranking,
  slices: TimeRange[],
): XraySeries {
  const timeOf = (slice: number): string => formatTime(slices[slice]?.start ?? 0);
  const halfway = (levelOf(service.before, symptom) + levelOf(service.during, symptom)) / 2;
  const first = series.findIndex(
    (tally, slice) => slice >= BASELINE_SLICES && levelOf(tally, symptom) > halfway,
  );
  const scale = symptom === "faults" ? 100 : 1;
  return {
    points: series.flatMap((tally, slice) =>
      tally.requests > 0
        ? { time: timeOf(slice), value: round(levelOf(tally, symptom) * scale, 2) }
        : [],
    ),
    onset: timeOf(Math.max(first, BASELINE_SLICES)),
  };
}

function describeSuspect({ component, shift, ownExcess, path, oddCalls }: Ranked): XraySuspect {
  return {
    ...describeComponent(component, shift),
    own_share: round(ownExcess / shift.excess, 2),
    path: path.map(({ name }) => name),
    odd_calls: oddCalls && describeComponent(oddCalls.callee, oddCalls.shift),
  };
}

function describeComponent({ name, type, account }: Component, shift: Shift): XrayComponent {
  const [before, during] = [figuresOf(shift.before), figuresOf(shift.during)];
  return { name, type: type ?? null, account, before, during };
}

function figuresOf({ requests, failures, totalMs }: Tally): XrayFigures {
  return {
    requests,
    faults: failures,
    mean_ms: requests > 0 ? round(totalMs / requests, 1) : null,
  };
}
