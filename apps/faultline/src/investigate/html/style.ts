import { hashSource, html } from "./markup.ts";

export const STYLE = html`
:root {
  color-scheme: light; --page: #f7f7f5; --card: #fff; --well: #f1f2f4; --rule: #d8dadf;
  --text: #1b1e24; --soft: #565d6b; --link: #1a56b8; --bar: #8496b3;
  --bad: #b3261e; --bad-wash: #fdeceb; --guess: #805400; --guess-wash: #fff5dc;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark; --page: #121419; --card: #1b1e25; --well: #252932; --rule: #383d49;
    --text: #e6e8ec; --soft: #a3aab8; --link: #8ab4f8; --bar: #6f83a6;
    --bad: #ff9188; --bad-wash: #3a2023; --guess: #edc268; --guess-wash: #332a15;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; min-width: 0; }
body {
  max-width: 62rem; margin: auto; padding: 2rem 1.5rem; background: var(--page); color: var(--text);
  font: .9375rem/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere;
}
ol { list-style: none; }
a { color: var(--link); white-space: nowrap; text-underline-offset: 2px; }
code, samp, .lines { font-family: var(--mono); }
code { font-size: .9em; }
time, .took, .gap, .ticks { font-variant-numeric: tabular-nums; }
header code { display: block; color: var(--soft); }
section { margin-top: 2.25rem; }
h1 { margin: .5rem 0; font-size: 1.5rem; line-height: 1.3; }
h2 { margin-bottom: .75rem; font-size: 1.1rem; }
h3 { margin: .35rem 0 .1rem; font-size: 1em; font-weight: 600; }
footer { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
footer, .meta, .source, .gap, .timeline time, .timeline a { font-size: .82rem; }
footer, .meta, .source, .gap, .note, .timeline time, .took { color: var(--soft); }
.note { font-size: .9rem; }
.card .note::first-letter { text-transform: uppercase; }
.meta { display: flex; flex-wrap: wrap; gap: .15rem .8rem; align-items: baseline; }
.meta time { margin-left: auto; }
.role { color: var(--text); }
.badge {
  padding: .05rem .5rem; border: 1px solid var(--soft); border-radius: 1rem; color: var(--text);
  font-size: .75rem; font-weight: 600; white-space: nowrap;
}
.badge.guess { border: 1px dashed; background: var(--guess-wash); color: var(--guess); }

.card, .outcome, .chart, .waterfall, .timeline, .plain {
  border: 1px solid var(--rule); border-radius: 8px; background: var(--card);
}
.card { padding: .75rem 1rem; }
.cards li + li, .calls li + li { margin-top: .6rem; }
.outcome { margin-top: 1rem; padding: 1.25rem 1.5rem; border-left: 6px solid var(--bad); }
.outcome .note { margin-top: .5rem; }
.outcome.none { border-left-color: var(--soft); }
.outcome.none h1 { margin-top: 0; }
.outcome.solid .role, .deepest .solid .role { color: var(--bad); }
.deepest .solid { border-color: var(--bad); }
.dashed { border-style: dashed; border-color: var(--guess); }
.outcome.dashed { border-left-style: solid; }

.chain li { position: relative; padding: 0 0 .75rem 2.5rem; }
.chain li:last-child { padding-bottom: 0; }
.number {
  position: absolute; top: .6rem; left: 0; width: 1.75rem; border: 1px solid var(--soft);
  border-radius: 50%; font-size: .85rem; font-weight: 600; line-height: 1.625rem; text-align: center;
}
.deepest .number { border-color: var(--text); background: var(--text); color: var(--page); }
:target .card { outline: 2px solid var(--link); }
.lines, .call { display: block; border-radius: 6px; background: var(--well); font-size: .8rem; }
.lines { margin-top: .6rem; padding: .5rem 0; }
.lines > * { display: block; padding: 0 .75rem 0 1.75rem; text-indent: -1rem; white-space: pre-wrap; }
mark { background: var(--bad-wash); color: var(--bad); font-weight: 600; }
.call { padding: .5rem .75rem; user-select: all; }
.calls .call { border: 1px solid var(--rule); background: var(--card); }
.plain .note, .plain .call { margin-top: .3rem; }
.plain li, .timeline li { padding: .55rem 1rem; }
.plain li + li, .timeline li + li { border-top: 1px solid var(--rule); }
.timeline li { display: grid; grid-template-columns: 13rem 6rem 1fr; gap: 0 .5rem; align-items: baseline; }

.outcome p + p { margin-top: .4rem; }
.chart { display: grid; grid-template-columns: auto 1fr; gap: .4rem .6rem; padding: 1rem; }
.chart figcaption, .legend { grid-column: 1 / -1; }
.chart .ticks, .scale, .legend { color: var(--soft); font-size: .82rem; }
.chart .ticks { display: grid; grid-column: 2; grid-template-columns: 1fr auto 1fr; }
.chart .ticks :last-child { text-align: right; }
.legend time { white-space: nowrap; }
.scale { display: flex; flex-direction: column; justify-content: space-between; text-align: right; line-height: 1; }
.plot { width: 100%; height: 10rem; border-bottom: 1px solid var(--rule); }
.plot, .plot svg { overflow: visible; }
.plot polyline, .plot line { fill: none; stroke-width: 2; vector-effect: non-scaling-stroke; }
.plot polyline { stroke: var(--link); stroke-linejoin: round; }
.plot .onset { stroke: var(--bad); }
.plot .change { stroke: var(--guess); stroke-dasharray: 5 4; }
.legend li { margin-top: .3rem; padding-left: .6rem; border-left: 3px solid var(--bad); }
.legend .change { border-left: 3px dashed var(--guess); }

.waterfall { margin-top: .6rem; padding-bottom: .35rem; font-size: .82rem; }
.row {
  display: grid; grid-template-columns: 2fr 3fr 5rem; gap: 0 1rem; align-items: center;
  padding: .2rem 1rem; border-left: 3px solid transparent;
}
.axis { margin-bottom: .35rem; padding-block: .45rem; border-bottom: 1px solid var(--rule); color: var(--soft); }
.ticks { display: flex; justify-content: space-between; }
.label { display: flex; }
.label svg { flex: none; }
.label em { color: var(--bad); font-weight: 400; white-space: nowrap; margin-left: .25rem; }
.track { width: 100%; overflow: visible; fill: var(--bar); }
.step .track { background: linear-gradient(var(--rule), var(--rule)) center / 100% 1px no-repeat; }
circle { fill: var(--card); stroke: var(--soft); stroke-width: 1.5; }
.took { text-align: right; }
.path { border-left-color: var(--bad); font-weight: 600; }
.path.failed { background: var(--bad-wash); }
.failed rect { fill: none; stroke: var(--bad); }
.path.failed rect { fill: var(--bad); }
summary { margin: .2rem 0; padding: .25rem 1.2rem; background: var(--well); color: var(--soft); cursor: pointer; }

@media (max-width: 40rem) {
  body { padding: 1rem .75rem; }
  h1 { font-size: 1.15rem; }
  .outcome { padding: 1rem; }
  .card, .row { padding-inline: .75rem; }
  .chain li { padding-left: 2.1rem; }
  .meta time { margin-left: 0; }
  .timeline li, .row { grid-template-columns: 1fr auto; }
  .event { grid-column: 1 / -1; }
  .track { grid-area: 2 / 1 / 3 / -1; }
}
@media print {
  :root { font-size: 14px; }
  body { max-width: none; padding: 0; background: none; print-color-adjust: exact; }
  li, .row { break-inside: avoid; }
  h2, h2 + .note, .axis { break-after: avoid; }
}
`;

export const POLICY = html`default-src 'none'; style-src ${hashSource(STYLE)}; base-uri 'none'; form-action 'none'`;
