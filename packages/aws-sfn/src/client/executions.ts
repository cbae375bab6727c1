import { paginate } from "@faultline-mcp/core";
import * as z from "zod";
import { type Connection, includedData, PAGE_SIZE } from "./connection.ts";
import { count, epochMs, isoTime, lenient, payload, text } from "./fields.ts";
import { parseExecutionArn } from "./names.ts";

export const summaryFields = {
  name: text,
  status: text,
  startDate: isoTime,
  stopDate: isoTime,
  redriveCount: count,
  redriveDate: isoTime,
};

const executionReply = z.object({
  ...summaryFields,
  stateMachineArn: text,
  stateMachineVersionArn: text,
  mapRunArn: text,
  input: payload,
  output: payload,
  error: payload,
  cause: payload,
  redriveStatus: text,
  redriveStatusReason: text,
});

/** Under AWS's field names, with times in ISO 8601. */
export type Execution = Partial<z.output<typeof executionReply>> & {
  name: string;
  arn: string;
  status: string;
};

export async function describeExecution(
  { sfn, call }: Connection,
  arn: string,
  withData: boolean,
): Promise<Execution> {
  const reply = await sfn.send(
    call,
    "DescribeExecution",
    { executionArn: arn, ...includedData(withData) },
    executionReply,
  );
  return { ...reply, name: reply.name ?? nameInArn(arn), arn, status: reply.status ?? "UNKNOWN" };
}

export function nameInArn(arn: string): string {
  return parseExecutionArn(arn)?.name ?? arn;
}

const recordedEvent = z.looseObject({
  id: count,
  previousEventId: count,
  type: z.string().catch("Unknown"),
  timestamp: epochMs,
});

/** An event as GetExecutionHistory sends it, with its `…EventDetails`, and its time in epoch ms. */
export type RecordedEvent = z.output<typeof recordedEvent>;

const historyReply = z.object({ events: z.array(recordedEvent), nextToken: text });

/** A history in pages, oldest first, for a reader that keeps only a part of each event. */
export function historyPages(
  { sfn, call }: Connection,
  arn: string,
  withData: boolean,
): AsyncGenerator<{ events: RecordedEvent[]; next?: string }, void> {
  return paginate(sfn.source, async (nextToken) => {
    const input = {
      executionArn: arn,
      maxResults: PAGE_SIZE,
      nextToken,
      ...(!withData && { includeExecutionData: false }),
    };
    const reply = await sfn.send(call, "GetExecutionHistory", input, historyReply);
    return { events: reply.events, next: reply.nextToken };
  });
}

const mapRunCounts = lenient(
  z.object({
    total: count,
    succeeded: count,
    failed: count,
    timedOut: count,
    aborted: count,
    running: count,
    pending: count,
  }),
);

const mapRunReply = z.object({
  /** The execution that started it. */
  executionArn: text,
  status: text,
  toleratedFailureCount: count,
  toleratedFailurePercentage: lenient(z.number()),
  itemCounts: mapRunCounts,
  executionCounts: mapRunCounts,
});

export type MapRun = z.output<typeof mapRunReply>;

export function describeMapRun({ sfn, call }: Connection, arn: string): Promise<MapRun> {
  return sfn.send(call, "DescribeMapRun", { mapRunArn: arn }, mapRunReply);
}
