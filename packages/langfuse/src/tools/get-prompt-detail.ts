import {
  again,
  type Blocks,
  code,
  defineTool,
  FaultlineError,
  fields,
  paragraph,
  passage,
  quote,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { diffPrompts, type LangfusePromptDiff } from "../prompts/diff.ts";
import {
  configOf,
  findPrompt,
  type LangfusePrompt,
  type Selector,
  textOf,
} from "../prompts/prompts.ts";
import type { Langfuse } from "../service.ts";

export type LangfusePromptDetail = LangfusePrompt & {
  /** Set when nothing was asked for and no version is labelled `production`. */
  fell_back_to_latest?: true;
  comparison?: LangfusePromptDiff;
};

export const getPromptDetail = defineTool({
  name: "get_prompt_detail",
  description: "Langfuse: read a prompt (production, else latest), or diff two of its versions.",
  effect: "read",
  input: {
    promptName: z.string().min(1),
    version: z.int().min(1).max(1e9).optional(),
    label: z.string().optional(),
    compare_to: z.coerce.string().optional().describe("A version or a label."),
    offset: offsetInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfusePromptDetail> {
    const { promptName, version, label, compare_to } = args;
    if (version && label) {
      throw new FaultlineError("invalid_input", "Pass version or label, not both.");
    }
    const find = (...choices: Selector[]): Promise<LangfusePrompt> =>
      findPrompt(context, context.service.api, promptName, choices);
    const isChosen = Boolean(version ?? label);
    const [prompt, other] = await Promise.all([
      isChosen ? find({ version, label }) : find({ label: "production" }, { label: "latest" }),
      compare_to ? find(...meaningsOf(compare_to)) : undefined,
    ]);
    return {
      ...prompt,
      fell_back_to_latest: isChosen || prompt.labels.includes("production") ? undefined : true,
      comparison: other && (await diffPrompts(prompt, other)),
    };
  },

  render(detail, { offset }) {
    const { name, version, labels, tags, commitMessage, comparison } = detail;
    const paged = { offset, resume: (next: number) => again({ offset: next }) };
    const body: Blocks = comparison
      ? [paragraph(verdictOf(comparison)), passage(comparison.diff, { ...paged, language: "diff" })]
      : [
          passage(textOf(detail), paged),
          offset === 0 && section("Config", quote(configOf(detail), { language: "json" })),
        ];
    const why = detail.fell_back_to_latest
      ? " No version is labelled production, so this is the latest."
      : "";
    return [
      paragraph(`Prompt ${code(name)}, version ${version}.${why}`),
      fields({
        Labels: labels.join(", "),
        Tags: tags.join(", "),
        Commit: commitMessage && code(commitMessage),
      }),
      body,
    ];
  },
});

function meaningsOf(versionOrLabel: string): Selector[] {
  const [, digits] = /^v?(\d{1,9})$/.exec(versionOrLabel) ?? [];
  const asVersion = digits ? [{ version: Number(digits) }] : [];
  return digits === versionOrLabel ? asVersion : [{ label: versionOrLabel }, ...asVersion];
}

function verdictOf({ from_version, to_version, diff }: LangfusePromptDiff): string {
  if (from_version === to_version) return "compare_to names this same version.";
  return diff
    ? `Changes from version ${from_version} to version ${to_version}:`
    : `Versions ${from_version} and ${to_version} have the same prompt and config.`;
}
