// The turns of a conversation. An agent's trace often repeats the whole history, so a turn keeps
// only what its trace added.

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
import type { MaskOptions } from "./model.ts";
import type { TraceLinks } from "./outline/data.ts";
import { commas } from "./outline/wording.ts";
import { type ChatMessage, findConversation } from "./payload/conversation.ts";
import { payloadText, readPayload, type StepPayload } from "./payload/read.ts";

/** What was said since the last answer, without the system prompt. */
export function questionIn(input: unknown, options?: MaskOptions): StepPayload | undefined {
  return pickMessages(input, options, (messages) => {
    const said = afterLast("assistant", messages).filter(({ role }) => role !== "system");
    return said.length > 0 ? said : messages.slice(-1);
  });
}

/** The last message, unless it is the user's: an earlier answer is not this run's. */
export function answerIn(output: unknown, options?: MaskOptions): StepPayload | undefined {
  return pickMessages(output, options, (messages) => afterLast("user", messages).slice(-1));
}

export function messageCount(payload: unknown): number {
  return findConversation(payload)?.messages.length ?? 0;
}

function pickMessages(
  given: unknown,
  options: MaskOptions | undefined,
  pick: (messages: ChatMessage[]) => ChatMessage[],
): StepPayload | undefined {
  const payload = readPayload(given, "full", options);
  if (!payload?.messages) return payload;
  const messages = pick(payload.messages.slice(payload.skipped_messages ? 1 : 0));
  return messages.length > 0 ? { messages, shortened: payload.shortened } : undefined;
}

function afterLast(role: string, messages: ChatMessage[]): ChatMessage[] {
  return messages.slice(messages.findLastIndex((message) => message.role === role) + 1);
}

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
