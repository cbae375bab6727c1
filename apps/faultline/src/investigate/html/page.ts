import type { ToolCall } from "@faultline-mcp/core";
import { abbreviate, formatDuration } from "@faultline-mcp/core";
import { formatCall, type Group, groupBy } from "@faultline-mcp/core/internal";
import { describeChange, describeExtent, titleOf, withoutError } from "../render.ts";
import type {
  Candidate,
  Cause,
  ChainLink,
  EmptySearch,
  Investigation,
  Precedent,
  Unchecked,
} from "../report.ts";
import { chart } from "./chart.ts";
import { type Content, html, type Markup } from "./markup.ts";
import {
  badge,
  evidenceLink,
  listSection,
  moment,
  outline,
  prose,
  quoted,
  source,
} from "./parts.ts";
import { POLICY, STYLE } from "./style.ts";
import { waterfall } from "./waterfall.ts";

const CAUSE_TITLES: Record<Cause["certainty"], string> = {
  fact: "Deepest cause found",
  guess: "Possible cause",
  reported: "Quoted error, not verified",
};

const ROLES: Record<ChainLink["role"], string> = {
  failure: "Failure",
  signal: "Signal",
  change: "Change",
  report: "Not verified",
  healthy: "No failure",
};

const WHY_UNCHECKED: Record<Unchecked["kind"], string> = {
  failed: "Could not be read",
  partial: "Read in part",
  limit: "Over a limit",
  off: "No tool is on",
};

/** One self-contained page: it has no script, and loads nothing. */
export function renderPage(report: Investigation, footer: string): string {
  const searches = groupBy(report.nothing_in, ({ what }) => what);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, date=no, address=no, email=no">
<title>Investigation: ${abbreviate(report.query, 80)}</title>
<style>${STYLE}</style>
</head>
<body>
<header><b>Faultline investigation</b> <code>${report.query}</code></header>
<main>
${outcome(report)}
${listSection("What it may mean", html`plain`, (report.candidates ?? []).map(candidate))}
${chart(report)}
${listSection("Possibly deeper", html`cards`, report.possibly_deeper ? [otherFailure(report.possibly_deeper)] : [])}
${listSection("Other failures", html`cards`, report.other_failures.map(otherFailure))}
${chainSection(report)}
${timelineSection(report)}
${report.chain.map(waterfall)}
${listSection("Past fixes", html`cards`, report.past_fixes.map(precedent))}
${listSection("Similar tickets", html`cards`, report.similar_tickets.map(precedent))}
${listSection("Searched, with nothing found", html`plain`, searches.map(emptySearch))}
${listSection("Not checked", html`plain`, report.unchecked.map(unchecked))}
${listSection("Next calls", html`calls`, report.next_calls.map(nextCall))}
</main>
<footer><p>A <b>fact</b> is tied to the query by ids. A <b>guess</b> is matched by time or by similar text. Quoted lines come from other systems.</p><p>${footer}</p></footer>
</body>
</html>
`.toString();
}

function outcome(report: Investigation): Markup {
  const { cause, verdict, changes } = report;
  const [trigger] = changes;
  if (!cause) {
    return html`<section class="outcome none"><h1>${titleOf(report)}</h1><p>${prose(verdict)}</p></section>`;
  }
  return html`<section class="outcome ${outline(cause.certainty)}">
<p class="meta"><b class="role">${cause.is_symptom ? titleOf(report) : CAUSE_TITLES[cause.certainty]}</b> ${badge(cause.certainty)} ${cause.link !== null && evidenceLink(cause.link)}</p>
<h1>${cause.error ? html`<samp>${cause.error}</samp>` : prose(cause.summary)}</h1>
${cause.error && html`<p>${prose(withoutError(cause))}</p>`}
${describeExtent(report).map((sentence) => html`<p>${prose(sentence)}</p>`)}
${trigger && html`<p><b>Likely trigger:</b> ${prose(describeChange(trigger))}</p>${quoted(trigger.difference)}`}
<p class="note">${prose(verdict)}</p></section>`;
}

function otherFailure({ certainty, link, summary, error }: Cause): Markup {
  return html`<li class="card ${outline(certainty)}">
<p class="meta">${badge(certainty)} ${link !== null && evidenceLink(link)}</p>
<h3>${prose(summary)}</h3>${quoted(error ? [error] : [], error)}</li>`;
}

function chainSection({ chain, cause }: Investigation): Content {
  const cards = chain.map((link) =>
    card(link, link.id === cause?.link && cause.certainty === "fact" && !cause.is_symptom),
  );
  return listSection(cause ? "Chain of evidence" : "What was read", html`chain`, cards);
}

function card(link: ChainLink, isCause: boolean): Markup {
  const { id, certainty, error, lines } = link;
  const errorIsQuoted = lines.some((line) => error && line.includes(error));
  return html`<li id="evidence-${id}" class="${isCause && html`deepest`}">
<span class="number">${id}</span>
<article class="card ${outline(certainty)}">
<p class="meta">${badge(link.role === "report" && certainty === "fact" ? "reported" : certainty)} <b class="role">${isCause ? "Deepest cause" : ROLES[link.role]}</b> ${source(link)} ${moment(link.time)}</p>
<h3>${prose(link.summary)}</h3>
${origin(link)}
${quoted(error && !errorIsQuoted ? [...lines, error] : lines, error)}
</article></li>`;
}

function origin({ parent, why, guess, set_aside: aside }: ChainLink): Markup {
  const from = parent !== null && html`From ${evidenceLink(parent)}: `;
  return html`<p class="note">${from}${prose(why)}</p>
${guess && html`<p class="note"><b>A guess:</b> ${prose(guess)}</p>`}
${aside && html`<p class="note"><b>Set aside:</b> ${aside}</p>`}`;
}

function timelineSection({ timeline, chain }: Investigation): Content {
  const rows = timeline.map(({ time, summary, link }, index) => {
    const whole = chain.find(({ id }) => id === link);
    const gapMs = Date.parse(time) - Date.parse(timeline[index - 1]?.time ?? time);
    return html`<li>${moment(time)} <span class="gap">${gapMs > 0 && `+${formatDuration(gapMs)}`}</span>
<span class="event">${whole?.certainty === "guess" && badge("guess")} ${prose(whole?.summary ?? summary)} ${evidenceLink(link)}</span></li>`;
  });
  return listSection("Timeline", html`timeline`, rows);
}

function precedent(found: Precedent): Markup {
  return html`<li class="card dashed">
<p class="meta">${badge("guess")} ${source(found)} ${moment(found.time)}</p>
<h3>${prose(found.summary)}</h3>
<p class="note">${prose(found.guess)}: <code>${found.matches}</code></p>
${quoted(found.lines)}</li>`;
}

function emptySearch(searches: Group<EmptySearch>): Markup {
  return html`<li><code>${searches[0].what}</code><p class="meta">${searches.map(source)}</p></li>`;
}

function unchecked({ what, kind, reason, call }: Unchecked): Markup {
  return html`<li><span class="badge">${WHY_UNCHECKED[kind]}</span> <code>${what}</code>
<p class="note">${prose(reason)}</p>${call && callText(call)}</li>`;
}

function candidate({ what, call }: Candidate): Markup {
  return html`<li><code>${what}</code>${call && callText(call)}</li>`;
}

function nextCall(call: ToolCall): Markup {
  return html`<li>${callText(call)}</li>`;
}

function callText(call: ToolCall): Markup {
  return html`<code class="call">${formatCall(call)}</code>`;
}
