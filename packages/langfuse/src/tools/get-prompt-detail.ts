import {
  again,
  type Blocks,
  code,
  defineTool,
  FaultlineError,
  fields,
  freeNameInput,
  paragraph,
  passage,
  quote,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import {
  configText,
  findPrompt,
  type LangfusePrompt,
  promptText,
  type Selector,
} from "../client/prompts.ts";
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
    promptName: freeNameInput.min(1),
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
      compare_to ? find(...possibleSelectors(compare_to)) : undefined,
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
      ? [
          paragraph(describeDiff(comparison)),
          passage(comparison.diff, { ...paged, language: "diff" }),
        ]
      : [
          passage(promptText(detail), paged),
          offset === 0 && section("Config", quote(configText(detail), { language: "json" })),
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

function possibleSelectors(versionOrLabel: string): Selector[] {
  const [, digits] = /^v?(\d{1,9})$/.exec(versionOrLabel) ?? [];
  const asVersion = digits ? [{ version: Number(digits) }] : [];
  return digits === versionOrLabel ? asVersion : [{ label: versionOrLabel }, ...asVersion];
}

function describeDiff({ from_version, to_version, diff }: LangfusePromptDiff): string {
  if (from_version === to_version) return "compare_to names this same version.";
  return diff
    ? `Changes from version ${from_version} to version ${to_version}:`
    : `Versions ${from_version} and ${to_version} have the same prompt and config.`;
}

export interface LangfusePromptDiff {
  /** The older version, whichever of the two was asked for first. */
  from_version: number;
  to_version: number;
  /** A unified diff of the prompt and of its config. Empty when both are the same. */
  diff: string;
}

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,40}-----[^-]*-----END/g;
/** Finding the fewest changes takes time that grows with their square. */
const MOST_CHANGED_LINES = 2000;

async function diffPrompts(a: LangfusePrompt, b: LangfusePrompt): Promise<LangfusePromptDiff> {
  const [older, newer] = a.version <= b.version ? [a, b] : [b, a];
  const parts = await Promise.all([
    unified("prompt", promptText(older), promptText(newer)),
    unified("config", configText(older), configText(newer)),
  ]);
  return { from_version: older.version, to_version: newer.version, diff: parts.flat().join("\n") };
}

async function unified(part: string, before: string, after: string): Promise<string[]> {
  const { structuredPatch } = await import("diff");
  const [old, current] = [asLines(before), asLines(after)];
  const options = { context: 2, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch(part, part, old, current, "", "", options);
  if (!patch) return [`@@ ${part}, rewritten @@`, marked("-", old), marked("+", current)];
  return patch.hunks.flatMap(({ newStart, lines }) => [
    `@@ ${part}, line ${newStart} @@`,
    ...lines,
  ]);
}

/** A private key becomes one line, since a hunk with only its middle would not be masked. */
function asLines(text: string): string {
  return text && `${text.replace(PRIVATE_KEY, (key) => key.replaceAll("\n", " "))}\n`;
}

function marked(sign: string, text: string): string {
  return text.slice(0, -1).replace(/^/gm, sign);
}
