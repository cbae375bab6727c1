import type { ClueKindDefinition } from "./clue.ts";

/** A name that does not say what it is of, such as `billing-worker` or `/ecs/ledger`. */
export interface NameClue {
  kind: "name";
  name: string;
}

const BARE_NAME = /^[\w/][\w./#-]{1,511}$/;

export const nameKind: ClueKindDefinition<NameClue> = {
  kind: "name",
  describe: ({ name }) => `name ${name}`,
  use: "look_up",
  asWholeQuery: (name) => (BARE_NAME.test(name) ? { kind: "name", name } : undefined),
};
