import { randomUUID } from "node:crypto";
import * as z from "zod";
import { type AwsCall, AwsRefusal, operation, PageTokens, refuse } from "../json-protocol.ts";
import { firstAt, type LogStore, type StoredGroup } from "../log-store.ts";
import type { Row } from "./expression.ts";
import { fieldsOf, formatValue } from "./fields.ts";
import { type CompiledQuery, compileQuery } from "./language.ts";
import { malformed } from "./tokens.ts";

const groupList = (shape: RegExp): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().regex(shape)).min(1).max(50).optional();
/** A time in milliseconds would be far beyond this. */
const seconds = z.int().min(0).max(1e11);

const startInput = z.strictObject({
  logGroupNames: groupList(/^[\w./#-]{1,512}$/),
  logGroupIdentifiers: groupList(/^[\w#+=/:,.@-]{1,2048}$/),
  startTime: seconds,
  endTime: seconds,
  queryString: z.string().min(1).max(10_000),
  queryLanguage: z.enum(["CWLI", "PPL", "SQL"]).default("CWLI"),
  limit: z.int().min(1).max(100_000).default(10_000),
});
const idInput = z.strictObject({ queryId: z.string().min(1).max(256) });
const resultsInput = idInput.extend({ nextToken: z.string().optional() });
const recordInput = z.strictObject({ logRecordPointer: z.string() });

type StartInput = z.output<typeof startInput>;

export interface StoredQuery {
  id: string;
  region: string;
  text: string;
  status: string;
  /** The statuses of the next polls. The last one stays. */
  upcoming: string[];
  rows: Row[];
  statistics: { recordsMatched: number; recordsScanned: number; bytesScanned: number };
}

const UNDER_WAY = ["Scheduled", "Running"];

/** Logs Insights. It evaluates CWLI; PPL and SQL return the plain events of their groups. */
export class Insights {
  /** What each poll of a new query answers. The last one stays. */
  statuses = ["Complete"];
  /** `ignored` is what emulators do: they run the query. */
  estimates: "given" | "refused" | "ignored" = "given";
  /** Bytes scanned for each byte of a message, to make a small group costly. */
  byteScale = 1;
  pageSize = 10_000;
  maxConcurrent = 100;
  /** Every query that was really run, and so billed. */
  readonly billed: StoredQuery[] = [];
  readonly #queries = new Map<string, StoredQuery>();
  readonly #tokens = new PageTokens<number>();
  readonly #store: LogStore;

  readonly operations = {
    StartQuery: operation(startInput, (input, call) => this.#start(input, call)),
    GetQueryResults: operation(resultsInput, ({ queryId }, call) => this.#results(queryId, call)),
    StopQuery: operation(idInput, ({ queryId }, call) => this.#stop(queryId, call)),
    GetLogRecord: operation(recordInput, (input, call) =>
      this.#record(input.logRecordPointer, call),
    ),
  };

  constructor(store: LogStore) {
    this.#store = store;
  }

  #start(input: StartInput, { region }: AwsCall): object {
    const { startTime, endTime, queryString: text } = input;
    if (endTime < startTime) refuse("End time cannot be less than Start time");
    const groups = groupNamesOf(input).map((name) => this.#store.find(name, region));
    const isExpired = ({ retentionInDays: days }: StoredGroup): boolean =>
      days !== undefined && endTime < Date.now() / 1000 - days * 86_400;
    if (groups.length > 0 && groups.every(isExpired)) {
      malformed(
        "Query's end date and time is either before the log groups creation time or exceeds the log groups log retention settings",
      );
    }
    const compiled = compileQuery(input.queryLanguage === "CWLI" ? text : "limit 10000");
    this.#admit(compiled, groups);
    const events = eventsOf(groups, input);
    const bytesScanned =
      this.byteScale * events.reduce((sum, row) => sum + String(row["@message"]).length, 0);
    const isFree = compiled.commands.includes("estimate") && this.estimates === "given";
    const { rows, matched } = isFree
      ? { rows: [{ "@estimatedBytesScanned": bytesScanned }], matched: 0 }
      : compiled.run(events);
    const query: StoredQuery = {
      id: randomUUID(),
      region,
      text,
      status: "Scheduled",
      upcoming: isFree ? ["Complete"] : [...this.statuses],
      rows: rows.slice(0, input.limit),
      statistics: isFree
        ? { recordsMatched: 0, recordsScanned: 0, bytesScanned: 0 }
        : { recordsMatched: matched, recordsScanned: events.length, bytesScanned },
    };
    this.#queries.set(query.id, query);
    if (!isFree) this.billed.push(query);
    return { queryId: query.id };
  }

  #admit({ commands }: CompiledQuery, groups: StoredGroup[]): void {
    if (commands.includes("estimate") && this.estimates === "refused") {
      malformed("unexpected symbol found estimate");
    }
    const isRestricted = groups.some(({ logGroupClass }) => logGroupClass !== "STANDARD");
    if (isRestricted && commands.includes("pattern")) {
      malformed("The pattern command is not supported for the Infrequent Access log class");
    }
    const running = this.billed.filter(({ status }) => UNDER_WAY.includes(status));
    if (running.length >= this.maxConcurrent) {
      throw new AwsRefusal(
        "LimitExceededException",
        `Account maximum query concurrency limit of [${this.maxConcurrent}] reached.`,
      );
    }
  }

  #results(id: string, call: AwsCall): object {
    const query = this.#find(id, call);
    query.status = query.upcoming.shift() ?? query.status;
    const { status, rows, statistics } = query;
    const share = { Complete: 1, Scheduled: 0 }[status] ?? 0.5;
    const found = rows.slice(0, Math.floor(rows.length * share));
    const start = this.#tokens.read(call) ?? 0;
    const end = start + this.pageSize;
    return {
      status,
      statistics: Object.fromEntries(
        Object.entries(statistics).map(([name, total]) => [name, Math.floor(total * share)]),
      ),
      results: found.slice(start, end).map(cellsOf),
      nextToken: end < found.length ? this.#tokens.issue(call, end) : undefined,
    };
  }

  #stop(id: string, call: AwsCall): object {
    const query = this.#find(id, call);
    if (!UNDER_WAY.includes(query.status)) refuse(`Query is already ended with ${query.status}`);
    Object.assign(query, { status: "Cancelled", upcoming: [] });
    return { success: true };
  }

  #record(pointer: string, { region }: AwsCall): object {
    const [arn = "", id] = Buffer.from(pointer, "base64").toString().split(" ");
    if (!arn.startsWith("arn:")) refuse("Invalid log record pointer");
    const group = this.#store.find(arn, region);
    const event = group.events.find(({ eventId }) => eventId === id) ?? refuse("Invalid pointer");
    const { "@ptr": _pointer, ...fields } = fieldsOf(group, event);
    const cells = cellsOf({ ...fields, "@timestamp": event.timestamp });
    return { logRecord: Object.fromEntries(cells.map(({ field, value }) => [field, value])) };
  }

  #find(id: string, { region }: AwsCall): StoredQuery {
    const query = this.#queries.get(id);
    if (query?.region === region) return query;
    throw new AwsRefusal("ResourceNotFoundException", "The specified query does not exist.");
  }
}

/** SQL names its groups in the query, and then the request must not. */
function groupNamesOf(input: StartInput): string[] {
  const { logGroupNames, logGroupIdentifiers, queryLanguage, queryString } = input;
  const inQuery = queryLanguage === "SQL" ? queryString.match(/(?<=FROM `)[^`]+/gi) : undefined;
  const [names, ...others] = [logGroupNames, logGroupIdentifiers, inQuery].filter(Boolean);
  if (queryLanguage === "SQL" && !inQuery) malformed("Expected a log group after FROM");
  return names && others.length === 0 ? names : refuse("Give the log groups in exactly one way.");
}

/** Newest first. All of the last second is included. */
function eventsOf(groups: StoredGroup[], { startTime, endTime }: StartInput): Row[] {
  const rows = groups.flatMap((group) =>
    group.events
      .slice(firstAt(group.events, startTime * 1000), firstAt(group.events, (endTime + 1) * 1000))
      .map((event) => fieldsOf(group, event)),
  );
  return rows.sort((a, b) => Number(b["@timestamp"]) - Number(a["@timestamp"]));
}

function cellsOf(row: Row): { field: string; value: string }[] {
  return Object.entries(row)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ field, value: formatValue(value) }));
}
