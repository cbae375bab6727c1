import {
  type LogsClient,
  type NewestEvents,
  type NewestQuery,
  readEventsByQuery,
  type ScanBudget,
  type ScanEstimate,
} from "@faultline-mcp/aws";
import {
  compareNewestFirst,
  containsText,
  filterPatternConditions,
  scanCostUsd,
} from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, FaultlineError } from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";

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

/** Rows cost nothing. These let a page end among the events of one millisecond. */
const SPARE_ROWS = 2000;
const WHY_BILLED =
  "This is an Infrequent Access group, which only a billed Logs Insights query can read.";
const CROWDED: Failure = {
  kind: "upstream",
  message:
    "One millisecond has too many events to page through. Narrow the search by text or stream.",
};

/** The newest events of an Infrequent Access group. */
export async function readNewestByQuery(
  logs: LogsClient,
  call: Call,
  { text, filterPattern, budget, wanted, keep, ...where }: BilledQuery,
): Promise<BilledRead> {
  const read = await attempt(() => {
    if (!budget) throw new FaultlineError("invalid_input", "Pass allow_billing: true to run one.");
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

export function billOf(reads: (BilledRead & { label: string })[]): Billed | undefined {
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
