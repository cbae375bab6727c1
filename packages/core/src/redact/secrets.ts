/** Masking anything shorter would shred ordinary words. */
const SHORTEST_SECRET = 4;

/** The credentials that this process holds, in each spelling that a service may echo. */
export class Secrets {
  #spellings: string[] = [];

  add(secret: string): void {
    if (secret.length < SHORTEST_SECRET || this.#spellings.includes(secret)) return;
    const spellings = new Set([
      ...this.#spellings,
      secret,
      encodeURIComponent(secret.toWellFormed()),
      JSON.stringify(secret).slice(1, -1),
    ]);
    // Longest first, so that a secret which holds another is masked whole.
    this.#spellings = [...spellings].sort((a, b) => b.length - a.length);
  }

  occursIn(text: string): boolean {
    return this.#spellings.some((secret) => text.includes(secret));
  }

  replaceIn(text: string, mask: (secret: string) => string): string {
    return this.#spellings.reduce((rest, secret) => rest.replaceAll(secret, mask), text);
  }
}
