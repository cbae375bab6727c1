import { isSameLocation } from "../breakpoints.ts";
import type { Breakpoint } from "../model.ts";

/** The one table that all the processes of a program have, with their hits added up. */
export class SharedBreakpoints {
  #all: readonly Breakpoint[];

  constructor(all: readonly Breakpoint[]) {
    this.#all = all;
  }

  get all(): readonly Breakpoint[] {
    return this.#all;
  }

  isEnabled(id: number): boolean {
    return this.#all.some((each) => each.id === id && !each.disabled);
  }

  /** One that keeps its id and its place keeps its hits. */
  replace(table: readonly Breakpoint[]): void {
    this.#all = table.map((each) => {
      const old = this.#all.find(({ id }) => id === each.id);
      return { ...each, hits: old && isSameLocation(old, each) ? old.hits : 0 };
    });
  }

  count(hits: readonly { id: number; count: number }[]): void {
    this.#all = this.#all.map((each) => {
      const count = hits.find(({ id }) => id === each.id)?.count;
      return count ? { ...each, hits: each.hits + count } : each;
    });
  }
}
