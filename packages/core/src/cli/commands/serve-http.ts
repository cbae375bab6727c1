import { setFlagsFromString } from "node:v8";
import { messageOf } from "../../errors/error.ts";
import { type HttpService, startHttpService } from "../../mcp/http/server.ts";
import type { HttpSettings } from "../../settings/http.ts";
import { type CommandContext, printLine, reportProblems, warn } from "../terminal.ts";

/** Left alone, V8 lets a busy server's garbage reach several times its live heap. */
const COLLECT_SOONER = "--heap-growing-percent=25";

/** Serves until a signal. Stdin plays no part, since a service manager gives it none. */
export async function serveHttp(context: CommandContext, settings: HttpSettings): Promise<number> {
  const { product, toolbox, terminal } = context;
  setFlagsFromString(COLLECT_SOONER);
  reportProblems(context);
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
