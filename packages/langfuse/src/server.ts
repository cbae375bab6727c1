import { defineServer } from "@faultline-mcp/core";
import { metricTools } from "./metrics/tools.ts";
import { Langfuse } from "./service.ts";
import { langfuseSettings } from "./settings.ts";
import { getHealthStatus } from "./tools/get-health-status.ts";
import { getModelDetail } from "./tools/get-model-detail.ts";
import { getObservations } from "./tools/get-observations.ts";
import { getProjects } from "./tools/get-projects.ts";
import { getPromptDetail } from "./tools/get-prompt-detail.ts";
import { getTraces } from "./tools/get-traces.ts";
import { listModels } from "./tools/list-models.ts";
import { listProjects } from "./tools/list-projects.ts";
import { listPrompts } from "./tools/list-prompts.ts";
import { traceTools } from "./traces/tools.ts";

export const langfuseServer = defineServer({
  name: "langfuse",
  instructions:
    "For Langfuse, give get_trace_detail a trace's id or link. With none in hand, start with " +
    "summarize_langfuse_errors; for spending, get_cost_analysis.",
  settings: langfuseSettings,
  requires: ["langfusePublicKey", "langfuseSecretKey"],
  tools: [
    ...traceTools,
    getTraces,
    getObservations,
    ...metricTools,
    listPrompts,
    getPromptDetail,
    listModels,
    getModelDetail,
    listProjects,
    getProjects,
    getHealthStatus,
  ],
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
