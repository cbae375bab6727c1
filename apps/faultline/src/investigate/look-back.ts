// What to read again once an onset is known, since the first calls had to choose their times without it.
import type { Clue } from "@faultline-mcp/clues";
import { type Evidence, formatTime, type IncidentWindow } from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import { LEAD_IN_MS, windowAfter } from "./onset.ts";
import type { Reading, Sources } from "./sources.ts";
import type { Source } from "./tree.ts";

/** A figure is only known to have moved if it was usual a day earlier, so this holds its onset. */
export const LONG_LOOK_BACK = "28h";
/** A sparse counter also starts at its onset, but seldom that long ago. */
const LEAST_SERIES_MS = 3 * HOUR;
const BEFORE_REQUEST_MS = 3 * HOUR;
const AFTER_REQUEST_MS = HOUR;

type ReadingOf = (source: Source) => Reading | undefined;

/** Whether a figure had already moved where its series begins. */
export function beganEarlier(reading: Reading | undefined): boolean {
  return (evidenceIn(reading)?.findings ?? []).some((finding) => {
    if (finding.role !== "signal") return false;
    const { onset, series = [] } = finding.signal;
    const [first = 0, last = 0] = [series[0], series.at(-1)].map((point) =>
      Date.parse(point?.time ?? ""),
    );
    return Date.parse(onset) <= first && last - first >= LEAST_SERIES_MS;
  });
}

/**
 * The calls that the answers of `asked` make worthwhile: tools that need an onset, and changes from
 * before the time that was read.
 */
export function callsFromOnset(
  clue: Clue,
  known: IncidentWindow,
  asked: readonly Source[],
  sources: Sources,
  readingOf: ReadingOf,
): { source: Source; window: IncidentWindow }[] {
  const readings = asked.map(readingOf);
  if (readings.includes(undefined)) return [];
  const windows = readings
    .flatMap((reading) => evidenceIn(reading) ?? [])
    .map((evidence) => windowAfter({ end: known.end }, evidence))
    .filter(({ onset }) => onset);
  const callsIn = (window: IncidentWindow, isWanted: (source: Source) => boolean) =>
    sources
      .following(clue, window)
      .flatMap((source) => (isWanted(source) ? { source, window } : []));
  const earlierOf = ({ call }: Source): Source | undefined =>
    asked.find((each) => each.call.tool === call.tool);
  const [first] = windows;
  if (!first) return [];
  const earliestMs = Math.min(...windows.map(({ onset = "" }) => Date.parse(onset)));
  const missesChanges = (source: Source): boolean => {
    const earlier = source.findsChanges && earlierOf(source);
    const start = earlier ? evidenceIn(readingOf(earlier))?.window?.start : undefined;
    return Date.parse(start ?? "") > earliestMs - LEAD_IN_MS / 2;
  };
  const [start, onset] = [earliestMs - LEAD_IN_MS, earliestMs].map((ms) => formatTime(ms));
  return [
    ...(known.onset
      ? []
      : callsIn({ ...first, start: known.start ?? first.start }, (source) => !earlierOf(source))),
    ...callsIn({ start, end: formatTime(earliestMs + LEAD_IN_MS / 2), onset }, missesChanges),
  ];
}

/** Where to count a request's error: from some hours before the request until shortly after it. */
export function windowAround(time: string, known: IncidentWindow): IncidentWindow {
  const ms = Date.parse(time);
  return {
    start: known.start ?? formatTime(ms - BEFORE_REQUEST_MS),
    end: known.end ?? formatTime(ms + AFTER_REQUEST_MS),
  };
}

function evidenceIn(reading: Reading | undefined): Evidence | undefined {
  return reading?.ok ? reading.value : undefined;
}
