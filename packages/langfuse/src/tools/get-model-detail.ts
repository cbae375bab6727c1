import {
  code,
  defineTool,
  fields,
  freeNameInput,
  paragraph,
  quotedLines,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  defaultPrices,
  describeOrigin,
  describePrices,
  findModel,
  type LangfuseModel,
} from "../client/models.ts";
import type { Langfuse } from "../service.ts";

export const getModelDetail = defineTool({
  name: "get_model_detail",
  description: "Langfuse: one model's prices and the names that it matches.",
  effect: "read",
  input: { modelId: freeNameInput.min(1).describe("Id or name.") },

  run: ({ modelId }, context: ToolContext<Langfuse>): Promise<LangfuseModel> =>
    findModel(context, context.service.api, modelId),

  render: (model) => [
    paragraph(
      `Model ${code(model.modelName)}: ${describePrices(defaultPrices(model), model.unit)}.`,
    ),
    fields({
      Id: model.id,
      Origin: describeOrigin(model),
      Matches: code(model.matchPattern),
      Tokenizer: model.tokenizerId,
    }),
    section(
      "Other tiers",
      quotedLines(model.pricingTiers?.filter(({ isDefault }) => !isDefault) ?? [], {
        noun: "tiers",
        line: ({ name, prices, conditions }) =>
          `${name}: ${describePrices(prices, model.unit)}, when ${JSON.stringify(conditions ?? [])}`,
      }),
    ),
  ],
});
