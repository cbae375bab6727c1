import type { Frame } from "./error.ts";
import { RUNTIMES, type Syntax } from "./runtimes.ts";

/** No frame is this long. */
const LONGEST_FRAME = 1000;
const DEPENDENCY_PATH =
  /(?:node_modules|site-packages|dist-packages|pkg\/mod|\/vendor|\/gems|\.cargo\/registry\/src\/[\w.-]{1,80})[\\/]((?:@[\w.-]{1,80}[\\/])?[\w.-]{1,80})/g;

/** Reads a line as a frame of any runtime. Go and Rust print a frame as two such lines. */
export function readFrame(line: string): Frame | undefined {
  const text = line.trim();
  if (text.length > LONGEST_FRAME) return undefined;
  for (const syntax of RUNTIMES) {
    for (const pattern of syntax.frames) {
      const parts = pattern.exec(text)?.groups;
      if (parts) return toFrame(syntax, parts, text);
    }
  }
  return undefined;
}

/** The frames of a stack that comes without its headline, the innermost first. */
export function readFrames(stack: string): Frame[] {
  const frames: Frame[] = [];
  for (const line of stack.split(/[\r\n]/)) {
    // Lambda's Java and .NET runtimes leave out the `at`.
    const frame = readFrame(line) ?? (/^\S/.test(line) && readFrame(`at ${line}`));
    if (frame) addFrame(frames, { ...frame, text: line.trim() });
  }
  const python = frames.filter(({ runtime }) => runtime === "python");
  return python.length > 0 ? python.reverse() : frames;
}

/** Whether a line can only be the inside of a stack trace: a frame, a cause, `... 3 more`. */
export function isTraceLine(line: string): boolean {
  const text = line.trim();
  const isMarked = ({ filler, cause }: Syntax) => filler?.test(text) || cause?.test(text);
  return RUNTIMES.some(isMarked) || readFrame(text) !== undefined;
}

export function toFrame(
  { runtime, runtimeCode, dependencyCode }: Syntax,
  { file, line, name }: Partial<Record<string, string>>,
  text: string,
): Frame {
  const matches = (code?: RegExp) => [name, file].some((part) => part && code?.test(part));
  // The last, since one dependency may be installed inside another.
  const dependency = file && [...file.matchAll(DEPENDENCY_PATH)].at(-1)?.[1];
  const isDependency = dependency || matches(dependencyCode);
  return {
    runtime,
    ...(file && { file }),
    ...(line && { line: Number(line) }),
    ...(name && { function: name }),
    owner: isDependency ? "dependency" : matches(runtimeCode) ? "runtime" : "application",
    ...(dependency && { package: dependency }),
    text,
  };
}

/** Adds a frame, or completes the last one where this is the line with its file. */
export function addFrame(frames: Frame[], frame: Frame): void {
  const last = frames.at(-1);
  const isSecondHalf = (frame.runtime === "go" || frame.runtime === "rust") && !frame.function;
  if (!isSecondHalf || !last || last.file) {
    frames.push(frame);
    return;
  }
  const owner = frame.owner === "application" ? last.owner : frame.owner;
  Object.assign(last, frame, { owner });
}
