import { defineTool, paragraph, type ToolContext, table } from "@faultline-mcp/core";
import { continueByOffset } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { describeVersions, type LangfusePromptSummary, readPrompts } from "../client/prompts.ts";
import {
  catalogInput,
  catalogPage,
  describeFilters,
  describePage,
  type LangfuseCatalog,
  nameContains,
  pageStart,
} from "../lists/paging.ts";
import type { Langfuse } from "../service.ts";

export const listPrompts = defineTool({
  name: "list_prompts",
  description: "Langfuse: list prompts with their versions and labels.",
  effect: "read",
  input: { ...catalogInput, label: z.string().optional() },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseCatalog<LangfusePromptSummary>> {
    const all = await readPrompts(context, context.service.api);
    const { name: part, label } = args;
    const matching = all.filter(
      ({ name, labels }) => nameContains(name, part) && (!label || labels.includes(label)),
    );
    return catalogPage(matching, args);
  },

  render: ({ data, meta, next_offset }, args) => [
    paragraph(
      `${describePage("prompt", data.length, meta.totalItems, args)}` +
        `${describeFilters({ "a name containing": args.name, label: args.label })} in this project.`,
    ),
    table(data, {
      noun: "prompts",
      fenced: true,
      columns: {
        Name: (prompt) => prompt.name,
        Type: (prompt) => prompt.type,
        Versions: describeVersions,
        Labels: (prompt) => prompt.labels.join(", "),
        Tags: (prompt) => prompt.tags.join(", "),
        Updated: (prompt) => prompt.lastUpdatedAt,
      },
      ...continueByOffset(pageStart(args), next_offset),
    }),
  ],
  found: ({ data }) => data,
});
