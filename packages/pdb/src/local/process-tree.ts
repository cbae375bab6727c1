import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { readIfPresent } from "../project/files.ts";

export const HAS_PROCESS_GROUPS = process.platform !== "win32";

/**
 * A line on stdin cancels the watch. Without one, stdin ends only because this process has died. The
 * engine then gets a second to act first, as it also finds children that have left the group.
 */
const WATCHDOG = 'read -r _ || { sleep 1; kill -s KILL -- "-$1"; rm -f -- "$2"; }';

/**
 * Kills a process group and removes a file if this process dies, and returns how to cancel that.
 * The engine also watches for our death, but cannot act while a C call holds the GIL.
 */
export function killGroupIfWeDie(group: number, file: string): () => void {
  if (!HAS_PROCESS_GROUPS) return () => undefined;
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "faultline-pdb", String(group), file], {
    detached: true,
    // It needs none of our credentials, and may outlive us.
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
  });
  for (const emitter of [watchdog, watchdog.stdin]) emitter.on("error", () => undefined);
  return () => watchdog.stdin.end("\n");
}

/** Kills a live process with its descendants, even those that have left its group. */
export async function killTree(pid: number): Promise<void> {
  if (HAS_PROCESS_GROUPS) {
    for (const each of [-pid, ...descendantsOf(pid)]) sendSignal(each, "SIGKILL");
    return;
  }
  const taskkill = spawn("taskkill", ["/pid", String(pid), "/t", "/f"], {
    stdio: "ignore",
    windowsHide: true,
  });
  await once(taskkill, "exit").catch(() => sendSignal(pid, "SIGKILL"));
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Only Linux has these files. */
function descendantsOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap(
    (thread) => readIfPresent(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}
