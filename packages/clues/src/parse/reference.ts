// Reads the one thing that an argument points at, however it was pasted.
import { arnsIn } from "./arn.ts";
import { LINK, linksIn } from "./links.ts";
import { withoutInvisible, withoutMarkup } from "./markup.ts";
import { UUID } from "./text.ts";

/** What is an id by its shape alone: a UUID, a long hexadecimal number or a ticket's key. */
const ID = new RegExp(String.raw`^(?:${UUID}|[\da-f]{16,64}|[A-Z][A-Z\d_]+-[1-9]\d*)$`);
const PATH = /^\/[\w.#-]+\/|\/browse\//;
const ENCLOSED = /^(?:"(.+)"|'(.+)'|<(.+)>|\((.+)\)|\[(.+)\])$/s;
/** A name may end in `!` where it follows a colon, as an execution's does. An ellipsis marks a cut. */
const STOP = /(?<=[^.])[.,;:?。]$|!$(?<!:[^:\s]{0,80}\w!)/;
const SET_OFF = /`([^`\n]{1,2000})`|\{\{([^{}\n]{1,2000})\}\}|\*([^*\s]{1,2000})\*/g;
const WHOLLY_SET_OFF = /^(?:(`|\*\*?)(.+)\1|\{\{(.+)\}\}|“(.+)”)[.,]?$/;
/** A mail or a payload says more than the link in it. */
const DOCUMENT = /\n|^\{\s{0,40}\\?["']/;
const MAX_LAYERS = 6;
const LONGEST_PASTE = 16_000;

/**
 * The id, name, ARN or link in a text, without markup, punctuation, a redirect or the sentence
 * around it. A text with none, or with several alike, is left for the caller to refuse.
 */
export function readReference(given: string): string {
  if (given.length > LONGEST_PASTE) return given;
  const text = withoutMarkup(given).trim();
  const links = linksIn(text);
  const whole = withoutPunctuation(text);
  const isBare = links.length === 0 && !/\s|.arn:aws/.test(whole);
  if (isBare) return whole || given;
  const prose = text.replace(LINK, " ");
  const words = wordsOf(prose);
  const readings = [
    links,
    arnsIn(prose),
    words.filter((word) => ID.test(word) || PATH.test(word)),
    wordsSetOffIn(given),
  ];
  const [reference, another] = new Set(readings.find((found) => found.length > 0));
  return reference && !another ? reference : given.trim();
}

/**
 * The same for a name that may be any text, such as a file's or a project's. Its punctuation may be
 * its own, so that goes only from around a link, an ARN or an id.
 */
export function readFreeName(given: string): string {
  const text = withoutInvisible(given).trim();
  if (DOCUMENT.test(withoutMarkup(text).trim())) return given.trim();
  const reference = readReference(text);
  // An alarm's ARN may hold spaces, so one in a sentence has no sure end.
  const isWhole = (ID.test(reference) || reference.startsWith("arn:")) && !/\s/.test(text);
  if (isWhole || /^https?:\/\//.test(reference)) return reference;
  const [, , ...inner] = WHOLLY_SET_OFF.exec(text) ?? [];
  return inner.find(Boolean) ?? given.trim();
}

/** Without the quotes or brackets around it, and the stop after it. */
export function withoutPunctuation(text: string): string {
  let bare = text;
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    bare = bare.replace(STOP, "").replace(ENCLOSED, "$1$2$3$4$5").trim();
  }
  return bare;
}

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).map(withoutPunctuation).filter(Boolean);
}

/** What the writer put in backticks or in bold. */
export function wordsSetOffIn(text: string): string[] {
  return [...text.matchAll(SET_OFF)].flatMap(([, ...inner]) => inner.filter(Boolean));
}
