import { defineTool, paragraph, type ToolContext, table } from "@faultline-mcp/core";
import { continueByOffset } from "@faultline-mcp/core/internal";
import {
  defaultPrices,
  describeOrigin,
  describePrices,
  type LangfuseModel,
  readModels,
} from "../client/models.ts";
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

export const listModels = defineTool({
  name: "list_models",
  description: "Langfuse: list the model definitions and their prices.",
  effect: "read",
  input: catalogInput,

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseCatalog<LangfuseModel>> {
    const all = await readModels(context, context.service.api);
    return catalogPage(
      all.filter(({ modelName }) => nameContains(modelName, args.name)),
      args,
    );
  },

  render: ({ data, meta, next_offset }, args) => [
    paragraph(
      `${describePage("model", data.length, meta.totalItems, args)}` +
        `${describeFilters({ "a name containing": args.name })} in this project.`,
    ),
    table(data, {
      noun: "models",
      fenced: true,
      columns: {
        Name: (model) => model.modelName,
        Id: (model) => model.id,
        Prices: (model) => describePrices(defaultPrices(model), model.unit),
        "Other tiers": ({ pricingTiers }) =>
          pricingTiers?.filter((tier) => !tier.isDefault).length || undefined,
        Origin: describeOrigin,
      },
      ...continueByOffset(pageStart(args), next_offset),
    }),
  ],
  found: ({ data }) => data,
});
