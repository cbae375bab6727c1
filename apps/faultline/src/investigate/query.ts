import {
  type Clue,
  describeClue,
  findCluesInQuery,
  type IdClue,
  idsInQuery,
  isPlace,
  kindOf,
  type NameClue,
  namesInQuery,
} from "@faultline-mcp/clues";
import {
  abbreviate,
  type Call,
  countOf,
  formatTime,
  type IncidentWindow,
  type Lead,
  type Symptom,
} from "@faultline-mcp/core";
import { partition, uniq, uniqBy } from "es-toolkit";
import { isOnlyOffered, isSearch, refineLeads } from "./leads.ts";
import { LookUp } from "./look-up.ts";
import type { Candidate, Investigation, Unchecked } from "./report.ts";
import { readSince } from "./since.ts";
import type { Sources } from "./sources.ts";
import { symptomIn } from "./symptom.ts";

/** What the user gave, as leads to start from. */
export interface Query {
  text: string;
  kind: Investigation["query_kind"];
  leads: Lead[];
  window: IncidentWindow;
  symptom: Symptom | undefined;
  /** The errors that it quotes. */
  errors: string[];
  /** What it was understood to point at, in words. */
  recognised: string[];
  /** The names that were looked up in vain. */
  unknownNames: string[];
  /** What it may mean, when several things fit equally. */
  candidates: Candidate[];
  /** The servers that could not say what its names are. */
  notLookedUp: Unchecked[];
  /** The parts of it that gave no lead, each with the reason. */
  unchecked: Unchecked[];
}

const MAX_IDS = 30;
const MAX_ERRORS = 3;
const MAX_CANDIDATES = 8;
/** Up to this length, one line is someone's own words. A time in a pasted text is no request. */
const LONGEST_SENTENCE = 300;
const WHY = "given in the query";

/** A query whose names a slow server may still be looking up. */
export interface OpenQuery {
  /** As the answers so far have it. */
  current(): Query;
  /** Settles when that may have changed. Undefined once it is final. */
  nextAnswer(): Promise<unknown> | undefined;
}

/** Returns once the names are looked up, or sooner if a server is slow and there is a lead. */
export async function readQuery(whole: string, sources: Sources, call: Call): Promise<OpenQuery> {
  const parsed = parse(whole, call.startedAt);
  const lookUp = new LookUp(parsed.bare, parsed.words, sources.knowingNames, call);
  const query = {
    current: () => interpret(parsed, lookUp, sources),
    nextAnswer: () => lookUp.nextAnswer,
  };
  await lookUp.patience;
  while (lookUp.nextAnswer && query.current().leads.length === 0) await lookUp.nextAnswer;
  return query;
}

/** What the text says by itself. */
interface Parsed {
  text: string;
  window: IncidentWindow;
  given: Lead[];
  errors: string[];
  /** How many more clues it has. */
  leftOut: number;
  /** The text without its time. */
  words: string;
  names: NameClue[];
  /** The words to look up, and those to search for. */
  bare: (NameClue | IdClue)[];
  searchable: (NameClue | IdClue)[];
}

function parse(whole: string, now: number): Parsed {
  const isPaste = whole.includes("\n");
  const isSentence = !isPaste && whole.length <= LONGEST_SENTENCE;
  const since = isSentence ? readSince(whole, now) : undefined;
  const all = findCluesInQuery(whole);
  const [searches, ids] = partition(
    all.filter((clue) => !isBare(clue)),
    isSearch,
  );
  const clues = [...ids.slice(0, MAX_IDS), ...searches.slice(0, MAX_ERRORS)];
  const given = refineLeads(
    clues.map((clue) => ({
      clue,
      why: WHY,
      guess: isPaste ? doubtInPaste(clue, clues) : undefined,
    })),
  );
  const isPlaced = given.some(({ clue }) => saysWhere(clue));
  const words = since?.rest ?? whole;
  const bareIds = isPlaced ? [] : idsInQuery(words);
  const names = isPlaced ? [] : namesInQuery(words);
  return {
    text: abbreviate(whole, LONGEST_SENTENCE),
    window: since ? { start: formatTime(since.start) } : {},
    given,
    errors: clues.flatMap((clue) => (clue.kind === "error" ? clue.signature : [])),
    leftOut: ids.length + searches.length - clues.length,
    words,
    names,
    // A word with the shape of an id may be a name too. The narrower reading comes first.
    bare: uniqBy([...all.filter(isBare), ...names], describeClue),
    searchable: uniqBy([...all.filter(isBare), ...bareIds], describeClue),
  };
}

function interpret(parsed: Parsed, lookUp: LookUp, sources: Sources): Query {
  const { text, window, given, errors, names, bare } = parsed;
  const { matches, failures } = lookUp;
  const isFinal = !lookUp.nextAnswer;
  const isFollowed = (clue: Clue): boolean => sources.following(clue).length > 0;
  const mayBeName = (clue: NameClue | IdClue): boolean =>
    clue.kind === "id" &&
    names.some(({ name }) => name === clue.id) &&
    (!isFinal || matches.some((match) => describeClue(match.clue).includes(clue.id)));
  const searched = parsed.searchable.filter((clue) => isFollowed(clue) && !mayBeName(clue));
  const isCovered = (clue: Clue): boolean =>
    !isFollowed(clue) && searched.some((id) => describeClue(clue).includes(wordOf(id)));
  const leads = refineLeads([
    ...given.filter(({ clue }) => !isCovered(clue)),
    ...(matches.length === 1 ? matches : []),
    ...searched.map((clue) => ({ clue, why: WHY })),
  ]);
  const candidates = matches.length > 1 ? matches : [];
  const asWords: Lead = { clue: { kind: "error", signature: text }, why: "the query" };
  return {
    text,
    kind: leads[0]?.clue.kind ?? "text",
    leads: isFinal && leads.length + candidates.length === 0 ? [asWords] : leads,
    window,
    symptom: symptomIn(text),
    errors,
    recognised: leads.map(({ clue }) => abbreviate(describeClue(clue), 200)),
    unknownNames: matches.length > 0 ? [] : uniq(bare.map((clue) => abbreviate(wordOf(clue), 80))),
    candidates: candidates.slice(0, MAX_CANDIDATES).map(({ clue }) => ({
      what: abbreviate(describeClue(clue), 200),
      call: sources.following(clue)[0]?.call,
    })),
    notLookedUp: failures.map(({ server, reason }) => notLookedUp(server, reason)),
    unchecked: [
      ...overLimit(parsed.leftOut, "clue"),
      ...overLimit(candidates.length - MAX_CANDIDATES, "match", "matches"),
    ],
  };
}

function isBare(clue: Clue): clue is NameClue | IdClue {
  return clue.kind === "name" || clue.kind === "id";
}

function wordOf(clue: NameClue | IdClue): string {
  return clue.kind === "name" ? clue.name : clue.id;
}

/** An error, a ticket's key or a request's bare id leaves open where to look. */
function saysWhere(clue: Clue): boolean {
  if (isSearch(clue) || isOnlyOffered(clue)) return false;
  const { isPerRequest, owner } = kindOf(clue);
  return isPlace(clue) || !isPerRequest || owner?.(clue) !== undefined;
}

/** Pasted lines may be about several things, and only some about the failure. */
function doubtInPaste(clue: Clue, all: Clue[]): string | undefined {
  const alike = all.filter(({ kind }) => kind === clue.kind).length;
  if (isOnlyOffered(clue) && alike < all.length) return "the pasted text only mentions it";
  return kindOf(clue).isPerRequest && alike > 1 ? "one of several in the pasted text" : undefined;
}

function notLookedUp(server: string, why: string): Unchecked {
  const reason = abbreviate(`${server} could not look it up. ${why}`, 300);
  return { what: "the name in the query", kind: "failed", reason };
}

function overLimit(leftOut: number, noun: string, plural = `${noun}s`): Unchecked[] {
  const what = `${countOf(leftOut, `more ${noun}`, `more ${plural}`)} in the query`;
  const reason = "It holds more than one investigation takes. Give the part that matters.";
  return leftOut > 0 ? [{ what, kind: "limit", reason }] : [];
}
