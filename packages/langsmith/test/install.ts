import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident("a LangSmith link", "get_langsmith_run_details", (link) => ({
      run_id: new URL(link).pathname.split("/").at(-1),
    })),
  ],
  typedUse: ["createLangSmith", "().getLangsmithRunDetails({ run_id: $ })"],
};
