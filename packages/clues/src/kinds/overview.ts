import type { ClueKindDefinition } from "./clue.ts";
import { isOnlyComplaint } from "./query-words.ts";

/** A question about nothing in particular, such as "what is broken?". */
export interface OverviewClue {
  kind: "overview";
}

export const overviewKind: ClueKindDefinition<OverviewClue> = {
  kind: "overview",
  describe: () => "whatever is alarming",
  followedBy: () => "@faultline-mcp/aws-metrics",
  impliedByQuery: (query, found) =>
    found.length === 0 && isOnlyComplaint(query) ? [{ kind: "overview" }] : [],
};
