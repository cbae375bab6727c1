import type { StandIn } from "../stand-in.ts";
import { queryReply } from "./json-protocol.ts";

/** Makes a stand-in say which managed policies each role has, by ARN, until it is reset. */
export function serveRolePolicies(standIn: StandIn, policies: Record<string, string[]>): void {
  const action = "ListAttachedRolePolicies";
  standIn.inject(
    ({ body }) => {
      const arns = policies[new URLSearchParams(body).get("RoleName") ?? ""] ?? [];
      const members = arns.map((arn) => `<member><PolicyArn>${arn}</PolicyArn></member>`);
      return queryReply(action, `<AttachedPolicies>${members.join("")}</AttachedPolicies>`);
    },
    { when: ({ body }) => new URLSearchParams(body).get("Action") === action },
  );
}
