import type { Group } from "../collections/group-by.ts";
import { createFingerprinter } from "./fingerprint.ts";
import { foldShapes, mergeShapes } from "./merge.ts";
import {
  finalShape,
  type Shape,
  shapeKey,
  templateOf,
  tokenTexts,
  unmerged,
  VARIABLE,
} from "./shape.ts";
import { mayBeName } from "./variable-words.ts";

export interface Pattern {
  /** The message with `<*>` for each variable part. */
  template: string;
  /** The lines that have it, in ascending order. */
  indexes: number[];
}

/**
 * Groups lines by the message that they were printed from, the most frequent first. Every line is
 * in exactly one pattern.
 */
export function findPatterns(lines: readonly string[]): Pattern[] {
  const shapes = new ShapeIndex();
  const shapeOfLine = lines.map((line) => shapes.add(line));
  foldShapes(shapes.merge());

  const patterns = new Map<Shape, Pattern>();
  shapeOfLine.forEach((shape, index) => {
    const survivor = finalShape(shape);
    const pattern = patterns.get(survivor);
    if (pattern) pattern.indexes.push(index);
    else
      patterns.set(survivor, {
        template: templateOf(survivor.line, survivor.words),
        indexes: [index],
      });
  });
  return [...patterns.values()].sort((a, b) => b.indexes.length - a.indexes.length);
}

/** `findPatterns` for items that each have a line. The members of a group keep their order. */
export function groupByPattern<Item>(
  items: readonly Item[],
  lineOf: (item: Item) => string,
): { template: string; members: Group<Item> }[] {
  return findPatterns(items.map((item) => lineOf(item))).flatMap(({ template, indexes }) => {
    const [first, ...others] = indexes.flatMap((index) => items.slice(index, index + 1));
    return first === undefined ? [] : { template, members: [first, ...others] };
  });
}

const FIRST_MERGE_AT = 4000;
const MOST_FINGERPRINTS = 200_000;
const MOST_MASKS_TRIED = 16;

/**
 * Gives each line its shape. Where ids look like words, every line has a new one, so it merges as
 * it goes and matches later lines against what it has learnt. That keeps time and memory linear.
 */
class ShapeIndex {
  readonly #fingerprintOf = createFingerprinter();
  readonly #byFingerprint = new Map<number, Shape>();
  #byKey = new Map<string, Shape>();
  /** For each length, the sets of positions that were found to be variable together. */
  #masks = new Map<number, Set<number>[]>();
  #shapes: Shape[] = [];
  #mergeAt = FIRST_MERGE_AT;

  add(line: string): Shape {
    const fingerprint = this.#fingerprintOf(line);
    let shape = this.#byFingerprint.get(fingerprint);
    if (!shape) {
      shape = this.#read(line);
      if (this.#byFingerprint.size === MOST_FINGERPRINTS) this.#byFingerprint.clear();
      this.#byFingerprint.set(fingerprint, shape);
    }
    finalShape(shape).lineCount += 1;
    return shape;
  }

  /** Merges the shapes so far, and returns those that are left. */
  merge(): Shape[] {
    mergeShapes(this.#shapes);
    this.#shapes = unmerged(this.#shapes);
    this.#mergeAt = this.#shapes.length * 2 + FIRST_MERGE_AT;
    this.#byKey = new Map(this.#shapes.map((shape) => [shapeKey(shape.words), shape]));
    this.#masks = new Map();
    for (const { words, learnt } of this.#shapes.toSorted((a, b) => b.variants - a.variants)) {
      const masks = this.#masks.get(words.length) ?? [];
      if (learnt && masks.length < MOST_MASKS_TRIED)
        this.#masks.set(words.length, [...masks, learnt]);
    }
    return this.#shapes;
  }

  #read(line: string): Shape {
    if (this.#shapes.length >= this.#mergeAt) this.merge();
    const words = tokenTexts(line);
    const key = shapeKey(words);
    const known = this.#byKey.get(key) ?? this.#learntShapeOf(words);
    if (known) return known;
    const shape = { line, words, lineCount: 0, variants: 1 };
    this.#byKey.set(key, shape);
    this.#shapes.push(shape);
    return shape;
  }

  #learntShapeOf(words: string[]): Shape | undefined {
    for (const mask of this.#masks.get(words.length) ?? []) {
      const shape = this.#byKey.get(
        shapeKey(words.map((word, at) => (mask.has(at) ? VARIABLE : word))),
      );
      const fits = (at: number): boolean =>
        shape?.learnt?.has(at) === true && mayBeName(words[at] ?? "", "none", shape.variants);
      if ([...mask].every(fits)) return shape;
    }
    return undefined;
  }
}
