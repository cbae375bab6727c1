import type { Mask } from "@faultline-mcp/core";
import { groupBy, maskByShape } from "@faultline-mcp/core/internal";
import { maxBy, minBy, sumBy } from "es-toolkit";
import type { MaskOptions, Trace } from "../model.ts";
import { readPayload } from "../payload/read.ts";
import { excerpt } from "../payload/tool.ts";
import { describeSighting, findSigns, mergeAlike } from "../signs/find.ts";
import { findLoops, type Loop } from "../signs/loops.ts";
import { buildTree, type StepNode, sumTotals, type TraceTree } from "../tree/build.ts";
import { errorHeadline, findFailures, type StepFailure } from "../tree/failures.ts";
import { findPause } from "../tree/pauses.ts";
import type {
  LeadingFailure,
  OutlineFailure,
  OutlineLoop,
  SlowestPath,
  TraceOutline,
} from "./data.ts";
import {
  errorText,
  foldTree,
  outlineRow,
  PAGE_ROWS,
  shortText,
  startTime,
  stepLabel,
  stepPath,
  withCalls,
  withMaskedLabels,
} from "./rows.ts";
import { findWrappers } from "./wrappers.ts";

const MAX_OTHER_FAILURES = 4;
const MAX_SUSPICIOUS = 8;
const MAX_LOOPS = 3;
const QUESTION_CHARS = 240;
const MAX_SLOWEST_NAMES = 8;
/** With less of the trace's time than this, a path is one of many and would mislead. */
const LEAST_SLOWEST_SHARE = 0.05;

/**
 * A trace as plain data of bounded size. Offset 0 gives the overview. Any other lists every step
 * unfolded, starting with that one, counted from 1.
 */
export function outlineTrace(
  trace: Trace,
  { offset = 0, mask = maskByShape }: MaskOptions & { offset?: number } = {},
): TraceOutline {
  const tree = buildTree(withMaskedLabels(trace, mask));
  const trueRoots = tree.roots.filter(({ detached }) => !detached || tree.roots.length === 1);
  const root = decidingRoot(trueRoots);
  const totals = sumTotals(tree.roots.map(({ totals }) => totals));
  const inDoubt = trace.errorsStayLocal === true && root?.step.status === "ok" && totals.failed > 0;
  const status = root && !inDoubt ? root.step.status : "unknown";
  const pause = status === "ok" ? findPause(tree.nodes) : undefined;
  return {
    trace_id: trace.id,
    status: pause ? "paused" : status,
    pause: pause && {
      ...stepLabel(pause.node),
      question: excerpt(pause.question, QUESTION_CHARS, mask),
    },
    root: root && stepLabel(root),
    ...traceTimes(tree),
    totals,
    incomplete: trace.incomplete,
    offset,
    ...(offset === 0 ? overview(tree, root, trace, mask) : page(tree, offset, mask)),
  };
}

type Body = Omit<TraceOutline, "trace_id" | "status" | "totals" | "offset">;

/** Of several roots, the one that decides the trace's status. */
function decidingRoot(roots: readonly StepNode[]): StepNode | undefined {
  const withStatus = (status: string): StepNode | undefined =>
    roots.find(({ step }) => step.status === status);
  return withStatus("error") ?? withStatus("running") ?? roots[0];
}

function traceTimes({ roots }: TraceTree): Pick<TraceOutline, "start_time" | "duration_ms"> {
  const timed = roots.filter(({ step }) => step.start !== undefined);
  const first = minBy(timed, ({ step }) => step.start ?? 0);
  const start = first?.step.start;
  const end = maxBy(timed, ({ step }) => step.end ?? Number.POSITIVE_INFINITY)?.step.end;
  return {
    start_time: startTime(first),
    duration_ms: start === undefined || end === undefined ? undefined : Math.max(end - start, 0),
  };
}

function overview(tree: TraceTree, root: StepNode | undefined, trace: Trace, mask: Mask): Body {
  const failures = findFailures(tree);
  const loops = findLoops(tree);
  const sightings = findSigns(tree, !trace.incomplete, loops);
  const signs = mergeAlike(sightings);
  const madeGood = new Set(
    sightings.flatMap(({ node, laterTry }) => (laterTry === "succeeded" ? node : [])),
  );
  // An error that the run recovered from, such as a retried 429, is not shown as the cause.
  const first = failures.find(({ node }) => !madeGood.has(node)) ?? failures[0];
  const mayBeCause = trace.errorsStayLocal
    ? first && first.outcome !== "retried" && !madeGood.has(first.node)
    : first?.outcome === "unknown" && root?.step.status !== "ok";
  const leading = first?.outcome === "reached_root" || mayBeCause ? first : undefined;
  const others = groupFailures(failures.filter((failure) => failure !== leading));
  const wrappers = findWrappers(tree);
  const rows = withCalls(foldTree(tree, first?.node ?? signs[0]?.first.node, wrappers), tree, mask);
  const content = leading && root?.step.status !== "ok" ? undefined : root?.step;
  return {
    failure: leading && describeFailure(leading, mask),
    suspicious: signs
      .slice(0, MAX_SUSPICIOUS)
      .map(({ first, count }) => describeSighting(first, count, mask)),
    more_suspicious: signs.length > MAX_SUSPICIOUS ? signs.length - MAX_SUSPICIOUS : undefined,
    wrappers_folded: wrappers.size || undefined,
    other_failures: others.slice(0, MAX_OTHER_FAILURES),
    more_failures: sumBy(others.slice(MAX_OTHER_FAILURES), ({ count }) => count),
    loops: loops.slice(0, MAX_LOOPS).map((loop) => describeLoop(loop, mask)),
    slowest: slowestPath(tree),
    input: readPayload(content?.input, "brief", { mask }),
    output: readPayload(content?.output, "brief", { mask }),
    rows,
    next_offset: rows.length < tree.nodes.length ? 1 : null,
  };
}

function page(tree: TraceTree, offset: number, mask: Mask): Body {
  const { nodes } = tree;
  const next = offset + PAGE_ROWS;
  return {
    suspicious: [],
    other_failures: [],
    more_failures: 0,
    loops: [],
    rows: withCalls(
      nodes.slice(offset - 1, next - 1).map((node) => outlineRow([node])),
      tree,
      mask,
    ),
    next_offset: next <= nodes.length ? next : null,
  };
}

function describeFailure(
  { node, top, outcome, inferred }: StepFailure,
  mask: Mask,
): LeadingFailure {
  const surfaced = errorHeadline(top.step.error);
  const differs = surfaced !== "" && surfaced !== errorHeadline(node.step.error);
  return {
    ...stepLabel(node),
    outcome,
    inferred,
    error: errorText(node.step.error) ?? "",
    surfaced_as: differs ? shortText(surfaced) : undefined,
    path: stepPath(node),
    input: readPayload(node.step.input, "brief", { mask }),
  };
}

function describeLoop({ calls, failed, sameOutput }: Loop, mask: Mask): OutlineLoop {
  const [first] = calls;
  const input = readPayload(first.step.input, "brief", { mask });
  return { ...stepLabel(first), count: calls.length, failed, same_output: sameOutput, input };
}

function groupFailures(failures: readonly StepFailure[]): OutlineFailure[] {
  return groupBy(failures, ({ node: { step }, outcome }) =>
    JSON.stringify([step.name, errorHeadline(step.error), outcome]),
  ).map((group) => {
    const [{ node, outcome }] = group;
    const headline = shortText(errorHeadline(node.step.error));
    return { ...stepLabel(node), outcome, count: group.length, headline };
  });
}

/** Follows the longest child down from the longest root. */
function slowestPath({ roots }: TraceTree): SlowestPath | undefined {
  const longest = (nodes: StepNode[]): StepNode | undefined =>
    maxBy(
      nodes.filter(({ durationMs }) => durationMs),
      ({ durationMs = 0 }) => durationMs,
    );
  const path: StepNode[] = [];
  for (let node = longest(roots); node; node = longest(node.children)) path.push(node);
  const end = path.at(-1);
  const busiest = maxBy(path, ({ ownMs = 0 }) => ownMs);
  if (!end?.parent || !busiest) return undefined;
  const pathMs = sumBy(path, ({ ownMs }) => ownMs ?? 0);
  if (pathMs < (path[0]?.durationMs ?? 0) * LEAST_SLOWEST_SHARE) return undefined;
  return {
    path: stepPath(end, MAX_SLOWEST_NAMES),
    step: stepLabel(busiest),
    own_ms: busiest.ownMs ?? 0,
  };
}
