// Every runtime but Python prints a headline, then its frames, then the next error of the chain.
import { type Frame, indentOf, type Line, type Thrown, type Trace } from "./error.ts";
import { addFrame, readFrame } from "./frames.ts";
import { type Headline, readHeadline, reportsFailure } from "./headline.ts";
import { GO, PYTHON, RUNTIMES, type Syntax } from "./runtimes.ts";

/** How many lines of message may stand between a headline and its frames. */
const MESSAGE_LINES = { sure: 30, likely: 3, possible: 0 };
const USUAL_RUNTIMES = RUNTIMES.filter((syntax) => syntax !== PYTHON && syntax !== GO);
const OTHER_LOG_LINE = /^\[?(?:INFO|DEBUG|TRACE|WARN|WARNING|START|END|REPORT)\b/;
/** An error beside the chain: one that Java suppressed, or a later member of .NET's group. */
const SIDE_ERROR = /^(?:Suppressed: |---> \(Inner Exception #)/;
const PROPERTY = /^(?:[\]}'"]|[\w$[\]()]{1,80}: )/;
const LONGEST_RAISES_SECTION = 15;
const LIST_NUMBER = /^\d+: /;

/** The error whose headline is the line at `start`, with its frames and causes. */
export function traceAt(lines: readonly Line[], start: number): Trace | undefined {
  const first = lines[start]?.text ?? "";
  const headline = readHeadline(first);
  if (!headline) return undefined;
  const reader = new TraceReader(headline, first);
  let end = start + 1;
  for (let index = end; index < lines.length; index++) {
    const line = lines[index]?.text ?? "";
    if (line === "") continue;
    const verdict = reader.read(line, lines[index + 1]?.text || (lines[index + 2]?.text ?? ""));
    if (verdict === "outside") break;
    if (verdict === "inside") end = index + 1;
  }
  // Without frames or a message, a class's name is as likely to be prose or source code.
  const isLoneError =
    headline.certainty === "sure" &&
    reportsFailure(headline.thrown) &&
    !isInDocstring(lines, start);
  const hasCause = headline.certainty !== "possible" && reader.chain.length > 1;
  return reader.hasFrames || hasCause || isLoneError
    ? { chain: reader.chain, start, end }
    : undefined;
}

/** Whether the line is one of the exceptions that a Python docstring lists. */
function isInDocstring(lines: readonly Line[], at: number): boolean {
  const indent = indentOf(lines[at]?.text ?? "");
  const above = lines.slice(Math.max(at - LONGEST_RAISES_SECTION, 0), at);
  return above.findLast(({ text }) => indentOf(text) < indent)?.text.trim() === "Raises:";
}

/** An undecided line is part of a message if more of the trace follows it. */
type Verdict = "inside" | "outside" | "undecided";

class TraceReader {
  readonly chain: Trace["chain"];
  hasFrames = false;
  readonly #headline: Headline;
  readonly #margin: number;
  readonly #runtimes: readonly Syntax[];
  /** The error that the next frame belongs to. */
  #current: Thrown;
  #isBelowFrames = false;
  #undecided: string[] = [];
  /** Node prints an error's properties, its cause among them, in brackets after its frames. */
  #openBrackets = 0;
  /** Set inside an error beside the chain. Causes indented this far are that error's. */
  #sideIndent: number | undefined;
  /** Whether a marker such as `Caused by:` stood alone, so that its error is on the next line. */
  #awaitsCause = false;
  #isInCauseList = false;

  constructor(headline: Headline, line: string) {
    this.chain = [headline.thrown];
    this.#current = headline.thrown;
    this.#headline = headline;
    this.#margin = indentOf(line);
    // Rails marks its causes as Java does.
    const { syntax } = headline;
    this.#runtimes = syntax && syntax.runtime !== "ruby" ? [syntax] : USUAL_RUNTIMES;
    if (line.endsWith("] {")) this.#openBrackets = 1;
  }

  read(line: string, next: string): Verdict {
    const text = line.trim();
    const isInside =
      this.#readListedCause(text) ||
      this.#readFrame(text) ||
      this.#readLink(text, indentOf(line)) ||
      this.#readFiller(text) ||
      this.#readProperty(text, indentOf(line));
    if (!isInside) return this.#readMessage(text, next);
    const opens = /[{[]$/.test(text) && (this.#openBrackets > 0 || /^at |\] \{$/.test(text));
    if (opens) this.#openBrackets++;
    this.#keepMessage();
    return "inside";
  }

  #readFrame(text: string): boolean {
    const frame = readFrame(text);
    const syntax = frame && this.#runtimes.find(({ runtime }) => runtime === frame.runtime);
    if (!frame || !syntax) return false;
    if (!repeatsHeadline(this.#current, frame)) addFrame(this.#current.frames, frame);
    this.hasFrames = this.#isBelowFrames = true;
    return true;
  }

  /** A line that starts another error of the chain, or one beside it. */
  #readLink(text: string, indent: number): boolean {
    if (SIDE_ERROR.test(text)) {
      // With the indentation lost, a later `Caused by` is taken for the chain's own.
      if (text.startsWith("-")) this.#sideIndent = 0;
      else if (indent > this.#margin)
        this.#sideIndent = Math.min(this.#sideIndent ?? indent, indent);
      return this.#moveTo({ message: "", frames: [] });
    }
    for (const { runtime, cause, effect } of this.#runtimes) {
      const marker = cause?.exec(text) ?? effect?.exec(text);
      if (!marker || !this.#mayLink(runtime)) continue;
      const rest = text.slice(marker[0].length).trim();
      this.#awaitsCause = rest === "";
      if (this.#awaitsCause) return true;
      const thrown = readHeadline(rest)?.thrown;
      if (!thrown && runtime !== "java") return false;
      const error = thrown ?? { message: rest, frames: [] };
      if (indent >= (this.#sideIndent ?? Infinity)) return this.#moveTo(error);
      this.#sideIndent = undefined;
      this.#keepMessage();
      if (cause?.test(text)) this.chain.push(error);
      else this.chain.unshift(error);
      return this.#moveTo(error);
    }
    return false;
  }

  /** Go and Ruby do not mark the next error of a chain, so only its place tells it from a new one. */
  #mayLink(runtime: Syntax["runtime"]): boolean {
    if (runtime === "go") return !this.hasFrames;
    if (runtime === "ruby") return this.#headline.syntax?.runtime === "ruby";
    return runtime !== "node" || this.#openBrackets > 0;
  }

  /** The first member of Node's `[errors]`, or the list that Rust's anyhow prints. */
  #readListedCause(text: string): boolean {
    const isNumbered = LIST_NUMBER.test(text);
    this.#isInCauseList = isNumbered && (this.#awaitsCause || this.#isInCauseList);
    if (!this.#awaitsCause && !this.#isInCauseList) return false;
    this.#awaitsCause = false;
    const message = text.replace(LIST_NUMBER, "");
    const headline = readHeadline(message);
    if (this.#openBrackets > 0 && !headline) return false;
    const isNamed = headline && (headline.certainty === "sure" || this.#openBrackets > 0);
    const error = isNamed ? headline.thrown : { message, frames: [] };
    if (this.#sideIndent === undefined) this.chain.push(error);
    return this.#moveTo(error);
  }

  #readFiller(text: string): boolean {
    if (!this.#runtimes.some(({ filler }) => filler?.test(text))) return false;
    // .NET prints all the headlines first, and then the frames from the root cause outwards.
    if (text.startsWith("--- End of inner exception")) {
      this.#keepMessage();
      this.#current = this.chain[this.chain.lastIndexOf(this.#current) - 1] ?? this.#current;
    }
    return true;
  }

  #readProperty(text: string, indent: number): boolean {
    if (this.#openBrackets === 0) return false;
    const isProperty = PROPERTY.test(text);
    if (!isProperty && indent <= this.#margin) return false;
    if (/^[\]}]/.test(text)) this.#openBrackets--;
    else if (readHeadline(text)?.certainty === "sure") {
      // A later member of a group, or an error in a property.
      if (!/^[a-z]/.test(text)) this.#sideIndent = 0;
      this.#moveTo({ message: "", frames: [] });
    }
    return true;
  }

  #readMessage(text: string, next: string): Verdict {
    const limit = MESSAGE_LINES[this.chain.length > 1 ? "sure" : this.#headline.certainty];
    if (this.#isBelowFrames || this.#undecided.length >= limit) return "outside";
    // Rust puts a panic's message on the line below.
    const isPanicMessage = !this.#current.type && !this.#current.message && !this.hasFrames;
    if (isPanicMessage || text.startsWith("Message=")) {
      this.#current.message = text.replace(/^Message=/, "");
      return "inside";
    }
    if (OTHER_LOG_LINE.test(text) || PYTHON.filler?.test(text.replace(/^[~^]+$/, ""))) {
      return "outside";
    }
    const certainty = readHeadline(text)?.certainty;
    const isOwnHeadline = certainty === "likely" && !this.hasFrames && readFrame(next);
    if (certainty === "sure" || isOwnHeadline) return "outside";
    this.#undecided.push(text);
    return "undecided";
  }

  #moveTo(error: Thrown): true {
    this.#keepMessage();
    this.#current = error;
    this.#isBelowFrames = false;
    return true;
  }

  #keepMessage(): void {
    if (this.#undecided.length === 0) return;
    this.#current.message = [this.#current.message, ...this.#undecided].join("\n").trim();
    this.#undecided = [];
  }
}

/** A headline may name the place that its first frame names again. */
function repeatsHeadline({ frames }: Thrown, frame: Frame): boolean {
  const [first] = frames;
  if (frames.length !== 1 || !first || first.function) return false;
  if (first.file !== frame.file || first.line !== frame.line) return false;
  Object.assign(first, frame);
  return true;
}
