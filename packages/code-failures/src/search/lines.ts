import { type Frame, readFrame } from "@faultline-mcp/clues";
import { UUID } from "@faultline-mcp/core/internal";
import { plainText } from "../notes/markdown.ts";

/** A line of a note or a query, reduced to what stays the same from one failure to the next. */
export interface Line {
  kind: "text" | "error" | "frame";
  text: string;
  weight: number;
}

const BOILERPLATE =
  /^(?:Traceback \(most recent call last\)|During handling of the above exception|The above exception was the direct cause|goroutine \d+ \[|\.\.\. \d+ (?:more|common frames|lines matching)|Node\.js v\d|\[signal SIG|exit status \d$|[~^]+$|(?:```|~~~)[\w-]*$)/;

/** Above a crash, Node prints the file and source line that threw, which are often its own. */
const NODE_PREAMBLE = /^\S{1,500}:\d+\n.*\n[ \t]*\^+$/gm;

const ERROR_LINE =
  /(?:Error|Exception|Violation|Warning)(?: \[\w+\])?(?::|$)|^(?:panic|fatal error|error):/;

const VOLATILE = new RegExp(
  [
    String.raw`\b${UUID}\b`,
    String.raw`\b\d{2,4}[-/]\d\d[-/]\d{2,4}T?`,
    String.raw`\d\d:\d\d:\d\d(?:[.,]\d+)?Z?`,
    String.raw`\b\d{1,3}(?:\.\d{1,3}){3}\b`,
    String.raw`(?<=\.[a-z]{1,5}):\d+(?::\d+)?`,
    String.raw`\bline \d+`,
    String.raw`\bException in thread "[^"]{0,200}"`,
    "^Caused by:",
  ].join("|"),
  "gi",
);

const ERROR_WEIGHT = 1.25;
const FRAME_WEIGHTS = { application: 1.25, dependency: 0.3, runtime: 0.05 };
/** Frames far from the failure are the entry point and the framework, which most traces share. */
const DECAY_PER_FRAME = 0.3;

/** Reads prose, logs and stack traces. */
export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let stack: Frame[] = [];
  for (const raw of plainText(text).replace(NODE_PREAMBLE, "").split("\n")) {
    const line = raw.replace(/^[\s>|]+/, "").trimEnd();
    if (line === "" || BOILERPLATE.test(line)) continue;
    const frame = readFrame(line);
    const isError = ERROR_LINE.test(line);
    const last = stack.at(-1);
    if (frame) {
      // A namespace only suggests a dependency: the notes may be about that very library.
      const owner = frame.owner === "dependency" && !frame.package ? "application" : frame.owner;
      stack.push({ ...frame, owner, text: stableText(frame) });
    } else if (last?.runtime === "python" && /^\s/.test(raw) && !isError) {
      // Python prints each frame's source under it.
      last.text += ` ${line}`;
    } else {
      addStack(lines, stack);
      stack = [];
      const stable = line.replace(VOLATILE, " ");
      lines.push({
        kind: isError ? "error" : "text",
        text: stable,
        weight: isError ? ERROR_WEIGHT : 1,
      });
    }
  }
  addStack(lines, stack);
  return lines;
}

/** A call without its folder or line number, which differ between machines. */
function stableText({ runtime, file = "", function: name = "", package: library }: Frame): string {
  // These name the class in the function, after a namespace that most frames share.
  if (runtime === "java" || runtime === "dotnet") return name.split(".").slice(-2).join(".");
  const fileName = (file.split(/[\\/]/).at(-1) ?? "").replace(/\.\w+$/, "");
  const call = name.slice(name.lastIndexOf("/") + 1).replace(/<\w+>|\bObject\./g, "");
  return [library, fileName, call].filter(Boolean).join(" ");
}

function addStack(lines: Line[], stack: readonly Frame[]): void {
  const innermostFirst = stack[0]?.runtime === "python" ? stack.toReversed() : stack;
  let depth = 0;
  for (const { text, owner } of innermostFirst) {
    lines.push({
      kind: "frame",
      text,
      weight: FRAME_WEIGHTS[owner] / (1 + DECAY_PER_FRAME * depth),
    });
    if (owner === "application") depth += 1;
  }
}
