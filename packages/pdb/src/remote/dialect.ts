import type { ExamineRequest } from "../debugger.ts";
import type { Breakpoint, Examined, Stop } from "../model.ts";

/** A breakpoint in the target's paths. If the file is a guess, its line must equal `text`. */
export type RemoteBreakpoint = Breakpoint & { text?: string | undefined };

/** A breakpoint that the target still has. */
export interface ActiveBreakpoint {
  id: number;
  hits: number;
  file: string;
}

/** A way to talk to a pdb that is at its prompt. One call runs at a time. */
export interface Dialect {
  /** Sent before we hang up on a running program, if its next prompt would otherwise end it. */
  readonly lastLine: string | undefined;
  /** Reads the stop. It skips a `(Pdb)` that the program printed. `continued` rules out a step. */
  describe(
    continued: boolean,
  ): Promise<{ stop: Stop; breakpoints: ActiveBreakpoint[]; python?: string }>;
  command(text: string, seconds: number): Promise<{ printed: string; stop: Stop }>;
  examine(request: ExamineRequest, seconds: number): Promise<Examined>;
  setBreakpoints(breakpoints: RemoteBreakpoint[]): Promise<ActiveBreakpoint[]>;
  /** Removes our breakpoints and helper code from the target. */
  detach(): Promise<void>;
}
