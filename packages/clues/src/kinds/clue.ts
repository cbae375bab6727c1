import type { Arn } from "../parse/arn.ts";
import type { ConsoleLink } from "../parse/console-link.ts";
import type { Clues } from "./all.ts";

export type ClueKind = keyof Clues;

/** A typed pointer from one source of evidence to another. */
export type Clue = Clues[ClueKind];

export type ClueOf<Kind extends ClueKind> = Clues[Kind];

export interface SearchedText {
  /** As it was given. */
  raw: string;
  /** Without markup, and with JSON's escapes of line breaks and tabs undone. */
  plain: string;
  /** `plain` without links and ARNs, since what looks like an id inside one is part of its name. */
  prose: string;
}

/** All that Faultline knows about one kind of clue. Finding must take time linear in the text. */
export interface ClueKindDefinition<Own extends { kind: string } = Clue> {
  kind: Own["kind"];
  /** Names the clue in a few words. This is its identity: equal words mean the same thing. */
  describe(clue: Own): string;
  /** The package with a tool that follows it, to suggest when no such tool is on. */
  followedBy?(clue: Own): string | undefined;

  inLink?(url: URL): Own[];
  inConsoleLink?(link: ConsoleLink): Own[];
  inArn?(arn: Arn, text: string): Own[];
  inText?(text: SearchedText): Own[];
  /** A form too loose to look for in a text, but clear when it is the whole query, as `pay-12` is. */
  asWholeQuery?(query: string): Own | undefined;
  /** What a query implies beside the clues that were found in it. */
  impliedByQuery?(query: string, found: readonly Clue[]): Own[];

  /**
   * How `investigate` uses it, if not by simply following it.
   * - `offer`: one that a result only names, such as another ticket, is suggested and not followed.
   * - `search`: following it searches for precedents, and cannot find the cause.
   * - `look_up`: it is a bare word, so each server is asked what it has that matches.
   */
  use?: "offer" | "search" | "look_up";
  /** It is where things run, such as a function, so its latest failure may be another incident. */
  isResource?: boolean;
  /** It watches or records another thing, so a name that fits both means that other. */
  watchesAnother?: boolean;
  /** Log lines carry one for each request, so of several in a pasted text none is sure. */
  isPerRequest?: boolean;
  /** It has `region` and `account`, and takes those of where it was found when it names none. */
  hasAwsPlace?: boolean;
  /** Fills in what clues found beside it show, such as the function of a bare request id. */
  refine?(clue: Own, siblings: readonly Clue[]): Own;
  /** Whether this run belongs to that resource, as an execution does to its state machine. */
  belongsTo?(clue: Own, resource: Clue): boolean;
  /** The resource that it is a run or a part of, whose changes may have broken it. */
  owner?(clue: Own): Clue | undefined;
  /** What is missing, when too little is known to follow it. */
  whyIncomplete?(clue: Own): string | undefined;
  /** What it says about when the incident happened, as ISO 8601. */
  window?(clue: Own): { start?: string; end?: string; onset?: string };
}
