import { findAlarmedFunctions } from "./alarms.ts";
import { ARN_IN_TEXT, cluesInArn } from "./arn.ts";
import { cluesInConsoleLink } from "./aws-links.ts";
import type { Clue } from "./clue.ts";
import { uniqueClues } from "./describe.ts";
import { findErrors } from "./errors/find-errors.ts";
import { shortenError } from "./errors/shorten.ts";
import { findLabelledIds } from "./labelled-ids.ts";
import { trimEndOf } from "./text.ts";
import { cluesInTicketLink, findTicketKeys } from "./tickets.ts";
import { cluesInTraceLink } from "./trace-links.ts";

const LINK = /\bhttps?:\/\/[^\s<>"`|\\\]]+/g;

/** Host names have at most 253 characters, and parsing a far longer one is slow. */
const PLAUSIBLE_HOST = /^https?:\/\/[^/?#]{1,400}(?:[/?#]|$)/;

/**
 * Finds every clue in a text, each once: links, then ARNs, alarms, labelled ids, tickets and errors.
 * Links are only parsed, never fetched. Time is linear in the length of the text.
 */
export function findClues(text: string): Clue[] {
  // In a JSON string, the letter of an escape would join the word after it.
  const plain = text.replace(/\\[nr]/g, "\n").replaceAll("\\t", "\t");
  const withoutLinks = plain.replace(LINK, " ");
  // What looks like an id inside a link or an ARN is part of that name.
  const prose = withoutLinks.replace(ARN_IN_TEXT, " ");
  return uniqueClues([
    ...(plain.match(LINK) ?? []).flatMap(cluesInLink),
    ...(withoutLinks.match(ARN_IN_TEXT) ?? []).flatMap((arn) => cluesInArn(trimEndOf(arn, ".:"))),
    ...findAlarmedFunctions(plain),
    ...findLabelledIds(prose),
    ...findTicketKeys(prose),
    ...findErrors(text).map(shortenError),
  ]);
}

function cluesInLink(link: string): Clue[] {
  const address = trimEndOf(link, ".,;:!?)}'*").replaceAll("&amp;", "&");
  if (!PLAUSIBLE_HOST.test(address) || !URL.canParse(address)) return [];
  const url = new URL(address);
  return [...cluesInConsoleLink(url), ...cluesInTraceLink(url), ...cluesInTicketLink(url)];
}
