import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { logsIn } from "../../call-log/log-file.ts";
import { readLines } from "../../call-log/read.ts";
import { Review, type Warning } from "../../call-log/review.ts";
import { type ViewOptions, viewFor } from "../../call-log/views.ts";
import {
  type CommandContext,
  defineCommand,
  printLine,
  type Terminal,
  warn,
} from "../../server/command.ts";
import { usageError } from "../command-line.ts";

export const logs = defineCommand({
  description: "Show the latest call log, or this one, and warn of what went wrong.",
  operands: [{ name: "FILE", optional: true }],
  flags: {
    follow: { description: "Go on showing what is added.", schema: z.boolean().default(false) },
    summary: {
      description: "Show calls, errors, time and output size for each tool.",
      schema: z.boolean().default(false),
    },
  },
  async run(context, { operands: [file], flags }): Promise<number> {
    if (flags.follow && flags.summary) throw usageError("Give --follow or --summary, not both.");
    return showLog(context, file, { ...flags, json: context.toolbox.settings.output === "json" });
  },
});

const POLL_MS = 100;

/** Prints a log, or the one that was written last. It returns the exit code. */
async function showLog(
  context: CommandContext,
  given: string | undefined,
  options: ViewOptions,
): Promise<number> {
  const { toolbox, terminal } = context;
  const folder = resolve(toolbox.settings.debugDir);
  const file = given ?? (existsSync(folder) ? logsIn(folder)[0]?.path : undefined);
  if (file === undefined) {
    warn(
      context,
      `There is no call log in ${folder}. Start a server with --debug or FAULTLINE_DEBUG=1, or name its folder with --debug-dir.`,
    );
    return 1;
  }
  if (given === undefined && !options.json) warn(context, `Showing ${file}`);

  const redactor = toolbox.redactor();
  const view = viewFor(redactor.text(file), options);
  const print = (lines: string[] = []): void => {
    for (const line of lines) printLine(terminal.stdout, line);
  };
  const review = new Review();
  const warnings: Warning[] = [];
  const lines = readLines(file, {
    clean: (value) => redactor.data(value),
    waitForMore: async () => options.follow && (await isStillWatched(terminal)),
  });
  for await (const line of lines) {
    if (line.entry) print(view.entry?.(line.entry));
    for (const warning of review.add(line)) {
      warnings.push(warning);
      print(view.warning?.(warning));
    }
  }
  print(view.end?.([...warnings, ...review.unfinished()], review));
  return 0;
}

async function isStillWatched({ signal, stdout }: Terminal): Promise<boolean> {
  await delay(POLL_MS);
  return !signal?.aborted && stdout.writable;
}
