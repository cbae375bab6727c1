import { abbreviate, type Blocks, quote } from "@faultline-mcp/core";
import type { Stop } from "../model.ts";
import { formatLocation } from "./paths.ts";

interface StackStyle {
  cwd: string | undefined;
  selected?: number;
  terse?: boolean | undefined;
}

export function stackOf(stack: Stop["stack"], style: StackStyle): Blocks {
  return quote(stackLines(stack, style).join("\n"), { madeFrom: stack });
}

export function stackLines(stack: Stop["stack"], { cwd, selected, terse }: StackStyle): string[] {
  return stack.map((entry) => {
    if ("folded" in entry) return `  … ${entry.folded} ${entry.summary}`;
    const isSelected = entry.index === selected;
    const source = !terse && !isSelected && entry.code ? `: ${abbreviate(entry.code, 100)}` : "";
    return `${isSelected ? ">" : " "} ${formatLocation(entry, cwd)} ${entry.function}${source}`;
  });
}
