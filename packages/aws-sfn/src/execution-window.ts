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
  type Failure,
  formatDuration,
  formatTime,
  paragraph,
  partial,
  referenceInput,
} from "@faultline-mcp/core";
import {
  cursorArgument,
  defineCursor,
  HOUR,
  resolveWindow,
  SECOND,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Connection } from "./client/connection.ts";
import {
  type ExecutionSummary,
  listExecutions,
  type Position,
  positionOf,
  STATUSES,
} from "./client/listing.ts";

const DEFAULT_HOURS = 168;

export const DEFAULT_WINDOW = { defaultSpanMs: DEFAULT_HOURS * HOUR };

export const hoursBackInput = z.number().min(0).default(DEFAULT_HOURS);

export const machineInput = referenceInput.min(1).describe("Name, ARN or console link.");

/** The arguments that choose executions, for a list and for a search. */
export const windowInput = {
  state_machine_arn: machineInput,
  status_filter: z.enum(STATUSES).optional(),
  hours_back: hoursBackInput,
  cursor: cursorArgument,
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
  const { start } = resolveWindow(connection.call, args, DEFAULT_WINDOW);
  const since = Math.floor(start / SECOND) * SECOND;
  const query = { arn, status: args.status_filter, since, limit: args.max_results };
  const listing = await listExecutions(connection, { ...query, from: startingPosition(args) });
  const window = {
    state_machine_arn: arn,
    ...connection.sfn.target,
    since: formatTime(since),
    older_running: listing.olderRunning || undefined,
    note: listing.note,
    partial: listing.failure,
    next_cursor: listing.next && executionCursor.encode(listing.next),
  };
  return { executions: listing.executions, window };
}

const executionCursor = defineCursor({
  token: z.string().optional(),
  key: z.string().optional(),
  time: z.number().optional(),
});

function startingPosition({ cursor }: Arguments): Position | undefined {
  return cursor ? executionCursor.decode(cursor) : undefined;
}

/** This call again, starting at one of its executions. */
export function resumeAt(execution: ExecutionSummary, args: Arguments): Continuation {
  return again({
    cursor: executionCursor.encode(positionOf(execution, startingPosition(args)?.token)),
  });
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

export function formatRunTime({ startDate, stopDate }: ExecutionSummary): string | undefined {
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
