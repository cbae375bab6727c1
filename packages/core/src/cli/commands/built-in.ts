import { withDeadline } from "../../call/deadline.ts";
import {
  type Command,
  type CommandContext,
  type Commands,
  printLine,
  reportProblems,
} from "../../server/command.ts";
import { checkConnections, describeCheck } from "../../server/doctor.ts";
import type { Product } from "../../server/server.ts";
import { columns } from "../help.ts";
import { call } from "./call.ts";
import { logs } from "./logs.ts";

const tools: Command = { description: "List the tools.", run: listTools };

function listTools(context: CommandContext): number {
  const { toolbox, terminal } = context;
  reportProblems(context);
  const listing = toolbox.listing();
  const text =
    toolbox.settings.output === "json"
      ? JSON.stringify({ tools: listing })
      : columns(listing.map(({ name, description }) => [name, firstSentence(description)]));
  printLine(terminal.stdout, text);
  return 0;
}

function firstSentence(text: string): string {
  return text.split(/(?<=\.)\s+(?=[A-Z])/, 1)[0] ?? text;
}

const doctor: Command = {
  description: "Check each configured service, and say how to fix what fails.",
  run: checkServices,
};

async function checkServices({ toolbox, terminal }: CommandContext): Promise<number> {
  const { timeout, output } = toolbox.settings;
  const limits = { timeoutMs: timeout * 1000, signal: terminal.signal };
  const report = toolbox
    .redactor()
    .data(await withDeadline(limits, (call) => checkConnections(toolbox, call)));
  const text =
    output === "json" ? JSON.stringify(report) : report.checks.map(describeCheck).join("\n");
  printLine(terminal.stdout, text);
  return report.checks.some(({ status }) => status === "failed") ? 1 : 0;
}

/** Every named command of a product: core's, then its servers' own. */
export function commandsOf({ servers }: Product): Commands {
  const own = servers.flatMap(({ commands = {} }) => Object.entries(commands));
  return { tools, call, doctor, logs, ...Object.fromEntries(own) };
}
