import { type Clue, describeClue, kindOf, mayBeSame } from "@faultline-mcp/clues";
import type {
  Evidence,
  Finding,
  IncidentWindow,
  Lead,
  PrecedentFinding,
} from "@faultline-mcp/core";
import { arnsIn, isOnlyOffered, isSearch, leadsOf } from "./leads.ts";
import { beganEarlier, callsFromOnset, LONG_LOOK_BACK, windowAround } from "./look-back.ts";
import type { Names } from "./names.ts";
import { windowAfter } from "./onset.ts";
import type { Unchecked } from "./report.ts";
import type { Reading, Sources } from "./sources.ts";
import {
  doubtIfUnrelated,
  type Edge,
  impactOf,
  isGuess,
  isSameError,
  lineage,
  type Node,
  reparentIfBetter,
  type Source,
  showsTrouble,
  troubleDepth,
} from "./tree.ts";

const MAX_DEPTH = 8;
export const MAX_CALLS = 40;
/** Searches for precedents have their own allowance, so that a wide incident still gets its fix. */
export const MAX_SEARCHES = 16;

/** What the query gives. */
export interface Start {
  leads: Lead[];
  window: IncidentWindow;
}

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
  /** Set on the resource of a run that failed, or one that its error names, of which only the changes are wanted. */
  isOwner?: boolean;
  /** Set on the resource of this failed request, of which only the count of its error is wanted. */
  extentOf?: Node;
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

export interface Gap extends Pick<Unchecked, "kind" | "reason"> {
  step: Step;
  source?: Source;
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
  readonly #called = new Set<string>();
  /** Clues that proved to be of another incident. */
  readonly #unrelated = new Set<string>();
  /** By clue, what was read of it, and the guess that ties the two, if any. */
  readonly #read = new Map<string, { node: Node; guess?: string }>();
  /** By clue, the outermost findings of each tool but the one in `#read`. */
  readonly #beside = new Map<string, Node[]>();
  readonly #left = { calls: MAX_CALLS, searches: MAX_SEARCHES };
  readonly #sources: Sources;
  readonly #names: Names;
  readonly #readingOf: (source: Source) => Reading | undefined;

  constructor(
    start: Start,
    sources: Sources,
    names: Names,
    readingOf: (source: Source) => Reading | undefined,
  ) {
    this.#sources = sources;
    this.#names = names;
    this.#readingOf = readingOf;
    this.#enqueue(start.leads, undefined, 0, start.window);
    for (let step = this.#next(); step; step = this.#next()) this.#follow(step);
  }

  hasRead(clue: Clue): boolean {
    return this.#read.has(describeClue(clue));
  }

  #enqueue(leads: Lead[], parent: Node | undefined, depth: number, known: IncidentWindow): void {
    for (const { clue: given, why, guess, outrankedBy, isSameIncident } of leads) {
      const clue = parent && given.kind === "name" ? this.#names.meaningOf(given) : given;
      if (!clue) continue;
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

  /** Facts, the query's resources, guesses, owners, then searches with the deepest error first. */
  #next(): Step | undefined {
    const rank = (step: Step): number => {
      if (isSearch(step.clue)) return 4 + 1 / (1 + troubleDepth(step.edge.parent));
      if (step.isOwner || step.extentOf) return 3;
      return isGuess(step.edge) ? 2 : Number(this.#mayBeLedTo(step));
    };
    const ranks = this.#queue.map(rank);
    return this.#queue.splice(ranks.indexOf(Math.min(...ranks)), 1)[0];
  }

  /** An alarm's text names its resource too, which is better read with the alarm's onset. */
  #mayBeLedTo({ clue, edge }: Step): boolean {
    return !edge.parent && kindOf(clue).owner === undefined && !kindOf(clue).watchesAnother;
  }

  #follow(step: Step): void {
    const { clue, edge, outrankedBy } = step;
    const isWatcherAwaited = this.wanted.some(
      ({ step: other }) => !other.edge.parent && kindOf(other.clue).watchesAnother,
    );
    if (isWatcherAwaited && this.#mayBeLedTo(step) && !isSearch(clue)) return;
    if (lineage(edge.parent).some(({ asked }) => isSameResource(asked, clue))) return;
    if (step.isOwner) {
      this.#askForChanges(step);
      return;
    }
    if (step.extentOf) {
      this.#askForExtent(step, step.extentOf);
      return;
    }
    if (outrankedBy && this.#unrelated.has(describeClue(outrankedBy))) edge.guess = undefined;
    const key = describeClue(clue);
    if (isNowPlaced(clue, this.#read.get(key)?.node.asked)) {
      this.#read.delete(key);
      this.#followed.delete(key);
    }
    const known = this.#read.get(key);
    if (known && !step.precedentOf) {
      const { node, guess } = known;
      reparentIfBetter(
        node,
        doubtIfUnrelated({ ...edge, guess: edge.guess ?? guess }, node.finding),
      );
      for (const other of this.#beside.get(key) ?? []) {
        reparentIfBetter(other, { ...edge, guess: edge.guess ?? other.finding.guess });
      }
    }
    // What another result has shown is not read again, unless that finding lists it as a lead:
    // a diagnosis that saw only why a task stopped leads to the task, for its log.
    if (this.#followed.has(key) || (known && known.node !== edge.parent)) return;
    this.#reachBack(step);
    const sources = this.#sources.following(clue, step.window);
    if (sources.length > 0) this.#followed.add(key);
    if (sources.every(({ findsChanges }) => findsChanges) && !step.precedentOf) {
      this.gaps.push({ step, kind: "off", reason: this.#sources.whyNotFollowed(clue) });
    }
    for (const source of sources) this.#visit({ step, source });
    const later = callsFromOnset(clue, step.window, sources, this.#sources, this.#readingOf);
    for (const { source, window } of later) this.#visit({ step: { ...step, window }, source });
  }

  /** Trouble that is older than a tool's usual window is dated by one longer look, and read from then. */
  #reachBack(step: Step): void {
    const { clue, window } = step;
    if (window.start) return;
    const short = this.#sources
      .following(clue, window)
      .find((source) => beganEarlier(this.#readingOf(source)));
    const source =
      short &&
      this.#sources
        .following(clue, { ...window, start: LONG_LOOK_BACK })
        .find(({ call }) => call.tool === short.call.tool);
    if (!source) return;
    const reading = this.#readingOf(source);
    if (!reading) this.wanted.push({ step, source });
    else if (reading.ok && !beganEarlier(reading)) step.window = windowAfter(window, reading.value);
  }

  #askForChanges(step: Step): void {
    const key = describeClue(step.clue);
    if (this.#followed.has(key)) return;
    this.#followed.add(key);
    this.#visitChanges(step);
  }

  #visitChanges(step: Step): void {
    for (const source of this.#sources.following(step.clue, step.window)) {
      if (source.findsChanges) this.#visit({ step, source });
    }
  }

  /** The cause is known already, so whatever else the resource shows, or fails to, is left out. */
  #askForExtent(step: Step, run: Node): void {
    const { clue, edge, window } = step;
    for (const source of this.#sources.following(clue, window)) {
      if (source.findsChanges || this.#spend(step)) continue;
      const reading = this.#readingOf(source);
      if (!reading) this.wanted.push({ step, source });
      if (!reading?.ok || run.extent) continue;
      const finding = reading.value.findings?.find(
        (each) => impactOf(each) && isSameError(each.error, run.finding.error),
      );
      if (!finding) continue;
      const onset = reading.value.window?.onset;
      run.extent = {
        ...{ finding, role: "failure", subject: clue, asked: clue, source, window },
        ...{ edge: { ...edge, guess: "matched by its error" }, onset, ownOnset: onset },
      };
      this.nodes.push(run.extent);
      if (onset) this.#askWhatBeganIt(step, run.extent);
    }
  }

  #askWhatBeganIt({ clue, depth }: Step, extent: Node): void {
    const edge = { parent: extent, why: "its resource", guess: undefined };
    const window = windowAfter({}, { window: { onset: extent.onset } });
    const named = (extent.finding.leads ?? []).filter((lead) => lead.isSameIncident);
    for (const changed of [clue, ...named.map((lead) => lead.clue)]) {
      this.#visitChanges({ clue: changed, edge, depth, window, isOwner: true });
    }
  }

  /** A resource that looked well may lead to a figure that moved, as a service does to its log. */
  #askAgainFromOnset(
    { edge: { parent }, depth }: Step,
    figure: Node,
    window: IncidentWindow,
  ): void {
    if (parent?.role !== "healthy") return;
    const { asked: clue } = parent;
    const tools = this.#sources.following(clue, parent.window).map(({ call }) => call.tool);
    const edge = { parent: figure, why: "read from that onset", guess: undefined };
    for (const source of this.#sources.following(clue, window)) {
      if (!tools.includes(source.call.tool))
        this.#visit({ step: { clue, edge, depth, window }, source });
    }
  }

  #visit(visit: Visit): void {
    const { step, source } = visit;
    // Two readings of one id may come to the same call.
    const key = JSON.stringify([source.call, step.precedentOf]);
    if (this.#called.has(key)) return;
    this.#called.add(key);
    const limit = this.#spend(step);
    const reading = limit ? undefined : this.#readingOf(source);
    if (limit) this.gaps.push({ step, source, kind: "limit", reason: limit });
    else if (!reading) this.wanted.push(visit);
    else if (!reading.ok) {
      const { kind, message } = reading.failure;
      const reason = kind === "timeout" ? `${source.server} was too slow. ${message}` : message;
      this.gaps.push({ step, source, kind: "failed", reason, isAbsent: kind === "not_found" });
    } else {
      const { findings = [], gaps = [] } = reading.value;
      this.gaps.push(...gaps.map((reason): Gap => ({ step, source, kind: "partial", reason })));
      if (findings.length + gaps.length === 0) this.empty.push(visit);
      this.#takeMatches(visit, findings);
      if (!step.precedentOf) this.#takeLinks(visit, reading.value);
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

  #takeLinks({ step, source }: Visit, evidence: Evidence): void {
    const { findings = [] } = evidence;
    const window = windowAfter(step.window, evidence);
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
      const { clue: asked, window: readWith } = step;
      const subject = finding.about ?? asked;
      const node = this.#addNode({
        finding,
        role,
        subject,
        asked,
        source,
        edge,
        window: readWith,
        onset: window.onset,
        ownOnset: evidence.window?.onset,
      });
      if (role === "failure") this.#enqueueOwner(node, step.depth, window);
      if (finding === innermost && !window.onset) this.#enqueueExtent(node, step.depth, window);
      if (role === "signal" && !outer && !readWith.onset)
        this.#askAgainFromOnset(step, node, window);
      this.#enqueue(leadsOf(finding, finding === innermost), node, step.depth + 1, window);
      // A change says nothing of its resource's health, and nothing lies beneath it.
      if (role === "change") continue;
      if (!outer) this.#markRead(describeClue(asked), node, guess);
      if (!outer || showsTrouble(finding)) outer = node;
    }
  }

  #enqueueOwner(node: Node, depth: number, known: IncidentWindow): void {
    const { owner, isResource } = kindOf(node.subject);
    // A failure may lie in another resource than the one that was read, such as a queue's consumer.
    const clue = owner?.(node.subject) ?? (isResource ? node.finding.about : undefined);
    const window = { ...known, onset: known.onset ?? node.finding.time };
    const ask = (changed: Clue, why: string): void => {
      const edge = { parent: node, why, guess: undefined };
      this.#queue.push({ clue: changed, edge, depth, window, isOwner: true });
    };
    if (clue) ask(clue, "its resource");
    for (const arn of arnsIn(node.finding.error)) ask(arn, "its error names it");
  }

  /** One request shows neither since when its error has come, nor how often. */
  #enqueueExtent(run: Node, depth: number, known: IncidentWindow): void {
    const { role, error, time, about } = run.finding;
    const isOfOneRequest = !lineage(run).some(
      ({ asked, finding }) => kindOf(asked).isResource || impactOf(finding),
    );
    if (role !== "failure" || !error || !time || isGuess(run.edge) || !isOfOneRequest) return;
    const { owner, isPerRequest, isResource } = kindOf(run.subject);
    const clue = isPerRequest ? owner?.(run.subject) : isResource && about;
    if (!clue) return;
    const edge = { parent: run, why: "for how often it fails so", guess: undefined };
    this.#queue.push({ clue, edge, depth, window: windowAround(time, known), extentOf: run });
  }

  #markRead(key: string, node: Node, guess: string | undefined): void {
    const earlier = this.#read.get(key)?.node;
    if (earlier?.asked === node.asked) {
      this.#beside.set(key, [...(this.#beside.get(key) ?? []), earlier]);
    }
    this.#read.set(key, { node, guess });
  }

  /** Adds a node, unless another result has shown the same thing. */
  #addNode(node: Node): Node {
    const key = describeClue(node.subject);
    // A figure or a change of a resource does not stand in for reading that resource.
    const isOther =
      key !== describeClue(node.asked) && node.role !== "signal" && node.role !== "change";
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

/** A search for a request finds whose it is, and then it can be read. */
function isNowPlaced(clue: Clue, searched: Clue | undefined): boolean {
  const { owner } = kindOf(clue);
  return searched?.kind === clue.kind && owner?.(clue) !== undefined && !owner(searched);
}

/** A result may lead back to the resource that it is of, now with its account. */
function isSameResource(asked: Clue, clue: Clue): boolean {
  return kindOf(clue).isResource === true && mayBeSame(asked, clue);
}
