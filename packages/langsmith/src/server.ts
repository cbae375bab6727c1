import { defineServer } from "@faultline-mcp/core";
import { LangSmith } from "./service.ts";
import { langSmithSettings } from "./settings.ts";
import { compareLangSmithRuns } from "./tools/compare-langsmith-runs.ts";
import { getLangSmithRunDetails } from "./tools/get-langsmith-run-details.ts";
import { getLangSmithThread } from "./tools/get-langsmith-thread.ts";
import { getRunField } from "./tools/get-run-field.ts";
import { listLangSmithProjects } from "./tools/list-langsmith-projects.ts";
import { listLangSmithRuns } from "./tools/list-langsmith-runs.ts";
import { searchLangSmithRuns } from "./tools/search-langsmith-runs.ts";
import { searchRunContent } from "./tools/search-run-content.ts";
import { summarizeLangSmithErrors } from "./tools/summarize-langsmith-errors.ts";

export const langSmithServer = defineServer({
  name: "langsmith",
  instructions:
    "For LangSmith, give get_langsmith_run_details a run's id or link: it names the failing step. " +
    "With no run in hand, start with summarize_langsmith_errors.",
  settings: langSmithSettings,
  enabledBy: ["langsmithApiKey", "langsmithProfiles"],
  carriedArguments: ["environment"],
  tools: [
    getLangSmithRunDetails,
    summarizeLangSmithErrors,
    listLangSmithProjects,
    listLangSmithRuns,
    searchLangSmithRuns,
    searchRunContent,
    getRunField,
    compareLangSmithRuns,
    getLangSmithThread,
  ],
  startWith: ["get_langsmith_run_details", "summarize_langsmith_errors"],
  connect: (settings) => new LangSmith(settings),
  async check(context) {
    const reached = context.service.profiles.all.map(async ({ name }) => {
      const { api } = context.service.environment(name);
      await api.projects.list(context, { limit: 1 });
      return `${api.host} (${name})`;
    });
    return `Reached ${(await Promise.all(reached)).join(", ")}.`;
  },
});
