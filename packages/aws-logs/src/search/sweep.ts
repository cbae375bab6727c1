// A search of more groups than the quota lets one call be sure of: the likeliest go first.
import type { LogGroupRef } from "@faultline-mcp/aws";
import { logGroupLabel } from "@faultline-mcp/aws/internal";
import type { Call } from "@faultline-mcp/core";
import { mapConcurrently, SECOND, withDeadline } from "@faultline-mcp/core/internal";
import { sortBy } from "es-toolkit";

/** A part of the groups, by their places in line. It includes `from`, and not `to`. */
export interface GroupSpan {
  from?: string;
  to?: string;
}

const READ_AT_ONCE = 8;
/** Kept for completing the records that were found. */
const RESERVE_MS = SECOND;
/** A group that took longer is reported as unfinished, since it would hold up the next page too. */
const SLOW_MS = 5 * SECOND;

/** Groups of infrastructure and deployment tools, which are large or many, and seldom have a request's id. */
const UNLIKELY =
  /^\/aws\/(?!lambda\/|ecs\/|states\/|vendedlogs\/|api-?gateway\/|appsync\/|apprunner\/|batch\/)|flow-?logs?|cloudtrail|\/performance$|^RDSOSMetrics$|LogRetention|CustomResource|BucketDeployment/i;
const STAGING = /(?<![a-z])(?:dev|test|staging|sandbox|qa)(?![a-z])/i;

/** Made from the name alone, so that the order holds from one page to the next. */
export function placeInLine(group: LogGroupRef): string {
  const rank = UNLIKELY.test(group.name) ? 2 : Number(STAGING.test(group.name));
  return `${rank}${logGroupLabel(group)}`;
}

export function groupsIn(groups: LogGroupRef[], { from = "", to }: GroupSpan): LogGroupRef[] {
  return sortBy(groups, [placeInLine]).filter((group) => {
    const place = placeInLine(group);
    return place >= from && (to === undefined || place < to);
  });
}

/** Reads groups in order while there is time. The result lacks the last ones if time ran out. */
export async function sweep<Read extends { failure?: unknown }>(
  call: Call,
  groups: LogGroupRef[],
  read: (group: LogGroupRef, call: Call) => Promise<Read>,
): Promise<Read[]> {
  const timeoutMs = Math.max(call.remainingMs() - RESERVE_MS, call.remainingMs() * 0.8);
  const reads = await withDeadline({ signal: call.signal, timeoutMs }, (limited) =>
    mapConcurrently(groups, READ_AT_ONCE, async (group) => {
      if (limited.signal.aborted) return undefined;
      const began = performance.now();
      const result = await read(group, limited);
      const wasCut = limited.signal.aborted && result.failure !== undefined;
      return { result, isLeft: wasCut && performance.now() - began < SLOW_MS };
    }),
  );
  const firstLeft = reads.findIndex((each) => !each || each.isLeft);
  const kept = firstLeft < 0 ? reads : reads.slice(0, Math.max(1, firstLeft));
  return kept.flatMap((each) => each?.result ?? []);
}
