import type { Cause } from "../report.ts";
import { type Content, html, type Markup } from "./markup.ts";

const BADGES: Record<Cause["certainty"], Markup> = {
  fact: html`<span class="badge fact">Fact</span>`,
  guess: html`<span class="badge guess">Guess</span>`,
  reported: html`<span class="badge">Reported</span>`,
};

export function badge(certainty: Cause["certainty"]): Markup {
  return BADGES[certainty];
}

/** A guess has a dashed outline as well as its badge, so that it shows without colour. */
export function outline(certainty: Cause["certainty"]): Markup {
  return certainty === "fact" ? html`solid` : html`dashed`;
}

/** A titled list, or nothing when it has no items. */
export function listSection(title: string, className: Markup, items: Markup[]): Content {
  return (
    items.length > 0 &&
    html`<section><h2>${title}</h2><ol class="${className}">${items}</ol></section>`
  );
}

/** Upstream lines. The one that holds the error stands out. */
export function quoted(lines: string[], error?: string): Content {
  const rows = lines.map((line) =>
    error && line.includes(error) ? html`<mark>${line}</mark>` : html`<span>${line}</span>`,
  );
  return lines.length > 0 && html`<div class="lines">${rows}</div>`;
}

export function source({ server, tool }: { server: string; tool: string }): Markup {
  return html`<span class="source">${server} · ${tool}</span>`;
}

export function moment(time: string | undefined): Content {
  return time && html`<time>${time.replace("T", " ").replace(/Z$/, " UTC")}</time>`;
}

export function evidenceLink(id: number): Markup {
  return html`<a href="#evidence-${id}">link&nbsp;${id}</a>`;
}

/** A summary sets upstream words in Markdown's code spans. Nothing else in it is read as markup. */
export function prose(text: string): Content {
  // The pieces repeat as: plain text, the span's backticks, what it holds.
  return text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/).map((piece, index) => {
    if (index % 3 === 0) return piece;
    return index % 3 === 2 && html`<code>${piece.trim()}</code>`;
  });
}
