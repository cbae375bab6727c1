// Names that turn up on the way, such as the host in an error or a custom metric's dimension.
import { type Clue, kindOf, type NameClue } from "@faultline-mcp/clues";
import type { Call } from "@faultline-mcp/core";
import { LookUp } from "./look-up.ts";
import type { NameSource } from "./sources.ts";

const MAX_NAMES = 4;

export class Names {
  readonly #lookUps = new Map<string, LookUp>();
  readonly #servers: readonly NameSource[];
  readonly #call: Call;

  constructor(servers: readonly NameSource[], call: Call) {
    this.#servers = servers;
    this.#call = call;
  }

  /** The one resource that has exactly this name, once all servers have answered. Asks them if need be. */
  meaningOf(clue: NameClue): Clue | undefined {
    if (!this.#lookUps.has(clue.name) && this.#lookUps.size < MAX_NAMES) {
      this.#lookUps.set(clue.name, new LookUp([clue], "", this.#servers, this.#call));
    }
    const lookUp = this.#lookUps.get(clue.name);
    const [only, other] = lookUp && !lookUp.nextAnswer ? lookUp.matches : [];
    return only && !other && !only.guess && !kindOf(only.clue).watchesAnother
      ? only.clue
      : undefined;
  }

  /** Each settles at a server's next answer. */
  get awaited(): Promise<unknown>[] {
    return [...this.#lookUps.values()].flatMap(({ nextAnswer }) => nextAnswer ?? []);
  }
}
