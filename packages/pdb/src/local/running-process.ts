import { execFileSync } from "node:child_process";
import { readlinkSync, statSync } from "node:fs";
import { basename } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { readIfPresent } from "../project/files.ts";

export const USE_RPDB = "Start it under rpdb instead, and use connect_remote_debug.";

/** What the system tells of a process that we did not start. */
export interface RunningProcess {
  pid: number;
  executable: string;
  /** Only Linux tells. */
  cwd: string | undefined;
}

/** Throws unless the process is the user's own. Root may signal anyone's, and still may not attach. */
export function inspectProcess(pid: number): RunningProcess {
  if (!isRunning(pid)) throw new FaultlineError("not_found", `There is no process ${pid}.`);
  const { uid, ...facts } = factsOf(pid);
  if (uid === process.getuid?.()) return { pid, ...facts };
  throw new FaultlineError("denied", `Process ${pid} belongs to another user. ${USE_RPDB}`);
}

export function isPython({ executable }: RunningProcess): boolean {
  return /^python[\d.]*[dt]?$/i.test(basename(executable));
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "EPERM";
  }
  return !/\) Z [^)]*$/.test(readIfPresent(`/proc/${pid}/stat`));
}

function factsOf(pid: number): Omit<RunningProcess, "pid"> & { uid: number } {
  if (process.platform === "win32") {
    throw new FaultlineError("invalid_input", `attach_debug needs Linux or macOS. ${USE_RPDB}`);
  }
  if (process.platform === "linux") {
    const { uid } = statSync(`/proc/${pid}`);
    return { uid, executable: linkOf(pid, "exe") ?? "", cwd: linkOf(pid, "cwd") };
  }
  const line = String(execFileSync("/bin/ps", ["-o", "uid=,comm=", "-p", String(pid)])).trim();
  return { uid: Number.parseInt(line, 10), executable: line.replace(/^\d+ +/, ""), cwd: undefined };
}

function linkOf(pid: number, name: string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/${name}`);
  } catch {
    return undefined;
  }
}
