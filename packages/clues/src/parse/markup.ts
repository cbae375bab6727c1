// Takes off what chat tools, mail, wikis and word processors put in and around a clue.
import { withoutColour } from "../errors/unwrap.ts";

const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };

const TYPOGRAPHY: [RegExp, string][] = [
  [INVISIBLE, ""],
  [/[\u00a0\u2000-\u200a\u202f\u3000]/g, " "],
  [/[\u2010\u2011]/g, "-"],
  [/[“”„«»]/g, '"'],
  [/[‘’]/g, "'"],
];

const MARKUP: [RegExp, string][] = [
  // JSON's optional escapes, and Markdown's.
  [/\\u0026/g, "&"],
  [/\\([/_*#.$()[\]-])/g, "$1"],
  [/```|\{(?:code|noformat|quote|color)(?::[^}]{0,80})?\}/g, " "],
  [/\{\{([^{}\n]{1,2000})\}\}/g, "`$1`"],
  [/<\/?(?:b|i|em|strong|code)>/g, ""],
  // Slack makes a link of what looks like a phone number or a host, such as an account or `app.log`.
  [/<(?:tel|mailto):[^\s|<>]{1,200}\|([^<>]{1,200})>|<https?:\/\/([^\s|<>/]{1,200})\|\2>/g, "$1$2"],
  // A label that repeats its link may be shortened.
  [/\|https?:\/\/[^\s|<>]{1,2000}>/g, ">"],
  [/\[https?:\/\/[^\s|[\]]{1,2000}(?=\]\(http|\|http)/g, "["],
];

const MAY_HOLD_EMPHASIS = /(?<![^\s([{"'<>|:=—])[*_~`]/;
/** After a space or a label such as `id:`, and on each side of a table's bar or a dash. */
const WORD_BREAK = /(?<=[\s|—–])|(?=[|—–…。])|(?=[*_~`])(?<=(?<!\S)\w{1,40}[:=])/;
const OPENING = /^([([{"'<>|]{0,4})([*_~`]{1,6})(?=[\p{L}\p{N}/<[("'])/u;
const CLOSING = /([*_~`]{1,6})((?:'s)?[.,;:!?)\]}"'>|]{0,6})$/;
/** Python's `__main__` is not in bold. */
const DUNDER = /^\W{0,4}__[a-z]{1,40}__\W{0,6}$/;

/** The text as it would have been typed. Links keep their place. */
export function withoutMarkup(text: string): string {
  const unescaped = withoutColour(text).replace(
    /&(lt|gt|amp|quot|nbsp);/g,
    (entity, name: string) => ENTITIES[name] ?? entity,
  );
  const plain = [...TYPOGRAPHY, ...MARKUP].reduce(
    (sofar, [form, replacement]) => sofar.replace(form, replacement),
    unescaped,
  );
  return MAY_HOLD_EMPHASIS.test(plain) ? plain.split("\n").map(withoutEmphasis).join("\n") : plain;
}

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, "");
}

/** Only marks that pair up go, so a wildcard's `*` and a name's own `_` stay. */
function withoutEmphasis(line: string): string {
  const words = line.split(WORD_BREAK);
  const opened = new Map<string, { at: number; start: number; marks: string }>();
  for (const [at, word] of words.entries()) {
    const bare = word.trimEnd();
    if (DUNDER.test(bare)) continue;
    const [, before = "", marks] = OPENING.exec(bare) ?? [];
    if (marks) opened.set(marks.charAt(0), { at, start: before.length, marks });
    const [, closing = "", after = ""] = CLOSING.exec(bare.slice(-16)) ?? [];
    let end = bare.length - after.length;
    for (let left = closing; left; ) {
      const opening = opened.get(left.slice(-1));
      if (!opening) break;
      opened.delete(left.slice(-1));
      const count = mirroredLength(opening.marks, left);
      words[at] = cutOut(words[at], end - count, count);
      words[opening.at] = cutOut(words[opening.at], opening.start, count);
      left = left.slice(0, -count);
      end -= opening.at === at ? 2 * count : count;
    }
  }
  return words.join("");
}

/** How many marks at the start of `opening` are closed by the end of `closing`. */
function mirroredLength(opening: string, closing: string): number {
  let count = 0;
  while (count < opening.length && opening[count] === closing.at(-1 - count)) count++;
  return count;
}

function cutOut(word: string | undefined, start: number, count: number): string {
  return word ? word.slice(0, start) + word.slice(start + count) : "";
}
