import {
  abbreviate,
  type Blocks,
  type Continuation,
  code,
  countOf,
  formatDuration,
  formatNumber,
  paragraph,
  quote,
  section,
} from "@faultline-mcp/core";
import { paragraphWithCall } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { payloadText, type StepPayload } from "../payload/read.ts";
import { type LaterTry, SIGNS, type SuspiciousStep } from "../signs/sign.ts";
import { formatCost, type StepTotals } from "../tree/build.ts";
import type { OutlineRow, StepLabel, StepPath, TraceLinks } from "./data.ts";

const MAX_NAME = 60;
const MAX_NAME_IN_PATH = 30;
const MAX_CALL_TEXT = 90;
/** Deeper rows give their depth as a number. */
const MAX_INDENT = 8;

const STATUS = { ok: undefined, error: "FAILED", running: "UNFINISHED" };
const DETACHED = { orphan: "parent missing", cycle: "its parents form a cycle" };

type Part = string | false | 0 | null | undefined;

export function commas(...parts: Part[]): string {
  return parts.filter(Boolean).join(", ");
}

export function describeStep({ name, kind, id }: StepLabel): string {
  return `${code(abbreviate(name, MAX_NAME))} (${abbreviate(kind, MAX_NAME)}, id ${id})`;
}

export const LATER_TRIES: Record<LaterTry, string> = {
  succeeded: "a later try succeeded",
  succeeded_with_other_arguments: "a later try with other arguments succeeded",
  failed: "later tries failed too",
  none: "it was not tried again",
};

/** What a sign is, without its step or its quote. */
export function signText({ sign, name, tool, detail, later_try, count }: SuspiciousStep): string {
  const called = tool && tool !== name ? ` (${code(abbreviate(tool, MAX_NAME))})` : "";
  const what = commas(SIGNS[sign] + called, detail, count > 1 && countOf(count, "time"));
  return later_try ? `${what}; ${LATER_TRIES[later_try]}` : what;
}

export function pathText({ names, skipped }: StepPath): string {
  const shown = names.map((name) => abbreviate(name, MAX_NAME_IN_PATH));
  if (skipped > 0) shown.splice(1, 0, `(${countOf(skipped, "step")})`);
  return code(shown.join(" > "));
}

export function totalsText(totals: StepTotals): string {
  const { steps, failed, running, total_tokens, cost_usd, unpriced } = totals;
  return commas(
    countOf(steps, "step"),
    failed && `${formatNumber(failed)} failed`,
    running && `${formatNumber(running)} unfinished`,
    total_tokens && countOf(total_tokens, "token"),
    costText(cost_usd ?? undefined, unpriced > 0 && countOf(unpriced, "unpriced step")),
  );
}

/** What a row's steps did, without their name. */
export function figuresText(row: OutlineRow): string {
  const { duration_ms, own_ms, total_tokens } = row;
  const time = duration_ms === undefined ? undefined : formatDuration(duration_ms);
  const own = own_ms === undefined ? time : formatDuration(own_ms);
  return commas(
    STATUS[row.status],
    row.has_warning && "warning",
    row.detached && DETACHED[row.detached],
    own === time ? time : `${time} (own ${own})`,
    row.model && abbreviate(row.model, MAX_NAME),
    total_tokens && countOf(total_tokens, "token"),
    costText(row.cost_usd, row.unpriced && "unpriced tokens"),
  );
}

export function rowText(row: OutlineRow, depth = row.depth): string {
  const indent = " ".repeat(Math.min(depth, MAX_INDENT)) + (depth > MAX_INDENT ? `${depth}> ` : "");
  const name =
    abbreviate(row.name, MAX_NAME) + (row.count > 1 ? ` ×${formatNumber(row.count)}` : "");
  const hidden = row.hidden && `(+${totalsText(row.hidden)})`;
  const parts = [
    name,
    `[${abbreviate(row.kind, MAX_NAME)}]`,
    row.arguments && abbreviate(row.arguments, MAX_CALL_TEXT),
    row.result && `→ ${abbreviate(row.result, MAX_CALL_TEXT)}`,
    (row.arguments || row.result) && figuresText(row) && "|",
    figuresText(row),
    hidden,
    `#${row.id}`,
  ];
  return indent + parts.filter(Boolean).join(" ");
}

function costText(usd: number | undefined, unpriced: Part): Part {
  if (usd === undefined) return unpriced && "unpriced";
  if (!unpriced) return formatCost(usd);
  return `${formatCost(usd)} plus ${unpriced}`;
}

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
    payload.shortened && paragraphWithCall("Shortened. All of it:", whole),
  ]);
}

export function openingHint(links: TraceLinks): Blocks {
  return paragraphWithCall(`Open a step by the id after ${code("#")}:`, links.step("ID"));
}

/** About how many characters some blocks take when they are not cut to a budget. */
export function renderedChars(blocks: Blocks): number {
  if (!blocks) return 0;
  if (!("kind" in blocks)) return sumBy(blocks, renderedChars);
  if (blocks.kind === "text") return blocks.text.length;
  if (blocks.kind === "quote") return Math.min(blocks.text.length, blocks.maxChars ?? Infinity);
  const entries = blocks.items.map((_, index) => blocks.entry(index));
  return renderedChars(
    entries.map((entry) => (typeof entry === "string" ? paragraph(entry) : entry)),
  );
}
