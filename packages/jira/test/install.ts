import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident(
      "a ticket's key",
      "get_jira_ticket",
      (issue_key) => ({ issue_key }),
      "nightly-0412",
    ),
  ],
  typedUse: ["createJira", "().getJiraTicket({ issue_key: $ })"],
};
