import { readFrame } from "@faultline-mcp/clues";
import type { Call } from "@faultline-mcp/core";
import { sleep } from "@faultline-mcp/core/internal";
import type { Frame, Thread } from "../model.ts";
import { readIfPresent, readSourceLine } from "../project/files.ts";
import { pythonFolder } from "../python-folder.ts";
import { sendSignal } from "./process-tree.ts";

const POLL_MS = 20;
const MAX_POLLS = 25;
const THREAD =
  /^(?:Current thread|Thread) (0x[\da-f]+)\b(?: \[(.*)\])?[^\]\n]*\n((?: {2}.*(?:\n|$))*)/gm;

/** Has faulthandler write every stack, which it can do while a C call holds the GIL. */
export async function dumpStacks(
  call: Call,
  { pid, file }: { pid: number; file: string },
): Promise<Thread[]> {
  const earlier = readIfPresent(file).length;
  sendSignal(pid, "SIGUSR2");
  let dump = "";
  // Nothing marks the end of a dump, so it is whole once it stops growing.
  for (let poll = 0; poll < MAX_POLLS && call.remainingMs() > 2 * POLL_MS; poll++) {
    await sleep(POLL_MS, call.signal);
    const latest = readIfPresent(file).slice(earlier);
    if (latest && latest === dump) break;
    dump = latest;
  }
  return threadsIn(dump);
}

/** The dump lists the newest thread first, and each stack from its innermost frame. */
function threadsIn(dump: string): Thread[] {
  return [...dump.matchAll(THREAD)]
    .reverse()
    .map(([, id = "", name, frames = ""], index) => ({
      id: Number(id),
      name: index === 0 ? "MainThread" : (name ?? `Thread ${id}`),
      stack: framesIn(frames),
    }))
    .filter(({ stack }) => stack.some(({ file }) => !file.endsWith("threading.py")));
}

function framesIn(text: string): Frame[] {
  const printed = text.split("\n").flatMap((line) => readFrame(line) ?? []);
  const frames = printed.reverse().map(({ file = "", line = 0, function: name = "" }) => ({
    file: withoutEscapes(file),
    line,
    function: withoutEscapes(name),
  }));
  const isOurs = ({ file }: { file: string }): boolean =>
    file.startsWith(`${pythonFolder()}/faultline_pdb`);
  const isTheirs = (frame: { file: string }): boolean =>
    !isOurs(frame) && !frame.file.startsWith("<frozen ");
  // The engine's own threads have only library frames above ours.
  return frames
    .slice(frames.findLastIndex(isOurs) + 1)
    .filter(isTheirs)
    .map((frame, index) => ({ index, ...frame, code: readSourceLine(frame.file, frame.line) }));
}

/** faulthandler writes only ASCII. */
function withoutEscapes(text: string): string {
  return text.replace(/\\(?:x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8})/g, (escaped) =>
    String.fromCodePoint(Number.parseInt(escaped.slice(2), 16)),
  );
}
