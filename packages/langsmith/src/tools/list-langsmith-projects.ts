import { code, countOf, defineTool, paragraph, type ToolContext, table } from "@faultline-mcp/core";
import { continueByOffset, limitArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { renderOrigin, sharedInput } from "../backend.ts";
import type { Project } from "../client/projects.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithProjectList extends LangSmithOrigin {
  projects: Omit<Project, "tenant_id">[];
  /** How many are on this page. */
  count: number;
  default_project: string;
  host: string;
  next_offset: number | null;
}

export const listLangSmithProjects = defineTool({
  name: "list_langsmith_projects",
  description: "LangSmith: list the tracing projects. Use it to find a project's name.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    limit: limitArgument({ byDefault: 100, max: 10_000 }),
    name_contains: z.string().optional(),
    offset: sharedInput.offset,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithProjectList> {
    const { limit, offset, name_contains: nameContains } = args;
    const environment = context.service.environment(args.environment);
    const { api, defaultProject } = environment;
    const { projects, hasMore } = await api.projects.list(context, { limit, offset, nameContains });
    return {
      ...environment.origin(),
      projects: projects.map(({ tenant_id, ...project }) => project),
      count: projects.length,
      default_project: defaultProject,
      host: api.host,
      next_offset: hasMore ? offset + projects.length : null,
    };
  },

  render(list, { offset, name_contains }) {
    const isPage = offset > 0 || list.next_offset !== null;
    const some = isPage ? "A page of the projects" : countOf(list.count, "project");
    const none = `No ${offset > 0 ? "more " : ""}projects`;
    const named = name_contains ? ` with ${code(name_contains)} in the name` : "";
    return [
      renderOrigin(list),
      paragraph(
        `${list.count > 0 ? some : none}${named} at ${list.host}. ` +
          `A call without project_name uses ${code(list.default_project)}.`,
      ),
      table(list.projects, {
        noun: "projects",
        fenced: true,
        columns: {
          Name: ({ name }) => name,
          Id: ({ id }) => id,
          Created: ({ start_time }) => start_time?.slice(0, 10),
          "Experiment on dataset": ({ reference_dataset_id }) => reference_dataset_id,
          Description: ({ description }) => description,
        },
        ...continueByOffset(offset, list.next_offset),
      }),
    ];
  },
  found: ({ projects }) => projects,
});
