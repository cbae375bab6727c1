import {
  attempt,
  code,
  defineTool,
  type Failure,
  failed,
  paragraph,
  type ToolContext,
} from "@faultline-mcp/core";
import * as z from "zod";
import type { Generation } from "../client/model.ts";
import type { Langfuse } from "../service.ts";

export interface LangfuseHealth {
  status: string;
  version: string;
  host: string;
  /** Langfuse reports its health to anyone, so the keys are tried apart. */
  project_name?: string;
  api?: Generation;
  failure?: Failure;
}

const healthReply = z.object({ status: z.string(), version: z.string() });

export const getHealthStatus = defineTool({
  name: "get_health_status",
  description: "Langfuse: whether it is up and the keys work, and its version.",
  effect: "read",
  input: {},

  async run(_args, context: ToolContext<Langfuse>): Promise<LangfuseHealth> {
    const { api } = context.service;
    const [health, access] = await Promise.all([
      api.connection.get(context, "/health", {}, healthReply),
      attempt(async () => ({
        project_name: (await api.project(context)).name,
        api: await api.generation(context),
      })),
    ]);
    return {
      ...health,
      host: api.host,
      ...(access.ok ? access.value : { failure: access.failure }),
    };
  },

  render: ({ status, version, host, project_name = "", api, failure }) => [
    paragraph(`Langfuse ${version} at ${host} reports ${code(status)}.`),
    failure
      ? failed("the project", failure)
      : paragraph(`The keys read ${code(project_name)} through the ${api} API.`),
  ],
});
