import {
  attempt,
  type Call,
  type Failure,
  FaultlineError,
  paginate,
  type TimeRange,
} from "@faultline-mcp/core";
import { SECOND, sleep } from "@faultline-mcp/core/internal";
import { maxBy } from "es-toolkit";
import * as z from "zod";
import type { XrayClient } from "./service.ts";

const FIRST_POLL_MS = 100;
const LONGEST_POLL_MS = 2 * SECOND;

const documentList = z.array(z.object({ Document: z.string() })).default([]);

const batchReply = z.object({
  Traces: z.array(z.object({ Segments: documentList, LimitExceeded: z.boolean().optional() })),
});

const destinationReply = z.object({ Destination: z.string() });
const retrievalReply = z.object({ RetrievalToken: z.string() });

const retrievedPage = z.object({
  RetrievalStatus: z.string(),
  Traces: z.array(z.object({ Spans: documentList })).default([]),
  NextToken: z.string().optional(),
});

const summariesPage = z.object({
  TraceSummaries: z.array(z.object({ Id: z.string(), Duration: z.number().default(0) })),
});

export interface StoredTrace {
  /** Each segment as JSON text. There are none when the trace was not found. */
  documents: string[];
  /** X-Ray dropped segments, because the trace passed its size limit. */
  isCut?: boolean;
  /** The range in which Transaction Search was asked for it. */
  searched?: TimeRange;
  /** Why it is unknown whether the account uses Transaction Search. */
  destinationFailure?: Failure;
}

/** Looks in X-Ray's own store, and then in Transaction Search if the account sends spans there. */
export async function readTrace(
  client: XrayClient,
  call: Call,
  id: string,
  range: TimeRange,
): Promise<StoredTrace> {
  const stored = await attempt(() => readStored(client, call, id));
  if (stored.ok && stored.value.documents.length > 0) return stored.value;
  const failure = stored.ok
    ? undefined
    : new FaultlineError(stored.failure.kind, stored.failure.message);
  // An account with Transaction Search may refuse the first request, or not allow it.
  if (failure && failure.kind !== "invalid_input" && failure.kind !== "denied") throw failure;
  const destination = await attempt(() =>
    client.send(call, "GetTraceSegmentDestination", {}, destinationReply),
  );
  if (destination.ok && destination.value.Destination === "CloudWatchLogs") {
    return { documents: await retrieve(client, call, id, range), searched: range };
  }
  if (failure) throw failure;
  return { documents: [], destinationFailure: destination.ok ? undefined : destination.failure };
}

async function readStored(client: XrayClient, call: Call, id: string): Promise<StoredTrace> {
  const reply = await client.send(call, "BatchGetTraces", { TraceIds: [id] }, batchReply);
  const [trace] = reply.Traces;
  return {
    documents: trace?.Segments.map(({ Document }) => Document) ?? [],
    isCut: trace?.LimitExceeded,
  };
}

async function retrieve(
  client: XrayClient,
  call: Call,
  id: string,
  { start, end }: TimeRange,
): Promise<string[]> {
  const request = { TraceIds: [id], StartTime: new Date(start), EndTime: new Date(end) };
  const retrieval = await client.send(call, "StartTraceRetrieval", request, retrievalReply);
  const pages = paginate(client.source, async (NextToken) => {
    const page = await whenRetrieved(client, call, { ...retrieval, NextToken });
    return { spans: page.Traces.flatMap(({ Spans }) => Spans), next: page.NextToken };
  });
  const documents: string[] = [];
  for await (const { spans } of pages) documents.push(...spans.map(({ Document }) => Document));
  return documents;
}

/** A retrieval's list is empty until it is complete, which must not be read as "no such trace". */
async function whenRetrieved(
  client: XrayClient,
  call: Call,
  request: object,
): Promise<z.infer<typeof retrievedPage>> {
  const input = { ...request, TraceFormat: "XRAY" };
  for (let waitMs = FIRST_POLL_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_POLL_MS)) {
    const page = await client.send(call, "ListRetrievedTraces", input, retrievedPage);
    const status = page.RetrievalStatus;
    if (status === "COMPLETE") return page;
    if (status !== "SCHEDULED" && status !== "RUNNING") {
      throw new FaultlineError(
        "upstream",
        `${client.source}: the retrieval from Transaction Search ended as ${status}. ` +
          "Try again, and check that these credentials may query the log group aws/spans.",
      );
    }
    await sleep(waitMs, call.signal);
  }
}

/** The longest trace that a filter finds. It reads one page, since each trace scanned is billed. */
export async function findTrace(
  client: XrayClient,
  call: Call,
  filter: string,
  { start, end }: TimeRange,
): Promise<string | undefined> {
  const input = { StartTime: new Date(start), EndTime: new Date(end), FilterExpression: filter };
  const { TraceSummaries } = await client.send(call, "GetTraceSummaries", input, summariesPage);
  return maxBy(TraceSummaries, ({ Duration }) => Duration)?.Id;
}
