// Most log drivers make an event of each line. This puts a failure's events together again.
import type { ParsedError } from "./error.ts";
import { readErrors } from "./find-errors.ts";
import { isTraceLine, readFrame } from "./frames.ts";
import { RECOVERY_BANNER } from "./gin.ts";
import { readHeadline } from "./headline.ts";
import type { LogLine, Severity } from "./log-level.ts";
import { readLogLine } from "./log-line.ts";

export interface LoggedEvent {
  message: string;
  /** Epoch milliseconds. */
  timestamp: number;
  /** Only events of one stream are joined. */
  stream: string;
}

/** What a program logged at once: an event, and those that go on with its message or trace. */
export interface LogRecord<Event extends LoggedEvent = LoggedEvent> {
  events: [Event, ...Event[]];
  /** Each event as it was read. */
  lines: [LogLine, ...LogLine[]];
}

export interface LogFailure {
  level: Severity;
  /** The root cause where there is a stack trace, or else the message's first line. */
  title: string;
  /** Whether the title is already free of ids, as `HTTP 502 GET /carts/<*>` is. */
  isTemplate: boolean;
  /** The error that a record of several lines holds. */
  error?: ParsedError;
}

interface OpenRecord<Event extends LoggedEvent> extends LogRecord<Event> {
  lastTime: number;
  /** The last line that was not blank. */
  lastText: string;
  length: number;
  hasFrames: boolean;
  /** Python names the exception below its frames. */
  awaitsException: boolean;
  /** Events that are part of a message if more of the trace follows them. */
  undecided: [Event, LogLine][];
}

/** Events further apart than this are never one record. */
export const LONGEST_RECORD_GAP_MS = 2000;
/** A logger writes its message and the trace together. A later trace is another failure. */
const SAME_WRITE_MS = 100;
/** Past this a record takes no more frames, and past twice this, nothing. */
const LONGEST_RECORD = 128 * 1024;
const MAX_UNDECIDED = 10;

const TRACEBACK = /Traceback \(most recent call last\):\s*$/;
const GROUP = /Exception Group Traceback/;
const CHAIN = /^(?:During handling of the above|The above exception was)/;
const CAUSE = /^(?:Caused by|[ \t]{1,80}\[cause\]): (.+)/gm;
/** Go's zap prints a frame's function without its arguments. */
const BARE_GO_FUNCTION = /^[\w/*()-]{1,200}(?:\.[\w/*()-]{1,200}){1,9}\s*$/;
const NPM_ERROR = /^npm (?:error|ERR!)/;
const PYTHON_THREAD = /^(?:Exception in thread |Exception ignored in)/;
const INDENTED = /^(?:\s|$)/;
const CLOSING_LINE = /^(?:[\]})]{1,3}[,;]?\s*$|Next [A-Z][\w\\]*: |Node\.js v\d|exit status \d)/;
/** What Postgres and API Gateway add to an error. */
const DETAIL = /\b(?:DETAIL|HINT|STATEMENT|CONTEXT): {2}|Method completed with status: 5/;
const PANIC_HEADER = /panicked at \S{1,300}:\s*$/;
/** No record goes on past the start or the end of a Lambda invocation. */
const LAMBDA_BOUNDARY = /^(?:START|END|REPORT) RequestId: /;
/** Lambda's Java and old Go runtimes write `message: type`, and the trace below that. */
const MESSAGE_THEN_TYPE = /: ([\w.$]{1,300})$/;
const OLD_GO_STACK = /^(?:null\s*$|\[\{"path":)/;
/** ASP.NET's first line names only the logger. */
const CATEGORY = /^[\w.]+\[\d+\]$/;

/** Joins the events of each stream into records. Events must come oldest first. */
export class RecordJoiner<Event extends LoggedEvent> {
  readonly #open = new Map<string, OpenRecord<Event>>();
  readonly #emit: (record: LogRecord<Event>) => void;

  constructor(emit: (record: LogRecord<Event>) => void) {
    this.#emit = emit;
  }

  add(event: Event, line: LogLine = readLogLine(event.message)): void {
    if (LAMBDA_BOUNDARY.test(event.message)) this.end(event.stream);
    const open = this.#open.get(event.stream);
    if (open && continues(open, event, line)) {
      for (const undecided of open.undecided.splice(0)) extend(open, ...undecided);
      extend(open, event, line);
    } else if (open && mayContinue(open, event, line)) {
      open.undecided.push([event, line]);
    } else if (open && line.level === "info" && isInTrace(open, event)) {
      // Another thread may log in the middle of a trace.
      this.#emit({ events: [event], lines: [line] });
    } else {
      if (open) this.#close(open);
      this.#open.set(event.stream, start(event, line));
    }
  }

  /** Emits a stream's last record, for a caller that knows it to be over. */
  end(stream: string): void {
    const open = this.#open.get(stream);
    if (open) this.#close(open);
    this.#open.delete(stream);
  }

  /** Emits the records that nothing has followed since `before`. */
  flush(before = Number.POSITIVE_INFINITY): void {
    for (const [stream, record] of this.#open) {
      if (record.lastTime < before) this.end(stream);
    }
  }

  #close({ events, lines, undecided }: OpenRecord<Event>): void {
    this.#emit({ events, lines });
    for (const [event, line] of undecided) this.#emit({ events: [event], lines: [line] });
  }
}

/** The records of some events, in the order of their first events. */
export function joinRecords<Event extends LoggedEvent>(
  events: readonly Event[],
): LogRecord<Event>[] {
  const records = new Map<Event, LogRecord<Event>>();
  const joiner = new RecordJoiner<Event>((record) => records.set(record.events[0], record));
  for (const event of events) joiner.add(event);
  joiner.flush();
  return events.flatMap((event) => records.get(event) ?? []);
}

/** The error or warning that a record reports, if any. */
export function failureIn({ events, lines }: LogRecord): LogFailure | undefined {
  const [{ level, template, text: first }] = lines;
  if (level === "info") return undefined;
  const request = template && ({ level: "error", title: template, isTemplate: true } as const);
  if (request && lines.length === 1) return request;
  const isOneLine = lines.length === 1 && !/[\r\n]\s{0,80}\S|\\n/.test(first);
  if (isOneLine)
    return level && { level, title: first.trim() || events[0].message, isTemplate: false };
  const text = lines.map((line) => line.text.trimEnd()).join("\n");
  const errors = readErrors(text);
  const error =
    errors.find(({ stackTrace }) => stackTrace) ??
    lambdaTraceback(events) ??
    (level && errors.find(({ type }) => type));
  if (request && !error) return request;
  if (!level && !error && !isOldGoError(text)) return undefined;
  // A filter on the server leaves a trace's causes, without the frames that would make it one.
  const cause = error?.stackTrace ? undefined : [...text.matchAll(CAUSE)].at(-1)?.[1];
  const title = cause ?? error?.signature ?? (firstStatement(text) || events[0].message);
  return { level: level ?? "error", title, isTemplate: false, ...(error && { error }) };
}

/** In `[ERROR] KeyError: 'sku'` above a traceback, the level is part of the trace's form. */
function lambdaTraceback(events: LogRecord["events"]): ParsedError | undefined {
  if (!events[0].message.startsWith("[ERROR] ")) return undefined;
  const text = events.map(({ message }) => message.trimEnd()).join("\n");
  return readErrors(text).find(({ stackTrace }) => stackTrace);
}

function isOldGoError(text: string): boolean {
  const [first = "", second = ""] = text.split(/[\r\n]+/, 2);
  return OLD_GO_STACK.test(second) && MESSAGE_THEN_TYPE.test(first);
}

/** Whether a line is the trace of a `message: type` line that stands alone above it. */
function isTraceOfLineAbove({ lines, lastText }: OpenRecord<LoggedEvent>, text: string): boolean {
  const [, type] = (lines.length === 1 && MESSAGE_THEN_TYPE.exec(lastText.trimEnd())) || [];
  if (!type) return false;
  return OLD_GO_STACK.test(text) || (type.includes(".") && text.startsWith(type));
}

function firstStatement(text: string): string {
  const [first = "", second] = text.trim().split(/[\r\n]+/, 2);
  return second && CATEGORY.test(first) ? `${first} ${second.trim()}` : first;
}

function start<Event extends LoggedEvent>(event: Event, line: LogLine): OpenRecord<Event> {
  return {
    events: [event],
    lines: [line],
    lastTime: event.timestamp,
    lastText: line.text,
    length: event.message.length,
    hasFrames: false,
    awaitsException:
      line.text.includes("Traceback") && TRACEBACK.test(line.text) && !GROUP.test(line.text),
    undecided: [],
  };
}

function continues(open: OpenRecord<LoggedEvent>, event: LoggedEvent, line: LogLine): boolean {
  const gapMs = event.timestamp - open.lastTime;
  if (gapMs > LONGEST_RECORD_GAP_MS) return false;
  const [head] = open.lines;
  // The ordinary line, and so the first test.
  if (line.level === "info") return false;
  const isSameWrite = gapMs <= SAME_WRITE_MS;
  if (head.level === "error" && isSameWrite && DETAIL.test(event.message)) return true;
  if (isSameWrite && explainsLineAbove(open, event, line)) return true;
  const { text } = line;
  if (line.isMarked) {
    // Rails and Celery put their prefix on every line of a trace.
    if (line.level !== head.level || !isSameWrite) return false;
    if (open.lastText.trim() === "") return true;
    if (TRACEBACK.test(text)) return CHAIN.test(open.lastText);
    return text.trim() === "" || isTraceLine(text) || open.awaitsException;
  }
  if (head.level === "error" && isSameWrite && !open.hasFrames && RECOVERY_BANNER.test(head.text))
    return true;
  const announcesTrace = head.isMarked && head.level !== "info" && !open.hasFrames && isSameWrite;
  if (text.includes("Traceback") && TRACEBACK.test(text) && !/^\s*\|/.test(text)) {
    return announcesTrace || CHAIN.test(open.lastText);
  }
  if (head.level === "info" && line.level) return false;
  if (isSameWrite && head.level !== "info" && isTraceOfLineAbove(open, text)) return true;
  // An error object that is printed over several lines, as Lambda's Ruby runtime does.
  if (isSameWrite && head.level === "error" && text.trim() === "{") return true;
  if (INDENTED.test(text) || open.awaitsException || PANIC_HEADER.test(open.lastText)) return true;
  // An ordinary line starts no trace, though one with a colon may name an error of any class.
  const isFailure = head.level ? head.level !== "info" : open.lines.length > 1;
  if (!isFailure && (head.level === "info" || !head.text.includes(":"))) return false;
  if (isFailure && CLOSING_LINE.test(text)) return true;
  // Ruby's cause looks like a new error, and follows a Ruby frame.
  if (line.level && text.includes(":in ")) return isSameWrite && open.lastText.includes(":in ");
  if (isTraceLine(text)) return true;
  if (isSameWrite && open.lastText.includes(".go:") && BARE_GO_FUNCTION.test(text)) return true;
  const certainty = announcesTrace && !hasHeadline(open) && readHeadline(text)?.certainty;
  return certainty === "sure" || certainty === "likely";
}

/** Rails logs `Completed 500` and then why, npm a line at a time, and Python a thread's name first. */
function explainsLineAbove(
  { events, lines }: OpenRecord<LoggedEvent>,
  event: LoggedEvent,
  line: LogLine,
): boolean {
  if (line.level !== "error" || line.template) return false;
  const [{ message: first }] = events;
  if (NPM_ERROR.test(first)) return NPM_ERROR.test(event.message);
  if (lines.length > 1) return false;
  return (
    first.includes("Completed 500") || (PYTHON_THREAD.test(first) && TRACEBACK.test(line.text))
  );
}

/** Whether an exception's name has already followed the logger's own message. */
function hasHeadline({ lines }: OpenRecord<LoggedEvent>): boolean {
  return (
    lines.length > MAX_UNDECIDED ||
    lines.some((line, index) => index > 0 && line.level && line.text.trim())
  );
}

function mayContinue(open: OpenRecord<LoggedEvent>, event: LoggedEvent, line: LogLine): boolean {
  const [{ level }] = open.lines;
  if (line.level || !level || level === "info" || open.undecided.length >= MAX_UNDECIDED)
    return false;
  if (event.timestamp - open.lastTime > SAME_WRITE_MS) return false;
  // Below frames, a message is over, and a name such as `NoSuchKey:` starts the next failure.
  if (open.hasFrames && (INDENTED.test(open.lastText) || isTraceLine(open.lastText))) return false;
  return !line.text.includes(": ") || readHeadline(line.text)?.certainty !== "likely";
}

function isInTrace(open: OpenRecord<LoggedEvent>, event: LoggedEvent): boolean {
  const isRecent = event.timestamp - open.lastTime <= LONGEST_RECORD_GAP_MS;
  return (
    isRecent && open.lines[0].level !== "info" && (open.lines.length > 1 || open.awaitsException)
  );
}

function extend<Event extends LoggedEvent>(
  open: OpenRecord<Event>,
  event: Event,
  line: LogLine,
): void {
  const { text } = line;
  // Loguru points at the frame that caught the exception.
  const isFrame = readFrame(text.replace(/^> /, "")) !== undefined;
  // A logger's prefix may have taken the indentation of the source line under a frame.
  const isSource = line.isMarked && !readHeadline(text);
  const isInner = isFrame || INDENTED.test(text) || (open.awaitsException && isSource);
  open.lastTime = event.timestamp;
  open.hasFrames ||= isFrame;
  if (text.trim()) open.lastText = text;
  if (!isInner) open.awaitsException = TRACEBACK.test(text) && !GROUP.test(text);
  if (open.length > LONGEST_RECORD * (isInner ? 1 : 2)) return;
  open.length += event.message.length + 1;
  open.events.push(event);
  open.lines.push(line);
}
