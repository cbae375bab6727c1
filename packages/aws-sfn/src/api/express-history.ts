import { logEventPages, readNewestEvents } from "@faultline-mcp/aws";
import { literalPattern } from "@faultline-mcp/aws/internal";
import { type Call, code, countOf, FaultlineError } from "@faultline-mcp/core";
import { DAY, isRecord, toError } from "@faultline-mcp/core/internal";
import type { RecordedEvent } from "./executions.ts";
import {
  type ExpressLog,
  type ExpressRecord,
  LONGEST_EXPRESS_MS,
  recordIn,
} from "./express-log.ts";
import type { ExecutionRef } from "./names.ts";

/** As long as AWS keeps a Standard execution. */
const DAYS_SEARCHED = 90;

/** One execution's records in the order of their ids, each once. */
export async function readExpressRecords(
  log: ExpressLog,
  call: Call,
  { arn, startedAt }: ExecutionRef,
): Promise<ExpressRecord[]> {
  const time = startedAt ?? (await findTime(log, call, arn));
  const range = { start: Math.max(0, time - LONGEST_EXPRESS_MS), end: time + LONGEST_EXPRESS_MS };
  const query = { group: log.group, range, filterPattern: literalPattern(arn) };
  const records = new Map<number | string, ExpressRecord>();
  for await (const { events } of logEventPages(log.logs, call, query)) {
    for (const event of events) {
      const record = recordIn(event);
      if (record?.execution_arn === arn) records.set(record.id ?? event.id, record);
    }
  }
  if (records.size === 0) throw notLogged(log, arn, "around its start");
  return [...records.values()].sort((a, b) => (a.id ?? 0) - (b.id ?? 0));
}

/** An Express ARN holds no time, so the log is searched backwards for any record of it. */
async function findTime(log: ExpressLog, call: Call, arn: string): Promise<number> {
  const { events, failure } = await readNewestEvents(log.logs, call, {
    group: log.group,
    range: { start: call.startedAt - DAYS_SEARCHED * DAY, end: call.startedAt },
    filterPattern: literalPattern(arn),
    wanted: 1,
    keep: (event) => recordIn(event)?.execution_arn === arn,
  });
  if (events[0]) return events[0].timestamp;
  if (failure) throw toError(failure);
  throw notLogged(log, arn, `in the last ${DAYS_SEARCHED} days`);
}

function notLogged({ logs, note }: ExpressLog, arn: string, when: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `${logs.source} has no record of ${code(arn)} ${when}. ${note} Logs can lag, and expire.`,
  );
}

/** What one execution's records lack although the log's settings ask for it. */
export function lossesIn(records: ExpressRecord[], log: ExpressLog): string | undefined {
  const cut = records.filter(({ details }) =>
    Object.values(details).some((value) => isRecord(value) && value.truncated === true),
  );
  const missing = log.hasAllEvents ? (records.at(-1)?.id ?? 0) - records.length : 0;
  const sentences = [
    cut.length > 0 &&
      `CloudWatch Logs cut the payload of ${countOf(cut.length, "event")}, first in event ${cut[0]?.id}.`,
    missing > 0 && `The log lacks ${countOf(missing, "event")}, so a state may be misplaced.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A record in the shape that GetExecutionHistory sends. */
export function eventFrom(record: ExpressRecord): RecordedEvent {
  const { id, previous_event_id: previousEventId, type, time: timestamp, details } = record;
  const subject = /State(?:Entered|Exited)$/.exec(type)?.[0] ?? type;
  const key = `${subject.charAt(0).toLowerCase()}${subject.slice(1)}EventDetails`;
  return { id, previousEventId, type, timestamp, [key]: details };
}
