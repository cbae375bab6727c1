import type { TimedStep } from "@faultline-mcp/core";
import { countOf, formatDuration } from "@faultline-mcp/core";
import type { ChainLink } from "../report.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { badge, evidenceLink, prose } from "./parts.ts";

const INDENT_PX = 12;
const DEEPEST_INDENT = 8;
/** A longer run of sound steps is folded, but for a few at each end. */
const LONGEST_OPEN_RUN = 20;
const OPEN_AT_EACH_END = 4;
/** In percent of the track: the shortest step still shows. */
const NARROWEST_BAR = 0.5;

interface Row extends TimedStep {
  /** It is the failing step, or holds it. */
  onFailingPath: boolean;
}

export function waterfall(link: ChainLink): Content {
  const { steps = [], steps_left_out: leftOut = 0 } = link;
  if (steps.length === 0) return undefined;
  const totalMs = endOf(steps);
  return html`<section><h2>Trace</h2>
<p class="note">${link.certainty === "guess" && badge("guess")} From ${evidenceLink(link.id)}: ${prose(link.summary)}</p>
<div class="waterfall">
<div class="row axis"><span>${countOf(steps.length, "step")}</span>${axis(totalMs)}<span class="took">Took</span></div>
${runsOf(rowsOf(steps, link)).map((run) => folded(run, totalMs))}
</div>
${leftOut > 0 && html`<p class="note">Not drawn: ${countOf(leftOut, "more step")}.</p>`}
</section>`;
}

function endOf(steps: TimedStep[]): number {
  return steps.reduce((end, step) => Math.max(end, step.start_ms + (step.duration_ms ?? 0)), 0);
}

/** A run may recover from an error, so the path leads only to the step that is the cause. */
function rowsOf(steps: TimedStep[], { role }: ChainLink): Row[] {
  const failed = role === "failure" ? steps.filter((step) => step.failed) : [];
  const causes = failed.filter(({ is_cause }) => is_cause);
  const ends = new Set(causes.length > 0 ? causes : failed);
  const rows: Row[] = [];
  // Read backwards, a step's ancestors are the ever shallower steps that come after it.
  let pathDepth = 0;
  for (const step of steps.toReversed()) {
    const onFailingPath = ends.has(step) || step.depth < pathDepth;
    if (onFailingPath) pathDepth = step.depth;
    rows.push({ ...step, onFailingPath });
  }
  return rows.reverse();
}

/** Neighbours with nothing to mark form one run. A marked row is a run by itself. */
function runsOf(rows: Row[]): Row[][] {
  const runs: Row[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run?.[0] && !markOf(run[0]) && !markOf(row)) run.push(row);
    else runs.push([row]);
  }
  return runs;
}

function markOf({ failed, onFailingPath }: Row): string | undefined {
  if (onFailingPath) return failed ? "failed" : "failure below";
  return failed ? "other error" : undefined;
}

function folded(run: Row[], totalMs: number): Content {
  const drawn = run.map((row) => drawRow(row, totalMs));
  if (run.length <= LONGEST_OPEN_RUN) return drawn;
  const middle = drawn.slice(OPEN_AT_EACH_END, -OPEN_AT_EACH_END);
  return [
    drawn.slice(0, OPEN_AT_EACH_END),
    html`<details><summary>${countOf(middle.length, "step")} with no failure</summary>${middle}</details>`,
    drawn.slice(-OPEN_AT_EACH_END),
  ];
}

function axis(totalMs: number): Markup {
  const ticks =
    totalMs > 0
      ? ["0", formatDuration(totalMs / 2), formatDuration(totalMs)]
      : ["No time was recorded"];
  return html`<span class="track ticks">${ticks.map((tick) => html`<span>${tick}</span>`)}</span>`;
}

function drawRow(row: Row, totalMs: number): Markup {
  const indent = Math.min(row.depth, DEEPEST_INDENT) * INDENT_PX;
  const label = markOf(row);
  return html`<div class="row step${row.onFailingPath && html` path`}${row.failed && html` failed`}">
<span class="label"><svg width="${indent}" height="1" aria-hidden="true"></svg><span><span class="name">${row.name}</span>${label && html` <em>${label}</em>`}</span></span>
<svg class="track" height="12" aria-hidden="true">${bar(row, totalMs)}</svg>
<span class="took">${row.duration_ms === null ? "unknown" : formatDuration(row.duration_ms)}</span></div>`;
}

/** SVG takes its geometry from attributes, so the page needs no inline style. */
function bar({ start_ms, duration_ms }: TimedStep, totalMs: number): Markup {
  const percent = (ms: number): number =>
    totalMs > 0 ? Number(((Math.max(ms, 0) / totalMs) * 100).toFixed(2)) : 0;
  if (duration_ms === null) return html`<circle cx="${percent(start_ms)}%" cy="6" r="4"/>`;
  const width = Math.max(percent(duration_ms), NARROWEST_BAR);
  return html`<rect x="${percent(start_ms)}%" width="${width}%" height="12" rx="2"/>`;
}
