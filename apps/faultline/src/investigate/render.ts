import {
  abbreviate,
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
import { uniqBy } from "es-toolkit";
import { isAtOnset } from "./chain.ts";
import { clipSummary, showsError } from "./excerpt.ts";
import type {
  Candidate,
  Cause,
  ChainLink,
  Investigation,
  NearbyChange,
  Precedent,
  Unchecked,
} from "./report.ts";
import { symptomIn } from "./symptom.ts";
import { isSameError } from "./tree.ts";

const TITLES: Record<Cause["certainty"], string> = {
  fact: "Cause",
  guess: "Possible cause (a guess)",
  reported: "Reported error (not verified)",
};

const LONGEST_WHOLE_WAY = 6;
const MOST_DIFFERENCES = 4;

export function renderInvestigation(report: Investigation): Blocks {
  const { cause, changes, candidates = [], unchecked } = report;
  const [trigger, ...otherChanges] = changes;
  const opening = [cause?.summary, ...describeExtent(report)];
  return [
    heading(titleOf(report)),
    cause && [paragraph(withoutError(cause)), quote(cause.error)],
    describeExtent(report).map((sentence) => paragraph(sentence)),
    trigger && [
      paragraph(`Likely trigger: ${describeChange(trigger)}`),
      quote(trigger.difference.slice(0, MOST_DIFFERENCES).join("\n")),
    ],
    paragraph(report.verdict),
    bullets(candidates, { noun: "matches", line: describeCandidate }),
    chainSection(report, opening),
    section("Also seen", [
      bullets([...otherChanges.map(describeChange), ...sideFindings(report)], {
        noun: "findings",
        line: (line) => line,
        maxChars: 700,
      }),
    ]),
    precedents("Past fixes", report.past_fixes, cause),
    precedents("Similar tickets", report.similar_tickets, cause),
    nothingIn(report),
    section(
      "Not checked",
      bullets(unchecked, { noun: "leads", line: describeUnchecked, maxChars: 1000 }),
    ),
  ];
}

export function titleOf({ cause, candidates, recognised }: Investigation): string {
  if (cause?.is_symptom) return "Symptom, with no cause found";
  if (cause) return TITLES[cause.certainty];
  if (candidates) return "Several things match";
  return recognised.length === 0 ? "Not understood" : "No cause found";
}

/** The error stands on its own, so a summary that ends by quoting it need not. */
export function withoutError({ summary, error }: Pick<Cause, "summary" | "error">): string {
  return error ? summary.replace(`: ${code(error)}`, "").replace(/: …$/, ".") : summary;
}

/** Since when and how much. A link that counts the failures says it best, with what else it saw. */
export function describeExtent({ cause, chain, onset, impact }: Investigation): string[] {
  const total = impact?.total === undefined ? "" : ` of ${formatNumber(impact.total)}`;
  const count = impact && `${formatNumber(impact.failed)}${total} `;
  const way = chain.slice(0, cause?.link ?? 0);
  const counting = way.findLast((link) => count && link.impact && link.summary.includes(count));
  const told = counting && counting.id !== cause?.link ? counting.summary : "";
  const isOnsetTold = onset && `${cause?.summary} ${told}`.includes(toMinute(onset));
  const sentences = [
    told,
    onset && !isOnsetTold && `It began at ${onset}.`,
    impact && !counting && `${count}${impact.noun} failed.`,
  ];
  return [sentences.filter(Boolean).join(" ")].filter(Boolean);
}

function toMinute(time: string): string {
  return time.slice(0, "2031-01-01T10:00".length);
}

export function describeChange({ summary, when, guess }: NearbyChange): string {
  return `${summary.replace(/\.$/, "")}, at ${when}. (Guess: ${guess}.)`;
}

/** The way to the cause and to other failures. Without a cause, all that was read. */
function chainSection(report: Investigation, opening: (string | undefined)[]): Blocks {
  const { cause, chain, other_failures: others, possibly_deeper: deeper } = report;
  const wayTo = (id: number | null | undefined): ChainLink[] => {
    const link = chain.find((each) => each.id === id);
    return link ? [...wayTo(link.parent), link] : [];
  };
  const way = wayTo(cause?.link);
  const wanted = new Set([deeper, ...others].flatMap((end) => wayTo(end?.link)));
  const isExample = ({ parent, error }: ChainLink): boolean =>
    parent === cause?.link && isSameError(error, cause.error);
  const isTold = (link: ChainLink): boolean =>
    way.length > 0
      ? wanted.has(link) || isExample(link)
      : link.role !== "change" && !link.set_aside;
  const rest = uniqBy(
    chain.filter((link) => !way.includes(link) && isTold(link)),
    (link) => (link.role === "healthy" ? link.read : link),
  );
  const lines = linesToShow([...way, ...rest], report);
  const card = (link: ChainLink): Blocks => {
    const summary = link.error === cause?.error ? withoutError(link) : link.summary;
    const isAbove = opening.some((text) => text?.includes(link.summary));
    const named =
      link.id === cause?.link
        ? `The ${cause.is_symptom ? "symptom" : "cause"}.`
        : "As counted above.";
    return [
      paragraph(`**[${link.id}]** ${isAbove ? named : summary} (${origin(link, report)})`),
      quote(lines.get(link)?.join("\n")),
    ];
  };
  // Only the middle of a long way is cut.
  const cut = way.length <= LONGEST_WHOLE_WAY ? 0 : way.length - 2;
  return section(cause ? "Chain of evidence" : "What was read", [
    cards(way.slice(0, cut), { noun: "links", card, maxChars: 2000 }),
    way.slice(cut).map(card),
    cards(rest, { noun: "links", card, maxChars: Math.max(700, 2500 - 500 * way.length) }),
  ]);
}

function origin(link: ChainLink, { verdict, onset }: Investigation): string {
  const { parent, tool, why, time, summary, certainty } = link;
  const guess = link.guess?.replace(/\.$/, "");
  const doubt = guess && !verdict.includes(guess) && guess !== "reached through a guess";
  const sureness = certainty === "guess" ? "Guess" : link.role === "report" ? "Reported" : "Fact";
  const isNews = time && !summary.includes(time) && !isAtOnset(time, onset);
  const when = isNews && link.role === "failure" ? `, at ${time}` : "";
  const from = parent === null ? "" : `from [${parent}], `;
  return `${tool}${when}; ${from}${why}. ${sureness}${doubt ? `: ${guess}` : ""}.`;
}

/** What was set aside, unless the way to the cause shows the same sort of figure. */
function sideFindings({ chain, cause }: Investigation): string[] {
  const sortOf = ({ signal, error, summary }: ChainLink): string =>
    signal?.symptom ?? error ?? summary;
  const way = chain.slice(0, cause?.link ?? 0);
  const shown = way.map(sortOf);
  // A link's own lines may have told of its resource's other figures.
  const isTold = ({ signal }: ChainLink): boolean =>
    signal?.symptom !== undefined &&
    way.some(
      (link) =>
        link.signal && link.lines.slice(1).some((line) => symptomIn(line) === signal.symptom),
    );
  const aside = chain.filter(
    (link) =>
      link.set_aside &&
      !shown.includes(sortOf(link)) &&
      !isTold(link) &&
      !isSameError(link.error, cause?.error),
  );
  return uniqBy(aside, sortOf).map(({ signal, summary, error, time, impact, set_aside: why }) => {
    if (signal || !error) return clipSummary(summary, 160);
    const when = time ? ` at ${time}` : "";
    const extent =
      impact && impact.failed > 1 ? `, seen ${formatNumber(impact.failed)} times,` : when;
    return `${code(abbreviate(error, 120))}${extent} is set aside: ${why}.`;
  });
}

/** An error that travels up the chain is shown where it arose, not again at every link above. */
function linesToShow(
  links: ChainLink[],
  { cause, impact }: Investigation,
): Map<ChainLink, string[]> {
  const isCount = (line: string): boolean =>
    impact?.total !== undefined &&
    [impact.failed, impact.total].every((count) => line.includes(`${formatNumber(count)} `));
  const isCause = ({ id }: ChainLink): boolean => id === cause?.link;
  const shown = new Map<ChainLink, string[]>();
  const errors = cause?.error && cause.certainty !== "reported" ? [cause.error] : [];
  for (const link of [...links.filter(isCause), ...links.filter((l) => !isCause(l)).reverse()]) {
    const { error, lines, signal } = link;
    const earlier = [...shown.values()].flat();
    // A signal's first line has the figures that its summary has in words.
    const fresh = lines
      .slice(signal ? 1 : 0)
      .filter((line) => line === "…" || !earlier.includes(line))
      .filter((line) => !isCount(line) && !cause?.summary.includes(code(line)))
      .filter((line) => !errors.some((known) => line.includes(known.replace(/…$/, ""))));
    const isSaid =
      isCause(link) ||
      earlier.some((line) => line === error) ||
      errors.some((known) => isSameError(known, error)) ||
      fresh.some((line) => showsError(line, error));
    const all = error && !isSaid ? [error, ...fresh] : fresh;
    shown.set(link, all.every((line) => line === "…" || line === cause?.error) ? [] : all);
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

/** Where nothing was found matters only when no service showed a cause. */
function nothingIn({ nothing_in, cause, past_fixes, similar_tickets }: Investigation): Blocks {
  if (cause && cause.certainty !== "reported") return [];
  const fruitful = new Set([...past_fixes, ...similar_tickets].map(({ tool }) => tool));
  const tools = groupBy(nothing_in, ({ tool }) => tool).filter(([{ tool }]) => !fruitful.has(tool));
  const places = tools.map(([{ tool }]) => tool);
  return places.length > 0 && paragraph(`Nothing was found by ${places.join(", ")}.`);
}

function describeCandidate({ what, call }: Candidate): string {
  return call ? `${code(what)}: ${formatCall(call)}` : code(what);
}

function describeUnchecked({ what, kind, reason, call }: Unchecked): string {
  const how = call && kind !== "partial" ? ` Call ${formatCall(call)}` : "";
  return `${code(what)}: ${reason}${how}`;
}
