import {
  type CommandContext,
  defineCommand,
  FaultlineError,
  formatTime,
} from "@faultline-mcp/core";
import {
  errorCode,
  messageOf,
  readInput,
  replaceFile,
  runTool,
  warn,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import { renderPage } from "../investigate/html/page.ts";
import type { Investigation } from "../investigate/report.ts";
import { investigate } from "../tools/investigate.ts";

const OWNER_ONLY = 0o600;

const WHY_UNWRITABLE: Record<string, string> = {
  ENOENT: "its folder does not exist",
  ENOTDIR: "part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};

export const investigateCommand = defineCommand({
  description: "Follow a clue to its cause. Words are joined, and - reads stdin.",
  operands: [
    {
      name: "CLUE",
      wanted: "a clue: a ticket, an ARN, a link, an error, or - for stdin.",
      repeated: true,
    },
  ],
  flags: {
    html: {
      description: "Also write the report as one self-contained page.",
      schema: z.string().optional(),
      placeholder: "FILE",
    },
  },
  async run(context, { operands, flags: { html } }): Promise<number> {
    const clue = await readClue(context, operands);
    const { exitCode, data } = await runTool(context, investigate, { clue });
    return data && html !== undefined ? savePage(context, data, html) : exitCode;
  },
});

async function readClue({ terminal }: CommandContext, words: string[]): Promise<string> {
  const clue = words.join(" ");
  if (clue !== "-") return clue;
  // Waiting for a paste must not outlast Ctrl-C.
  terminal.signal?.addEventListener("abort", () => terminal.stdin.destroy(), { once: true });
  const pasted = await readInput(terminal.stdin, "The clue on stdin");
  if (pasted.trim() === "")
    throw new FaultlineError("invalid_input", "There was no clue on stdin.");
  return pasted;
}

/** The report has been printed by now, so a page that cannot be written loses nothing. */
async function savePage(
  context: CommandContext,
  report: Investigation,
  path: string,
): Promise<number> {
  const { name, version } = context.product;
  const chain = report.chain.map((link, index) => ({
    ...link,
    steps_left_out: 0,
    ...report.page_only?.[index],
  }));
  const page = renderPage(
    { ...report, chain },
    `Written by ${name} ${version} at ${formatTime(Date.now())}.`,
  );
  try {
    await replaceFile(path, page, OWNER_ONLY);
  } catch (error) {
    const why = WHY_UNWRITABLE[errorCode(error) ?? ""] ?? messageOf(error);
    warn(context, `Cannot write the page to ${path}: ${why}.`);
    return 1;
  }
  warn(context, `Wrote ${path}`);
  return 0;
}
