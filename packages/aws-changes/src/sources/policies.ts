// Ties an edit of a managed policy to the roles that have it, which CloudTrail's event does not.
import { attempt, type Failure } from "@faultline-mcp/core";
import { uniq } from "es-toolkit";
import * as z from "zod";
import { iam } from "../client/services.ts";
import type { TrailEvent } from "../client/trail-event.ts";
import type { Resource } from "../resource.ts";
import type { Search } from "./source.ts";

interface PolicyEdits {
  /** The edits of policies that the roles have now. */
  events: TrailEvent[];
  /** The policies that were edited, where IAM did not say whether the roles have them. */
  untied: string[];
  failure?: Failure;
}

/** Far more than a role may have, so one page holds them all. */
const MOST_POLICIES = 1000;

const reply = z.object({ AttachedPolicies: z.array(z.object({ PolicyArn: z.string() })) });

/** IAM is asked only if some policy was edited. */
export async function findPolicyEdits(
  { aws, call, target }: Search,
  events: TrailEvent[],
  roles: Resource[],
): Promise<PolicyEdits> {
  const edits = events.filter(
    ({ effect, change }) =>
      effect === "change" && /^(?:Create|SetDefault)PolicyVersion$/.test(change.action),
  );
  if (edits.length === 0 || roles.length === 0) return { events: [], untied: [] };
  const client = await aws.client(iam, target);
  const readings = await Promise.all(
    roles.map(({ name }) => {
      const input = { RoleName: name, MaxItems: MOST_POLICIES };
      return attempt(() => client.send(call, "ListAttachedRolePolicies", input, reply));
    }),
  );
  const attached = readings.flatMap((reading) =>
    reading.ok ? reading.value.AttachedPolicies : [],
  );
  const isAttached = ({ change }: TrailEvent): boolean =>
    attached.some(({ PolicyArn }) => PolicyArn === change.resource.arn);
  const [failure] = readings.flatMap((reading) => (reading.ok ? [] : reading.failure));
  const untied = failure ? edits.filter((edit) => !isAttached(edit)) : [];
  return {
    events: edits.filter(isAttached),
    untied: uniq(untied.map(({ change }) => change.resource.name)),
    failure,
  };
}
