import { isContainer, stepFields, walk } from "../fields/scope.ts";
import type { FieldNames } from "../model.ts";
import { summariseMedia } from "../payload/shrink.ts";
import type { StepNode } from "../tree/build.ts";

/** What is searched: a value with its name, or the key of something larger. */
export interface Item {
  text: string;
  name: string;
  isKey: boolean;
}

export interface Location {
  node: StepNode;
  keys: readonly string[];
}

/** An item with its repeats merged. */
export interface Entry extends Item {
  count: number;
  first: Location;
  others: Location[];
}

/** Up to this length a value means little without its name, so repeats must share both. */
const SHORT_VALUE = 80;
const OTHER_LOCATIONS = 3;

/** Distinct items, up to a size. Repeats of those that it has are counted even when it is full. */
export class EntrySet {
  readonly entries: Entry[] = [];
  overflowed = false;
  readonly #byIdentity = new Map<string, Entry>();
  readonly #maxEntries: number;
  #roomChars: number;

  constructor(maxEntries: number, maxChars: number) {
    this.#maxEntries = maxEntries;
    this.#roomChars = maxChars;
  }

  add(item: Item, { node, keys }: Location): void {
    const identity = identityOf(item);
    const known = this.#byIdentity.get(identity);
    if (known) {
      known.count += 1;
      addLocation(known, { node, keys });
    } else if (this.entries.length === this.#maxEntries || this.#roomChars <= 0) {
      this.overflowed = true;
    } else {
      const entry = { ...item, count: 1, first: { node, keys: [...keys] }, others: [] };
      this.#byIdentity.set(identity, entry);
      this.entries.push(entry);
      this.#roomChars -= item.text.length;
    }
  }
}

/** An error that went up through several steps is placed at the deepest, where it arose. */
function addLocation(entry: Entry, { node, keys }: Location): void {
  if (errorDepth(entry, { node, keys }) > errorDepth(entry, entry.first)) {
    entry.others = [entry.first, ...entry.others].slice(0, OTHER_LOCATIONS);
    entry.first = { node, keys: [...keys] };
  } else if (entry.others.length < OTHER_LOCATIONS) {
    entry.others.push({ node, keys: [...keys] });
  }
}

/** The depth of the step whose error this is, or -1 for any other value. */
export function errorDepth({ text }: Item, { node, keys }: Location): number {
  return keys.length === 1 && text === node.step.error ? node.depth : -1;
}

export function identityOf({ text, name, isKey }: Item): string {
  return text.length > SHORT_VALUE ? text : `${isKey}\0${name}\0${text}`;
}

export function forEachItem(
  { step }: StepNode,
  names: FieldNames,
  visit: (item: Item, keys: readonly string[]) => void,
): void {
  walk(stepFields(step, names), (value, keys, name) => {
    // A step without an error is no answer to a search for errors.
    if (value === null && keys.length === 1 && name === names.error) return;
    const text = isContainer(value) ? undefined : summariseMedia(String(value));
    if (text !== undefined) visit({ text, name, isKey: false }, keys);
    const isLarge = text === undefined || text.length > SHORT_VALUE;
    if (isLarge && keys.at(-1) === name) visit({ text: name, name: "", isKey: true }, keys);
  });
}

/** A long value's name is an item of its own. */
export function searchableText({ text, name }: Item): string {
  return name === "" || text.length > SHORT_VALUE ? text : `${name}: ${text}`;
}
