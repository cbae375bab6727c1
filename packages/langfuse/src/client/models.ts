import { type Call, didYouMean, FaultlineError, formatNumber } from "@faultline-mcp/core";
import * as z from "zod";
import type { LangfuseApi } from "./api.ts";
import { allPages, MAX_NUMBERED_PAGE as limit, numberedPage, unlessMissing } from "./connection.ts";

const price = z.coerce.number().nullish();
const model = z.looseObject({
  id: z.string(),
  modelName: z.string(),
  matchPattern: z.string(),
  startDate: z.string().nullish(),
  unit: z.string().nullish(),
  inputPrice: price,
  outputPrice: price,
  totalPrice: price,
  tokenizerId: z.string().nullish(),
  isLangfuseManaged: z.boolean().nullish(),
  prices: z.record(z.string(), z.object({ price })).nullish(),
  pricingTiers: z
    .array(
      z.looseObject({
        name: z.string(),
        isDefault: z.boolean(),
        conditions: z.array(z.unknown()).nullish(),
        prices: z.record(z.string(), price),
      }),
    )
    .nullish(),
});
const modelList = numberedPage(model);

/** A model's definition, as Langfuse sends it. Its prices are in USD for one unit. */
export type LangfuseModel = z.output<typeof model>;

export function readModels(call: Call, { connection }: LangfuseApi): Promise<LangfuseModel[]> {
  return allPages((page) => connection.get(call, "/models", { query: { page, limit } }, modelList));
}

export async function findModel(
  call: Call,
  api: LangfuseApi,
  idOrName: string,
): Promise<LangfuseModel> {
  const path = { id: idOrName };
  const byId = await unlessMissing(api.connection.get(call, "/models/:id", { path }, model));
  if (byId) return byId;
  const all = await readModels(call, api);
  const [named, ...others] = all.filter(({ modelName }) => modelName === idOrName);
  if (!named) {
    const near = didYouMean(idOrName, new Set(all.map(({ modelName }) => modelName)));
    throw new FaultlineError(
      "not_found",
      `Langfuse (${api.host}) defines no model ${idOrName}.${near}`,
    );
  }
  if (others.length === 0) return named;
  const ids = [named, ...others].map((each) => `${each.id} (${describeOrigin(each)})`).join(", ");
  throw new FaultlineError(
    "invalid_input",
    `${idOrName} has several definitions. Pass one's id: ${ids}.`,
  );
}

export function describeOrigin({ isLangfuseManaged, startDate }: LangfuseModel): string {
  return `${isLangfuseManaged ? "built in" : "custom"}${startDate ? `, from ${startDate.slice(0, 10)}` : ""}`;
}

/** Langfuse has kept prices in three forms. The newest one that is filled counts. */
export function defaultPrices(model: LangfuseModel): Record<string, number | null | undefined> {
  const tier = model.pricingTiers?.find(({ isDefault }) => isDefault)?.prices ?? {};
  if (Object.keys(tier).length > 0) return tier;
  const byType = Object.entries(model.prices ?? {}).map(([type, each]) => [type, each.price]);
  if (byType.length > 0) return Object.fromEntries(byType);
  return { input: model.inputPrice, output: model.outputPrice, total: model.totalPrice };
}

/** `input $2.5, output $10 per 1M tokens`. */
export function describePrices(
  prices: ReturnType<typeof defaultPrices>,
  unit: LangfuseModel["unit"],
): string {
  const units = (unit ?? "tokens").toLowerCase();
  const isText = units === "tokens" || units === "characters";
  const amounts = Object.entries(prices).flatMap(([type, usd]) =>
    typeof usd === "number"
      ? `${type} $${formatNumber(Number((usd * (isText ? 1e6 : 1)).toPrecision(10)))}`
      : [],
  );
  if (amounts.length === 0) return "unpriced";
  return `${amounts.join(", ")} per ${isText ? `1M ${units}` : units.replace(/s$/, "")}`;
}
