import { escapeRegExp, maxBy } from "es-toolkit";
import { Unescaped } from "./unescaped.ts";

/** Masking anything shorter would shred ordinary words. */
const SHORTEST_SECRET = 4;
/** A shorter credential may be a word, such as `admin`, that other values hold by chance. */
export const SHORTEST_DISTINCTIVE = 12;

/** The credentials that this process holds, in each spelling that a service may echo. */
export class Secrets {
  /** Longest first, so that a secret which holds another is masked whole. */
  #spellings: { spelling: string; secret: string }[] = [];
  /** Those with a character that PHP, .NET or a URL would escape, each in its own way. */
  #escapable: { secret: string; longestWord: string }[] = [];

  add(secret: string): void {
    if (secret.length < SHORTEST_SECRET) return;
    if (this.#spellings.some(({ spelling }) => spelling === secret)) return;
    // macOS and some password managers store `é` as two characters.
    const forms = [secret, secret.normalize("NFC"), secret.normalize("NFD")];
    const spellings = new Set(
      forms.flatMap((form) => [
        form,
        encodeURIComponent(form.toWellFormed()),
        JSON.stringify(form).slice(1, -1),
      ]),
    );
    this.#spellings.push(...Array.from(spellings, (spelling) => ({ spelling, secret })));
    this.#spellings.sort((a, b) => b.spelling.length - a.spelling.length);
    const longestWord = maxBy(secret.split(/[^a-z\d]/i), ({ length }) => length) ?? "";
    if (longestWord !== secret) this.#escapable.push({ secret, longestWord });
  }

  occursIn(text: string): boolean {
    return this.replaceIn(text, () => "") !== text;
  }

  /** The same, except that a short secret inside a longer name is taken for chance. */
  standsIn(text: string): boolean {
    const found = new Set<string>();
    this.replaceIn(text, (secret) => {
      found.add(secret);
      return " ";
    });
    return [...found].some(
      (secret) =>
        secret.length >= SHORTEST_DISTINCTIVE ||
        !text.includes(secret) ||
        new RegExp(String.raw`(?<![\w-])${escapeRegExp(secret)}(?![\w-])`).test(text),
    );
  }

  replaceIn(text: string, mask: (secret: string) => string): string {
    let rest = text;
    for (const { spelling, secret } of this.#spellings) {
      if (rest.includes(spelling)) rest = rest.replaceAll(spelling, () => mask(secret));
    }
    for (const { secret, longestWord } of this.#escapable) {
      if (!rest.includes(longestWord)) continue;
      const source = new Unescaped(rest);
      if (!source.text.includes(secret)) continue;
      let at = 0;
      const between = source.text.split(secret).map(({ length }) => {
        const start = at;
        at += length + secret.length;
        return source.spelling(start, start + length);
      });
      rest = between.join(mask(secret));
    }
    return rest;
  }
}
