import { abbreviate, type Blocks, code, paragraph, quote, quotedLines } from "@faultline-mcp/core";
import type { Stop, Thread, Variable } from "../model.ts";
import type { DebugReport } from "../report.ts";
import { formatLocation, type SourceLocation } from "./paths.ts";
import { stackOf } from "./stack.ts";
import { tasksOf } from "./tasks.ts";

type Raised = NonNullable<Stop["exceptions"]>[number];

const LONGEST_HEADLINE_ERROR = 200;

export function stopHeadline(stop: Stop, cwd: string | undefined): string {
  const where = `${formatLocation(stop.frame, cwd)} in ${code(stop.frame.function)}`;
  const returned = stop.return_value ? ` with ${code(stop.return_value)}` : "";
  const rest = `${surroundingsOf(stop)}${returned}.${escapeOf(stop)}`;
  if (stop.watched)
    return `${watchedChange(stop.watched, cwd)} ${stop.return_value ? "Returning" : "Stopped"} at ${where}${rest}`;
  const origin = stop.worker_stack?.at(-1) ?? describeOrigin(stop);
  if (!origin) return `${whatHappened(stop)} at ${where}${rest}`;
  return `${whatHappened(stop)} at ${formatLocation(origin, cwd)}${rest} Selected frame: ${where}.`;
}

function surroundingsOf({ thread, task, pid, test, reason, worker_stack }: Stop): string {
  return [
    worker_stack && "in a worker process",
    pid && `child process ${pid}`,
    thread && `thread ${code(thread)}`,
    task && `task ${code(task)}`,
    test && reason !== "test_failure" && `during ${code(test.id)}`,
  ]
    .map((part) => (part ? `, ${part}` : ""))
    .join("");
}

function escapeOf({ escaped_to }: Stop): string {
  return escaped_to ? ` It is leaving the project's code for ${escaped_to}.` : "";
}

function watchedChange(watched: NonNullable<Stop["watched"]>, cwd: string | undefined): string {
  const { before, after, file, line } = watched;
  const how =
    before.value === after.value
      ? `, in a part that ${code(after.value)} does not show`
      : ` from ${code(before.value)} to ${code(after.value)}`;
  return `${code(after.name)} changed${how}${file ? `, by ${formatLocation({ file, line }, cwd)}` : ""}.`;
}

/** Where the program stopped, if another frame is selected, as after `up` or `exceptions N`. */
function describeOrigin(stop: Stop): SourceLocation | undefined {
  const { frame, stack, post_mortem } = stop;
  const { file, line } = mainException(stop) ?? {};
  const frames = stack.filter((entry) => "index" in entry);
  const isInStack = frames.some((each) => each.file === file && each.line === line);
  if (post_mortem && file && !isInStack) return { file, line };
  const innermost = frames.at(-1);
  return innermost?.index === frame.index ? undefined : innermost;
}

function whatHappened(stop: Stop): string {
  const raised = mainException(stop);
  const error = raised
    ? code(abbreviate(signatureOf(raised), LONGEST_HEADLINE_ERROR))
    : "exception";
  return {
    entry: "Stopped on entry",
    breakpoint: stop.breakpoint ? `Hit breakpoint ${stop.breakpoint}` : "Hit a breakpoint",
    step: "Stopped",
    return: "Returning",
    exception: `${stop.post_mortem && !stop.escaped_to ? "Uncaught" : "Raised"} ${error}`,
    test_failure: `${stop.test?.collecting ? "Collecting" : "Test"} ${stop.test ? `${code(stop.test.id)} ` : ""}failed with ${error}`,
    pause: "Paused",
  }[stop.reason];
}

export function stopDetails(stop: Stop, report: DebugReport): Blocks {
  const { cwd, caveman_mode, same_frame } = report;
  return [
    longMessage(stop),
    quote(sourceOf(stop, caveman_mode)),
    localsOf(stop, report),
    !(caveman_mode && same_frame) &&
      stop.stack.length > 1 && [
        paragraph("Stack, innermost last:"),
        stackOf(stop.stack, { cwd, selected: stop.frame.index, terse: caveman_mode }),
      ],
    stop.worker_stack && [paragraph("Stack in the worker:"), stackOf(stop.worker_stack, { cwd })],
    relatedExceptions(stop, cwd),
    tasksOf(stop, cwd),
    threadsOf(stop.threads ?? [], cwd),
    processesOf(stop, cwd),
    stop.test?.captured_output && [
      paragraph("Captured by pytest:"),
      quote(stop.test.captured_output, { maxChars: caveman_mode ? 600 : 3000 }),
    ],
  ];
}

export function threadsOf(threads: readonly Thread[], cwd: string | undefined): Blocks {
  return threads.map(({ name, stack }) => [
    paragraph(`Thread ${code(name)}:`),
    stackOf(stack, { cwd }),
  ]);
}

function processesOf({ processes = [] }: Stop, cwd: string | undefined): Blocks {
  return processes.map(({ pid, stack }) => [
    paragraph(
      `Process ${pid}, which pause_debug with that pid stops${stack.length > 0 ? ":" : ", did not answer."}`,
    ),
    stack.length > 0 && stackOf(stack, { cwd }),
  ]);
}

export function variableLine({ name, value, length }: Variable): string {
  const isCut = length !== undefined && value.includes("…");
  return `${name} = ${value}${isCut ? `  (length ${length})` : ""}`;
}

function mainException({ exceptions }: Stop): Raised | undefined {
  return exceptions?.find(({ relation }) => !relation);
}

function signatureOf({ type, message }: Raised): string {
  return message ? `${type}: ${message}` : type;
}

/** The headline has room for one short line. */
function longMessage(stop: Stop): Blocks {
  const raised = mainException(stop);
  const text = raised ? signatureOf(raised) : "";
  return text.length > LONGEST_HEADLINE_ERROR && quote(text, { maxChars: 3000 });
}

function sourceOf({ source, frame }: Stop, terse: boolean | undefined): string {
  const shown = source.filter(({ line }) => !terse || line === frame.line);
  const isKept = shown.map(({ line, text }) => text.trim() !== "" || line === frame.line);
  return shown
    .slice(isKept.indexOf(true), isKept.lastIndexOf(true) + 1)
    .map(({ line, text }) => `${line}${line === frame.line ? ">" : " "} ${text}`.trimEnd())
    .join("\n");
}

function localsOf({ locals, more_locals = [] }: Stop, report: DebugReport): Blocks {
  const { session_id, same_frame: sameFrame } = report;
  const shown = sameFrame ? locals.filter(({ change }) => change) : locals;
  if (shown.length === 0)
    return sameFrame && locals.length > 0 && paragraph("No visible change in the locals.");
  return [
    paragraph(sameFrame ? "Changed locals:" : "Locals:"),
    quotedLines(shown, {
      noun: "locals",
      line: variableLine,
      resume: () => ({
        tool: "examine_variable",
        arguments: { variable_name: "locals()", session_id },
      }),
    }),
    !sameFrame &&
      more_locals.length > 0 &&
      paragraph(`More locals: ${code(more_locals.join(", "))}`),
  ];
}

const RELATIONS = { cause: "cause", context: "was being handled", member: "in the group" };

function relatedExceptions({ exceptions = [] }: Stop, cwd: string | undefined): Blocks {
  const line = (raised: Raised): string => {
    const { number, relation, file, line } = raised;
    const where = file ? ` at ${formatLocation({ file, line }, cwd)}` : "";
    const role = relation ? RELATIONS[relation] : "raised";
    return `${number} (${role}) ${abbreviate(signatureOf(raised), 300)}${where}`;
  };
  return (
    exceptions.length > 1 && [
      paragraph("Exceptions, which the command `exceptions N` enters:"),
      quotedLines(exceptions, { noun: "exceptions", line }),
    ]
  );
}
