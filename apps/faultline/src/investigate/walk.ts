import { type Clue, describeClue } from "@faultline-mcp/clues";
import type { Finding, Lead, PrecedentFinding } from "@faultline-mcp/core";
import { leadsOf } from "./leads.ts";
import type { Unchecked } from "./report.ts";
import type { Reading, Sources } from "./sources.ts";
import {
  adopt,
  checkTimes,
  type Edge,
  failureDepth,
  isGuess,
  type Node,
  type Source,
} from "./tree.ts";

const MAX_DEPTH = 6;
export const MAX_CALLS = 24;
/** Searches for precedents have their own allowance, so that a wide incident still gets its fix. */
export const MAX_SEARCHES = 16;

/** A lead in the queue. */
export interface Step {
  clue: Clue;
  edge: Edge;
  /** How many calls led here. */
  depth: number;
  /** For the ticket that a past fix names, the error which that fix matched. */
  precedentOf?: Clue;
  outrankedBy?: Clue;
}

export interface Visit {
  step: Step;
  source: Source;
}

/** A past fix or similar ticket, and the error that found it. */
export interface Match {
  finding: PrecedentFinding;
  source: Source;
  error: Clue;
}

export interface Gap extends Omit<Unchecked, "what"> {
  step: Step;
  /** The service answered, and has no such thing. */
  isAbsent?: boolean;
}

/**
 * The story that the readings so far tell, and the calls that it still wants. It is walked afresh
 * after each reply, facts before guesses, so the order of the replies cannot change it.
 */
export class Walk {
  readonly nodes: Node[] = [];
  readonly matches: Match[] = [];
  readonly gaps: Gap[] = [];
  readonly empty: Visit[] = [];
  readonly wanted: Visit[] = [];
  /** Every lead that was met, followed or not. */
  readonly steps: Step[] = [];
  readonly #queue: Step[] = [];
  readonly #followed = new Set<string>();
  /** Clues that proved to be about other work. */
  readonly #stale = new Set<string>();
  /** By clue, what was read of it, and the guess that ties the two, if any. */
  readonly #read = new Map<string, { node: Node; guess?: string }>();
  readonly #left = { calls: MAX_CALLS, searches: MAX_SEARCHES };
  readonly #sources: Sources;
  readonly #readingOf: (source: Source) => Reading | undefined;

  constructor(leads: Lead[], sources: Sources, readingOf: (source: Source) => Reading | undefined) {
    this.#sources = sources;
    this.#readingOf = readingOf;
    this.#enqueue(leads, undefined, 0);
    for (let step = this.#next(); step; step = this.#next()) this.#follow(step);
  }

  hasRead(clue: Clue): boolean {
    return this.#read.has(describeClue(clue));
  }

  #enqueue(leads: Lead[], parent: Node | undefined, depth: number): void {
    for (const { clue, why, guess, outrankedBy, isSameIncident } of leads) {
      const byText = clue.kind === "error" ? "matched by similar text" : undefined;
      const step = { clue, depth, outrankedBy, edge: { parent, why, guess: guess ?? byText } };
      this.steps.push(step);
      // A ticket that is merely mentioned tells the story of another incident.
      const isMention = clue.kind === "ticket" && parent && !isSameIncident;
      if (!isMention) this.#queue.push(step);
    }
  }

  /** Facts, then guesses, then searches with the deepest error first. */
  #next(): Step | undefined {
    const rank = ({ clue, edge }: Step): number =>
      clue.kind === "error" ? 2 + 1 / (1 + failureDepth(edge.parent)) : Number(isGuess(edge));
    const ranks = this.#queue.map(rank);
    return this.#queue.splice(ranks.indexOf(Math.min(...ranks)), 1)[0];
  }

  #follow(step: Step): void {
    const { clue, edge, outrankedBy } = step;
    if (outrankedBy && this.#stale.has(describeClue(outrankedBy))) edge.guess = undefined;
    const key = describeClue(clue);
    const known = this.#read.get(key);
    if (known && !step.precedentOf) {
      const { node, guess } = known;
      adopt(node, checkTimes({ ...edge, guess: edge.guess ?? guess }, node.finding));
    }
    // A finding that leads to its own subject has only glanced at it.
    if (this.#followed.has(key) || (known && known.node !== edge.parent)) return;
    const sources = this.#sources.following(clue);
    if (sources.length > 0) this.#followed.add(key);
    else if (!step.precedentOf) {
      this.gaps.push({ step, kind: "off", reason: this.#sources.whyNotFollowed(clue) });
    }
    for (const source of sources) this.#visit({ step, source });
  }

  #visit(visit: Visit): void {
    const { step, source } = visit;
    const { call } = source;
    const limit = this.#spend(step);
    const reading = limit ? undefined : this.#readingOf(source);
    if (limit) this.gaps.push({ step, kind: "limit", reason: limit, call });
    else if (!reading) this.wanted.push(visit);
    else if (!reading.ok) {
      const { kind, message } = reading.failure;
      const reason = kind === "timeout" ? `${source.server} was too slow. ${message}` : message;
      this.gaps.push({ step, kind: "failed", reason, call, isAbsent: kind === "not_found" });
    } else {
      const { findings = [], gaps = [] } = reading.value;
      this.gaps.push(...gaps.map((reason): Gap => ({ step, kind: "partial", reason, call })));
      if (findings.length + gaps.length === 0) this.empty.push(visit);
      this.#takeMatches(visit, findings);
      if (!step.precedentOf) this.#takeLinks(visit, findings);
    }
  }

  /** Counts a call, or says which limit forbids it. */
  #spend({ clue, depth, precedentOf }: Step): string | undefined {
    const allowance = clue.kind === "error" || precedentOf ? "searches" : "calls";
    if (allowance === "calls" && depth >= MAX_DEPTH) {
      return `It lies beyond the limit of ${MAX_DEPTH} calls in a row.`;
    }
    if (this.#left[allowance] === 0) return `The limit on ${allowance} was reached.`;
    this.#left[allowance] -= 1;
    return undefined;
  }

  /** Precedents are leaves: their ARNs and traces belong to another incident. */
  #takeMatches({ step, source }: Visit, findings: Finding[]): void {
    const { clue, precedentOf } = step;
    const [ticket] = findings;
    if (precedentOf && ticket) {
      const guess = "a matching past fix names it";
      const finding: PrecedentFinding = {
        ...ticket,
        role: "precedent",
        kind: "similar_ticket",
        about: clue,
        guess,
      };
      this.matches.push({ finding, source, error: precedentOf });
      return;
    }
    for (const finding of findings) {
      if (finding.role !== "precedent") continue;
      this.matches.push({ finding, source, error: clue });
      const named = finding.leads?.find((lead) => lead.clue.kind === "ticket");
      if (finding.kind === "past_fix" && named) {
        this.#queue.push({ ...step, clue: named.clue, precedentOf: clue });
      }
    }
  }

  #takeLinks({ step, source }: Visit, findings: Finding[]): void {
    const innermost = findings.findLast(({ role }) => role === "failure") ?? findings[0];
    let outer: Node | undefined;
    for (const finding of findings) {
      const { role, via, guess } = finding;
      if (role === "precedent") continue;
      const edge = outer
        ? { parent: outer, why: via ?? "part of the same result", guess }
        : checkTimes({ ...step.edge, guess: step.edge.guess ?? guess }, finding);
      const isAtAnotherTime = edge.guess && !step.edge.guess && !guess;
      if (isAtAnotherTime) this.#stale.add(describeClue(step.clue));
      const node = this.#place(
        { finding, role, subject: finding.about ?? step.clue, source, edge },
        step,
      );
      if (!outer) this.#read.set(describeClue(step.clue), { node, guess });
      if (!outer || role === "failure") outer = node;
      this.#enqueue(leadsOf(finding, finding === innermost), node, step.depth + 1);
    }
  }

  /** Adds a node, unless another result has shown the same thing. */
  #place(node: Node, { clue }: Step): Node {
    const key = describeClue(node.subject);
    const isOther = key !== describeClue(clue);
    const known = isOther ? this.#read.get(key)?.node : undefined;
    if (known?.role === node.role && known.source !== node.source) {
      adopt(known, node.edge);
      return known;
    }
    if (isOther && !known) this.#read.set(key, { node });
    this.nodes.push(node);
    return node;
  }
}
