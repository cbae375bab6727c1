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
import type { ToolEntry } from "../../server/toolbox.ts";
import { listingOf } from "../../tool/input.ts";
import { columns } from "../help.ts";
import { withProgressLine } from "../progress-line.ts";
import { call } from "./call.ts";
import { logs } from "./logs.ts";

const tools: Command = { description: "List the tools.", run: listTools };

const UNLISTED_HEADING = "These work too. An MCP client lists them only with --toolset all:";

/** A shell can call any tool that is on, so it is shown them all. */
function listTools(context: CommandContext): number {
  const { toolbox, terminal } = context;
  reportProblems(context);
  const { listed, unlisted } = toolbox.list;
  const others = [...unlisted].map((name) => toolbox.find(name));
  if (toolbox.settings.output === "json") {
    const tools = [...listed, ...others].map(({ tool, instance }) =>
      listingOf(tool, instance.server),
    );
    const names = others.length > 0 ? [...unlisted] : undefined;
    printLine(terminal.stdout, JSON.stringify({ tools, unlisted: names }));
    return 0;
  }
  printLine(terminal.stdout, summaries(listed));
  if (others.length > 0) {
    printLine(terminal.stdout, `\n${UNLISTED_HEADING}\n${summaries(others)}`);
  }
  return 0;
}

function summaries(entries: readonly ToolEntry[]): string {
  return columns(entries.map(({ tool }) => [tool.name, firstSentence(tool.description)]));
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
  const unmasked = await withProgressLine(terminal, "doctor", () =>
    withDeadline(limits, (call) => checkConnections(toolbox, call)),
  );
  const report = toolbox.redactor().data(unmasked);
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
