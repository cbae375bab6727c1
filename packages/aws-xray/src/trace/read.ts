import type { AwsTarget } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import { awsPlace, findClues, type XrayTraceClue } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  FaultlineError,
  formatTime,
  type MaskingCall,
  type TimeRange,
} from "@faultline-mcp/core";
import { DAY, formatRange, HOUR, toIsoRange } from "@faultline-mcp/core/internal";
import { outlineTrace, type TraceOutline, type TraceTimings } from "@faultline-mcp/traces";
import { stepTimings } from "@faultline-mcp/traces/internal";
import type { XrayClient } from "../client/service.ts";
import { readTrace, type StoredTrace } from "../client/traces.ts";
import { ownerOf, type SegmentOwner } from "./owner.ts";
import { parseSegments, type Segments, toSteps } from "./segments.ts";

const RETENTION_MS = 30 * DAY;
/** OpenTelemetry's form of an id, alone or in a `traceparent` header. */
const W3C_ID =
  /^(?:(?:traceparent["':= ]{1,4})?00-)?([0-9a-f]{8})([0-9a-f]{24})(?:-[0-9a-f]{16}-0([0-9a-f]))?$/i;

export interface XrayTraceOutline extends TraceOutline, AwsTarget {
  /** Of the failing segment, or else of the slowest. */
  owner?: SegmentOwner;
  timings: TraceTimings;
}

export interface XraySegment extends AwsTarget {
  trace_id: string;
  segment_id: string;
  /** As JSON, without its subsegments. */
  document: string;
}

export function parseTraceId(given: string): XrayTraceClue {
  const [, time, rest, flags] = W3C_ID.exec(given.trim()) ?? [];
  if (time) {
    const isUnsampled = flags !== undefined && Number.parseInt(flags, 16) % 2 === 0;
    return {
      kind: "xray_trace",
      id: `1-${time}-${rest}`.toLowerCase(),
      ...(isUnsampled && { isUnsampled }),
    };
  }
  const [trace, another] = findClues(given).filter((clue) => clue.kind === "xray_trace");
  if (trace && !another) return trace;
  throw new FaultlineError(
    "invalid_input",
    another
      ? `trace_id names several traces, such as ${trace?.id} and ${another.id}. Pass one.`
      : `${code(given)} holds no trace id. Pass one like 1-67c6f2a0-0123456789abcdef01234567, ` +
          "32 hex digits, an X-Amzn-Trace-Id header, or the link of one trace.",
  );
}

/** X-Ray's own ids start with the time. OpenTelemetry's are random, and seldom look recent. */
export function rangeAround(id: string, now: number): TimeRange | undefined {
  const time = timeIn(id);
  if (time < now - RETENTION_MS || time > now + HOUR) return undefined;
  return { start: Math.min(time, now) - HOUR, end: Math.min(time + 3 * HOUR, now) };
}

function timeIn(id: string): number {
  return Number.parseInt(id.slice(2, 10), 16) * 1000;
}

export async function readSegments(
  client: XrayClient,
  call: MaskingCall & { startedAt: number },
  trace: XrayTraceClue,
  range: TimeRange,
): Promise<Segments & Pick<StoredTrace, "isCut">> {
  const stored = await readTrace(client, call, trace.id, range);
  if (stored.documents.length === 0) throw notFound(client, trace, stored, call.startedAt);
  const segments = parseSegments(stored.documents);
  if (segments.byId.size > 0) return { ...segments, isCut: stored.isCut };
  throw new FaultlineError(
    "upstream",
    `${client.source} has trace ${trace.id}, but none of its documents is a segment in X-Ray's format.`,
  );
}

function notFound(
  { target }: XrayClient,
  { id, isUnsampled }: XrayTraceClue,
  { searched, destinationFailure }: StoredTrace,
  now: number,
): FaultlineError {
  const where = `X-Ray (${describeTarget(target)})`;
  if (destinationFailure && !isUnsampled) {
    return new FaultlineError(
      destinationFailure.kind,
      `Trace ${id} is not in the store of ${where}, and Transaction Search could not be checked. ${destinationFailure.message}`,
    );
  }
  const age = now - timeIn(id);
  const reasons = [
    isUnsampled
      ? "Its header says that it was not sampled."
      : "By default X-Ray samples one request a second and 5% of the rest, and a new trace takes some seconds to arrive.",
    searched &&
      `Transaction Search was read from ${formatRange(toIsoRange(searched))}; start_time and end_time change that.`,
    age > RETENTION_MS &&
      age < 24 * RETENTION_MS &&
      `Its id dates it ${formatTime(timeIn(id))}, and X-Ray keeps traces for 30 days.`,
  ];
  return new FaultlineError(
    "not_found",
    `${where} has no trace ${id}. That proves nothing about the request. ` +
      `${reasons.filter(Boolean).join(" ")} Search the logs for the id.`,
  );
}

export function outlineSegments(
  id: string,
  segments: Segments & Pick<StoredTrace, "isCut">,
  target: AwsTarget,
  options: Pick<MaskingCall, "mask"> & { offset: number },
): XrayTraceOutline {
  const { isCut, unreadable } = segments;
  const missing = [
    isCut && "The trace passed X-Ray's size limit, so segments are missing.",
    unreadable > 0 && `${countOf(unreadable, "segment")} could not be parsed.`,
  ];
  const incomplete = missing.filter(Boolean).join(" ") || undefined;
  const trace = { id, steps: toSteps(segments), incomplete, errorsStayLocal: true };
  const outline = outlineTrace(trace, options);
  const focus = outline.failure ?? outline.slowest?.step ?? outline.root;
  return {
    ...target,
    ...outline,
    owner: focus && ownerOf(focus.id, segments, awsPlace(target)),
    timings: stepTimings({ ...trace, steps: options.mask(trace.steps) }, outline),
  };
}

export function openSegment(
  id: string,
  segmentId: string,
  { byId }: Segments,
  { mask }: MaskingCall,
): Omit<XraySegment, keyof AwsTarget> {
  const segment = byId.get(segmentId.replace(/^#/, ""));
  if (!segment) {
    throw new FaultlineError(
      "not_found",
      `Trace ${id} has no segment ${code(segmentId)}. Take an id from the trace's outline.`,
    );
  }
  const { isSubsegment: _, ...document } = segment;
  return { trace_id: id, segment_id: segment.id, document: JSON.stringify(mask(document)) };
}
