import type { ErrorClue } from "../errors/error.ts";
import { findErrors } from "../errors/find-errors.ts";
import { shortenError } from "../errors/shorten.ts";
import type { ClueKindDefinition } from "./clue.ts";

export const errorKind: ClueKindDefinition<ErrorClue> = {
  kind: "error",
  describe: ({ signature }) => `error ${signature}`,
  followedBy: () => "@faultline-mcp/code-failures",
  use: "search",
  inText: ({ raw }) => findErrors(raw).map(shortenError),
};
