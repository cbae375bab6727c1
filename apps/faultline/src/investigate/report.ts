import type { ClueKind } from "@faultline-mcp/clues";
import type { Change, Finding, Impact, Signal, TimedStep, ToolCall } from "@faultline-mcp/core";

/** `fact`: tied by ids all the way from the query. `guess`: a step was by time or similar text. */
export type Certainty = "fact" | "guess";

/** One thing that was read, and how the investigation came to it. */
export interface ChainLink {
  /** From 1, in the chain's order. */
  id: number;
  /** The link that led here, or null if the query did. */
  parent: number | null;
  /** `report` is someone's word, as in a ticket. `healthy` was read and shows no failure. */
  role: Exclude<Finding["role"], "precedent">;
  server: string;
  tool: string;
  /** The clue that the tool followed, in words. */
  read: string;
  /** Why it was followed, such as "named in the description". */
  why: string;
  certainty: Certainty;
  /** For a guess, what it rests on. */
  guess?: string;
  summary: string;
  error?: string;
  /** Key lines of upstream text. */
  lines: string[];
  /** ISO 8601. */
  time?: string;
  impact?: Impact;
  signal?: Omit<Signal, "series">;
  change?: Change;
  /** Why a failure or figure does not explain the symptom. */
  set_aside?: string;
  /** A signal's points. Only the page has them. */
  series?: Signal["series"];
  /** A trace's steps, for a waterfall. Of a long trace, the failed steps and the first others. */
  steps?: TimedStep[];
  steps_left_out?: number;
}

export type LinkSteps = Pick<ChainLink, "steps" | "steps_left_out">;

export interface Cause {
  /** `reported`: the error is only quoted, in a ticket or the query, and no service showed it. */
  certainty: Certainty | "reported";
  /** The link that shows it, or null if only the query does. */
  link: number | null;
  summary: string;
  error?: string;
  /** It is only the figure that shows the trouble, and nothing was found to explain it. */
  is_symptom?: boolean;
}

export interface Trigger {
  link: number;
  summary: string;
  /** Only nearness in time ties it to the cause, and this says how near. */
  guess: string;
}

/** A change to something on the way to the cause, just before the onset. */
export interface NearbyChange extends Trigger, Change {
  difference: string[];
}

/** One of several things that the query may mean. */
export interface Candidate {
  what: string;
  call?: ToolCall;
}

export interface TimelineEntry {
  /** ISO 8601. */
  time: string;
  link: number;
  summary: string;
}

/** A past fix or an older ticket. It is matched by text, so that it applies here is a guess. */
export interface Precedent {
  server: string;
  tool: string;
  summary: string;
  /** How it was matched. */
  guess: string;
  /** The error or words that were searched for. */
  matches: string;
  lines: string[];
  /** ISO 8601. */
  time?: string;
}

export interface Unchecked {
  /** Such as "trace 4bf92f35…". */
  what: string;
  /** `failed`: the call did. `partial`: it read only part. `limit`: ours. `off`: no tool is on. */
  kind: "failed" | "partial" | "limit" | "off";
  reason: string;
  /** The call that would check it. */
  call?: ToolCall;
}

/** A place that was searched and held nothing. */
export interface EmptySearch {
  server: string;
  tool: string;
  what: string;
}

export interface Investigation {
  /** What was given, cut short if it is long. */
  query: string;
  /** The kind of its first clue, or `text` for plain words. */
  query_kind: ClueKind | "text";
  /** What it was understood to point at. Empty if it was not understood. */
  recognised: string[];
  /** Set when it fits several things equally, of which none was read. */
  candidates?: Candidate[];
  /** The outcome in a sentence or two of our own words, with its caveats. */
  verdict: string;
  /** The deepest cause found. */
  cause: Cause | null;
  /** When the trouble began, as ISO 8601, if a signal or a tool showed it. */
  onset?: string;
  /** How many of how many failed, from the nearest link on the way to the cause that says. */
  impact?: Impact;
  /** The nearest to the onset first. */
  changes: NearbyChange[];
  /** The first of `changes`, which probably set it off. */
  trigger?: Trigger;
  /** A failure beneath the cause that only a guess leads to. */
  possibly_deeper?: Cause;
  /** Failures on other branches, which the cause does not explain. */
  other_failures: Cause[];
  /** A tree in reading order: a parent comes before its children, and the cause's branch first. */
  chain: ChainLink[];
  /** Oldest first. */
  timeline: TimelineEntry[];
  /** Those for the deepest error come first. */
  past_fixes: Precedent[];
  similar_tickets: Precedent[];
  nothing_in: EmptySearch[];
  unchecked: Unchecked[];
  next_calls: ToolCall[];
  /** For each link, the steps or points that the page draws, which are too many for a result. */
  page_only?: (LinkSteps & Pick<ChainLink, "series">)[];
}
