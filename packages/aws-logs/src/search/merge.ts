import {
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  readNewestEvents,
  type ScanBudget,
} from "@faultline-mcp/aws";
import {
  compareNewestFirst,
  isInfrequentAccessRefusal,
  literalPattern,
  logGroupLabel,
  missingGroupMessage,
} from "@faultline-mcp/aws/internal";
import { type Call, type Failure, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { type Billed, type BilledRead, billOf, readNewestByQuery } from "./billed.ts";
import type { Resume } from "./cursor.ts";

export interface Search {
  groups: LogGroupRef[];
  range: TimeRange;
  resume?: Resume;
  text?: string;
  filterPattern?: string;
  streamPrefix?: string;
  limit: number;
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
  failed: FailedGroup[];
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
  const reads = await Promise.all(
    search.groups.map(async (group) => {
      const read = await readGroup(logs, call, group, {
        ...search,
        range: { ...search.range, end },
      });
      call.progress(`Searched ${++finished} of ${search.groups.length} log groups`);
      return read;
    }),
  );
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
    searched: usable.map(({ label }) => label),
    failed,
    billed: billOf(reads),
  };
}

async function readGroup(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
  { range, resume, text, filterPattern, streamPrefix, limit, budget }: Search,
): Promise<GroupRead> {
  const label = logGroupLabel(group);
  const keep = (event: LogEvent): boolean =>
    event.message.includes(text ?? "") &&
    (resume?.id === undefined || compareNewestFirst(event, resume) >= 0);
  // One more shows whether there is a next page, and where it starts.
  const query = { group, range, streamPrefix, wanted: limit + 1, keep };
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
): Omit<Merged, "searched" | "failed"> {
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
  const reasons = groupBy(failed, ({ message }) => message).map((alike) => {
    const groups = alike.map(({ log_group }) => log_group);
    return `Could not read ${groups.join(", ")}. ${alike[0].message}`;
  });
  return new FaultlineError(failed[0]?.kind ?? "upstream", reasons.join("\n"));
}
