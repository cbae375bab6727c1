import {
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  logEventPages,
  readEventsByQuery,
  type ScanBudget,
} from "@faultline-mcp/aws";
import { functionOfStream } from "@faultline-mcp/aws/internal";
import { MAY_BE_FAILURE } from "@faultline-mcp/clues";
import {
  attempt,
  type Call,
  countOf,
  type Failure,
  type MaskingCall,
  type TimeRange,
} from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";
import { Slice, splitRange } from "./slice.ts";
import { Tally } from "./tally.ts";

export interface AnalysisScope {
  logs: LogsClient;
  call: MaskingCall;
  group: LogGroupRef;
  budget: ScanBudget;
  allowBilling: boolean;
  filterPattern?: string;
  stream?: string;
  /** In a group that several functions share, the one whose streams count. */
  functionName?: string;
}

function inScope({ functionName }: AnalysisScope, events: LogEvent[]): LogEvent[] {
  if (!functionName) return events;
  return events.filter(
    (event) => (functionOfStream(event).functionName ?? functionName) === functionName,
  );
}

/** One way to get a range's events, oldest first. It may end before the last page. */
export interface Source {
  engine: "direct" | "insights";
  /** Whether the server leaves out what cannot be an error or a warning. */
  isPrefiltered: boolean;
  pages(range: TimeRange): AsyncIterable<{ events: LogEvent[]; isLast: boolean }>;
}

export function directSource(scope: AnalysisScope, isPrefiltered: boolean): Source {
  const { logs, call, group, stream } = scope;
  const filterPattern = isPrefiltered ? `%${MAY_BE_FAILURE.source}%` : scope.filterPattern;
  return {
    engine: "direct",
    isPrefiltered,
    async *pages(range) {
      for await (const page of logEventPages(logs, call, { group, stream, range, filterPattern })) {
        yield { events: inScope(scope, page.events), isLast: !page.next };
      }
    },
  };
}

/** One query for each range: a second would be billed for the same events again. */
export function insightsSource(scope: AnalysisScope, isPrefiltered: boolean): Source {
  const { logs, call, group, stream, budget } = scope;
  const conditions = isPrefiltered ? [`@message like /${MAY_BE_FAILURE.source}/`] : [];
  return {
    engine: "insights",
    isPrefiltered,
    async *pages(range) {
      const read = await readEventsByQuery(
        logs,
        call,
        { group, stream, range, conditions },
        budget,
      );
      yield { events: inScope(scope, read.events), isLast: !read.isCut };
    },
  };
}

/** `sampled` stopped at a limit, evenly across the window. `partial` was stopped by a failure. */
export type Coverage = "complete" | "sampled" | "partial";

/** One reading of one window. */
export interface Scan {
  range: TimeRange;
  source: Source;
  coverage: Coverage;
  slices: Slice[];
  tally: Tally;
  failure?: Failure;
}

const MOST_EVENTS = 120_000;
const MOST_KEPT_CHARS = 32 * 1024 * 1024;

/** Tries one request first, which is all that most windows need. */
export async function scanWindow(source: Source, call: Call, range: TimeRange): Promise<Scan> {
  const probe = await scanParts(source, range, [range], () => true);
  if (probe.coverage !== "sampled") return probe;
  const sliced = await scanInSlices(source, call, range);
  if (!sliced.failure || eventsRead(sliced.slices) >= eventsRead(probe.slices)) return sliced;
  for (const slice of probe.slices) slice.weight = 1;
  return { ...probe, coverage: "partial", failure: sliced.failure };
}

/** The slices take turns, so wherever this stops, it has read from all over the window. */
export function scanInSlices(source: Source, call: Call, range: TimeRange): Promise<Scan> {
  const hurryAtMs = call.remainingMs() / 2;
  return scanParts(source, range, splitRange(range), (slices, tally) => {
    const read = eventsRead(slices);
    call.progress(`Read ${countOf(read, "event")}`);
    if (read > MOST_EVENTS || tally.keptChars > MOST_KEPT_CHARS) return true;
    // With large events the limit is far off, and the time is betterScan spent on another way.
    return call.remainingMs() < hurryAtMs && eventsExpected(slices) > MOST_EVENTS;
  });
}

async function scanParts(
  source: Source,
  range: TimeRange,
  parts: TimeRange[],
  isEnough: (slices: Slice[], tally: Tally) => boolean,
): Promise<Scan> {
  const tally = new Tally();
  const slices = parts.map((part) => new Slice(part, tally));
  const read = async (slice: Slice): Promise<void> => {
    for await (const { events, isLast } of source.pages(slice.fetched)) {
      slice.addPage(events, isLast);
      if (isEnough(slices, tally)) break;
    }
  };
  const outcomes = await Promise.all(slices.map((slice) => attempt(() => read(slice))));
  for (const slice of slices) slice.close();

  const scan = { range, source, slices, tally };
  const failure = outcomes.find((outcome) => !outcome.ok)?.failure;
  if (failure) return { ...scan, coverage: "partial", failure };
  for (const slice of slices) slice.weight = 1 / (slice.share || 1);
  return { ...scan, coverage: slices.every(({ isDone }) => isDone) ? "complete" : "sampled" };
}

export function eventsRead(slices: readonly Slice[]): number {
  return sumBy(slices, ({ events }) => events);
}

export function eventsExpected(slices: readonly Slice[]): number {
  return Math.round(sumBy(slices, ({ events, share }) => events / (share || 1)));
}

/** The share of the window's time that was read. */
export function shareRead({ slices }: Scan): number {
  return sumBy(slices, ({ share }) => share) / slices.length;
}
