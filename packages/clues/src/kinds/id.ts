import type { ClueKindDefinition } from "./clue.ts";

/** An id that does not say what it is of, such as a correlation id. */
export interface IdClue {
  kind: "id";
  id: string;
}

/** One word with a run of eight hex digits, such as a UUID or `req_7f3a9c21`. */
const BARE_ID = /^(?=.{0,199}\d)(?=.{0,192}[0-9a-f]{8})[\w:=.-]{8,200}$/i;

export const idKind: ClueKindDefinition<IdClue> = {
  kind: "id",
  describe: ({ id }) => `id ${id}`,
  use: "look_up",
  asWholeQuery: (id) => (BARE_ID.test(id) ? { kind: "id", id } : undefined),
};
