import { attempt, type Call, FaultlineError, formatNumber, formatTime } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** The share of a call's time that is left for what follows a scan. */
const TIME_KEPT = 0.25;

interface Scanning<Page, Item> {
  noun: string;
  pages: AsyncIterable<Page>;
  itemsOf(page: Page): Item[];
  keyOf(item: Item): string;
  timeOf(item: Item): number;
  keep(item: Item): boolean;
  /** It stops once it has kept this many. */
  enough: number;
  /** It gives up once it has read this many. */
  most: number;
}

export interface Scan<Item> {
  items: Item[];
  /** It reached the end of the list. */
  isWhole: boolean;
  /** What it covered, when it stopped before it had enough. */
  incomplete?: string;
}

/** Reads a list, newest first, for as far as it must and can. */
export async function scan<Page extends { hasMore: boolean }, Item>(
  call: Call,
  { noun, pages, itemsOf, keyOf, timeOf, keep, enough, most }: Scanning<Page, Item>,
): Promise<Scan<Item>> {
  const keptMs = call.remainingMs() * TIME_KEPT;
  const seen = new Set<string>();
  const read: Item[] = [];
  const items: Item[] = [];
  const outcome = await attempt(async () => {
    for await (const page of pages) {
      // Numbered pages overlap when something arrives between two of them.
      const fresh = itemsOf(page).filter((item) => !seen.has(keyOf(item)));
      for (const item of fresh) seen.add(keyOf(item));
      read.push(...fresh);
      items.push(...fresh.filter(keep));
      const isOver = read.length >= most || (read.length > 0 && call.remainingMs() < keptMs);
      if (page.hasMore && (items.length >= enough || isOver)) return false;
      call.progress(`Read ${read.length} ${noun}`);
    }
    return true;
  });
  const isWhole = outcome.ok && outcome.value;
  const last = read.at(-1);
  if (!last && !outcome.ok) throw toError(outcome.failure);
  if (!last || isWhole || items.length >= enough) return { items, isWhole };
  const incomplete =
    `Only the newest ${formatNumber(read.length)} ${noun} were read. Older ones need a window ` +
    `that ends at ${formatTime(timeOf(last) + 1)}.${outcome.ok ? "" : ` ${outcome.failure.message}`}`;
  return { items, isWhole, incomplete };
}

export const costBoundsInput = {
  minCost: z.number().min(0).optional(),
  maxCost: z.number().min(0).optional(),
};

export interface CostBounds {
  minCost?: number;
  maxCost?: number;
}

export function checkBounds({ minCost = 0, maxCost = Infinity }: CostBounds): void {
  if (minCost <= maxCost) return;
  throw new FaultlineError("invalid_input", `minCost (${minCost}) is above maxCost (${maxCost}).`);
}

export function isWithin(cost: number, { minCost = 0, maxCost = Infinity }: CostBounds): boolean {
  return cost >= minCost && cost <= maxCost;
}
