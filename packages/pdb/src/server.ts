import { defineServer } from "@faultline-mcp/core";
import { printLine } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { checkInProject } from "./local/check-breakpoints.ts";
import { programVariables } from "./project/variables.ts";
import { pythonFolder } from "./python-folder.ts";
import { Sessions } from "./sessions.ts";
import { attachDebug } from "./tools/attach-debug.ts";
import { clearBreakpoint } from "./tools/clear-breakpoint.ts";
import { connectRemoteDebug } from "./tools/connect-remote-debug.ts";
import { endDebug } from "./tools/end-debug.ts";
import { examineVariable } from "./tools/examine-variable.ts";
import { getDebugStatus } from "./tools/get-debug-status.ts";
import { listBreakpoints } from "./tools/list-breakpoints.ts";
import { pauseDebug } from "./tools/pause-debug.ts";
import { restartDebug } from "./tools/restart-debug.ts";
import { sendPdbCommand } from "./tools/send-pdb-command.ts";
import { sendProgramInput } from "./tools/send-program-input.ts";
import { setBreakpoint } from "./tools/set-breakpoint.ts";
import { startDebug } from "./tools/start-debug.ts";
import { traceCall } from "./tools/trace-call.ts";

export const pdbServer = defineServer({
  name: "pdb",
  instructions:
    "To see why Python code crashes or a test fails, call start_debug with stop_on_entry: false: it returns the locals at the failure. trace_call shows where a wrong value came from. Finish with end_debug.",
  settings: {
    pdb: {
      description: "Turn the Python debugger on among other servers. It runs code.",
      schema: z.boolean().optional(),
    },
    python: {
      description: "The interpreter to debug with. Default: the project's own environment.",
      schema: z.string().optional(),
      env: ["FAULTLINE_PYTHON"],
      placeholder: "PATH",
    },
  },
  enabledBy: ["pdb"],
  local: true,
  omitPackageHints: true,
  tools: [
    startDebug,
    sendPdbCommand,
    examineVariable,
    setBreakpoint,
    listBreakpoints,
    clearBreakpoint,
    getDebugStatus,
    pauseDebug,
    sendProgramInput,
    traceCall,
    restartDebug,
    attachDebug,
    connectRemoteDebug,
    endDebug,
  ],
  commands: {
    "python-path": {
      description: "Print the folder of the faultline_pdb package, for PYTHONPATH or pip.",
      run({ terminal }): number {
        printLine(terminal.stdout, pythonFolder());
        return 0;
      },
    },
  },
  connect({ python }, host): Sessions {
    return new Sessions(
      { chosen: python, variables: (requested) => programVariables(host, requested) },
      host.isShared,
    );
  },
  async check(context): Promise<string> {
    const { path, origin } = await checkInProject(context, context.service.python, []);
    return `The debugger runs on ${path} (${origin}).`;
  },
  close: (sessions) => sessions.close(),
});
