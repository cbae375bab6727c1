import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  connect,
  forTest,
  type TestClient,
  type TestPython,
  tempFolder,
} from "@faultline-mcp/testkit";
import { type DebugReport, pdbServer, type Stop } from "../src/index.ts";

type Arguments = Record<string, unknown>;
type Report = DebugReport & { printed?: string };

/** A copy of the test programs, and a client that debugs them on one interpreter. */
export class Programs {
  /** Everything that the program has printed so far. */
  output = "";
  readonly client: TestClient;
  readonly folder: string;
  readonly #python: TestPython;

  private constructor(client: TestClient, folder: string, python: TestPython) {
    this.client = client;
    this.folder = folder;
    this.#python = python;
  }

  static async on(python: TestPython, args: string[] = []): Promise<Programs> {
    const folder = forTest(tempFolder()).path;
    cpSync(join(import.meta.dirname, "programs"), folder, { recursive: true });
    const client = forTest(await connect(pdbServer, { args: ["--output", "json", ...args] }));
    return new Programs(client, folder, python);
  }

  write(file: string, source: string): void {
    writeFileSync(join(this.folder, file), source);
  }

  /** The line that is marked `# BREAK`, with the label if there are several. */
  mark(file: string, label = ""): { file_path: string; line_number: number } {
    const file_path = join(this.folder, file);
    const lines = readFileSync(file_path, "utf8").split("\n");
    const index = lines.findIndex((line) => line.includes(`# BREAK ${label}`.trim()));
    return { file_path, line_number: index + 1 };
  }

  /** Runs to the first stop, or the exit. */
  run(file: string | undefined, args: Arguments = {}): Promise<Report> {
    return this.call("start_debug", {
      file_path: file && join(this.folder, file),
      python: this.#python.path,
      cwd: this.folder,
      stop_on_entry: false,
      wait_seconds: 25,
      ...args,
    });
  }

  async runToMark(file: string, label = "", args: Arguments = {}): Promise<Stop> {
    const { file_path, line_number } = this.mark(file, label);
    return stopOf(await this.run(file, { breakpoints: [`${file_path}:${line_number}`], ...args }));
  }

  async call(tool: string, args: Arguments = {}): Promise<Report> {
    const report = await this.client.json<Report>(tool, args);
    this.output += report.output ?? "";
    return report;
  }

  send(command: string): Promise<Report> {
    return this.call("send_pdb_command", { command, wait_seconds: 25 });
  }

  async move(command: string): Promise<Stop> {
    return stopOf(await this.send(command));
  }

  async print(command: string): Promise<string> {
    const { printed } = await this.send(command);
    return printed ?? "";
  }

  refusal(command: string): Promise<string> {
    return this.client.error("send_pdb_command", { command });
  }

  async untilPrinted(text: string): Promise<void> {
    while (!this.output.includes(text)) await this.call("get_debug_status", { wait_seconds: 0.05 });
  }
}

export function stopOf(report: DebugReport): Stop {
  if (report.status !== "stopped") throw new Error(`Not stopped: ${JSON.stringify(report)}`);
  return report.stop;
}

export function localsOf({ locals }: Stop): Record<string, string> {
  return Object.fromEntries(locals.map(({ name, value }) => [name, value]));
}

/** Such as `step main:4`. */
export function placeOf({ reason, frame }: Stop): string {
  return `${reason} ${frame.function}:${frame.line}`;
}

export function functionsOf({ stack }: Pick<Stop, "stack">): string[] {
  return stack.map((entry) => ("folded" in entry ? entry.summary : entry.function));
}
