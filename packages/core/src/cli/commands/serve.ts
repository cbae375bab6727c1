import { serveOnStreams } from "../../mcp/stdio.ts";
import { untilAborted } from "../../pipeline/deadline.ts";
import { countOf } from "../../text/format.ts";
import { columns } from "../help.ts";
import { type CommandContext, printLine, reportProblems, warn } from "../terminal.ts";

export async function serve(context: CommandContext): Promise<number> {
  const { product, toolbox, terminal } = context;
  reportProblems(context);
  // Opened before any call, so that `logs --follow` finds it.
  toolbox.callLog();
  if (terminal.stdin.isTTY) printLine(terminal.stderr, banner(context));
  const serving = serveOnStreams(product, toolbox, terminal, (error) =>
    warn(context, error.message),
  );
  await untilAborted(serving, terminal.signal);
  return 0;
}

/** For a person who started the server by hand, and would otherwise see nothing happen. */
function banner({ product, toolbox }: CommandContext): string {
  const servers = toolbox.instances
    .filter(({ server }) => !server.builtIn)
    .map((instance): [string, string] => {
      const tools = [...toolbox.tools.values()].filter((entry) => entry.instance === instance);
      const state = toolbox.isOn(instance)
        ? `on, ${countOf(tools.length, "tool")}`
        : `off. ${instance.howToTurnOn}`;
      return [instance.server.name, state];
    });
  const launch = { command: "node", args: process.argv.slice(1, 2) };
  return [
    `${product.name} ${product.version} is waiting for an MCP client on stdio. Ctrl+C stops it.`,
    toolbox.redactor().text(columns(servers)),
    "A client starts it by itself. Add this to the client's configuration, with your settings:",
    `  ${JSON.stringify({ mcpServers: { [product.name]: launch } })}`,
    "To try it from a shell, see --help.",
  ].join("\n\n");
}
