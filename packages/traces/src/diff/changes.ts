import type { TraceValue } from "../fields/types.ts";
import type { Leaf } from "./content.ts";
import type { TraceChange } from "./types.ts";

/** Causes before effects. */
const ASPECTS = ["model", "parameters", "tools", "prompt", "input", "error", "output"] as const;

/** For each aspect that differs, its first differing value. */
export function changesBetween(a: Map<string, Leaf>, b: Map<string, Leaf>): TraceChange[] {
  const differing = [
    ...[...a.values()].filter(({ path, text }) => b.get(path)?.text !== text),
    ...[...b.values()].filter(({ path }) => !a.has(path)),
  ];
  return ASPECTS.flatMap((aspect) => {
    const leaves = differing.filter((leaf) => leaf.aspect === aspect);
    const path = mostTelling(leaves)?.path;
    if (path === undefined) return [];
    return [{ aspect, path, a: sideOf(a.get(path)), b: sideOf(b.get(path)), count: leaves.length }];
  });
}

/** An error's text says more than the status, and content more than an empty string or a label. */
function mostTelling(leaves: readonly Leaf[]): Leaf | undefined {
  const isTelling = ({ name, value }: Leaf): boolean =>
    value !== "" && !/^(?:status|id|lc|type|role)$/.test(name);
  return leaves.find(isTelling) ?? leaves[0];
}

function sideOf(leaf: Leaf | undefined): TraceValue | undefined {
  return leaf && { name: leaf.name, value: leaf.value };
}
