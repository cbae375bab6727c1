import { type Arguments, formatCall, type ToolCall } from "../call/call.ts";
import { describeKind, type Failure } from "../errors.ts";
import { oneLine } from "../text/format.ts";

/** The call that fetches what was cut. Without `tool`, it is this call with these changes. */
export interface Continuation {
  tool?: string;
  arguments: Arguments;
}

export interface TextBlock {
  kind: "text";
  text: string;
  /** A call that the text spells out, and that a caller may have to make in another way. */
  call?: ToolCall;
}

export interface QuoteBlock extends QuoteOptions {
  kind: "quote";
  text: string;
  /** Set for a value that is read in pages, rather than cut in the middle. */
  page?: Page;
}

export interface QuoteOptions {
  language?: string;
  /** The user's own Markdown needs no fence, unless it is cut. */
  ownText?: boolean;
  /** A limit below the budget, for text that is seldom worth reading whole. */
  maxChars?: number;
  /** The call that returns this value whole. */
  whole?: Continuation;
  /** The data's array that the text was made from. JSON output gives `whole` when it cuts that. */
  madeFrom?: readonly unknown[];
}

interface Page {
  offset: number;
  resume(offset: number): Continuation;
}

export interface ListBlock {
  kind: "list";
  /** The data's own array. JSON output recognises it, and so cuts it with the same continuation. */
  items: readonly unknown[];
  noun: string;
  fenced: boolean;
  head: string[];
  entry(index: number): string | Block[];
  resume?(index: number): Continuation;
  whole?(index: number): Continuation | undefined;
  more?: Continuation;
  maxChars?: number;
  maxItemChars?: number;
}

export type Block = TextBlock | QuoteBlock | ListBlock;

/** Nesting is flattened and absent parts are dropped, so `condition && block` reads well. */
export type Blocks = Block | readonly Blocks[] | false | "" | 0 | null | undefined;

export function flatten(blocks: Blocks): Block[] {
  if (!blocks) return [];
  if (!("kind" in blocks)) return blocks.flatMap(flatten);
  const isEmpty =
    blocks.kind === "list" ? blocks.items.length === 0 && !blocks.more : blocks.text === "";
  return isEmpty ? [] : [blocks];
}

/** This call again, with some arguments changed. */
export function again(changes: Arguments): Continuation {
  return { arguments: changes };
}

export function heading(title: string, level: 1 | 2 | 3 = 2): Block {
  return { kind: "text", text: `${"#".repeat(level)} ${oneLine(title)}` };
}

/** A heading and its blocks, or nothing when they are all empty. */
export function section(title: string, blocks: Blocks, level: 2 | 3 = 2): Block[] {
  const body = flatten(blocks);
  return body.length > 0 ? [heading(title, level), ...body] : [];
}

/** Our own words, on one line. Longer text from elsewhere belongs in `quote`. */
export function paragraph(text: string): Block {
  return { kind: "text", text: oneLine(text) };
}

/** Our own words, which end in a call to make. */
export function paragraphWithCall(lead: string, { tool, arguments: args }: Continuation): Block {
  if (tool === undefined) return paragraph(`${lead} repeat this call with ${JSON.stringify(args)}`);
  const call = { tool, arguments: args };
  return { kind: "text", text: oneLine(`${lead} ${formatCall(call)}`), call };
}

export type Cell = string | number | boolean | null | undefined;

/** One `- Label: value` line for each value that is present. */
export function fields(values: Record<string, Cell>): Block {
  const rows = Object.entries(values)
    .map(([label, value]) => [oneLine(label), oneLine(String(value ?? ""))])
    .filter(([, value]) => value !== "")
    .map(([label, value]) => `- ${label}: ${value}`);
  return { kind: "text", text: rows.join("\n") };
}

/** Marks a result as incomplete. Say what is covered and how to go on. */
export function partial(reason: string): Block {
  return paragraph(`**Partial result.** ${reason}`);
}

/** Reports a part that failed while the rest came back. */
export function failed(what: string, failure: Failure): Block {
  return paragraph(
    `**Could not read ${what}** (${describeKind(failure.kind)}): ${failure.message}`,
  );
}

/** Someone else's text, fenced. When it is too long, its middle is cut. */
export function quote(text: string | null | undefined, options: QuoteOptions = {}): Block {
  return { kind: "quote", text: text?.trim() ? text : "", ...options };
}

/** A long value, given whole and shown from `offset` for as far as the budget goes. */
export function passage(
  text: string,
  { offset, resume, ...options }: Page & Omit<QuoteOptions, "whole">,
): Block {
  return { kind: "quote", text, page: { offset, resume }, ...options };
}
