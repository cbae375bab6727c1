import { code, countOf, formatNumber } from "@faultline-mcp/core";
import { limitArgument, takePage } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { dollars } from "../reports/format.ts";

/** `offset` lets a result that was cut go on in the middle of a page. */
export const pagingInput = {
  page: z.int().min(1).max(100_000).default(1),
  offset: z.int().min(0).max(1e7).optional().describe("Overrides page."),
};

export const catalogInput = {
  limit: limitArgument({ byDefault: 50, max: 100 }),
  ...pagingInput,
  name: z.string().optional().describe("Substring."),
};

interface Paging {
  page: number;
  limit: number;
  offset?: number;
}

export function pageStart({ page, limit, offset }: Paging): number {
  return offset ?? (page - 1) * limit;
}

export interface LangfusePosition {
  /** `total` is null unless the list was read to its end. */
  pagination: { page: number; limit: number; total: number | null };
  next_offset: number | null;
}

/** One page of a list whose first items, at least one more than the page needs, are known. */
export function numberedSlice<Item>(
  known: Item[],
  isWhole: boolean,
  paging: Paging,
): { items: Item[] } & LangfusePosition {
  const { limit } = paging;
  const start = pageStart(paging);
  const { items, next_offset } = takePage(known, { offset: start, limit });
  const total = isWhole ? known.length : null;
  return { items, pagination: { page: Math.floor(start / limit) + 1, limit, total }, next_offset };
}

/** The shape of Langfuse's own numbered lists. */
export interface LangfuseCatalog<Item> {
  data: Item[];
  meta: { page: number; limit: number; totalItems: number; totalPages: number };
  next_offset: number | null;
}

export function catalogPage<Item>(all: Item[], paging: Paging): LangfuseCatalog<Item> {
  const { items, pagination, next_offset } = numberedSlice(all, true, paging);
  const { page, limit } = pagination;
  const meta = { page, limit, totalItems: all.length, totalPages: Math.ceil(all.length / limit) };
  return { data: items, meta, next_offset };
}

/** `3 traces`, `Traces 26 to 50 of 80` or `No traces`. A page's length is never given as a total. */
export function describePage(
  noun: string,
  length: number,
  total: number | null,
  paging: Paging,
): string {
  const start = pageStart(paging);
  if (length === 0) return total ? `This page is past the ${countOf(total, noun)}` : `No ${noun}s`;
  if (length === total) return countOf(total, noun);
  const span = `${formatNumber(start + 1)} to ${formatNumber(start + length)}`;
  const all = total === null ? "" : ` of ${formatNumber(total)}`;
  return `${noun.charAt(0).toUpperCase()}${noun.slice(1)}s ${span}${all}`;
}

export function nameContains(name: string, part = ""): boolean {
  return name.toLowerCase().includes(part.toLowerCase());
}

/** ` with userId `ada`, level `ERROR``, or nothing when no filter is given. */
export function describeFilters(
  filters: Record<string, string | number | string[] | undefined>,
): string {
  const given = Object.entries(filters)
    .filter(([, value]) => value !== undefined && String(value) !== "")
    .map(([name, value]) => `${name} ${code(String(value))}`);
  return given.length > 0 ? ` with ${given.join(", ")}` : "";
}

export function describeCost(usd: number, hasUnpriced: boolean): string | undefined {
  if (usd === 0) return hasUnpriced ? "unpriced" : undefined;
  return `${dollars(usd)}${hasUnpriced ? " + unpriced" : ""}`;
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : JSON.stringify(value);
}
