import {
  abbreviate,
  type Blocks,
  code,
  countOf,
  didYouMean,
  paragraph,
  quote,
} from "@faultline-mcp/core";
import type { NestedCall, RecordedCall, TraceStep, Variable } from "../model.ts";
import type { CallTrace } from "../report.ts";
import { formatLocation } from "./paths.ts";
import { headlineOf, outputLabel } from "./report.ts";
import { variableLine } from "./stop.ts";

const LONGEST_CODE = 90;
export const MAX_CHANGES_SHOWN = 5;

export function renderTrace(trace: CallTrace): Blocks {
  const { calls, outcome, output } = trace;
  const hasFailedUnseen = outcome.status === "exited" && outcome.exit_code !== 0;
  const seen = new Set<string>();
  const lines = calls.flatMap((call) => linesOfCall(call, trace, seen));
  return [
    paragraph(`${summaryOf(trace)} ${endingOf(trace)}`),
    lines.length > 0 && quote(lines.join("\n"), { madeFrom: calls }),
    output?.trim() &&
      (calls.length === 0 || hasFailedUnseen) && [
        outputLabel(trace),
        quote(output, { maxChars: 1000 }),
      ],
  ];
}

function summaryOf(trace: CallTrace): string {
  const { calls, total_calls: total, condition, target, only_test, cwd } = trace;
  const run = only_test ? `the failed test ${code(only_test)}` : target;
  const when = condition ? ` with ${code(condition)}` : "";
  const [latest] = calls;
  if (!latest)
    return `${code(trace.function)} was not called${when} in ${run}.${unknownName(trace)}`;
  const shown = calls.length < total ? `The last ${calls.length}, latest first.` : "Latest first.";
  const place = formatLocation(latest, cwd);
  return `${code(trace.function)} (${place}) was called ${countOf(total, "time")}${when} in ${run}.${total > 1 ? ` ${shown}` : ""}`;
}

function unknownName({ function: name, defined_nearby: near }: CallTrace): string {
  return near
    ? ` No file of the project defines it.${didYouMean(name.split(".").at(-1) ?? name, near)}`
    : "";
}

function endingOf({ outcome, cwd, wait_seconds, only_test }: CallTrace): string {
  if (only_test && outcome.status === "exited" && outcome.exit_code === 0) {
    return "It passed this time. If it fails only after other tests, give all_tests: true.";
  }
  if (outcome.status !== "running") return headlineOf({ ...outcome, cwd });
  return `The program was still running after ${wait_seconds} s, and was ended. Recording slows the function down.`;
}

function linesOfCall(call: RecordedCall, trace: CallTrace, seen: Set<string>): string[] {
  const { nested = [], nested_count = 0, test, number } = call;
  const failed = trace.outcome.status === "stopped" ? trace.outcome.stop.test?.id : undefined;
  const notes = [
    test && test !== (failed ?? trace.only_test) && `in ${test}`,
    call.condition_error && `the condition raised ${call.condition_error}`,
    call.file !== trace.calls[0]?.file && `at ${formatLocation(call, trace.cwd)}`,
  ].filter(Boolean);
  const left = nested_count > nested.length ? `, of which the first and the last` : "";
  return [
    [`#${number} ${signatureOf(call)}`, ...notes].join("  "),
    ...linesOfSteps(call, "  ", seen),
    ...(nested_count > 0 ? [`  It recursed ${countOf(nested_count, "time")}${left}:`] : []),
    ...nested.flatMap((each) => [
      `  depth ${each.depth}: ${signatureOf(each)}`,
      ...linesOfSteps(each, "    ", seen),
    ]),
  ];
}

function signatureOf(call: NestedCall): string {
  const given = call.arguments.map(({ name, value }) => `${name}=${value}`).join(", ");
  const failure = call.raised ? `raised ${abbreviate(call.raised, 200)}` : "had not returned";
  return `${call.function}(${given}) ${call.returned === undefined ? failure : `returned ${call.returned}`}`;
}

/** A line's code is written the first time that it runs. */
function linesOfSteps({ file, steps }: NestedCall, indent: string, seen: Set<string>): string[] {
  return steps.map((step) => {
    const effects = effectsOf(step);
    const tail = effects ? `  # ${effects}` : "";
    if (!("line" in step)) return `${indent}… ${countOf(step.skipped_lines, "line")} more${tail}`;
    const key = `${file}:${step.line}`;
    const source = seen.has(key) ? "" : ` ${abbreviate(step.code ?? "", LONGEST_CODE)}`;
    seen.add(key);
    return `${indent}${step.line}${source}${tail}`;
  });
}

function effectsOf(step: TraceStep): string {
  const { yielded, raised } = "line" in step ? step : {};
  return [
    changesOf(step.changed),
    yielded && `yielded ${yielded.join(", ")}`,
    raised && `raised ${abbreviate(raised, 120)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function changesOf(changed: readonly Variable[]): string {
  const more = changed.length - MAX_CHANGES_SHOWN;
  const isPart = ({ name }: Variable): number => Number(/[.[]/.test(name));
  const wholeFirst = changed.toSorted((a, b) => isPart(a) - isPart(b));
  const shown = wholeFirst.slice(0, MAX_CHANGES_SHOWN).map(variableLine);
  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join(", ");
}
