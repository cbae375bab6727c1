import { type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  type ArgumentsOf,
  again,
  type Blocks,
  type Continuation,
  code,
  countOf,
  decodeCursor,
  encodeCursor,
  type Failure,
  formatDuration,
  formatTime,
  paragraph,
  partial,
} from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Connection, type ExecutionSummary, listExecutions } from "../api/index.ts";
import { type Position, positionOf, STATUSES } from "../api/summary.ts";

export const machineInput = z.string().min(1).describe("Name, ARN or console link.");

/** The arguments that choose executions, for a list and for a search. */
export const windowInput = {
  state_machine_arn: machineInput,
  status_filter: z.enum(STATUSES).optional(),
  hours_back: z.number().min(0).default(168),
  cursor: z.string().optional(),
  ...targetInput,
};

type Arguments = ArgumentsOf<typeof windowInput> & { max_results: number };

/** Where and when a list or a search looked, and what it left. */
export interface ExecutionWindow extends AwsTarget {
  state_machine_arn: string;
  since: string;
  /** How many were seen that started before `since` and still run. There may be more. */
  older_running?: number;
  /** For an Express state machine, what its log group can and cannot tell. */
  note?: string;
  /** Why the listing stopped early. */
  partial?: Failure;
  next_cursor?: string;
}

export async function listWindow(
  connection: Connection,
  arn: string,
  args: Arguments,
): Promise<{ executions: ExecutionSummary[]; window: ExecutionWindow }> {
  const now = connection.call.startedAt;
  const since = Math.max(0, Math.floor((now - args.hours_back * HOUR) / 1000) * 1000);
  const query = { arn, status: args.status_filter, since, limit: args.max_results };
  const listing = await listExecutions(connection, { ...query, from: startOf(args) });
  const window = {
    state_machine_arn: arn,
    ...connection.sfn.target,
    since: formatTime(since),
    older_running: listing.olderRunning || undefined,
    note: listing.note,
    partial: listing.failure,
    next_cursor: listing.next && cursorOf(listing.next),
  };
  return { executions: listing.executions, window };
}

const cursorFields = z.tuple([z.string(), z.string(), z.number().nullable()]);

function startOf({ cursor }: Arguments): Position | undefined {
  if (!cursor) return undefined;
  const [token, key, time] = decodeCursor(cursor, cursorFields);
  return { token: token || undefined, key: key || undefined, time: time ?? undefined };
}

function cursorOf({ token = "", key = "", time }: Position): string {
  return encodeCursor([token, key, time ?? null]);
}

/** This call again, starting at one of its executions. */
export function resumeAt(execution: ExecutionSummary, args: Arguments): Continuation {
  return again({ cursor: cursorOf(positionOf(execution, startOf(args)?.token)) });
}

/** ``of `arn` since 2025-03-04T12:00:00Z (us-east-1, default credentials)``. */
export function describeWindow(window: ExecutionWindow): string {
  return `of ${code(window.state_machine_arn)} since ${window.since} (${describeTarget(window)})`;
}

export function renderLimits({ note, older_running, partial: failure }: ExecutionWindow): Blocks {
  return [
    failure && partial(`The listing stopped early. ${failure.message}`),
    note && paragraph(note),
    older_running &&
      paragraph(
        `Still running from before then: at least ${countOf(older_running, "execution")}. Raise hours_back to see that far.`,
      ),
  ];
}

export function durationOf({ startDate, stopDate }: ExecutionSummary): string | undefined {
  if (!startDate || !stopDate) return undefined;
  return formatDuration(Math.max(0, Date.parse(stopDate) - Date.parse(startDate)));
}

/** The first failures, which a diagnosis can explain. */
export function failureClues(executions: readonly ExecutionSummary[]): Clue[] {
  return executions
    .filter(({ status }) => status === "FAILED" || status === "TIMED_OUT")
    .slice(0, 2)
    .map(({ arn }) => ({ kind: "execution", arn }));
}
