import type { Call } from "@faultline-mcp/core";
import type { NewBreakpoint } from "./breakpoints.ts";
import type { Breakpoint, Examined, ProgramState, RecordedCall, TestId } from "./model.ts";

export interface RunOptions {
  breakpoints: readonly Breakpoint[];
  stopOnEntry: boolean;
  onlyTest?: TestId | undefined;
  /** A function, and what to do with each call of it. */
  recording?: { place: NewBreakpoint; onCall(call: RecordedCall): void };
}

export interface ExamineRequest {
  expression: string;
  offset: number;
  attributes: boolean;
}

/** What the program printed since it was last taken. Of a flood, the start and the end are kept. */
export interface ProgramOutput {
  text: string;
  droppedChars: number;
}

export interface CommandOutcome {
  printed: string;
  moved: boolean;
  /** What followed `;;` after a command that resumed. It is for the next stop. */
  rest?: string | undefined;
}

/** One run of a program that we started, or one connection to a pdb elsewhere. */
export interface Debugger {
  /** The interpreter or the address, in a few words. */
  readonly description: string;
  /** With their hits, and with what commands such as `b` and `cl` did to them. */
  readonly breakpoints: readonly Breakpoint[];
  /** Returns as soon as the program is not running, or else after `waitMs`. */
  settled(call: Call, waitMs: number): Promise<ProgramState>;
  /** Runs a pdb command or a statement, and returns what it printed. It does not wait for a stop. */
  command(call: Call, text: string): Promise<CommandOutcome>;
  examine(call: Call, request: ExamineRequest): Promise<Examined>;
  /** Replaces them all. It throws for one that is not valid, and then changes nothing. */
  setBreakpoints(call: Call, breakpoints: readonly Breakpoint[]): Promise<void>;
  /** Asks the program, or one of its processes, to stop; `settled` tells whether it did. */
  pause(call: Call, pid?: number): Promise<void>;
  takeOutput(): ProgramOutput;
  /**
   * Ends a program that we started, with its children. A remote one is left running. With
   * `willReconnect`, it stays at its stop if its pdb can do that.
   */
  end(options?: { willReconnect?: boolean }): Promise<void>;
}
