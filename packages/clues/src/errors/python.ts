// Python prints an error's frames above its headline, and a chain's root cause first.
import { type Frame, indentOf, type Line, type Thrown, type Trace } from "./error.ts";
import { readFrame } from "./frames.ts";
import { isErrorClass } from "./headline.ts";

const HEADER = /Traceback \(most recent call last\):?$/;
const EXCEPTION = /^([A-Za-z_][\w.<>]*)(?::\s(.*)|:?)$/s;
const CHAIN =
  /^(?:The above exception was the direct cause|During handling of the above exception)/;
/** Lambda prints the exception above its traceback, and not below. */
const LAMBDA_EXCEPTION = /^\[ERROR\] ([A-Za-z_][\w.]*)(?::(.*))?$/;
/** What Python draws beside a group of exceptions, and between its members. */
const GROUP_MARGIN = /^\s*\|(?: |$)/;
const GROUP_RULE = /^\s*\+[-+]{5}/;
const FIRST_MEMBER = /^\s*\+-\+-+ 1 -/;
/** A message that says that its reason follows, as pydantic's does. */
const ANNOUNCES_MORE = /(?:^|:|validation errors? for \S{1,200})$/;
/** How many lines of source or of message may stand between two parts of a traceback. */
const MAX_GAP = 20;

interface Link {
  thrown: Thrown;
  end: number;
}

/** The error whose traceback starts at `start`. Lines before `free` belong to another. */
export function pythonTraceAt(
  lines: readonly Line[],
  start: number,
  free: number,
): Trace | undefined {
  const text = textAt(lines, start);
  if (!HEADER.test(text) && readFrame(text)?.runtime !== "python") return undefined;
  const { frames, end, exception } = readTraceback(lines, start);
  const isOrdinary = exception?.end === end + 1 && isErrorClass(exception.thrown.type ?? "");
  const above = isOrdinary ? undefined : lambdaExceptionAbove(lines, start, free);
  if (above) return { chain: [{ ...above.thrown, frames }], start: above.start, end };
  return exception && { ...readChain(lines, exception), start };
}

/** The line after a run of frames that no exception follows, so that it is read only once. */
export function endOfTraceback(lines: readonly Line[], start: number): number {
  return readFrame(textAt(lines, start))?.runtime === "python"
    ? readTraceback(lines, start).end
    : start + 1;
}

function readChain(lines: readonly Line[], first: Link): Omit<Trace, "start"> {
  const rootFirst = [first.thrown];
  // A group's first member is its cause, and so goes before it.
  let insertAt = 1;
  let last = first;
  let { end } = first;
  for (;;) {
    const isGroup = FIRST_MEMBER.test(lines[skipBlank(lines, end)]?.text ?? "");
    if (isGroup) insertAt--;
    let next = isGroup ? skipBlank(lines, end) + 1 : nextInChain(lines, last, end);
    if (next === undefined && insertAt < rootFirst.length) {
      end = endOfGroup(lines, end);
      insertAt = rootFirst.length;
      next = nextInChain(lines, last, end);
    }
    const link = next === undefined ? undefined : readTraceback(lines, next).exception;
    if (!link) break;
    rootFirst.splice(insertAt++, 0, link.thrown);
    last = link;
    end = link.end;
  }
  const [outermost = first.thrown, ...causes] = rootFirst.reverse();
  return { chain: [outermost, ...causes], end };
}

/** Reads frames up to the exception. `end` is past the last frame and its source. */
function readTraceback(
  lines: readonly Line[],
  start: number,
): { frames: Frame[]; end: number; exception?: Link } {
  const frames: Frame[] = [];
  const first = skipBlank(lines, start);
  let end = HEADER.test(textAt(lines, first)) ? first + 1 : first;
  let frameIndent = Infinity;
  let gap = 0;
  for (let index = end; index < lines.length && gap < MAX_GAP; index++) {
    const text = textAt(lines, index);
    if (text === "") continue;
    if (HEADER.test(text)) break;
    const frame = readFrame(text);
    const indent = indentOf(text);
    if (frame?.runtime === "python") {
      frames.push(frame);
      [frameIndent, gap, end] = [indent, 0, index + 1];
    } else if (indent > frameIndent) {
      if (gap === 0) end = index + 1;
    } else {
      const isInPlace = gap === 0 && indent < frameIndent && frames.length > 0;
      const thrown = readException(text.trim(), isInPlace, gap);
      if (thrown) {
        thrown.frames = frames.reverse();
        return { frames, end, exception: withMessageBelow(lines, index, thrown) };
      }
      gap++;
    }
  }
  return { frames: frames.reverse(), end };
}

/** Where the indentation is lost, only its name tells the exception from source such as `try: f()`. */
function readException(text: string, isInPlace: boolean, gap: number): Thrown | undefined {
  const [, type, message] = EXCEPTION.exec(text) ?? [];
  if (!type || !/[a-z]/.test(type)) return undefined;
  const isClass = /(?:^|\.)_?[A-Z]/.test(type) || (type.includes(".") && message !== undefined);
  const isException =
    (isInPlace && (isClass || message)) || (isClass && gap <= 3) || isErrorClass(type);
  return isException ? { type, message: message?.trim() ?? "", frames: [] } : undefined;
}

/** Nothing marks the end of a message, so it goes on only where it says so or is indented. */
function withMessageBelow(lines: readonly Line[], at: number, thrown: Thrown): Link {
  const margin = indentOf(textAt(lines, at));
  const isIndented = (index: number): boolean => indentOf(textAt(lines, index)) > margin;
  const isAnnounced = textAt(lines, at).includes(":") && ANNOUNCES_MORE.test(thrown.message);
  let end = at + 1;
  for (; end < Math.min(at + MAX_GAP, lines.length); end++) {
    const text = textAt(lines, end);
    if (text === "" || GROUP_RULE.test(text) || HEADER.test(text) || readFrame(text)) break;
    if (!isIndented(end) && !(isAnnounced && isIndented(end + 1))) break;
    thrown.message += `\n${text.trim()}`;
  }
  return { thrown, end };
}

/** Where the next traceback of the chain starts. The lines before it end the last message. */
function nextInChain(lines: readonly Line[], last: Link, from: number): number | undefined {
  const message: string[] = [];
  for (let index = skipBlank(lines, from); index < lines.length && message.length < MAX_GAP; ) {
    const text = textAt(lines, index).trim();
    if (HEADER.test(text) || GROUP_RULE.test(text)) break;
    if (CHAIN.test(text)) {
      last.thrown.message = [last.thrown.message, ...message].join("\n").trim();
      return index + 1;
    }
    message.push(text);
    index = skipBlank(lines, index + 1);
  }
  return undefined;
}

function endOfGroup(lines: readonly Line[], from: number): number {
  let end = from;
  for (let index = from; index < lines.length; index++) {
    const text = lines[index]?.text ?? "";
    if (GROUP_MARGIN.test(text) || GROUP_RULE.test(text)) end = index + 1;
    else if (text !== "") break;
  }
  return end;
}

function lambdaExceptionAbove(
  lines: readonly Line[],
  header: number,
  free: number,
): { thrown: Thrown; start: number } | undefined {
  const below: string[] = [];
  for (let start = header - 1; start >= Math.max(free, header - MAX_GAP); start--) {
    const text = textAt(lines, start).trim();
    const [, type, first = ""] = LAMBDA_EXCEPTION.exec(text) ?? [];
    if (type && (below.length === 0 || isErrorClass(type))) {
      return { thrown: { type, message: [first, ...below].join("\n").trim(), frames: [] }, start };
    }
    if (text) below.unshift(text);
  }
  return undefined;
}

function skipBlank(lines: readonly Line[], from: number): number {
  let index = from;
  while (index < lines.length && textAt(lines, index) === "") index++;
  return index;
}

function textAt(lines: readonly Line[], index: number): string {
  return lines[index]?.text.replace(GROUP_MARGIN, "") ?? "";
}
