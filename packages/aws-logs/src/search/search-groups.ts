import {
  type EventPosition,
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  type NewestEvents,
  type NewestQuery,
  readEventsByQuery,
  readNewestEvents,
  type ScanBudget,
  type ScanEstimate,
} from "@faultline-mcp/aws";
import {
  compareNewestFirst,
  containsText,
  filterPatternConditions,
  isInfrequentAccessRefusal,
  literalPattern,
  logGroupLabel,
  missingGroupMessage,
  scanCostUsd,
} from "@faultline-mcp/aws/internal";
import {
  attempt,
  type Call,
  type Failure,
  FaultlineError,
  type TimeRange,
} from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { nameGroups } from "../client/groups.ts";
import { sweep } from "./sweep.ts";

/** The first event to show or, with a time alone, the latest millisecond left to search. */
type Resume = Pick<EventPosition, "timestamp"> & Partial<EventPosition>;

export interface Search {
  groups: LogGroupRef[];
  range: TimeRange;
  resume?: Resume;
  text?: string;
  filterPattern?: string;
  streamPrefix?: string;
  limit: number;
  /** There may be no time for all the groups, which are then in the order to search them. */
  isSweep?: boolean;
  /** For Infrequent Access groups. Without it, nothing is billed. */
  budget?: ScanBudget;
}

export interface FailedGroup extends Failure {
  log_group: string;
}

export interface Merged {
  /** The newest events, with none missing between them. */
  events: LogEvent[];
  searched: string[];
  /** How many of those failed part of the way. */
  unfinished: number;
  failed: FailedGroup[];
  /** The last groups of a sweep, for which there was no time. */
  left: LogGroupRef[];
  billed?: Billed;
  next?: Resume;
  /** Set when the search was cut short. `strays` were seen in the part that it did not finish. */
  stopped?: { failure: Failure; completeFrom?: number; strays: LogEvent[] };
}

type GroupRead = BilledRead & { label: string };

/** Searches the groups at once and merges them. It throws only when none could be read. */
export async function searchGroups(logs: LogsClient, call: Call, search: Search): Promise<Merged> {
  const end = search.resume?.timestamp ?? search.range.end;
  let finished = 0;
  const rest = { ...search, range: { ...search.range, end } };
  const readOne = async (group: LogGroupRef, within: Call): Promise<GroupRead> => {
    const read = await readGroup(logs, within, group, rest);
    call.progress(`Searched ${++finished} of ${search.groups.length} log groups`);
    return read;
  };
  const reads = search.isSweep
    ? await sweep(call, search.groups, readOne)
    : await Promise.all(search.groups.map((group) => readOne(group, call)));
  const failed: FailedGroup[] = [];
  const usable: GroupRead[] = [];
  for (const read of reads) {
    const gaveNothing = read.events.length === 0 && read.completeFrom > end;
    if (read.failure && gaveNothing) failed.push({ log_group: read.label, ...read.failure });
    else usable.push(read);
  }
  if (usable.length === 0) throw allFailed(failed);
  return {
    ...merge(usable, search.limit, end),
    searched: [...new Set(usable.map(({ label }) => label))],
    unfinished: usable.filter(({ failure }) => failure).length,
    failed,
    left: search.groups.slice(reads.length),
    billed: billOf(reads),
  };
}

async function readGroup(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
  { range, resume, text, streamPrefix, limit, budget, ...search }: Search,
): Promise<GroupRead> {
  const label = logGroupLabel(group);
  // The call's own arguments replace what a console link says.
  const filterPattern = search.filterPattern ?? (text ? undefined : group.view?.filterPattern);
  const stream = streamPrefix ? undefined : group.view?.stream;
  const keep = (event: LogEvent): boolean =>
    event.message.includes(text ?? "") &&
    (resume?.id === undefined ||
      compareNewestFirst(event, { group: label, ...resume, id: resume.id }) >= 0);
  // One more shows whether there is a next page, and where it starts.
  const query = {
    group,
    range,
    stream,
    streamPrefix,
    wanted: limit + 1,
    keep,
    isSparse: search.isSweep,
  };
  const read = await readNewestEvents(logs, call, {
    ...query,
    filterPattern: filterPattern ?? (text && literalPattern(text)),
  });
  if (read.failure && isInfrequentAccessRefusal(read.failure)) {
    return {
      ...(await readNewestByQuery(logs, call, { ...query, text, filterPattern, budget })),
      label,
    };
  }
  if (read.failure?.kind !== "not_found") return { ...read, label };
  const message = await missingGroupMessage(logs, call, group);
  return { ...read, label, failure: { kind: "not_found", message } };
}

/** The merged order is certain only as far back as the slowest group got. */
function merge(
  reads: GroupRead[],
  limit: number,
  end: number,
): Omit<Merged, "searched" | "unfinished" | "failed" | "left"> {
  const all = reads.flatMap(({ events }) => events).sort(compareNewestFirst);
  const [slowest] = reads
    .filter(({ failure }) => failure)
    .sort((a, b) => b.completeFrom - a.completeFrom);
  const completeFrom = slowest?.completeFrom ?? 0;
  const certain = all.filter(({ timestamp }) => timestamp >= completeFrom);
  const events = certain.slice(0, limit);
  if (!slowest?.failure || certain.length > limit) return { events, next: certain[limit] };
  const stopped = { failure: slowest.failure, strays: all.slice(events.length, limit) };
  // Without any progress, a continuation would only repeat this call.
  if (completeFrom > end) return { events, stopped };
  return { events, stopped: { ...stopped, completeFrom }, next: { timestamp: completeFrom - 1 } };
}

function allFailed(failed: FailedGroup[]): FaultlineError {
  const reasons = foldFailures(failed).map(
    ({ log_group, message }) => `Could not read ${log_group}. ${message}`,
  );
  return new FaultlineError(failed[0]?.kind ?? "upstream", reasons.join("\n"));
}

/** One entry for all the groups that failed alike. A denial repeats the group's name. */
export function foldFailures(failed: readonly FailedGroup[]): FailedGroup[] {
  return groupBy(failed, ({ kind, message, log_group }) =>
    kind === "not_found" ? message : message.replaceAll(log_group, ""),
  ).map((alike) => ({ ...alike[0], log_group: nameGroups(alike.map((each) => each.log_group)) }));
}

export interface BilledQuery extends NewestQuery {
  text?: string;
  /** Absent when the caller forbids billing. */
  budget?: ScanBudget;
}

export interface BilledRead extends NewestEvents {
  scan?: { bytes: number; basis: ScanEstimate["basis"] };
}

/** The Infrequent Access groups that were read with Logs Insights, and what that cost. */
export interface Billed {
  log_groups: string[];
  bytes_scanned: number;
  approximate_cost_usd: number;
  estimate_basis: ScanEstimate["basis"];
}

/** Extra rows are free, and let a later page resume among many events of one millisecond. */
const SPARE_ROWS = 2000;
const WHY_BILLED =
  "This is an Infrequent Access group, which only a billed Logs Insights query can read.";
const CROWDED: Failure = {
  kind: "upstream",
  message:
    "One millisecond has too many events to page through. Narrow the search by text or stream.",
};

/** The newest events of an Infrequent Access group. */
async function readNewestByQuery(
  logs: LogsClient,
  call: Call,
  { text, filterPattern, budget, wanted, keep, ...where }: BilledQuery,
): Promise<BilledRead> {
  const read = await attempt(() => {
    if (!budget)
      throw new FaultlineError("invalid_input", "Name it and pass allow_billing: true to run one.");
    const conditions = [...(text ? [containsText(text)] : []), ...conditionsOf(filterPattern)];
    const query = { ...where, conditions, newestFirst: true, limit: wanted + SPARE_ROWS };
    return readEventsByQuery(logs, call, query, budget);
  });
  if (!read.ok) {
    const failure = { ...read.failure, message: `${WHY_BILLED} ${read.failure.message}` };
    return { events: [], completeFrom: where.range.end + 1, failure };
  }
  const { isCut, bytesScanned, estimate } = read.value;
  const scan = { bytes: bytesScanned, basis: estimate.basis };
  const all = read.value.events.sort(compareNewestFirst);
  // The limit may have fallen among the events of the oldest millisecond.
  const completeFrom = isCut ? (all.at(-1)?.timestamp ?? where.range.end) + 1 : where.range.start;
  const events = all.filter((event) => keep?.(event) ?? true).slice(0, wanted);
  const certain = events.filter(({ timestamp }) => timestamp >= completeFrom);
  const isShort = isCut && certain.length < wanted;
  return { events, completeFrom, scan, ...(isShort && { failure: CROWDED }) };
}

function conditionsOf(filterPattern = ""): string[] {
  const conditions = filterPatternConditions(filterPattern);
  if (conditions) return conditions;
  throw new FaultlineError(
    "invalid_input",
    "It takes a filter_pattern of terms or %regex% only. Use text, or execute_log_insights_query.",
  );
}

function billOf(reads: (BilledRead & { label: string })[]): Billed | undefined {
  const scans = reads.flatMap(({ label, scan }) => (scan ? [{ label, ...scan }] : []));
  if (scans.length === 0) return undefined;
  const bytes = sumBy(scans, (scan) => scan.bytes);
  return {
    log_groups: scans.map(({ label }) => label),
    bytes_scanned: bytes,
    approximate_cost_usd: scanCostUsd(bytes),
    estimate_basis: scans.every(({ basis }) => basis === "estimate") ? "estimate" : "stored_size",
  };
}
