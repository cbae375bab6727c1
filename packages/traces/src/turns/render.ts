import { findErrors } from "@faultline-mcp/clues";
import {
  abbreviate,
  again,
  type Blocks,
  cards,
  countOf,
  heading,
  quote,
} from "@faultline-mcp/core";
import type { TraceLinks } from "../outline/data.ts";
import { commas } from "../outline/wording.ts";
import type { StepPayload } from "../payload/read.ts";
import { payloadText } from "../payload/text.ts";

/** One trace of a conversation. */
export interface TraceTurn {
  id: string;
  /** Counted from 1. */
  turn: number;
  /** What this turn added, without the history that its trace repeats. */
  input?: StepPayload;
  output?: StepPayload;
  error_message?: string;
}

const FAILED_TURNS_NAMED = 10;

/** Such as "5 turns; 1 failed (turn 3)". */
export function turnsText(count: number, failed: readonly number[], verb = "failed"): string {
  const named = failed.slice(0, FAILED_TURNS_NAMED).join(", ");
  const more = failed.length > FAILED_TURNS_NAMED ? ", …" : "";
  const failures = named ? `${failed.length} ${verb} (turn ${named}${more})` : `none ${verb}`;
  return `${countOf(count, "turn")}; ${failures}`;
}

/** A page of turns, for a tool that takes `turnsInput`. */
export function renderTurns<Turn extends TraceTurn>(
  { turns, next_offset }: { turns: Turn[]; next_offset: number | null },
  card: (turn: Turn) => Blocks,
): Blocks {
  return cards(turns, {
    noun: "turns",
    card,
    resume: ({ turn }) => again({ offset: turn - 1 }),
    more: next_offset !== null && again({ offset: next_offset }),
  });
}

/** `facts` follow the turn's number in its heading. `links` are given the turn's id. */
export function renderTurn(
  { id, turn, input, output, error_message }: TraceTurn,
  facts: Parameters<typeof commas>,
  links: Omit<TraceLinks, "page">,
): Blocks {
  const side = (path: string, payload: StepPayload | undefined): Blocks =>
    payload &&
    quote(payload.messages ? payloadText(payload) : `${path}: ${payloadText(payload)}`, {
      maxChars: 1500,
      madeFrom: payload.messages,
      whole: links.field(id, path),
    });
  return [
    heading(`Turn ${turn}: ${commas(...facts)}`, 3),
    side(links.fields.input, input),
    side(links.fields.output, output),
    error_message && quote(`error: ${errorLine(error_message)}`, { whole: links.step(id) }),
  ];
}

export function errorLine(error: string): string {
  return abbreviate(findErrors(error)[0]?.signature ?? error, 160);
}
