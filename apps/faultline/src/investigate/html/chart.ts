// The symptom over time, with its onset and the changes marked.
import { formatTime } from "@faultline-mcp/core";
import { DAY, formatRounded } from "@faultline-mcp/core/internal";
import { round } from "es-toolkit";
import type { Investigation } from "../report.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { moment, prose } from "./parts.ts";

/** Lines are drawn in a square of this size that is stretched. Labels are text, so they are not. */
const SIZE = 100;

export function chart({ chain, cause, onset, changes }: Investigation): Content {
  const drawable = chain.slice(0, cause?.link ?? 0).filter(({ series = [] }) => series.length > 1);
  const [{ signal, series = [] } = {}] = drawable;
  if (!signal) return false;
  const began = onset ?? signal.onset;
  const times = [...series.map(({ time }) => time), began, ...changes.map(({ when }) => when)].map(
    (time) => Date.parse(time),
  );
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const values = series.map(({ value }) => value);
  const [bottom, top] = [Math.min(0, ...values), Math.max(0, ...values) || 1];
  const x = (time: string): number => round((SIZE * (Date.parse(time) - start)) / (end - start), 2);
  const y = (value: number): number => round((SIZE * (top - value)) / (top - bottom), 2);
  const points = series.map(({ time, value }) => html`${x(time)},${y(value)} `);
  const mark = (time: string, className: Markup): Markup =>
    html`<line class="${className}" x1="${x(time)}%" x2="${x(time)}%" y1="0" y2="100%"/>`;
  const tick = (time: number): string =>
    end - start > DAY
      ? formatTime(time).slice(5, 16).replace("T", " ")
      : formatTime(time).slice(11, 16);
  return html`<section><h2>Symptom</h2><figure class="chart">
<figcaption><b>${signal.what}</b>${signal.unit && ` (${signal.unit})`}</figcaption>
<div class="scale"><span>${formatRounded(top)}</span><span>${formatRounded(bottom)}</span></div>
<svg class="plot" aria-hidden="true">
<svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none"><polyline points="${points}"/></svg>
${changes.map(({ when }) => mark(when, html`change`))}${mark(began, html`onset`)}</svg>
<div class="ticks"><span>${tick(start)}</span><span>${tick((start + end) / 2)}</span><span>${tick(end)} UTC</span></div>
<ol class="legend"><li class="onset">Onset, ${moment(began)}</li>
${changes.map((change) => html`<li class="change">${prose(change.summary)} ${moment(change.when)}</li>`)}</ol>
</figure></section>`;
}
