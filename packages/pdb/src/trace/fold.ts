import type { TraceStep, Variable } from "../model.ts";

/** The first rounds of a loop show how it begins, and the last how it ends. */
const FIRST_ROUNDS = 2;
const MAX_UNUSUAL_ROUNDS = 2;

/** At most `limit` steps. Each gap keeps what its lines changed, so what follows it is still true. */
export function foldSteps(steps: readonly TraceStep[], limit: number): TraceStep[] {
  if (steps.length <= limit) return [...steps];
  const gently = foldLoops(steps, FIRST_ROUNDS);
  const folded = gently.length <= limit ? gently : foldLoops(steps, 1);
  if (folded.length <= limit) return folded;
  const head = Math.floor(limit / 3);
  const tail = folded.length - (limit - head - 1);
  return [...folded.slice(0, head), gapFor(folded.slice(head, tail)), ...folded.slice(tail)];
}

/** The lines that ran, whatever their order and however often. */
export function pathOf(steps: readonly TraceStep[]): string {
  const lines = new Set(steps.flatMap((step) => ("line" in step ? step.line : [])));
  return [...lines].sort((a, b) => a - b).join();
}

function foldLoops(steps: readonly TraceStep[], firstRounds: number): TraceStep[] {
  const starts = roundStarts(steps);
  if (starts.length === 0) return [...steps];
  const rounds = starts.map((start, index) => steps.slice(start, starts[index + 1]));
  const kept = keptRounds(rounds, firstRounds);
  const folded = steps.slice(0, starts[0]);
  let skipped: TraceStep[] = [];
  for (const [index, [header, ...body]] of rounds.entries()) {
    if (!header) continue;
    if (!kept.has(index)) {
      skipped.push(header, ...body);
      continue;
    }
    folded.push(...(skipped.length > 2 ? [gapFor(skipped)] : skipped));
    folded.push(header, ...foldLoops(body, firstRounds));
    skipped = [];
  }
  return folded;
}

/** Where the first line that comes round again is run. That is the head of the outermost loop. */
function roundStarts(steps: readonly TraceStep[]): number[] {
  const visits = new Map<number, number[]>();
  for (const [index, step] of steps.entries()) {
    if ("line" in step) visits.set(step.line, [...(visits.get(step.line) ?? []), index]);
  }
  return [...visits.values()].find((indexes) => indexes.length > 1) ?? [];
}

/** The last "round" is only the loop's exit and what follows it, so the one before it stays too. */
function keptRounds(rounds: readonly TraceStep[][], firstRounds: number): Set<number> {
  const isAtAnEnd = (index: number): boolean => index < firstRounds || index >= rounds.length - 2;
  const kept = new Set([...rounds.keys()].filter(isAtAnEnd));
  const paths = new Set([...kept].map((index) => pathOf(rounds[index] ?? [])));
  const room = kept.size + MAX_UNUSUAL_ROUNDS;
  for (const [index, round] of rounds.entries()) {
    const hasGap = round.some((step) => "skipped_lines" in step);
    if (kept.size === room || hasGap || paths.has(pathOf(round))) continue;
    paths.add(pathOf(round));
    kept.add(index);
  }
  return kept;
}

function gapFor(steps: readonly TraceStep[]): TraceStep {
  const latest = new Map<string, Variable>();
  for (const variable of steps.flatMap(({ changed }) => changed)) {
    const isPartOfIt = (name: string): boolean =>
      name.startsWith(`${variable.name}.`) || name.startsWith(`${variable.name}[`);
    for (const name of [variable.name, ...[...latest.keys()].filter(isPartOfIt)])
      latest.delete(name);
    latest.set(variable.name, variable);
  }
  const lines = steps.reduce((sum, step) => sum + ("line" in step ? 1 : step.skipped_lines), 0);
  return { skipped_lines: lines, changed: [...latest.values()] };
}
