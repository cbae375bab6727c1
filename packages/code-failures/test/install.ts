import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident(
      "a pasted stack trace",
      "search_past_bugs",
      (query) => ({ query }),
      "Attach UTC",
    ),
  ],
  typedUse: ["createCodeFailures", "().searchPastBugs({ query: $ })"],
};
