import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { langfuseServer } from "./server.ts";

export type { LangfuseModel } from "./client/models.ts";
export type { LangfusePromptSummary } from "./client/prompts.ts";
export type { LangfuseCatalog } from "./lists/paging.ts";
export type { LangfuseComparison } from "./tools/compare-langfuse-traces.ts";
export type { LangfuseCostAnalysis } from "./tools/get-cost-analysis.ts";
export type { LangfuseDailyMetrics } from "./tools/get-daily-metrics.ts";
export type { LangfuseHealth } from "./tools/get-health-status.ts";
export type { LangfuseSession } from "./tools/get-langfuse-session.ts";
export type { LangfuseMetrics } from "./tools/get-metrics.ts";
export type { LangfuseObservationDetail } from "./tools/get-observation-detail.ts";
export type { LangfuseObservationList, LangfuseObservationRow } from "./tools/get-observations.ts";
export type { LangfusePromptDetail } from "./tools/get-prompt-detail.ts";
export type { LangfuseTraceDetail } from "./tools/get-trace-detail.ts";
export type { LangfuseTraceField } from "./tools/get-trace-field.ts";
export type { LangfuseTraceList, LangfuseTraceRow } from "./tools/get-traces.ts";
export type { LangfuseProjectList } from "./tools/list-projects.ts";
export type { LangfuseOverview } from "./tools/project-overview.ts";
export type { LangfuseContentSearch } from "./tools/search-trace-content.ts";
export type { LangfuseErrorSummary } from "./tools/summarize-langfuse-errors.ts";
export type { LangfuseExpensiveTraces } from "./tools/top-expensive-traces.ts";
export type { LangfuseUsageByModel } from "./tools/usage-by-model.ts";
export type { LangfuseUsageByService } from "./tools/usage-by-service.ts";

export { langfuseServer };

export function createLangfuse(
  options?: LibraryOptions<typeof langfuseServer>,
): Library<typeof langfuseServer> {
  return createLibrary(langfuseServer, options);
}
