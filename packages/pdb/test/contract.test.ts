import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describeContract, describeReplies, tempFolder } from "@faultline-mcp/testkit";
import { pdbServer } from "../src/index.ts";
import { writeFiles } from "./workspace.ts";

const PROGRAM = `order = {"id": 7}\n${"order['id'] += 1\n".repeat(40)}`;

const TRACED = "def bump(count):\n    count += 1\n    return count\n\nbump(7)\n";

const LISTENING = `import pdb, socket, threading

def serve(connection):
    stream = connection.makefile("rw")
    pdb.Pdb(stdin=stream, stdout=stream, nosigint=True).set_trace()
    connection.close()

server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
while True:
    threading.Thread(target=serve, args=server.accept()[:1], daemon=True).start()
`;

/** Stands in for `sys.remote_exec`, which this machine's Python may be too old to have. */
const ATTACHABLE = {
  "attachable/python": `#!/bin/sh\nPYTHONPATH="\${0%/*}" exec python3 "$@"\n`,
  "attachable/sitecustomize.py": `import os, sys
sys.remote_exec = lambda pid, script: os.symlink(script, f"attach-{pid}")
`,
  "service.py": `import os, time

def tick(count):
    time.sleep(0.02)

while not os.path.exists(script := f"attach-{os.getpid()}"):
    time.sleep(0.02)
exec(open(script).read(), {})
tick(1)
`,
};

function eachLine(): () => Record<string, unknown> {
  let line = 10;
  return () => ({ line_number: line++ });
}

// The tools are called in the order they are listed, on sessions that stay open in between.
async function open() {
  const folder = tempFolder();
  writeFiles(folder.path, {
    "main.py": PROGRAM,
    "traced.py": TRACED,
    "listening.py": LISTENING,
    ...ATTACHABLE,
  });
  const remote = spawn("python3", [join(folder.path, "listening.py")]);
  const port = Number((await once(remote.stdout, "data"))[0]);
  const started = [remote];
  const examples = {
    start_debug: { file_path: join(folder.path, "main.py"), breakpoints: ["2"] },
    send_pdb_command: { command: "n" },
    examine_variable: { variable_name: "order", include_attrs: true },
    set_breakpoint: eachLine(),
    list_breakpoints: {},
    clear_breakpoint: eachLine(),
    get_debug_status: {},
    pause_debug: {},
    send_program_input: { text: "yes" },
    trace_call: { function: "bump", file_path: join(folder.path, "traced.py") },
    restart_debug: {},
    attach_debug() {
      const service = spawn("python3", ["service.py"], { cwd: folder.path });
      started.push(service);
      const python = join(folder.path, "attachable/python");
      return { pid: service.pid, python, breakpoints: ["tick"] };
    },
    connect_remote_debug: { host: "127.0.0.1", port, timeout: 5 },
    end_debug: {},
  };
  return {
    examples,
    close() {
      for (const each of started) each.kill();
      folder.close();
    },
  };
}

describeContract(pdbServer, { serviceName: "Python debugger", open });
describeReplies(pdbServer, {
  open,
  unsteady: [
    [/Python \d[\d.]*(?: \([^)]*\))?/g, "Python <version>"],
    [/\b(pid |process |pid":)\d+/g, "$1<pid>"],
    [/<(socket\.socket|_io\.TextIOWrapper) .*>/g, "<$1>"],
    [/(?: {2}\S*threading\.py.*\n)+/g, "  <threading's frames>\n"],
    [/Thread-1 \(serve\)/g, "Thread-1"],
  ],
});
