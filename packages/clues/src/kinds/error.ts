import type { ClueKindDefinition } from "../clue.ts";
import { findErrors } from "../errors/find-errors.ts";
import { shortenError } from "../errors/shorten.ts";

export interface ErrorClue {
  kind: "error";
  /** One short line that names the error, such as `KeyError: 'sku'`. */
  signature: string;
  /** The whole stack trace, where there is one. */
  stackTrace?: string;
}

export const errorKind: ClueKindDefinition<ErrorClue> = {
  kind: "error",
  describe: ({ signature }) => `error ${signature}`,
  followedBy: () => "@faultline-mcp/code-failures",
  use: "search",
  inText: ({ raw }) => findErrors(raw).map(shortenError),
};
