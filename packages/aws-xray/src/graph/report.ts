// What a comparison of service graphs says: as text, and as evidence.

import { describeTarget } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  abbreviate,
  type Blocks,
  bullets,
  code,
  countOf,
  type Evidence,
  type Finding,
  failed,
  formatDuration,
  formatNumber,
  type Lead,
  paragraph,
  type Signal,
  section,
} from "@faultline-mcp/core";
import { formatRange, gapFrom, toSummaryLine } from "@faultline-mcp/core/internal";
import { round, uniq } from "es-toolkit";
import { resourceNamed } from "../resources.ts";
import type { FaultyServiceResult, XrayComponent, XrayFigures, XraySuspect } from "./result.ts";
import type { Symptom } from "./shift.ts";

const MAX_NAME = 100;
const MAX_PATH = 200;
const GUESS = "by comparing X-Ray's figures with the time before";
const EXAMPLE = "an example trace";

export function renderSuspects(result: FaultyServiceResult): Blocks {
  const { suspects, symptom, other_symptom, more_suspects, example_failure } = result;
  const [first] = suspects;
  return [
    first &&
      result.status === "moved" &&
      paragraph(`**Likeliest cause, a guess:** ${suspectText(first, result)}`),
    paragraph(`${serviceText(result)} ${verdictBelow(result)}`.trim()),
    other_symptom &&
      paragraph(
        `It did get worse in ${other_symptom}: ${shiftText(result.service, other_symptom)}. ` +
          `To rank by that, pass symptom ${code(other_symptom)}.`,
      ),
    suspects.length > Number(result.status === "moved") &&
      section(result.status === "moved" ? "All suspects, best first" : "Moved below it", [
        bullets(suspects, {
          noun: "suspects",
          line: (suspect) => `${nameOf(suspect)}: ${shiftText(suspect, symptom)}`,
        }),
        more_suspects > 0 && paragraph(`And ${formatNumber(more_suspects)} that account for less.`),
      ]),
    example_failure && failed(EXAMPLE, example_failure),
    paragraph(
      `Compared ${countOf(result.components_compared, "component")}, ${formatRange(result.window)}, ` +
        `with the time from ${result.baseline.start} (${describeTarget(result)}). Counts are of sampled requests.`,
    ),
  ];
}

function serviceText({
  status,
  service,
  symptom,
  series,
  other_symptom,
}: FaultyServiceResult): string {
  const name = nameOf(service);
  const both = `${shiftText(service, "faults")}; ${shiftText(service, "latency")}`;
  return {
    moved: `${name} got worse from about ${series.onset}: ${shiftText(service, symptom)}.`,
    steady: other_symptom
      ? `${name} did not get worse in ${symptom}: ${shiftText(service, symptom)}.`
      : `${name} did not get worse: ${both}.`,
    no_baseline: `${name} has no traced request before the window, so there is nothing to compare with: ${both}.`,
    no_requests: `${name} has no traced request in the window, after ${formatNumber(service.before.requests)} before it. It may be down, unreached or idle.`,
  }[status];
}

function verdictBelow({ status, suspects }: FaultyServiceResult): string {
  if (status === "moved") return suspects.length > 0 ? "" : "No single component accounts for it.";
  if (status !== "steady") return "";
  const earlier = "Trouble that began before start_time is in the baseline, and does not show.";
  return suspects.length > 0 ? earlier : `Nothing below it moved enough to matter. ${earlier}`;
}

function suspectText(suspect: XraySuspect, { symptom }: FaultyServiceResult): string {
  const { path, own_share, odd_calls, type } = suspect;
  const isNew = odd_calls?.before.requests === 0;
  return [
    `${nameOf(suspect)}${path.length === 1 ? " itself" : ""}: ${shiftText(suspect, symptom)}.`,
    `What it calls explains ${own_share === 1 ? "none" : `${Math.round((1 - own_share) * 100)}%`} of that.`,
    odd_calls &&
      `Its calls to ${nameOf(odd_calls)} ${isNew ? "are new" : "account for it, though that component has not moved"}: ` +
        `${shiftText(odd_calls, symptom)}.`,
    type === "remote" &&
      "This is its caller's view of a host, so the cause may be behind it or on the way.",
    path.length > 2 && `Path: ${code(abbreviate(uniq(path).join(" > "), MAX_PATH))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function nameOf({ name, type }: XrayComponent): string {
  return code(abbreviate(name, MAX_NAME)) + (type ? ` (${code(abbreviate(type, MAX_NAME))})` : "");
}

function shiftText({ before, during }: XrayComponent, symptom: Symptom): string {
  const text = (figures: XrayFigures): string =>
    symptom === "latency" ? formatDuration(figures.mean_ms ?? 0) : `${valueIn(figures, symptom)}%`;
  const change = before.requests > 0 ? `${text(before)} → ${text(during)}` : text(during);
  return symptom === "latency"
    ? `mean time ${change} over ${countOf(during.requests, "request")}`
    : `faults ${change} (${formatNumber(during.faults)} of ${formatNumber(during.requests)})`;
}

function valueIn({ mean_ms, faults, requests }: XrayFigures, symptom: Symptom): number {
  return symptom === "latency" ? (mean_ms ?? 0) : round((100 * faults) / (requests || 1), 2);
}

export function evidenceInSuspects(result: FaultyServiceResult): Evidence {
  const { status, service, suspects, series, window, other_symptom, region } = result;
  const [first] = suspects;
  const summary = toSummaryLine(serviceText(result));
  const gaps = gapFrom(EXAMPLE, result.example_failure);
  const leads = first ? leadsFrom(first, result) : [];
  const mentions = leads.map(({ clue }) => clue);
  if (status === "steady" && !other_symptom) {
    return { findings: [{ role: "healthy", summary, read: formatRange(window) }], gaps, mentions };
  }
  // Faults that did not move are no proof of health when the latency did.
  if (status !== "moved") return { findings: [], gaps: [summary, ...gaps], mentions };
  const isItself = first?.path.length === 1;
  const atService: Finding = {
    role: "signal",
    summary,
    signal: { ...signalOf(service, result), series: series.points },
    leads: isItself ? leads : [],
  };
  const below: Finding[] =
    first && !isItself
      ? [
          {
            role: "signal",
            summary: toSummaryLine(suspectText(first, result)),
            about: {
              kind: "xray_service",
              name: first.name,
              region,
              account: first.account ?? result.account,
            },
            guess: GUESS,
            signal: signalOf(first, result),
            leads,
          },
        ]
      : [];
  return { findings: [atService, ...below], gaps, window: { ...window, onset: series.onset } };
}

function signalOf(
  { name, before, during }: XrayComponent,
  { symptom, series }: FaultyServiceResult,
): Signal {
  return {
    what: `${symptom === "latency" ? "Mean time" : "Faults"} of ${abbreviate(name, MAX_NAME)}`,
    from: valueIn(before, symptom),
    to: valueIn(during, symptom),
    unit: symptom === "latency" ? "ms" : "%",
    symptom: symptom === "latency" ? "latency" : "errors",
    onset: series.onset,
  };
}

function leadsFrom({ name, type, account }: XraySuspect, result: FaultyServiceResult): Lead[] {
  const { example_trace_id: id, region } = result;
  const trace: Clue[] = id ? [{ kind: "xray_trace", id, region, account: result.account }] : [];
  return [
    ...trace.map((clue) => ({ clue, why: "a trace in which the suspect shows the symptom" })),
    ...resourceNamed(name, type, { region, account: account ?? result.account }),
  ];
}
