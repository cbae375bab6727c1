import type { ChainLink, Investigation } from "../report.ts";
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

const ROLES: Record<ChainLink["role"], string> = {
  failure: "Failure",
  signal: "Signal",
  change: "Change",
  report: "Not verified",
  healthy: "No failure",
};

export function chainSection({ chain, cause }: Investigation): Content {
  const cards = chain.map((link) =>
    card(link, link.id === cause?.link && cause.certainty === "fact"),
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

function origin({ parent, why, guess }: ChainLink): Markup {
  const from = parent !== null && html`From ${evidenceLink(parent)}: `;
  return html`<p class="note">${from}${prose(why)}</p>
${guess && html`<p class="note"><b>A guess:</b> ${prose(guess)}</p>`}`;
}
