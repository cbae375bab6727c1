import { AsyncLocalStorage } from "node:async_hooks";
import { BUILT_IN_KINDS } from "./kinds/all.ts";
import type { Clue, ClueKindDefinition } from "./kinds/clue.ts";
import { type AwsPlace, awsPlace, awsPlaceOf } from "./parse/arn.ts";

type LinkReader = (url: URL) => Clue[];

const scope = new AsyncLocalStorage<{
  kinds: readonly ClueKindDefinition[];
  inLink?: LinkReader;
}>();

/**
 * Runs `work` with further kinds known to every function of this package. Core does so for each
 * call, so one server's kinds are found in another's text, yet never by another library object.
 * `inLink` reads the links that only settings explain, such as those to a self-hosted service.
 */
export function withClueKinds<Result>(
  kinds: readonly ClueKindDefinition[],
  work: () => Result,
  inLink?: LinkReader,
): Result {
  return scope.run({ kinds: [...kinds, ...BUILT_IN_KINDS], inLink }, work);
}

export function knownKinds(): readonly ClueKindDefinition[] {
  return scope.getStore()?.kinds ?? BUILT_IN_KINDS;
}

export function cluesInConfiguredLink(url: URL): Clue[] {
  return scope.getStore()?.inLink?.(url) ?? [];
}

/** The definition of a clue's kind. One that nobody declared has no rules. */
export function kindOf({ kind }: Clue): ClueKindDefinition {
  return (
    knownKinds().find((known) => known.kind === kind) ?? {
      kind,
      describe: (clue) => JSON.stringify(clue),
    }
  );
}

/** Names a clue in a few words. Two clues with the same description point at the same thing. */
export function describeClue(clue: Clue): string {
  return kindOf(clue).describe(clue);
}

/** Drops repeats and keeps the order. A repeat adds the details that the first one lacked. */
export function uniqueClues(clues: Iterable<Clue>): Clue[] {
  const byDescription = new Map<string, Clue>();
  for (const clue of clues) {
    const description = describeClue(clue);
    const known = Object.entries(byDescription.get(description) ?? {});
    const details = Object.fromEntries(known.filter(([, value]) => value !== undefined));
    byDescription.set(description, { ...clue, ...details });
  }
  return [...byDescription.values()];
}

/** The package with a tool for this clue, to suggest when no tool that is on can follow it. */
export function packageFor(clue: Clue): string | undefined {
  return kindOf(clue).followedBy?.(clue);
}

/** Whether it names where things run rather than one run, so that it may show another incident. */
export function isPlace(clue: Clue): boolean {
  return kindOf(clue).isResource ?? false;
}

/** A clue found in `place`. One that names no account or region of its own means that one. */
export function foundIn(place: AwsPlace, clue: Clue): Clue {
  return kindOf(clue).hasAwsPlace ? { ...clue, ...awsPlace(place), ...awsPlaceOf(clue) } : clue;
}

/** Whether two clues are equal but for an account or region that one of them leaves open. */
export function mayBeSame(a: Clue, b: Clue): boolean {
  return describeClue(foundIn(awsPlaceOf(b), a)) === describeClue(foundIn(awsPlaceOf(a), b));
}

/** Clues that were found together, in the same order, each with what the others add to it. */
export function refineClues(clues: readonly Clue[]): Clue[] {
  const shared = sharedAwsPlace(clues);
  const placed = clues.map((clue) => foundIn(shared, clue));
  return placed.map((clue) => kindOf(clue).refine?.(clue, placed) ?? clue);
}

/** Beside ARNs that are all of one account, a bare name is of that account too. */
function sharedAwsPlace(clues: readonly Clue[]): AwsPlace {
  const places = clues.map(awsPlaceOf).filter(({ account }) => account);
  const [first] = places;
  if (!first || places.some(({ account }) => account !== first.account)) return {};
  return places.every(({ region }) => region === first.region) ? first : { account: first.account };
}
