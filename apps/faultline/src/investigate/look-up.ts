// Finds what a query means by the names in it, by asking the servers what they have.
import { setTimeout as delay } from "node:timers/promises";
import { describeClue, type IdClue, kindOf, type NameClue } from "@faultline-mcp/clues";
import type { Call, Lead } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import type { NameSource } from "./sources.ts";

/** After this long, nothing waits for a server to say what a name is. Its answer still counts. */
const PATIENCE_MS = 1000;

/** The servers' answers so far. Each is asked by itself, so that a slow one holds up no other. */
export class LookUp {
  /** By name, then by server, so that the order of the replies cannot change the result. */
  readonly #answers: Lead[][][];
  readonly #failures: [server: string, reason?: string][];
  readonly #pending = new Set<Promise<unknown>>();
  readonly #text: string;
  /** Settles when all have answered, or the rest are slow. */
  readonly patience: Promise<unknown>;

  /** `names` come likeliest first. */
  constructor(
    names: readonly (NameClue | IdClue)[],
    text: string,
    servers: readonly NameSource[],
    call: Call,
  ) {
    this.#text = text;
    this.#answers = names.map(() => []);
    this.#failures = servers.map(({ server }) => [server]);
    const ask = (at: number, place: number): Promise<unknown> | undefined => {
      const [name, source, answers] = [names[at], servers[place], this.#answers[at]];
      if (!name || !source || !answers || this.#failures[place]?.[1]) return undefined;
      return this.#track(
        source.lookUp(name, call).then((answer) => {
          if (answer.ok) answers[place] = answer.value;
          else this.#failures[place] = [source.server, answer.failure.message];
        }),
      );
    };
    const slow = delay(PATIENCE_MS, undefined, { ref: false });
    // The first goes alone: it is mostly enough, and the others then find the servers' lists cached.
    const firsts = servers.map((_, place) => ask(0, place));
    const firstRound = Promise.race([Promise.all(firsts), slow]);
    const rests = firsts.map(async (first, place) => {
      await Promise.all([first, firstRound]);
      if (this.#answers[0]?.flat().some(isExact)) return;
      await Promise.all(names.slice(1).map((_, at) => ask(at + 1, place)));
    });
    this.patience = Promise.race([Promise.all(rests.map((rest) => this.#track(rest))), slow]);
  }

  /** Settles at the next answer. Undefined once all are in. */
  get nextAnswer(): Promise<unknown> | undefined {
    return this.#pending.size > 0 ? Promise.race(this.#pending) : undefined;
  }

  /**
   * Several fit equally well. A whole name beats part of one, and then the earlier name wins.
   * While a server may still have the whole name, no part of one counts.
   */
  get matches(): Lead[] {
    const answers = this.#answers.map((byServer) => byServer.flat());
    const exact = answers.map((leads) => leads.filter(isExact)).find((leads) => leads.length > 0);
    const partial = this.#pending.size > 0 ? [] : answers.find((leads) => leads.length > 0);
    return bestFits(exact ?? partial ?? [], this.#text);
  }

  get failures(): { server: string; reason: string }[] {
    return this.#failures.flatMap(([server, reason]) => (reason ? { server, reason } : []));
  }

  #track(work: Promise<unknown>): Promise<unknown> {
    const tracked: Promise<unknown> = work.finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
    return tracked;
  }
}

function isExact({ guess }: Lead): boolean {
  return guess === undefined;
}

/** The query's other words, such as "queue" or "prod", choose among things of one name. */
function bestFits(matches: readonly Lead[], text: string): Lead[] {
  const said = new Set(wordsOf(text));
  const distinct = uniqBy(matches, ({ clue }) => describeClue(clue));
  const isNamedKind = ({ clue }: Lead): boolean => clue.kind.split("_").some((w) => said.has(w));
  const ofKind = orAll(distinct, isNamedKind);
  const things = orAll(ofKind, ({ clue }) => !kindOf(clue).watchesAnother);
  const shared = ({ clue }: Lead): number =>
    new Set(wordsOf(describeClue(clue)).filter((word) => said.has(word))).size;
  const most = Math.max(...things.map(shared));
  return things.filter((lead) => shared(lead) === most);
}

function orAll(leads: Lead[], isBetter: (lead: Lead) => boolean): Lead[] {
  return leads.some(isBetter) ? leads.filter(isBetter) : leads;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]{2,}/g) ?? [];
}
