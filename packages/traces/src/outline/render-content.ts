import {
  type Blocks,
  type Continuation,
  code,
  paragraph,
  quote,
  section,
} from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";
import type { StepPayload } from "../payload/read.ts";
import { payloadText } from "../payload/text.ts";
import type { TraceLinks } from "./data.ts";

/** A step's input or output, with the call that reads all of it where some is left out. */
export function payloadSection(
  title: string,
  payload: StepPayload | undefined,
  whole: Continuation,
  maxChars?: number,
): Blocks {
  if (!payload) return undefined;
  return section(title, [
    quote(payloadText(payload), { whole, maxChars, madeFrom: payload.messages }),
    payload.shortened && paragraph(`Shortened. All of it: ${callText(whole)}`),
  ]);
}

export function openingHint(links: TraceLinks): string {
  return `Open a step by the id after ${code("#")}: ${callText(links.step("ID"))}`;
}

export function callText({ tool, arguments: args }: Continuation): string {
  const json = JSON.stringify(args);
  return tool ? `${tool}(${json})` : `repeat this call with ${json}`;
}

/** About how many characters some blocks take when they are not cut to a budget. */
export function sizeOf(blocks: Blocks): number {
  if (!blocks) return 0;
  if (!("kind" in blocks)) return sumBy(blocks, sizeOf);
  if (blocks.kind === "text") return blocks.text.length;
  if (blocks.kind === "quote") return Math.min(blocks.text.length, blocks.maxChars ?? Infinity);
  const entries = blocks.items.map((_, index) => blocks.entry(index));
  return sizeOf(entries.map((entry) => (typeof entry === "string" ? paragraph(entry) : entry)));
}
