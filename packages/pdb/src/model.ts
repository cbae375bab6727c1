// What a debugger reports. The Python side sends these shapes, and results show them as they are.
import * as z from "zod";

export const frame = z.object({
  /** Counted from the outermost frame of the program, without the debugger's own. */
  index: z.int(),
  file: z.string(),
  line: z.int(),
  function: z.string(),
  code: z.string().optional(),
  /** In the standard library or an installed package. */
  library: z.boolean().optional(),
});

/** A deep stack comes with its repeats and its middle folded. */
export const stack = z.array(z.union([frame, z.object({ folded: z.int(), summary: z.string() })]));

export const variable = z.object({
  name: z.string(),
  type: z.string(),
  /** A bounded repr. */
  value: z.string(),
  length: z.int().optional(),
  /** Against the previous stop in the same frame. */
  change: z.enum(["new", "changed"]).optional(),
});

const exception = z.object({
  /** What the `exceptions` command takes to enter it. */
  number: z.int(),
  type: z.string(),
  message: z.string(),
  /** How it belongs to the exception that stopped the program, which itself has none. */
  relation: z.enum(["cause", "context", "member"]).optional(),
  file: z.string().optional(),
  line: z.int().optional(),
});

export const thread = z.object({ id: z.number(), name: z.string(), stack });

const task = z.object({
  name: z.string(),
  /** Where it waits, or where it raised. */
  stack,
  /** The exception that it ended with, and that nobody has asked it for. */
  unretrieved: z.string().optional(),
  running: z.boolean().optional(),
  /** The names of tasks. */
  awaits: z.array(z.string()).optional(),
  /** How many more wait at the same place. */
  alike: z.int().optional(),
});

const testId = z.object({ id: z.string(), runner: z.enum(["pytest", "unittest"]) });

/** A stopped program, seen from the selected frame. */
export const stop = z.object({
  reason: z.enum(["entry", "breakpoint", "step", "return", "exception", "test_failure", "pause"]),
  frame,
  source: z.array(z.object({ line: z.int(), text: z.string() })),
  stack,
  locals: z.array(variable),
  /** The names of further locals, where there are too many to show. */
  more_locals: z.array(z.string()).optional(),
  /** Absent for the main thread. */
  thread: z.string().optional(),
  /** Absent for the program's first process. */
  pid: z.int().optional(),
  /** The asyncio task that was selected. */
  task: z.string().optional(),
  breakpoint: z.int().optional(),
  return_value: z.string().optional(),
  exceptions: z.array(exception).optional(),
  /** The frames have already unwound, so resuming only goes on to the end or the next test. */
  post_mortem: z.boolean().optional(),
  /** The package that the exception is leaving the project's code for. */
  escaped_to: z.string().optional(),
  /** Where a pool's worker raised the exception. Its locals are gone. */
  worker_stack: z.array(frame).optional(),
  /** The watched expression that changed, and the line that ran just before. */
  watched: z
    .object({
      before: variable.pick({ name: true, value: true }),
      after: variable.pick({ name: true, value: true }),
      file: z.string().optional(),
      line: z.int().optional(),
    })
    .optional(),
  test: testId
    .extend({
      captured_output: z.string().optional(),
      /** `id` is then a file or a module, which could not be imported. */
      collecting: z.boolean().optional(),
    })
    .optional(),
  /** Every other thread, after a pause. */
  threads: z.array(thread).optional(),
  /** asyncio's tasks, after a pause. */
  tasks: z.array(task).optional(),
  more_tasks: z.int().optional(),
  /** The other processes in the project's code, after a pause. One in a C call has no stack. */
  processes: z.array(z.object({ pid: z.int(), stack })).optional(),
});

export const breakpoint = z.object({
  id: z.int(),
  file: z.string().optional(),
  line: z.int().optional(),
  /** `name`, `Class.method` or `module.name`, in place of a line. */
  function: z.string().optional(),
  /** An exception's name or `escapes_project`, in place of a location. */
  exception: z.string().optional(),
  /** It fires when this expression changes. A location then only says whose names it uses. */
  watch: z.string().optional(),
  condition: z.string().optional(),
  /** It fires from this hit on. */
  hit_count: z.int().optional(),
  /** Logs this, with each `{expression}` filled in, instead of stopping. */
  log_message: z.string().optional(),
  temporary: z.boolean().optional(),
  disabled: z.boolean().optional(),
  hits: z.int().default(0),
});

/** One page of a value: its items, or a long text from an offset. */
export const examined = z.object({
  expression: z.string(),
  type: z.string(),
  value: z.string(),
  length: z.int().optional(),
  items: z.array(variable).optional(),
  attributes: z.array(variable).optional(),
  next_offset: z.int().nullable(),
});

const traceStep = z.union([
  z.object({
    line: z.int(),
    code: z.string().optional(),
    changed: z.array(variable),
    yielded: z.array(z.string()).optional(),
    raised: z.string().optional(),
  }),
  z.object({ skipped_lines: z.int(), changed: z.array(variable) }),
]);

const nestedCall = z.object({
  function: z.string(),
  file: z.string(),
  line: z.int(),
  /** How many calls of the same function it is inside. */
  depth: z.int(),
  arguments: z.array(variable),
  steps: z.array(traceStep),
  /** With neither of these, it had not ended. */
  returned: z.string().optional(),
  raised: z.string().optional(),
});

export const recordedCall = nestedCall.extend({
  /** In the order in which the calls ended. */
  number: z.int().optional(),
  test: z.string().optional(),
  /** The condition raised this, so the call may not be one that was meant. */
  condition_error: z.string().optional(),
  /** Some of its calls of itself, at any depth, in the order in which they began. */
  nested: z.array(nestedCall).optional(),
  nested_count: z.int().optional(),
});

export type TraceStep = z.output<typeof traceStep>;
export type NestedCall = z.output<typeof nestedCall>;
export type RecordedCall = z.output<typeof recordedCall>;
export type TestId = z.output<typeof testId>;
export type Frame = z.output<typeof frame>;
export type Variable = z.output<typeof variable>;
export type Stop = z.output<typeof stop>;
export type Breakpoint = z.output<typeof breakpoint>;
export type Examined = z.output<typeof examined>;
export type Thread = z.output<typeof thread>;

export type Ending =
  | { status: "exited"; exit_code: number | null; signal?: string }
  | { status: "disconnected"; reason: string };

export type ProgramState =
  | { status: "stopped"; stop: Stop }
  | {
      status: "running";
      /** What could be seen of a program that a pause could not stop. */
      threads?: Thread[];
      /** The process has yet to load the debugger. */
      attaching?: boolean;
      /** The child whose stop was being shown, and which has since been killed. */
      lost_pid?: number;
    }
  | { status: "waiting_for_input"; prompt: string }
  | Ending;
