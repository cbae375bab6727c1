import { setFlagsFromString } from "node:v8";
import { untilAborted } from "../../call/deadline.ts";
import { messageOf } from "../../errors.ts";
import type { HttpService } from "../../mcp/http/server.ts";
import { serveOnStreams } from "../../mcp/protocol-server.ts";
import { type CommandContext, printLine, reportProblems, warn } from "../../server/command.ts";
import type { HttpSettings } from "../../settings/common.ts";
import { countOf } from "../../text/format.ts";
import { columns } from "../help.ts";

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

/** Left alone, V8 lets a busy server's garbage reach several times its live heap. */
const COLLECT_SOONER = "--heap-growing-percent=25";

/** Serves until a signal. It ignores stdin, which a service manager leaves closed. */
export async function serveHttp(context: CommandContext, settings: HttpSettings): Promise<number> {
  const { product, toolbox, terminal } = context;
  setFlagsFromString(COLLECT_SOONER);
  reportProblems(context);
  const { startHttpService } = await import("../../mcp/http/server.ts");
  const service = await startHttpService(product, toolbox, settings, (error) =>
    warn(context, messageOf(error)),
  );
  // Opened before any call, so that `logs --follow` finds it.
  toolbox.callLog();
  // Not masked: this is the one place that shows a token which we made.
  printLine(terminal.stderr, announcement(product.name, service));
  toolbox.connectEarly();
  await new Promise<unknown>((resolve) => {
    if (terminal.signal?.aborted) resolve(undefined);
    terminal.signal?.addEventListener("abort", resolve);
  });
  warn(context, "Stopping once the calls in flight have ended.");
  await service.stop();
  return 0;
}

function announcement(name: string, { url, madeToken }: HttpService): string {
  const serving = `${name}: Serving MCP at ${url}`;
  if (madeToken === undefined) return serving;
  const entry = { type: "http", url, headers: { Authorization: `Bearer ${madeToken}` } };
  return [
    serving,
    "Callers need the token that was made for this run. Add this to the client's configuration:",
    `  ${JSON.stringify({ mcpServers: { [name]: entry } })}`,
    "For a token that outlasts a restart, set FAULTLINE_HTTP_TOKEN.",
  ].join("\n");
}
