import { abbreviate, defineTool, FaultlineError, type ToolContext } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { absolutePath } from "../project/files.ts";
import type { PathMapping } from "../remote/paths.ts";
import { renderIntroduction } from "../render/report.ts";
import { type DebugReport, errorClues, nextCalls } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { remoteTarget } from "../targets.ts";
import { cavemanMode, waitSeconds } from "./inputs.ts";

export const connectRemoteDebug = defineTool({
  name: "connect_remote_debug",
  description:
    "Python debugger: attach to a pdb that listens on a TCP port (rpdb, remote-pdb), for a program that is already running or is in a container. The other tools then work the same, and end_debug leaves the program running.",
  effect: "execute",
  input: {
    host: z.string().max(253).default("localhost"),
    port: z.int().min(1).max(65_535).default(4444),
    timeout: z.number().min(0).max(3600).default(30).describe("Seconds to keep trying."),
    token: z.string().optional().describe("The program's REMOTE_PDB_TOKEN."),
    path_map: z.array(z.string()).max(50).default([]).describe("Each LOCAL_FOLDER=REMOTE_FOLDER."),
    wait_seconds: waitSeconds(),
    caveman_mode: cavemanMode,
  },
  async run(args, context: ToolContext<Sessions>): Promise<DebugReport> {
    const { host, port, token } = args;
    const pathMap = args.path_map.map(mappingOf);
    const target = remoteTarget({ host, port, token, pathMap, timeoutMs: args.timeout * SECOND });
    return context.service.start(context, target, [], {
      stopOnEntry: true,
      cavemanMode: args.caveman_mode,
      waitSeconds: args.wait_seconds,
    });
  },
  render: renderIntroduction,
  evidence: (result) => ({ mentions: errorClues(result), calls: nextCalls(result) }),
});

function mappingOf(text: string): PathMapping {
  const [local, remote, extra] = text.split("=");
  if (local && remote && extra === undefined) return { local: absolutePath(local), remote };
  throw new FaultlineError(
    "invalid_input",
    `An item of path_map must be LOCAL_FOLDER=REMOTE_FOLDER (got ${abbreviate(text, 120)}).`,
  );
}
