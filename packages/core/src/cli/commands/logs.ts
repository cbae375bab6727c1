import * as z from "zod";
import { showLog } from "../../call-log/read/show.ts";
import { defineCommand } from "../command.ts";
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
