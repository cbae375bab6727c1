import {
  type Blocks,
  bullets,
  cards,
  code,
  formatNumber,
  heading,
  paragraph,
  quote,
  section,
} from "@faultline-mcp/core";
import { formatCall, groupBy } from "@faultline-mcp/core/internal";
import { showsError } from "./excerpt.ts";
import type { Cause, ChainLink, Investigation, Precedent, Unchecked } from "./report.ts";
import { isSameError } from "./tree.ts";

const TITLES: Record<Cause["certainty"], string> = {
  fact: "Cause",
  guess: "Possible cause (a guess)",
  reported: "Reported error (not verified)",
};

const LONGEST_WHOLE_WAY = 6;

export function renderInvestigation(report: Investigation): Blocks {
  const { cause, possibly_deeper: deeper, chain, timeline, unchecked } = report;
  // The way to the cause comes first in the chain. Only the middle of a long one is cut.
  const end = Math.max(cause?.link ?? 0, 1);
  const lines = linesToShow(report);
  const card = (link: ChainLink): Blocks => [
    paragraph(describeLink(link)),
    quote(lines.get(link)?.join("\n")),
  ];
  return [
    heading(cause ? TITLES[cause.certainty] : "No cause found"),
    cause && [paragraph(cause.summary), quote(cause.error)],
    paragraph(report.verdict),
    describeIncident(report).map((sentence) => paragraph(sentence)),
    deeper && paragraph(`Guess: ${deeper.summary}`),
    section("Chain of evidence", [
      end <= LONGEST_WHOLE_WAY
        ? chain.slice(0, end).map(card)
        : [
            cards(chain.slice(0, end - 2), { noun: "links", card, maxChars: 2000 }),
            chain.slice(end - 2, end).map(card),
          ],
      cards(chain.slice(end), { noun: "links", card, maxChars: Math.max(700, 3000 - 500 * end) }),
    ]),
    timeline.length > 1 &&
      section(
        "Timeline",
        bullets(timeline, {
          noun: "events",
          line: ({ time, link, summary }) => `${time} [${link}] ${summary}`,
          maxChars: 600,
        }),
      ),
    precedents("Past fixes", report.past_fixes, cause),
    precedents("Similar tickets", report.similar_tickets, cause),
    nothingIn(report),
    section(
      "Not checked",
      bullets(unchecked, { noun: "leads", line: describeUnchecked, maxChars: 1000 }),
    ),
  ];
}

/** Since when, how much and after which change, as far as these are known. */
export function describeIncident({ onset, impact, trigger }: Investigation): string[] {
  const total = impact?.total === undefined ? "" : ` of ${formatNumber(impact.total)}`;
  const extent = [
    onset && `It began at ${onset}.`,
    impact && `${formatNumber(impact.failed)}${total} ${impact.noun} failed.`,
  ];
  return [
    extent.filter(Boolean).join(" "),
    trigger
      ? `Likely trigger, link ${trigger.link}: ${trigger.summary} (Guess: ${trigger.guess}.)`
      : "",
  ].filter(Boolean);
}

function describeLink(link: ChainLink): string {
  const { id, parent, summary, tool, why, guess } = link;
  const certainty = guess ? `Guess: ${guess}` : link.role === "report" ? "Reported" : "Fact";
  const from = parent === null ? "" : `from [${parent}], `;
  return `**[${id}]** ${summary} (${tool}; ${from}${why}. ${certainty.replace(/\.$/, "")}.)`;
}

/** An error that travels up the chain is shown where it arose, not again at every link above. */
function linesToShow({ chain, cause }: Investigation): Map<ChainLink, string[]> {
  const isCause = ({ id }: ChainLink): boolean => id === cause?.link;
  const shown = new Map<ChainLink, string[]>();
  const errors: string[] = [];
  for (const link of [...chain.filter(isCause), ...chain.filter((l) => !isCause(l)).reverse()]) {
    const { error, lines } = link;
    const fresh = lines.filter((line) => !errors.some((known) => line.includes(known)));
    const isSaid =
      isCause(link) ||
      errors.some((known) => isSameError(known, error)) ||
      fresh.some((line) => showsError(line, error));
    const all = error && !isSaid ? [error, ...fresh] : fresh;
    const addsNothing = all.every((line) => line === "…" || line === cause?.error);
    shown.set(link, addsNothing ? [] : all);
    if (error) errors.push(error);
  }
  return shown;
}

function precedents(title: string, found: Precedent[], cause: Cause | null): Blocks {
  const card = ({ summary, guess, matches, lines }: Precedent): Blocks => {
    const isOther = cause && !isSameError(matches, cause.error);
    const reason = guess.replace(/\.$/, "") + (isOther ? `, for ${code(matches)}` : "");
    return [paragraph(`${summary} (Guess: ${reason}.)`), quote(lines.join("\n"))];
  };
  return section(title, cards(found, { noun: title.toLowerCase(), card }));
}

/** With a cause in hand, it is enough to say which searches were made in vain. */
function nothingIn({ nothing_in, cause, past_fixes, similar_tickets }: Investigation): Blocks {
  const fruitful = new Set([...past_fixes, ...similar_tickets].map(({ tool }) => tool));
  const tools = groupBy(nothing_in, ({ tool }) => tool).filter(([{ tool }]) => !fruitful.has(tool));
  const places = tools.map(([{ tool, what }]) => (cause ? tool : `${tool} (${code(what)})`));
  return places.length > 0 && paragraph(`Nothing was found by ${places.join(", ")}.`);
}

function describeUnchecked({ what, kind, reason, call }: Unchecked): string {
  const how = call && kind !== "partial" ? ` Call ${formatCall(call)}` : "";
  return `${code(what)}: ${reason}${how}`;
}
