import { searchTerms } from "@faultline-mcp/core/internal";
import { SERVICE_NAMES, SYNONYMS } from "./vocabulary.ts";

const FILLERS = new Set(
  `a an and any are as at be been but by can could did do does for from had has have i if in is it
  its me my need of on or our please s should so some t that the their them then there these they
  this those to us use want was we were will with would you your`.split(/\s+/),
);

/** Turns a tool's text and a request into the same terms, whatever their endings and synonyms. */
export class Terms {
  readonly #stem: (word: string) => string;
  readonly #meanings: Phrases[];
  readonly #services: Phrases[];

  constructor(stem: (word: string) => string) {
    this.#stem = stem;
    this.#meanings = SYNONYMS.map((line, index) => this.#phrases(`#${index}`, line));
    this.#services = Object.entries(SERVICE_NAMES).map((entry) => this.#phrases(...entry));
  }

  /** Its words, its pairs of words, and a term for each line of synonyms that it draws on. */
  of(text: string): string[] {
    const words = searchTerms(text)
      .filter((word) => !FILLERS.has(word))
      .map(this.#stem);
    const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
    return [...words, ...pairs, ...this.#labelsIn(text, this.#meanings)];
  }

  namesService(term: string): boolean {
    return this.#services.some(({ phrases }) => phrases.includes(` ${term} `));
  }

  serversNamedIn(text: string): string[] {
    return this.#labelsIn(text, this.#services);
  }

  #labelsIn(text: string, groups: Phrases[]): string[] {
    const stems = this.#spaced(text);
    return groups
      .filter(({ phrases }) => phrases.some((phrase) => stems.includes(phrase)))
      .map(({ label }) => label);
  }

  #phrases(label: string, line: string): Phrases {
    return { label, phrases: line.split(",").map((phrase) => this.#spaced(phrase)) };
  }

  /** With a space at each end, so that a phrase matches only whole words. */
  #spaced(text: string): string {
    return ` ${searchTerms(text).map(this.#stem).join(" ")} `;
  }
}

interface Phrases {
  label: string;
  phrases: string[];
}
