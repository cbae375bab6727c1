import {
  abbreviate,
  type Blocks,
  bullets,
  type Continuation,
  cards,
  code,
  countOf,
  formatDuration,
  formatNumber,
  paragraph,
  partial,
  quote,
  section,
  table,
} from "@faultline-mcp/core";
import { finishMasks } from "@faultline-mcp/core/internal";
import type { TraceValue } from "../fields/scope.ts";
import { textAround } from "../payload/shrink.ts";
import { errorHeadline } from "../tree/failures.ts";
import { formatCost } from "../tree/totals.ts";
import { originalPosition, type TraceChange, withoutVolatile } from "./changes.ts";
import type { TraceDiff, TraceShift, TraceSide, TraceStepDiff } from "./diff.ts";

export interface DiffCalls {
  /** The vendor's call that reads a path which starts at this step. */
  field(side: TraceSide, stepId: string, path: string): Continuation;
  /** The same comparison, from this difference on. */
  resume(offset: number): Continuation;
}

const VALUE_CHARS = 200;

export function renderDiff(diff: TraceDiff, calls: DiffCalls): Blocks {
  const { a, b, first_divergence: first, differences, offset, next_offset } = diff;
  const isFirst = (step: TraceStepDiff): boolean =>
    step.a_id === first?.a_id && step.b_id === first?.b_id;
  return [
    paragraph(
      first
        ? `The traces first part at ${differenceTitle(first)}`
        : "The traces have the same steps, models, inputs and outputs, apart from ids and timestamps.",
    ),
    a.incomplete && partial(`A: ${a.incomplete}`),
    b.incomplete && partial(`B: ${b.incomplete}`),
    offset === 0 && [first && renderChanges(first), renderTotals(diff), renderShifts(diff.shifts)],
    diff.difference_count > 1 &&
      section(
        `${countOf(diff.difference_count, "difference")}, with steps paired by name, order and content`,
        cards(differences, {
          noun: "differences",
          card: (step) =>
            offset === 0 && isFirst(step)
              ? paragraph(`${code(abbreviate(step.name, 80))}: shown above.`)
              : [paragraph(differenceTitle(step)), renderChanges(step)],
          whole: (step) => firstChangeCall(step, calls),
          resume: (_step, index) => calls.resume(offset + index),
          more: next_offset !== undefined && calls.resume(next_offset),
        }),
      ),
  ];
}

function differenceTitle({ name, kind, a_id, b_id, descendants, changes }: TraceStepDiff): string {
  const step = `${code(abbreviate(name, 80))} (${kind}`;
  if (a_id !== undefined && b_id !== undefined) {
    const aspects = changes.map(({ aspect }) => aspect).join(", ");
    return `${step}, A ${a_id}, B ${b_id}): changed ${aspects}.`;
  }
  const below = descendants ? `, with ${countOf(descendants, "step")} under it` : "";
  return `${step}, ${a_id ?? b_id}): only in ${a_id === undefined ? "B" : "A"}${below}.`;
}

function renderChanges({ error, changes }: TraceStepDiff): Blocks {
  const failure = error === undefined ? [] : [abbreviate(errorHeadline(error), VALUE_CHARS)];
  return quote([...failure, ...changes.flatMap(changeLines)].join("\n"));
}

function changeLines({ aspect, path, a, b, count }: TraceChange): string[] {
  const [before, after] = [valueText(a), valueText(b)];
  const looksSame = finishMasks(before).data === finishMasks(after).data;
  const [inA, inB] = firstDifference(before, after);
  const masked = looksSame ? ", in a masked or unprintable part" : "";
  return [
    `${aspect} at ${path}${count > 1 ? ` (1 of ${formatNumber(count)} values)` : ""}${masked}`,
    `  A: ${textAround(before, inA, VALUE_CHARS)}`,
    `  B: ${textAround(after, inB, VALUE_CHARS)}`,
  ];
}

function valueText(side: TraceValue | undefined): string {
  return side ? JSON.stringify(side.value) : "(none)";
}

/** Where each text first differs from the other, in more than an id or a timestamp. */
function firstDifference(a: string, b: string): [number, number] {
  const [plainA, plainB] = [withoutVolatile(a), withoutVolatile(b)];
  let same = 0;
  while (same < plainA.length && plainA[same] === plainB[same]) same++;
  return [originalPosition(a, same), originalPosition(b, same)];
}

function firstChangeCall(step: TraceStepDiff, calls: DiffCalls): Continuation | undefined {
  const [change] = step.changes;
  const side = (change ? change.b : step.b_id) === undefined ? "a" : "b";
  const id = step[`${side}_id`];
  return id === undefined ? undefined : calls.field(side, id, change?.path ?? ".");
}

function renderTotals({ a, b }: TraceDiff): Blocks {
  return table([a, b], {
    noun: "traces",
    columns: {
      Trace: ({ id }, index) => `${index === 0 ? "A" : "B"} ${id}`,
      Steps: ({ steps }) => formatNumber(steps),
      Failed: ({ failed_steps }) => formatNumber(failed_steps),
      Time: ({ duration_ms }) => (duration_ms === undefined ? "" : formatDuration(duration_ms)),
      Tokens: ({ total_tokens }) => total_tokens && formatNumber(total_tokens),
      Cost: ({ cost_usd }) => (cost_usd === undefined ? "" : preciseCost(cost_usd)),
      "Unpriced steps": ({ unpriced_steps }) => unpriced_steps || "",
    },
  });
}

function renderShifts(all: readonly TraceShift[]): Blocks {
  return bullets(all, {
    noun: "changes in time and cost",
    line({ name, b_id, measure, a, b }) {
      const [what, format] =
        measure === "own_ms" ? ["Own time", formatDuration] : ["Cost", preciseCost];
      return `${what} of ${code(abbreviate(name, 80))} (B ${b_id}): ${format(a)} → ${format(b)}`;
    },
  });
}

/** Two costs side by side need more digits than one alone. */
function preciseCost(usd: number): string {
  return formatCost(usd, 4).replace(/(\.\d\d(?:\d*[1-9])?)0+$/, "$1");
}
