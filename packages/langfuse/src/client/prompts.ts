import { type Call, didYouMean, FaultlineError } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { withSortedKeys } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import type { LangfuseApi } from "./api.ts";
import { allPages, MAX_NUMBERED_PAGE as limit, numberedPage, unlessMissing } from "./connection.ts";

const common = {
  name: z.string(),
  type: z.string().nullish(),
  labels: z.array(z.string()),
  tags: z.array(z.string()),
};
const summary = z.looseObject({
  ...common,
  versions: z.array(z.number()),
  lastUpdatedAt: z.string().nullish(),
});
const prompt = z.looseObject({
  ...common,
  version: z.number(),
  prompt: z.union([z.string(), z.array(z.unknown())]),
  config: z.unknown().optional(),
  commitMessage: z.string().nullish(),
});
const summaryList = numberedPage(summary);

/** All versions of a prompt, as Langfuse lists them. */
export type LangfusePromptSummary = z.output<typeof summary>;
/** One version, as Langfuse sends it. */
export type LangfusePrompt = z.output<typeof prompt>;

export interface Selector {
  version?: number;
  label?: string;
}

export function readPrompts(
  call: Call,
  { connection }: LangfuseApi,
): Promise<LangfusePromptSummary[]> {
  return allPages((page) =>
    connection.get(call, "/v2/prompts", { query: { page, limit } }, summaryList),
  );
}

/** The first of the choices that exists. A miss says what there is instead. */
export async function findPrompt(
  call: Call,
  api: LangfuseApi,
  name: string,
  choices: Selector[],
): Promise<LangfusePrompt> {
  for (const choice of choices) {
    const input = { path: { name }, query: { ...choice } };
    const found = await unlessMissing(api.connection.get(call, "/v2/prompts/:name", input, prompt));
    if (found) return found;
  }
  const all = await readPrompts(call, api);
  const named = all.find((each) => each.name === name);
  if (!named) {
    const near = didYouMean(
      name,
      all.map((each) => each.name),
    );
    throw new FaultlineError("not_found", `Langfuse (${api.host}) has no prompt ${name}.${near}`);
  }
  const wanted = choices.map(({ version, label }) =>
    label ? `label ${label}` : `version ${version}`,
  );
  throw new FaultlineError(
    "not_found",
    `Prompt ${name} has no ${wanted.join(" or ")}. Its versions: ${describeVersions(named)}. ` +
      `Its labels: ${named.labels.join(", ")}.`,
  );
}

/** `1-4, 7`. */
export function describeVersions({ versions }: LangfusePromptSummary): string {
  const all = new Set(versions);
  const sorted = [...all].sort((a, b) => a - b);
  const lasts = sorted.filter((version) => !all.has(version + 1));
  return sorted
    .filter((version) => !all.has(version - 1))
    .map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`))
    .join(", ");
}

/** A chat prompt has each message under its role. */
export function promptText({ prompt }: LangfusePrompt): string {
  return typeof prompt === "string" ? prompt : prompt.map(messageText).join("\n\n");
}

function messageText(message: unknown): string {
  if (!isRecord(message)) return JSON.stringify(message);
  const { role, content, type, ...rest } = message;
  if (type === "placeholder") return `[placeholder: ${rest.name}]`;
  const body = typeof content === "string" ? content : JSON.stringify(content);
  const others = Object.keys(rest).length > 0 && JSON.stringify(rest);
  return [`[${role ?? "message"}]`, body, others].filter(Boolean).join("\n");
}

/** With its keys in order, so that moving one is no change. Empty when nothing is set. */
export function configText({ config }: LangfusePrompt): string {
  const text = JSON.stringify(config ?? {}, withSortedKeys, 2);
  return text === "{}" ? "" : text;
}
