import { sumBy } from "es-toolkit";
import type { RecordedCall, TraceStep, Variable } from "../model.ts";
import { readSourceLine } from "../project/files.ts";
import { MAX_CHANGES_SHOWN } from "../render/trace.ts";
import { foldSteps, pathOf } from "./fold.ts";

/** The latest call gets this share of the lines, and no other call more than a third. */
const SHARE_OF_LATEST = 0.6;
const FEWEST_LINES = 4;
const CHARACTERS_A_LINE = 50;
/** Of a call's calls of itself, the first and the last are shown. */
const FIRST_NESTED = 6;
const LAST_NESTED = 3;
/** What such a line binds is plain from its code. */
const DEFINITION = /^(?:(?:async )?def|class|import|from) /;

/**
 * Shares `lines` among calls that come latest first. A call that ran the same lines as one already
 * shown keeps only its arguments and its result, unless there are lines to spare.
 */
export function withinLines(calls: readonly RecordedCall[], lines: number): RecordedCall[] {
  const shown = calls.map((call) => ({ ...call, nested: call.nested && endsOf(call.nested) }));
  const all = shown.flatMap((call) => [call, ...(call.nested ?? [])]);
  const paths = all.map(({ file, steps }) => `${file}:${pathOf(steps)}`);
  const hasNewPath = all.filter((_, index) => paths.indexOf(paths[index] ?? "") === index);
  const folded = new Map<object, TraceStep[]>();
  let left = lines - sumBy(all, (call) => linesFor(call.arguments, call.returned));
  for (const call of new Set([...hasNewPath, ...all])) {
    const share = folded.size === 0 ? (all.length > 1 ? SHARE_OF_LATEST : 1) : 1 / 3;
    const limit = Math.min(Math.ceil(lines * share), folded.size === 0 ? lines : left);
    if (limit < FEWEST_LINES) break;
    const steps = withCode(call.file, foldSteps(call.steps, limit));
    folded.set(call, steps);
    left -= sumBy(steps, ({ changed }) => linesFor(changed.slice(0, MAX_CHANGES_SHOWN)));
  }
  return shown.map((call) => ({
    ...call,
    steps: folded.get(call) ?? [],
    nested: call.nested?.map((each) => ({ ...each, steps: folded.get(each) ?? [] })),
  }));
}

/** One with long values counts as several. */
function linesFor(variables: readonly Variable[], result = ""): number {
  const length = sumBy(variables, ({ name, value }) => name.length + value.length) + result.length;
  return 1 + Math.floor(length / CHARACTERS_A_LINE);
}

function endsOf<Item>(items: readonly Item[]): Item[] {
  return items.filter((_, index) => index < FIRST_NESTED || index >= items.length - LAST_NESTED);
}

function withCode(file: string, steps: readonly TraceStep[]): TraceStep[] {
  return steps.map((step) => {
    if (!("line" in step)) return step;
    const code = readSourceLine(file, step.line);
    return { ...step, code, changed: DEFINITION.test(code ?? "") ? [] : step.changed };
  });
}
