import { defineServer } from "@faultline-mcp/core";
import { traceInLink } from "./client/references.ts";
import { Langfuse } from "./service.ts";
import { langfuseSettings } from "./settings.ts";
import { compareLangfuseTraces } from "./tools/compare-langfuse-traces.ts";
import { getCostAnalysis } from "./tools/get-cost-analysis.ts";
import { getDailyMetrics } from "./tools/get-daily-metrics.ts";
import { getHealthStatus } from "./tools/get-health-status.ts";
import { getLangfuseSession } from "./tools/get-langfuse-session.ts";
import { getMetrics } from "./tools/get-metrics.ts";
import { getModelDetail } from "./tools/get-model-detail.ts";
import { getObservationDetail } from "./tools/get-observation-detail.ts";
import { getObservations } from "./tools/get-observations.ts";
import { getProjects } from "./tools/get-projects.ts";
import { getPromptDetail } from "./tools/get-prompt-detail.ts";
import { getTraceDetail } from "./tools/get-trace-detail.ts";
import { getTraceField } from "./tools/get-trace-field.ts";
import { getTraces } from "./tools/get-traces.ts";
import { listModels } from "./tools/list-models.ts";
import { listProjects } from "./tools/list-projects.ts";
import { listPrompts } from "./tools/list-prompts.ts";
import { projectOverview } from "./tools/project-overview.ts";
import { searchTraceContent } from "./tools/search-trace-content.ts";
import { summarizeLangfuseErrors } from "./tools/summarize-langfuse-errors.ts";
import { topExpensiveTraces } from "./tools/top-expensive-traces.ts";
import { usageByModel } from "./tools/usage-by-model.ts";
import { usageByService } from "./tools/usage-by-service.ts";

export const langfuseServer = defineServer({
  name: "langfuse",
  instructions:
    "For Langfuse, give get_trace_detail a trace's id or link. With none in hand, start with " +
    "summarize_langfuse_errors; for spending, get_cost_analysis.",
  settings: langfuseSettings,
  requires: ["langfusePublicKey", "langfuseSecretKey"],
  tools: [
    summarizeLangfuseErrors,
    getTraceDetail,
    getObservationDetail,
    searchTraceContent,
    getTraceField,
    compareLangfuseTraces,
    getLangfuseSession,
    getTraces,
    getObservations,
    projectOverview,
    usageByModel,
    usageByService,
    topExpensiveTraces,
    getMetrics,
    getCostAnalysis,
    getDailyMetrics,
    listPrompts,
    getPromptDetail,
    listModels,
    getModelDetail,
    listProjects,
    getProjects,
    getHealthStatus,
  ],
  startWith: ["summarize_langfuse_errors", "get_trace_detail"],
  cluesInLink(url, { langfuseBaseUrl }) {
    const id = url.host === new URL(langfuseBaseUrl).host && traceInLink(url);
    return id ? [{ kind: "trace", id, vendor: "langfuse" }] : [];
  },
  connect: (settings) => new Langfuse(settings),
  async check(context) {
    const { api } = context.service;
    const [{ name }, generation] = await Promise.all([
      api.project(context),
      api.generation(context),
    ]);
    return `Reached ${name} at ${api.host} (${generation} API).`;
  },
});
