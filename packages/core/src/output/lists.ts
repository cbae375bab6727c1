import { oneLine } from "../text/format.ts";
import { type Blocks, type Cell, type Continuation, flatten, type ListBlock } from "./blocks.ts";

export interface ListOptions<Item> {
  /** What the items are, in the plural. */
  noun: string;
  /** The call that starts at this item, for when it is the first one not shown. */
  resume?(item: NoInfer<Item>, index: number): Continuation;
  /** The call that goes on after the last item, when the service has more. */
  more?: Continuation | false | "" | null;
  /** The call that returns one item whole. With it, long items are cut so that more of them fit. */
  whole?(item: Item, index: number): Continuation | undefined;
  /** Limits below the budget, for the list and for each item. They apply to text, not to JSON. */
  maxChars?: number;
  maxItemChars?: number;
}

type Render<Item, Rendered> = (item: Item, index: number) => Rendered;

/** One line of our own words for each item. */
export function bullets<Item>(
  items: readonly Item[],
  options: ListOptions<Item> & { line: Render<Item, string> },
): ListBlock {
  return listOf(items, options, (item, index) => `- ${oneLine(options.line(item, index))}`);
}

/** Someone else's text, such as log lines, in one fence. An item may have several lines. */
export function quotedLines<Item>(
  items: readonly Item[],
  options: ListOptions<Item> & { line: Render<Item, string> },
): ListBlock {
  return { ...listOf(items, options, options.line), fenced: true };
}

/** Several blocks for each item. */
export function cards<Item>(
  items: readonly Item[],
  options: ListOptions<Item> & { card: Render<Item, Blocks> },
): ListBlock {
  return listOf(items, options, (item, index) => flatten(options.card(item, index)));
}

/** A table without its empty columns. Set `fenced` when the cells are someone else's text. */
export function table<Item>(
  items: readonly Item[],
  options: ListOptions<Item> & { columns: Record<string, Render<Item, Cell>>; fenced?: boolean },
): ListBlock {
  const columns = Object.entries(options.columns).filter(([, cell]) =>
    items.some((item, index) => (cell(item, index) ?? "") !== ""),
  );
  const rowOf: Render<Item, string> = (item, index) =>
    tableRow(columns.map(([, cell]) => cell(item, index)));
  return {
    ...listOf(items, options, rowOf),
    fenced: options.fenced ?? false,
    head: [tableRow(columns.map(([title]) => title)), `|${"---|".repeat(columns.length)}`],
  };
}

function tableRow(cells: Cell[]): string {
  return `| ${cells.map((cell) => oneLine(String(cell ?? "")).replaceAll("|", "\\|")).join(" | ")} |`;
}

function listOf<Item>(
  items: readonly Item[],
  { noun, resume, whole, more, maxChars, maxItemChars }: ListOptions<Item>,
  entry: Render<Item, ReturnType<ListBlock["entry"]>>,
): ListBlock {
  // Core asks only for indexes within the array.
  const byIndex =
    <Result>(render: Render<Item, Result>) =>
    (index: number): Result =>
      render(items[index] as Item, index);
  return {
    kind: "list",
    items,
    noun,
    fenced: false,
    head: [],
    entry: byIndex(entry),
    resume: resume && byIndex(resume),
    whole: whole && byIndex(whole),
    more: more || undefined,
    maxChars,
    maxItemChars,
  };
}
