import { FaultlineError, paginate } from "@faultline-mcp/core";
import { toFailure } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { nameInArn, summaryFields } from "./executions.ts";
import { listExpressExecutions } from "./express-listing.ts";
import { text } from "./fields.ts";
import { isExpressRefusal } from "./machines.ts";
import { type Connection, PAGE_SIZE } from "./service.ts";
import {
  type ExecutionListing,
  type ExecutionQuery,
  type ExecutionSummary,
  indexOfPosition,
  lastActive,
  positionOf,
} from "./summary.ts";

const summary = z.object({ executionArn: z.string(), ...summaryFields }).transform(
  ({ executionArn: arn, name, status, ...rest }): ExecutionSummary => ({
    name: name ?? nameInArn(arn),
    arn,
    status: status ?? "UNKNOWN",
    ...rest,
  }),
);

const listReply = z.object({ executions: z.array(summary), nextToken: text });

/** The executions of a state machine, Standard or Express, or a Map Run's children. Newest first. */
export async function listExecutions(
  connection: Connection,
  query: ExecutionQuery,
): Promise<ExecutionListing> {
  const listing: ExecutionListing = { executions: [], olderRunning: 0 };
  try {
    await collect(connection, query, listing);
    return listing;
  } catch (error) {
    if (isExpressRefusal(error)) return listExpressExecutions(connection, query);
    if (listing.executions.length === 0 || !(error instanceof FaultlineError)) throw error;
    return { ...listing, failure: toFailure(error) };
  }
}

async function collect(
  connection: Connection,
  query: ExecutionQuery,
  listing: ExecutionListing,
): Promise<void> {
  const { since = Number.NEGATIVE_INFINITY, limit, status } = query;
  const isOld = (execution: ExecutionSummary): boolean => (lastActive(execution) ?? since) < since;
  let skipTo = query.from?.key ? query.from : undefined;
  for await (const page of pagesOf(connection, query)) {
    const start = skipTo ? indexOfPosition(page.executions, skipTo) : 0;
    if (start < 0) continue;
    skipTo = undefined;
    for (const execution of page.executions.slice(start)) {
      if (isOld(execution)) {
        listing.olderRunning += Number(execution.status === "RUNNING");
      } else if (listing.executions.length < limit) {
        listing.executions.push(execution);
      } else {
        listing.next = positionOf(execution, page.token);
        return;
      }
    }
    // The order is by stop time, so only an old end shows that all the rest are old too.
    const last = page.executions.at(-1);
    const isPastWindow = last && isOld(last) && (last.status !== "RUNNING" || status === "RUNNING");
    listing.next = page.next && !isPastWindow ? { token: page.next } : undefined;
    if (isPastWindow) return;
  }
}

function pagesOf(
  { sfn, call }: Connection,
  { arn, status, from }: ExecutionQuery,
): AsyncGenerator<{ executions: ExecutionSummary[]; token?: string; next?: string }, void> {
  const owner = arn.includes(":mapRun:") ? { mapRunArn: arn } : { stateMachineArn: arn };
  return paginate(
    sfn.source,
    async (token) => {
      const input = { ...owner, statusFilter: status, maxResults: PAGE_SIZE, nextToken: token };
      const reply = await sfn.send(call, "ListExecutions", input, listReply);
      // An emulator may ignore the filter. A child that waits for a redrive keeps its old status.
      const executions = reply.executions.filter(
        (execution) => !status || status === "PENDING_REDRIVE" || execution.status === status,
      );
      return { executions, token, next: reply.nextToken };
    },
    from?.token,
  );
}
