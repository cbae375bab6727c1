import { groupBy } from "../collections/group-by.ts";
import {
  constantCount,
  finalShape,
  merge,
  type Shape,
  shapeKey,
  unmerged,
  VARIABLE,
} from "./shape.ts";
import {
  carriesMeaning,
  cueAt,
  isQualifiedName,
  sameMessage,
  VARIANTS_NEEDED,
} from "./variable-words.ts";

/** Longer lines, such as dumps, are grouped only when their tokens are equal. */
const MOST_TOKENS = 200;
const MOST_ROUNDS = 4;

/** Finds the variables that look like words, by comparing shapes with each other. */
export function mergeShapes(shapes: Shape[]): void {
  for (const peers of groupBy(shapes, ({ words }) => words.length)) {
    const length = peers[0]?.words.length ?? 0;
    if (peers.length < 2 || length > MOST_TOKENS) continue;
    mergeUntilStable(peers, length);
    mergeByCommonWords(unmerged(peers), length);
    mergeUntilStable(unmerged(peers), length);
  }
}

/** A merge in one position can make shapes differ in only one other. */
function mergeUntilStable(shapes: Shape[], length: number): void {
  let left = shapes;
  for (let round = 0, before = 0; round < MOST_ROUNDS && left.length !== before; round++) {
    before = left.length;
    left = mergeByOnePosition(left, length);
  }
}

function mergeByOnePosition(shapes: Shape[], length: number): Shape[] {
  // With a number for what comes before a position and one for what comes after, shapes that differ
  // only there are found without building a key from all their words.
  const suffixes = numberSuffixes(shapes, length);
  let rows = shapes.map((shape, index) => ({ shape, index, prefix: 0 }));
  for (let position = 0; position < length; position++) {
    const after = suffixes[position + 1];
    const neighbours = ({ prefix, index }: (typeof rows)[number]): number =>
      prefix * shapes.length + (after?.[index] ?? 0);
    for (const group of groupBy(rows, neighbours)) {
      if (group.length > 1)
        merge(
          sameMessage(
            group.map(({ shape }) => shape),
            position,
          ),
        );
    }
    rows = rows.filter(({ shape }) => !shape.mergedInto);
    const number = sequenceNumbers(shapes.length);
    for (const row of rows) row.prefix = number(row.prefix, row.shape.words[position]);
  }
  return rows.map(({ shape }) => shape);
}

/** For each position and shape, a number that is equal where the words from there on are equal. */
function numberSuffixes(shapes: Shape[], length: number): Int32Array[] {
  const suffixes: Int32Array[] = [];
  for (let position = length - 1; position > 0; position--) {
    const after = suffixes[position + 1];
    const number = sequenceNumbers(shapes.length);
    suffixes[position] = Int32Array.from(shapes, ({ words }, index) =>
      number(after?.[index] ?? 0, words[position]),
    );
  }
  return suffixes;
}

/** Numbers each distinct pair of a sequence so far and its next word, from 0 to below `limit`. */
function sequenceNumbers(limit: number): (sequence: number, word: string | undefined) => number {
  const words = new Map<string | undefined, number>();
  const pairs = new Map<number, number>();
  return (sequence, word) => numberIn(pairs, numberIn(words, word) * limit + sequence);
}

function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  const number = numbers.get(key) ?? numbers.size;
  if (number === numbers.size) numbers.set(key, number);
  return number;
}

/**
 * Finds messages with several variable words, where no two lines differ in only one. Their fixed
 * words are common in their positions, and the others rare.
 */
function mergeByCommonWords(shapes: Shape[], length: number): void {
  const counts = Array.from({ length }, () => new Map<string, number>());
  for (const { words } of shapes) {
    words.forEach((word, at) => void counts[at]?.set(word, (counts[at]?.get(word) ?? 0) + 1));
  }
  const skeletonOf = ({ words }: Shape): string[] => {
    const countAt = (word: string, at: number): number => counts[at]?.get(word) ?? 0;
    const sorted = words.flatMap((word, at) => (word === VARIABLE ? [] : countAt(word, at)));
    const typical = sorted.sort((a, b) => b - a)[Math.max(1, (sorted.length - 1) >> 1)] ?? 0;
    return words.map((word, at) =>
      countAt(word, at) * 2 <= typical && !carriesMeaning(word) ? VARIABLE : word,
    );
  };
  groupBy(shapes, (shape) => skeletonOf(shape).join(" ")).forEach(mergeOrSplit);
}

/** Where a group holds several messages, the position with the fewest words tells them apart. */
function mergeOrSplit(shapes: Shape[]): void {
  const [first] = shapes;
  if (!first || shapes.length < 2) return;
  const varying = first.words
    .map((_, at) => ({ at, variety: new Set(shapes.map(({ words }) => words[at])).size }))
    .filter(({ variety }) => variety > 1)
    .sort((a, b) => a.variety - b.variety);
  const [steadiest] = varying;
  if (!steadiest || varying.length < 2) return;

  const positions = varying.map(({ at }) => at);
  const isVariable = ({ at, variety }: typeof steadiest): boolean => {
    const cue = cueAt(first, at);
    if (cue === "message" || cue === "label") return false;
    if (cue !== "none" || shapes.some(({ learnt }) => learnt?.has(at))) return true;
    // Neighbouring words that vary together are more often two phrases than two variables.
    const isPhrase = positions.includes(at - 1) || positions.includes(at + 1);
    return variety >= VARIANTS_NEEDED * (isPhrase ? 5 : 1);
  };
  const fixed = constantCount(first.words.filter((_, at) => !positions.includes(at)));
  if (fixed >= varying.length && varying.every(isVariable)) merge(shapes);
  else groupBy(shapes, ({ words }) => words[steadiest.at]).forEach(mergeOrSplit);
}

const MOST_TOKENS_FOLDED = 50;

/** Joins shapes of different lengths: a run of variables is the same however long it is. */
export function foldShapes(shapes: Shape[]): void {
  const byKey = new Map<string, Shape>();
  for (const shape of unmerged(shapes)) {
    const key = shapeKey(shape.words);
    shape.mergedInto = byKey.get(key);
    if (!shape.mergedInto) byKey.set(key, shape);
  }
  const candidates = unmerged(shapes).flatMap((shape) => foldsOf(shape, byKey));
  for (const folds of groupBy(candidates, ({ slot }) => slot)) {
    for (const { shape, into, position } of folds) {
      const isName =
        folds.length >= 3 ||
        isQualifiedName(shape.words[position] ?? "") ||
        cueAt(shape, position) === "name";
      if (isName && finalShape(into) !== shape) shape.mergedInto ??= into;
    }
  }
}

interface Fold {
  shape: Shape;
  position: number;
  into: Shape;
  slot: string;
}

/** Finds `from <*>` for `from db <*>`: the same shape, once a word beside a variable is masked. */
function foldsOf(shape: Shape, byKey: Map<string, Shape>): Fold[] {
  const { words } = shape;
  if (words.length > MOST_TOKENS_FOLDED || constantCount(words) < 3) return [];
  return words.flatMap((word, position) => {
    const touchesVariable = words[position - 1] === VARIABLE || words[position + 1] === VARIABLE;
    if (word === VARIABLE || !touchesVariable) return [];
    const key = shapeKey(words.with(position, VARIABLE));
    const into = byKey.get(key);
    if (!into || carriesMeaning(word) || /label|message/.test(cueAt(shape, position))) return [];
    return { shape, position, into, slot: `${constantCount(words.slice(0, position))} ${key}` };
  });
}
