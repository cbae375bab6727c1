import type { Clue } from "@faultline-mcp/clues";
import type { ToolCall } from "../call/call.ts";

/** What a result shows. Its clues, its next steps and `investigate`'s report all come from this. */
export interface Evidence {
  /**
   * From the outside in: each failure or signal lies beneath the one before. An empty list means
   * that nothing was found. Without a list, the tool does not say whether anything failed.
   */
  findings?: Finding[];
  /** What could not be read, each with its reason. */
  gaps?: string[];
  /**
   * Clues to offer as next steps, the most promising first. Leads that are not listed come after
   * them. `investigate` follows the findings' leads instead.
   */
  mentions?: Clue[];
  /** What the call itself read, when other tools that follow it would tell more. */
  subject?: Clue;
  /** Next steps that no clue expresses. They come before those from clues. */
  calls?: ToolCall[];
  /** When the incident happened, if the result shows it. The calls that follow get it. */
  window?: IncidentWindow;
}

export interface IncidentWindow {
  /** As `start_time` and `end_time` take them: ISO 8601, or an age if the caller gave one. */
  start?: string;
  end?: string;
  /** When the trouble began, as ISO 8601. */
  onset?: string;
}

/** One thing that a result shows. */
export type Finding =
  | FailureFinding
  | SignalFinding
  | ChangeFinding
  | HealthyFinding
  | ReportFinding
  | PrecedentFinding;

interface FindingBase {
  /** One line of our own words. */
  summary: string;
  /**
   * What it is about, when that is not the clue that was followed. It is then not read again,
   * unless it is also among this finding's `leads`, which asks for a closer look.
   */
  about?: Clue;
  /** How the finding before it led here, such as "by its request id". */
  via?: string;
  /** Set when it was matched by time or by similar text, and says by which. */
  guess?: string;
  /** The headline of the error that it shows or quotes, such as `KeyError: 'sku'`. */
  error?: string;
  /** A few key lines of upstream text. */
  lines?: string[];
  /** ISO 8601. */
  time?: string;
  steps?: TimedStep[];
  /** How many more steps the trace has. */
  stepsLeftOut?: number;
  /** The clues worth following from here, the most promising first. */
  leads?: Lead[];
}

/** Something went wrong here. */
export interface FailureFinding extends FindingBase {
  role: "failure";
  impact?: Impact;
  /** Set when it is only a figure that is bad, with no onset, and does not say why. */
  symptom?: Symptom;
}

/** A figure moved, such as throttles from 0 to 40 a minute. */
export interface SignalFinding extends FindingBase {
  role: "signal";
  signal: Signal;
  impact?: Impact;
}

/** Someone changed something, such as by a deploy. */
export interface ChangeFinding extends FindingBase {
  role: "change";
  change: Change;
}

/** It was read, and shows no failure. */
export interface HealthyFinding extends FindingBase {
  role: "healthy";
  /** What that rests on, such as "412 invocations from 10:00 to 11:00", unless `summary` says. */
  read?: string;
  /** It did work, and no more of it failed than usual. One failure in its log is then no cause. */
  isAsUsual?: boolean;
}

/** Someone says that something went wrong, as in a ticket. */
export interface ReportFinding extends FindingBase {
  role: "report";
}

/** The same error has been seen before. */
export interface PrecedentFinding extends FindingBase {
  role: "precedent";
  kind: "past_fix" | "similar_ticket";
}

/** How many of how many failed. */
export interface Impact {
  failed: number;
  total?: number;
  /** In the plural, such as "invocations". */
  noun: string;
}

/** The sort of trouble that a figure shows. `traffic` is the load, which may explain the others. */
export type Symptom = "errors" | "throttles" | "latency" | "backlog" | "saturation" | "traffic";

export interface Signal {
  /** Such as "Throttles of pay-worker". */
  what: string;
  symptom?: Symptom;
  from: number;
  to: number;
  /** Such as "ms" or "a minute". */
  unit?: string;
  /** When it began to move, as ISO 8601. */
  onset: string;
  /** For a chart, oldest first. */
  series?: { time: string; value: number }[];
}

export interface Change {
  /** Such as "UpdateFunctionConfiguration on pay-worker". */
  what: string;
  who?: string;
  /** ISO 8601. */
  when: string;
  /** One line for each thing that differs, such as `memory: 4096 -> 2048`. */
  difference?: string[];
}

/** One step of a trace, for drawing. Steps are in tree order. */
export interface TimedStep {
  name: string;
  depth: number;
  /** From the start of the trace. */
  start_ms: number;
  duration_ms: number | null;
  failed: boolean;
  /** Set on the step whose failure the finding is about. The run may have recovered from others. */
  is_cause?: boolean;
}

export interface Lead {
  clue: Clue;
  /** Where it was found, such as "named in the description". */
  why: string;
  /** Set when no id ties it to the finding, and says what does. */
  guess?: string;
  /**
   * A likelier clue, which is the only reason that this one is a guess: say, a trace id logged
   * closer to the error. If that trace proves unrelated, this lead becomes a fact.
   */
  outrankedBy?: Clue;
  /**
   * Follow it as a fact, whatever its kind. Otherwise a ticket that is named is only offered, and a
   * resource, such as a queue's consumer, is matched by time.
   */
  isSameIncident?: boolean;
}
