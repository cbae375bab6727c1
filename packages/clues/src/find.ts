import type { Clue } from "./clue.ts";
import { ARN_IN_TEXT, awsPlace, parseArn } from "./parse/arn.ts";
import { arnsInConsoleLink, parseConsoleLink } from "./parse/console-link.ts";
import { trimEndOf } from "./parse/text.ts";
import { kindOf, knownKinds, uniqueClues } from "./registry.ts";

const LINK = /\bhttps?:\/\/[^\s<>"`|\\\]]+/g;

/** Host names have at most 253 characters, and parsing a far longer one is slow. */
const PLAUSIBLE_HOST = /^https?:\/\/[^/?#]{1,400}(?:[/?#]|$)/;

/**
 * Finds every clue in a text, each once: those in links, then in ARNs, then the rest by kind.
 * Links are only parsed, never fetched. Time is linear in the length of the text.
 */
export function findClues(text: string): Clue[] {
  // In a JSON string, the letter of an escape would join the word after it.
  const plain = text.replace(/\\[nr]/g, "\n").replaceAll("\\t", "\t");
  const withoutLinks = plain.replace(LINK, " ");
  const prose = withoutLinks.replace(ARN_IN_TEXT, " ");
  return uniqueClues([
    ...(plain.match(LINK) ?? []).flatMap(cluesInLink),
    ...(withoutLinks.match(ARN_IN_TEXT) ?? []).flatMap((arn) => cluesInArn(trimEndOf(arn, ".:"))),
    ...knownKinds().flatMap((kind) => kind.inText?.({ raw: text, plain, prose }) ?? []),
  ]);
}

/**
 * The clues in what a person asks about, which may be written more loosely than in a log. One word
 * can be several things: `worker-1` is read as a ticket, and also as a name to look up.
 */
export function findCluesInQuery(query: string): Clue[] {
  const kinds = knownKinds();
  const found = findClues(query);
  const readings =
    found.length > 0 ? [] : kinds.flatMap((kind) => kind.asWholeQuery?.(query) ?? []);
  const toLookUp = readings.filter((clue) => kindOf(clue).use === "look_up");
  const whole = readings.find((clue) => !toLookUp.includes(clue));
  if (whole) return [whole, ...toLookUp];
  const implied = kinds.flatMap((kind) => kind.impliedByQuery?.(query, found) ?? []);
  return uniqueClues([...implied, ...found, ...toLookUp]);
}

function cluesInLink(link: string): Clue[] {
  const address = trimEndOf(link, ".,;:!?)}'*").replaceAll("&amp;", "&");
  if (!PLAUSIBLE_HOST.test(address) || !URL.canParse(address)) return [];
  const url = new URL(address);
  const page = parseConsoleLink(address);
  return [
    ...(page ? arnsInConsoleLink(page).flatMap(cluesInArn) : []),
    ...knownKinds().flatMap((kind) => (page && kind.inConsoleLink?.(page)) ?? []),
    ...knownKinds().flatMap((kind) => kind.inLink?.(url) ?? []),
  ];
}

function cluesInArn(text: string): Clue[] {
  const arn = parseArn(text);
  if (!arn || !(arn.region || awsPlace(arn).account)) return [];
  return knownKinds().flatMap((kind) => kind.inArn?.(arn, text) ?? []);
}
