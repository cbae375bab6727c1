import type { Clue } from "./kinds/clue.ts";
import { ARN_IN_TEXT, arnsIn, awsPlace, parseArn } from "./parse/arn.ts";
import { arnsInConsoleLink, parseConsoleLink } from "./parse/console-link.ts";
import { LINK, linksIn } from "./parse/links.ts";
import { withoutMarkup } from "./parse/markup.ts";
import { readReference, withoutPunctuation, wordsOf, wordsSetOffIn } from "./parse/reference.ts";
import { cluesInConfiguredLink, kindOf, knownKinds, uniqueClues } from "./registry.ts";

const LONGEST_SENTENCE = 1000;
/** As in "ecs service web in cluster prod". */
const LONGEST_PHRASE_WORDS = 6;
/** After a label, as in "lambda errors" or "ALARM (P2)", these say what is wrong or how badly. */
const NO_NAME =
  /^(?:errors?|erroring|fail(?:s|ed|ing|ures?)|crash(?:es|ed|ing)|throttl(?:es|ed|ing)|timeouts|latency|slow|down|broken|firing|5xx|(?:p|sev-?)\d)$/i;

/**
 * Finds every clue in a text, each once: those in links, then in ARNs, then the rest by kind.
 * Links are only parsed, never fetched. Time is linear in the length of the text.
 */
export function findClues(text: string): Clue[] {
  // In a JSON string, the letter of an escape would join the word after it.
  const plain = withoutMarkup(text.replace(/\\{1,8}[nr]/g, "\n").replace(/\\{1,8}t/g, "\t"));
  const withoutLinks = plain.replace(LINK, " ");
  const prose = withoutLinks.replace(ARN_IN_TEXT, " ");
  return uniqueClues([
    ...linksIn(plain).flatMap(cluesInLink),
    ...arnsIn(withoutLinks).flatMap(cluesInArn),
    ...knownKinds().flatMap((kind) => kind.inText?.({ raw: text, plain, prose }) ?? []),
  ]);
}

/**
 * The clues in what a person asks about, which may be written more loosely than in a log. One word
 * can be several things: `worker-1` is read as a ticket, and also as a name to look up.
 */
export function findCluesInQuery(query: string): Clue[] {
  const found = findClues(query);
  const plain = withoutMarkup(query).trim();
  const implied = knownKinds().flatMap((kind) => kind.impliedByQuery?.(plain, found) ?? []);
  const isShort = found.length === 0 && plain.length <= LONGEST_SENTENCE;
  const asWhole = isShort ? readingsOfPhrase(withoutPunctuation(plain), wordsSetOffIn(query)) : [];
  const isSentence = isShort && asWhole.length + implied.length === 0 && !plain.includes("\n");
  const readings = isSentence ? readingsInSentence(query, plain) : asWhole;
  const toLookUp = readings.filter((clue) => kindOf(clue).use === "look_up");
  const whole = readings.find((clue) => !toLookUp.includes(clue));
  if (whole) return [whole, ...toLookUp];
  return uniqueClues([...implied, ...found, ...toLookUp]);
}

/** The readings of the phrase, or else the word, that names something. */
function readingsInSentence(query: string, plain: string): Clue[] {
  const words = wordsOf(plain);
  const setOff = wordsSetOffIn(query);
  const inPhrase = labelledPhrasesIn(words, setOff);
  const named = inPhrase.length > 0 ? inPhrase : readingsOfPhrase(readReference(query), setOff);
  if (named.length > 0) return named;
  // `billing-worker` may be a name or just a word, so it is only looked up.
  const [word, another] = words.filter((each) => /[a-z][_-][a-z]/i.test(each));
  return word && !another ? readingsOf(word).filter((clue) => kindOf(clue).use === "look_up") : [];
}

function readingsOf(query: string): Clue[] {
  return knownKinds().flatMap((kind) => kind.asWholeQuery?.(query) ?? []);
}

/** Quotes or backticks make a name of any word. */
function readingsOfPhrase(phrase: string, setOff: string[]): Clue[] {
  const last = phrase.split(" ").slice(1).at(-1) ?? "";
  const isNoName = NO_NAME.test(last) && !setOff.includes(last);
  return readingsOf(phrase).filter((clue) => !(isNoName && "name" in clue && clue.name === last));
}

/** The longest phrase such as "lambda pay-worker". In "the lambda is slow", "is" is no name. */
function labelledPhrasesIn(words: string[], setOff: string[]): Clue[] {
  const isName = (word: string): boolean => /\d|\w[_/-]|[_/]\w/.test(word) || setOff.includes(word);
  for (let length = LONGEST_PHRASE_WORDS; length > 1; length--) {
    for (let start = 0; start + length <= words.length; start++) {
      const [label = "", ...rest] = words.slice(start, start + length);
      if (!rest.some(isName)) continue;
      const clues = readingsOfPhrase([label, ...rest].join(" "), setOff);
      const labelled = clues.filter(
        ({ kind: _, ...parts }) => !Object.values(parts).includes(label),
      );
      if (labelled.length > 0) return labelled;
    }
  }
  return [];
}

function cluesInLink(address: string): Clue[] {
  const url = new URL(address);
  const page = parseConsoleLink(address);
  return [
    ...(page ? arnsInConsoleLink(page).flatMap(cluesInArn) : []),
    ...knownKinds().flatMap((kind) => (page && kind.inConsoleLink?.(page)) ?? []),
    ...knownKinds().flatMap((kind) => kind.inLink?.(url) ?? []),
    ...cluesInConfiguredLink(url),
  ];
}

function cluesInArn(whole: string): Clue[] {
  // API Gateway's ARN of an integration ends in that of what it calls.
  const text = whole.slice(whole.lastIndexOf("/arn:aws") + 1);
  const arn = parseArn(text);
  if (!arn || !(arn.region || awsPlace(arn).account)) return [];
  return knownKinds().flatMap((kind) => kind.inArn?.(arn, text) ?? []);
}
