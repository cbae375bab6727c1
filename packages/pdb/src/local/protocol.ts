// How Node and the Python engine talk: one JSON object a line, over loopback TCP.
//
// Node listens, then runs `python -u <python folder>/faultline_pdb/__main__.py` as the leader of a
// new process group, with CHANNEL_VARIABLE set to `PORT:TOKEN`. The engine connects, says `hello`
// and waits for `launch`. The program keeps stdin, stdout and stderr, and its exit code is that of
// the process. When the channel closes, the engine kills its descendants and its process group.
//
// Each Python child of the program has an engine too, which connects in the same way and ends its
// process when its channel closes. One in a process that we attached to only leaves.

import * as z from "zod";
import type { NewBreakpoint } from "../breakpoints.ts";
import {
  type Breakpoint,
  breakpoint,
  examined,
  recordedCall,
  stack,
  stop,
  type TestId,
} from "../model.ts";

/** Inside the Python folder. */
export const ENGINE_SCRIPT = "faultline_pdb/__main__.py";
export const CHANNEL_VARIABLE = "FAULTLINE_PDB_CHANNEL";

/**
 * `python ENGINE_SCRIPT check` reads a JSON array of breakpoints on stdin and prints this. It runs
 * none of the program. `error` is about the first one that is not valid.
 */
export const checkResult = z.object({ error: z.string().optional() });

/** `python ENGINE_SCRIPT attach PID SCRIPT` has that process run the script, and prints this. */
export const injectionResult = z.object({
  version: z.string(),
  too_old: z.boolean().optional(),
  error: z.string().optional(),
});

/** Only a program that we start has these. */
export interface ProgramLaunch {
  /** With `tests`, the engine chooses among pytest, Django's runner and unittest. */
  mode?: "script" | "module" | "pytest" | "tests";
  /** A script's path, a module's name, or a test file or test id. pytest can do without. */
  target?: string;
  args?: string[];
  follow_children?: boolean;
  /** The user has set PYTHONBREAKPOINT=0. */
  ignore_breakpoint_calls?: boolean;
  /** Where SIGUSR2 appends every thread's stack, in faulthandler's format. */
  dump_file?: string;
}

interface Launch extends ProgramLaunch {
  /** Under pytest, this stops at the start of each test. After attaching, it pauses. */
  stop_on_entry: boolean;
  /** Files are absolute paths. */
  breakpoints: readonly Breakpoint[];
  only_test: TestId | undefined;
  /** The function whose calls to send as `call` events. */
  record: NewBreakpoint | undefined;
}

/** The parameters of each request, which is sent as `{ id, method, ...parameters }`. */
export interface EngineRequests {
  /** Once, first. After an error reply the engine exits. */
  launch: Launch;
  /** At a stop. `q`, `restart` and `run` are refused, as they are Node's to carry out. */
  command: { text: string; timeout_ms?: number };
  /** At a stop. */
  examine: { expression: string; offset: number; attributes: boolean; timeout_ms?: number };
  /** At any time: all or nothing. Their places may have been `checked` by another engine. */
  set_breakpoints: { breakpoints: readonly Breakpoint[]; checked?: boolean };
  /** A `stopped` event follows. In a C call that holds the GIL even the reply waits: dump then. */
  pause: Record<string, never>;
  /** At any time: where a pause would stop. */
  where: Record<string, never>;
  /** At any time. */
  unfinished_calls: Record<string, never>;
}

const nothing = z.object({});

/** The `result` of the reply to each request. */
export const engineResults = {
  launch: nothing,
  command: z.object({
    printed: z.string(),
    /** The program runs again. This reply always comes before the next `stopped` event. */
    resumed: z.boolean(),
    /** It resumed only to take a step. */
    stepping: z.boolean().optional(),
    /** The commands after the one that resumed, which were not run. */
    rest: z.string().optional(),
    /** The same stop, seen anew after `up`, `down`, `jump`, `exceptions N` or a statement. */
    stop: stop.optional(),
    /** Whether `stop` is at another frame or line than before. */
    moved: z.boolean(),
  }),
  examine: examined,
  set_breakpoints: nothing,
  pause: nothing,
  where: z.object({ stack }),
  unfinished_calls: z.object({ calls: z.array(recordedCall) }),
} satisfies Record<keyof EngineRequests, z.ZodType>;

const engineError = z.object({
  kind: z.enum(["invalid_input", "not_found", "timeout", "internal"]),
  message: z.string(),
});

export const engineMessage = z.discriminatedUnion("event", [
  z.object({
    event: z.literal("hello"),
    token: z.string(),
    /** Under a wrapper such as `uv run`, this is not the process that was spawned. */
    pid: z.int(),
    version: z.string(),
  }),
  z.object({
    event: z.literal("reply"),
    id: z.int(),
    result: z.unknown().optional(),
    error: engineError.optional(),
  }),
  /** Output is flushed first. Log messages and `display` values are part of stdout. */
  z.object({ event: z.literal("stopped"), stop }),
  /** Ahead of any stop or reply that follows a change, at a first hit and at exit. */
  z.object({
    event: z.literal("breakpoints"),
    /** If a command has changed it. */
    table: z.array(breakpoint).optional(),
    /** Since the last of these events. */
    hits: z.array(z.object({ id: z.int(), count: z.int() })).optional(),
  }),
  /** A recorded call has ended. */
  z.object({ event: z.literal("call"), call: recordedCall }),
  /** A log message from a process whose stdout may not be ours. */
  z.object({ event: z.literal("output"), text: z.string() }),
  /** The program reads stdin and nothing is there. */
  z.object({ event: z.literal("waiting_for_input"), prompt: z.string() }),
  /** That read has returned. */
  z.object({ event: z.literal("running") }),
]);

export type EngineMessage = z.output<typeof engineMessage>;

export type Hello = Extract<EngineMessage, { event: "hello" }>;
