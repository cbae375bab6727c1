import { type ParsedError, readLogLine } from "@faultline-mcp/clues";
import { isBug, type Note } from "../notes/note.ts";
import {
  fixedWords,
  hasErrorOfClass,
  hasSameError,
  hasStockMessage,
  isThrownElsewhere,
  quotes,
  type Report,
  readReport,
} from "./same-error.ts";
import type { Match, SearchIndex } from "./search-index.ts";

export type Confidence = "high" | "medium" | "low";

export interface NoteMatch {
  note: Note;
  /** From 0 to 1. `confidence` is its band. */
  score: number;
  confidence: Confidence;
}

const FLOORS = { high: 0.72, medium: 0.45, low: 0.2 };
/** Shared words alone score no higher: two opposite faults share most of theirs. */
const MOST_WITHOUT_PROOF = 0.7;
/** An obsolete note follows a current one, unless it fits far better. */
const OBSOLETE_RANK_FACTOR = 0.5;

// These were chosen on the even rows of bench/retrieval.mjs.
/** A query with this many words beside its error describes a case, and is judged on that too. */
const WORDS_OF_DESCRIPTION = 15;
const NEAR_COPY_COSINE = 0.7;
/** A note stands out when it ranks this many times higher than the next. */
const CLEAR_LEAD = 1.5;
const SHARE_OF_BEST_RANK = 0.8;
/** A message in more notes than this, such as `Connection refused`, does not tell which is meant. */
const MOST_NOTES_WITH_MESSAGE = 2;

/** The notes that fit a query: those that are surely about its failure first, then by rank. */
export function searchNotes(
  index: SearchIndex<Note>,
  text: string,
  accept: (note: Note) => boolean,
): NoteMatch[] {
  const query = readReport(text);
  const [error] = query.errors;
  const matches = index.search(text, accept, error && fixedWords(error));
  const same = error ? matches.filter(({ item }) => reportsError(item, error)) : [];
  const current = matches.filter(({ item }) => !item.obsolete);
  const isDescribed = query.prose.trim().split(" ").length >= WORDS_OF_DESCRIPTION;
  const sure = error
    ? sureOfError(current, same, error, isDescribed)
    : sureOfWords(current, text, isDescribed);

  const scoreOf = (match: Match<Note>): number => {
    if (sure.includes(match)) return Math.max(match.fit, FLOORS.high);
    const fit = Math.min(match.fit, MOST_WITHOUT_PROOF);
    return same.includes(match) ? Math.max(fit, FLOORS.medium) : fit;
  };
  const rankOf = ({ item, rank }: Match<Note>): number =>
    rank * (item.obsolete ? OBSOLETE_RANK_FACTOR : 1);
  const others = matches
    .filter((match) => !sure.includes(match))
    .sort((a, b) => rankOf(b) - rankOf(a));
  return [...sure, ...others].flatMap((match) => {
    const score = scoreOf(match);
    const confidence = (["high", "medium", "low"] as const).find((level) => score >= FLOORS[level]);
    return confidence ? { note: match.item, score, confidence } : [];
  });
}

/** The notes with the same error, unless something shows that they may be about another case of it. */
function sureOfError(
  matches: readonly Match<Note>[],
  withSameError: readonly Match<Note>[],
  error: ParsedError,
  isDescribed: boolean,
): Match<Note>[] {
  const same = matches.filter((match) => withSameError.includes(match));
  const copy = nearCopy(matches);
  if (same.length > MOST_NOTES_WITH_MESSAGE) return same.filter((match) => match === copy);
  // A note with this class and another message is known to be about something else.
  const rival = matches.find(
    (match) => !same.includes(match) && !hasErrorOfClass(reportsOf(match.item).symptom, error),
  );
  const best = Math.max(same[0]?.rank ?? 0, rival?.rank ?? 0);
  return same.filter(({ item, rank }) => {
    const isElsewhere = isThrownElsewhere(reportsOf(item).symptom, error);
    if (isElsewhere && hasStockMessage(error)) return false;
    if (isDescribed)
      return rank >= best * SHARE_OF_BEST_RANK && rank >= (rival?.rank ?? 0) * CLEAR_LEAD;
    return rank >= best * SHARE_OF_BEST_RANK || !isElsewhere;
  });
}

/** With no error to compare, the best note must quote the query, or be nearly a copy of it. */
function sureOfWords(
  matches: readonly Match<Note>[],
  text: string,
  isDescribed: boolean,
): Match<Note>[] {
  const message = readLogLine(text).text;
  const quoting = matches.filter(({ item }) => quotes(reportsOf(item).symptom, message));
  if (quoting.length === 1 && quoting[0] === matches[0]) return quoting;
  const copy = isDescribed && nearCopy(matches);
  return copy ? [copy] : [];
}

function nearCopy([best, next]: readonly Match<Note>[]): Match<Note> | undefined {
  const isCopy =
    best &&
    best.cosine >= NEAR_COPY_COSINE &&
    best.fit >= FLOORS.medium &&
    best.rank >= (next?.rank ?? 0) * CLEAR_LEAD;
  return isCopy ? best : undefined;
}

/** An explanation may name a similar error to tell the two apart, so the symptom has the last word. */
function reportsError(note: Note, error: ParsedError): boolean {
  const { symptom, explanation } = reportsOf(note);
  return (
    hasSameError(symptom, error) ||
    (!hasErrorOfClass(symptom, error) && hasSameError(explanation, error))
  );
}

interface NoteReports {
  symptom: Report;
  explanation: Report;
}

/** Errors are read only from the notes that a search turns up, and once from each. */
const reports = new WeakMap<Note, NoteReports>();

function reportsOf(note: Note): NoteReports {
  const known = reports.get(note) ?? readReports(note);
  reports.set(note, known);
  return known;
}

/** A Fix or a Prevention is left out: an error there is one that might come next. */
function readReports(note: Note): NoteReports {
  const { title, aliases = [], description, sections, body } = note;
  const hasSymptom = sections.some(({ name }) => name === "symptom");
  const textsOf = (name: string | undefined): string[] =>
    sections
      .filter((section) => section.name === name)
      .flatMap(({ heading, text }) => [heading, text]);
  const [symptom, explanation] = !isBug(note)
    ? [[body], []]
    : hasSymptom
      ? [textsOf("symptom"), [...textsOf("rootCause"), ...textsOf(undefined)]]
      : [textsOf(undefined), textsOf("rootCause")];
  return {
    symptom: readReport([title, ...aliases, description ?? "", ...symptom].join("\n\n")),
    explanation: readReport(explanation.join("\n\n")),
  };
}
