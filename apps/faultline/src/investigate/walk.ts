import { type Clue, describeClue, kindOf } from "@faultline-mcp/clues";
import type { Finding, IncidentWindow, Lead, PrecedentFinding } from "@faultline-mcp/core";
import { isOnlyOffered, isSearch, leadsOf } from "./leads.ts";
import { windowAfter } from "./onset.ts";
import type { Unchecked } from "./report.ts";
import type { Reading, Sources } from "./sources.ts";
import {
  doubtIfUnrelated,
  type Edge,
  failureDepth,
  isGuess,
  type Node,
  reparentIfBetter,
  type Source,
  showsTrouble,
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
  /** From the clue and the results that led to it, so the order of replies cannot change it. */
  window: IncidentWindow;
  /** Set on a ticket that a past fix names: the error for which that fix was found. */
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
 * The tree of findings from the replies so far, and the calls still wanted. It is walked afresh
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
  /** Clues that proved to be of another incident. */
  readonly #unrelated = new Set<string>();
  /** By clue, what was read of it, and the guess that ties the two, if any. */
  readonly #read = new Map<string, { node: Node; guess?: string }>();
  readonly #left = { calls: MAX_CALLS, searches: MAX_SEARCHES };
  readonly #sources: Sources;
  readonly #readingOf: (source: Source) => Reading | undefined;

  constructor(leads: Lead[], sources: Sources, readingOf: (source: Source) => Reading | undefined) {
    this.#sources = sources;
    this.#readingOf = readingOf;
    this.#enqueue(leads, undefined, 0, {});
    for (let step = this.#next(); step; step = this.#next()) this.#follow(step);
  }

  hasRead(clue: Clue): boolean {
    return this.#read.has(describeClue(clue));
  }

  #enqueue(leads: Lead[], parent: Node | undefined, depth: number, known: IncidentWindow): void {
    for (const { clue, why, guess, outrankedBy, isSameIncident } of leads) {
      const byText = isSearch(clue) ? "matched by similar text" : undefined;
      const window = { ...kindOf(clue).window?.(clue), ...known };
      const step = {
        clue,
        depth,
        window,
        outrankedBy,
        edge: { parent, why, guess: guess ?? byText },
      };
      this.steps.push(step);
      // A ticket that a result merely names is likely about another incident.
      const isMention = isOnlyOffered(clue) && parent && !isSameIncident;
      if (!isMention) this.#queue.push(step);
    }
  }

  /** Facts, then guesses, then searches with the deepest error first. */
  #next(): Step | undefined {
    const rank = ({ clue, edge }: Step): number =>
      isSearch(clue) ? 2 + 1 / (1 + failureDepth(edge.parent)) : Number(isGuess(edge));
    const ranks = this.#queue.map(rank);
    return this.#queue.splice(ranks.indexOf(Math.min(...ranks)), 1)[0];
  }

  #follow(step: Step): void {
    const { clue, edge, outrankedBy } = step;
    if (outrankedBy && this.#unrelated.has(describeClue(outrankedBy))) edge.guess = undefined;
    const key = describeClue(clue);
    const known = this.#read.get(key);
    if (known && !step.precedentOf) {
      const { node, guess } = known;
      reparentIfBetter(
        node,
        doubtIfUnrelated({ ...edge, guess: edge.guess ?? guess }, node.finding),
      );
    }
    // What another result has shown is not read again, unless that finding lists it as a lead:
    // a diagnosis that saw only why a task stopped leads to the task, for its log.
    if (this.#followed.has(key) || (known && known.node !== edge.parent)) return;
    const sources = this.#sources.following(clue, step.window);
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
      if (!step.precedentOf)
        this.#takeLinks(visit, findings, windowAfter(step.window, reading.value));
    }
  }

  /** Counts a call, or says which limit forbids it. */
  #spend({ clue, depth, precedentOf }: Step): string | undefined {
    const allowance = isSearch(clue) || precedentOf ? "searches" : "calls";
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
      const named = finding.leads?.find((lead) => isOnlyOffered(lead.clue));
      if (finding.kind === "past_fix" && named) {
        this.#queue.push({ ...step, clue: named.clue, precedentOf: clue });
      }
    }
  }

  #takeLinks({ step, source }: Visit, findings: Finding[], window: IncidentWindow): void {
    const innermost = findings.findLast(({ role }) => role === "failure") ?? findings[0];
    let outer: Node | undefined;
    for (const finding of findings) {
      const { role, via, guess } = finding;
      if (role === "precedent") continue;
      const edge = outer
        ? { parent: outer, why: via ?? "part of the same result", guess }
        : doubtIfUnrelated({ ...step.edge, guess: step.edge.guess ?? guess }, finding);
      const isAtAnotherTime = edge.guess && !step.edge.guess && !guess;
      if (isAtAnotherTime) this.#unrelated.add(describeClue(step.clue));
      const node = this.#addNode(
        { finding, role, subject: finding.about ?? step.clue, source, edge, window: step.window },
        step,
      );
      this.#enqueue(leadsOf(finding, finding === innermost), node, step.depth + 1, window);
      // A change says nothing of its resource's health, and nothing lies beneath it.
      if (role === "change") continue;
      if (!outer) this.#read.set(describeClue(step.clue), { node, guess });
      if (!outer || showsTrouble(finding)) outer = node;
    }
  }

  /** Adds a node, unless another result has shown the same thing. */
  #addNode(node: Node, { clue }: Step): Node {
    const key = describeClue(node.subject);
    // A figure or a change of a resource does not stand in for reading that resource.
    const isOther = key !== describeClue(clue) && node.role !== "signal" && node.role !== "change";
    const known = isOther ? this.#read.get(key)?.node : undefined;
    if (known?.role === node.role && known.source !== node.source) {
      reparentIfBetter(known, node.edge);
      return known;
    }
    if (isOther && !known) this.#read.set(key, { node });
    this.nodes.push(node);
    return node;
  }
}
