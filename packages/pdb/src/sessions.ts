import { randomInt } from "node:crypto";
import { type Call, FaultlineError, formatDuration } from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import {
  type NewBreakpoint,
  type SourceFiles,
  withBreakpoints,
  withoutHits,
} from "./breakpoints.ts";
import { checkInProject, type PythonSetup } from "./local/check-breakpoints.ts";
import type { Breakpoint } from "./model.ts";
import { requirePath } from "./project/files.ts";
import type { DebugReport } from "./report.ts";
import { DebugSession, type SessionOptions } from "./session.ts";
import { ownFolders, type Target } from "./targets.ts";

const MAX_SESSIONS = 32;
/** Only its own caller can end a shared session, and that caller may be gone. */
const LONGEST_IDLE_MS = HOUR;
/** Shared ids have 15 digits: 48 random bits, and still exact as a JSON number. */
const SHARED_IDS = [1e14, 1e14 + 2 ** 48 - 1] as const;

/** What the breakpoint tools work on: a debug session, or the breakpoints kept for the next. */
export interface BreakpointHolder {
  readonly facts: { session_id?: number; cwd?: string | undefined };
  readonly files: SourceFiles;
  readonly breakpoints: readonly Breakpoint[];
  /** Whether there is no program to stop at them now. */
  isOver(call: Call): Promise<boolean>;
  editBreakpoints(call: Call, edit: (all: readonly Breakpoint[]) => Breakpoint[]): Promise<void>;
}

/** Breakpoints that were set with no session open. The next one takes them. */
class WaitingBreakpoints implements BreakpointHolder {
  readonly facts = {};
  readonly files = {
    current: undefined,
    resolve: (path: string) => requirePath(path, ownFolders()),
  };
  breakpoints: readonly Breakpoint[] = [];
  readonly #python: PythonSetup;

  constructor(python: PythonSetup) {
    this.#python = python;
  }

  async isOver(): Promise<boolean> {
    return true;
  }

  async editBreakpoints(
    call: Call,
    edit: (all: readonly Breakpoint[]) => Breakpoint[],
  ): Promise<void> {
    const added = edit(this.breakpoints).filter((each) => !this.breakpoints.includes(each));
    if (added.length > 0) await checkInProject(call, this.#python, added);
    // Another call may have edited them meanwhile.
    this.breakpoints = edit(this.breakpoints);
  }
}

/**
 * The open debug sessions. The latest is the default, unless callers share the server: a session's
 * id is then the key to it, and nothing of one session shows in another.
 */
export class Sessions {
  readonly python: PythonSetup;
  readonly #open = new Map<number, DebugSession>();
  readonly #waiting: WaitingBreakpoints;
  readonly #isShared: boolean;
  readonly #idleTimers = new Map<number, NodeJS.Timeout>();
  #lastId = 0;
  #isClosed = false;

  constructor(python: PythonSetup, isShared: boolean) {
    this.python = python;
    this.#isShared = isShared;
    this.#waiting = new WaitingBreakpoints(python);
  }

  /** The sessions that a caller may know of without their ids. */
  get listed(): DebugSession[] {
    return this.#isShared ? [] : [...this.#open.values()];
  }

  /** Without an id, and with no session open, there is none. */
  find(id: number | undefined): DebugSession | undefined {
    if (this.#isShared) return this.#findShared(id);
    const session = id === undefined ? this.listed.at(-1) : this.#open.get(id);
    if (session || id === undefined) return session;
    const open = this.listed.map((each) => `${each.id} (${each.target.name})`).join(", ");
    throw new FaultlineError(
      "not_found",
      `There is no debug session ${id}. Open: ${open || "none"}.`,
    );
  }

  get(id: number | undefined): DebugSession {
    const session = this.find(id);
    if (session) return session;
    throw new FaultlineError("not_found", NO_SESSION);
  }

  holderOfBreakpoints(id: number | undefined): BreakpointHolder {
    return this.find(id) ?? this.#waiting;
  }

  /** Opens a session, and reports its first stop. */
  async start(
    call: Call,
    target: Target,
    added: readonly NewBreakpoint[],
    { waitSeconds, ...options }: SessionOptions & { waitSeconds: number },
  ): Promise<DebugReport> {
    await this.#makeRoom(call);
    const waiting = [
      ...this.#waiting.breakpoints,
      ...(this.listed.at(-1)?.unusedBreakpoints ?? []),
    ];
    const breakpoints = withoutHits(withBreakpoints(waiting, added));
    const first = await target.open(call, { breakpoints, stopOnEntry: options.stopOnEntry });
    if (this.#isClosed || call.signal.aborted) {
      await first.end();
      throw new FaultlineError("timeout", `The call ended while ${target.name} was starting.`);
    }
    this.#waiting.breakpoints = [];
    const id = this.#isShared ? unguessableId() : ++this.#lastId;
    const session = new DebugSession(id, target, first, options);
    this.#open.set(id, session);
    if (this.#isShared) this.#endWhenIdle(session);
    return session.report(call, waitSeconds).catch(async (error: unknown) => {
      // Its caller never learns the id, so nobody could end it.
      if (this.#isShared) await this.end(session);
      throw error;
    });
  }

  async end(session: DebugSession): Promise<void> {
    this.#open.delete(session.id);
    clearTimeout(this.#idleTimers.get(session.id));
    this.#idleTimers.delete(session.id);
    await session.end();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled([...this.#open.values()].map((session) => this.end(session)));
  }

  #findShared(id: number | undefined): DebugSession {
    if (id === undefined) {
      throw new FaultlineError(
        "invalid_input",
        "This server is shared, so pass the session_id that came with the start of the session." +
          " For a session that has yet to start, pass breakpoints to start_debug.",
      );
    }
    this.#idleTimers.get(id)?.refresh();
    const session = this.#open.get(id);
    if (session) return session;
    throw new FaultlineError(
      "not_found",
      `There is no debug session ${id}. A session ends when unused for ` +
        `${formatDuration(LONGEST_IDLE_MS)}, and only the replica that started it has it.`,
    );
  }

  #endWhenIdle(session: DebugSession): void {
    const end = (): unknown => this.end(session).catch(() => undefined);
    this.#idleTimers.set(session.id, setTimeout(end, LONGEST_IDLE_MS).unref());
  }

  async #makeRoom(call: Call): Promise<void> {
    if (this.#open.size < MAX_SESSIONS) return;
    for (const session of this.#open.values())
      if (await session.isOver(call)) return this.end(session);
    throw new FaultlineError(
      "invalid_input",
      `${MAX_SESSIONS} debug sessions are open, which is the limit. Close one with end_debug.`,
    );
  }
}

export const NO_SESSION =
  "No debug session is open. Start one with start_debug or connect_remote_debug.";

function unguessableId(): number {
  return randomInt(...SHARED_IDS);
}
