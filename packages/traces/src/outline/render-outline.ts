import {
  abbreviate,
  type Blocks,
  bullets,
  type Continuation,
  code,
  countOf,
  fields,
  formatDuration,
  formatNumber,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { paragraphWithCall } from "@faultline-mcp/core/internal";
import { payloadText } from "../payload/read.ts";
import type { Sign, SuspiciousStep } from "../signs/sign.ts";
import type { FailureOutcome } from "../tree/failures.ts";
import type {
  LeadingFailure,
  OutlineFailure,
  OutlineLoop,
  SlowestPath,
  TraceLinks,
  TraceOutline,
} from "./data.ts";
import {
  commas,
  describeStep,
  LATER_TRIES,
  openingHint,
  pathText,
  payloadSection,
  renderedChars,
  rowText,
  signText,
  totalsText,
} from "./wording.ts";

const MAX_CHARS = { error: 1000, payload: 900, excerpt: 120 };
/** The rows get what the findings leave of this, which leaves room for the vendor's own lines. */
const OVERVIEW_CHARS = 6800;
const FEWEST_ROW_CHARS = 1500;

const VERDICTS = {
  ok: "succeeded",
  error: "failed",
  running: "has not finished",
  paused: "is paused, waiting for input",
  unknown: "has no root step, so its outcome is unknown",
};

const ROOT_UNMARKED = "had errors, though its root is not marked as failed";

const OUTCOMES: Record<FailureOutcome, string> = {
  reached_root: "also failed a root step",
  retried: "a later step of this name succeeded",
  contained: "not traced to the root",
  unknown: "the step above it is missing or unfinished",
};

export function renderOutline(outline: TraceOutline, links: TraceLinks): Blocks {
  const { incomplete, slowest } = outline;
  if (outline.totals.steps === 0) {
    return [
      paragraph(`Trace ${outline.trace_id} has no steps.`),
      incomplete && partial(incomplete),
    ];
  }
  const before = findingBlocks(outline, links);
  const after = [slowest && paragraph(slowestText(slowest)), openingHint(links)];
  const room = Math.max(OVERVIEW_CHARS - renderedChars([before, after]), FEWEST_ROW_CHARS);
  return [before, section("Steps", [rowBlocks(outline, links, room), after])];
}

function findingBlocks(outline: TraceOutline, links: TraceLinks): Blocks {
  const { failure, root, incomplete, pause, more_failures } = outline;
  const { signs, other_failures, loops } = eachOnce(outline);
  const more = outline.more_suspicious;
  const suspicious = signs.length > 0 && [
    paragraph(failure ? "**Also suspicious:**" : "**Suspicious**, most telling first:"),
    bullets(signs, { noun: "signs", line: signLine }),
    more && !failure && paragraph(`And ${countOf(more, "more sign")}.`),
  ];
  return [
    failure && failureBlocks(failure, links, outline.suspicious),
    suspicious,
    paragraph(describeTrace(outline)),
    pause && paragraph(`It waits at ${describeStep(pause)}, which asked: ${code(pause.question)}`),
    incomplete && partial(incomplete),
    failure &&
      payloadSection(
        "Input of the failing step",
        failure.input,
        links.field(failure.id, links.fields.input),
        MAX_CHARS.payload,
      ),
    section(failure ? "Other errors" : "Errors along the way", [
      bullets(other_failures, { noun: "errors", line: failureLine }),
      more_failures && paragraph(`And ${countOf(more_failures, "more error")}, among the steps.`),
    ]),
    section("Repeated calls", bullets(loops, { noun: "loops", line: loopLine })),
    root && [
      payloadSection("Input", outline.input, links.field(root.id, links.fields.input)),
      payloadSection("Output", outline.output, links.field(root.id, links.fields.output)),
    ],
  ];
}

/** A thing is told once. Thrown errors stay in their own list if a failure leads or a retry worked. */
function eachOnce({
  failure,
  suspicious,
  other_failures,
  loops,
}: TraceOutline): Pick<TraceOutline, "other_failures" | "loops"> & { signs: SuspiciousStep[] } {
  const retried = other_failures.filter(({ outcome }) => outcome === "retried").map(({ id }) => id);
  const signs = suspicious.filter(
    (step) =>
      step.sign !== "swallowed_error" ||
      !(failure || (retried.includes(step.id) && !isUnresolved(step))),
  );
  const isTold = (id: string, ...as: Sign[]): boolean =>
    signs.some((step) => step.id === id && as.includes(step.sign));
  return {
    signs,
    other_failures: other_failures.filter(
      ({ id }) => !isTold(id, "swallowed_error", "invalid_arguments"),
    ),
    loops: loops.filter(({ id }) => !isTold(id, "loop")),
  };
}

export function describeTrace(outline: TraceOutline): string {
  const { trace_id, status, root, start_time, duration_ms, totals } = outline;
  const figures = commas(
    start_time && `started ${start_time}`,
    duration_ms !== undefined && `took ${formatDuration(duration_ms)}`,
    totalsText(totals),
  );
  let verdict = status === "unknown" && root ? ROOT_UNMARKED : VERDICTS[status];
  if (status === "ok" && outline.suspicious.some(isUnresolved)) verdict = "ended without an error";
  return `Trace ${trace_id} ${verdict}: ${figures}.`;
}

export function isUnresolved({ later_try }: SuspiciousStep): boolean {
  return later_try !== "succeeded";
}

function signLine(step: SuspiciousStep): string {
  return `${describeStep(step)}: ${signText(step)}: ${code(step.quote)}`;
}

function failureBlocks(
  failure: LeadingFailure,
  links: TraceLinks,
  signs: SuspiciousStep[],
): Blocks {
  const { id, error, path, surfaced_as } = failure;
  const laterTry = signs.find((step) => step.id === id)?.later_try;
  return [
    paragraph(finding(failure) + (error ? "" : " It recorded no error text.")),
    quote(error, { maxChars: MAX_CHARS.error, whole: links.field(id, links.fields.error) }),
    fields({
      Path: path.names.length > 1 ? pathText(path) : undefined,
      "Surfaced as": surfaced_as && code(surfaced_as),
      Afterwards: laterTry && LATER_TRIES[laterTry],
    }),
  ];
}

function finding(failure: LeadingFailure): string {
  const step = describeStep(failure);
  if (failure.outcome === "contained") {
    return `**A step failed:** ${step}. The step above it has no error, which does not show that it recovered.`;
  }
  if (failure.outcome !== "reached_root") {
    return `**A step failed:** ${step}. Whether that ends the trace is unknown: ${OUTCOMES.unknown}.`;
  }
  if (failure.inferred) {
    return `**Probably failed at** ${step}. A step above it reports another error or none, so the link is by timing.`;
  }
  return `**Failed at** ${step}${failure.path.names.length > 1 ? ", whose error reached the root" : ""}.`;
}

function failureLine(failure: OutlineFailure): string {
  const { count, outcome, headline } = failure;
  const times = count > 1 ? ` ×${formatNumber(count)}` : "";
  const error = headline ? code(abbreviate(headline, MAX_CHARS.excerpt)) : "no error text";
  return `${describeStep(failure)}${times}: ${error}; ${OUTCOMES[outcome]}.`;
}

function loopLine(loop: OutlineLoop): string {
  const { count, failed, same_output, input } = loop;
  const what = commas(
    `ran ${formatNumber(count)} times with the same input${same_output ? " and output" : ""}`,
    failed && `${formatNumber(failed)} failed`,
  );
  const excerpt = input ? `: ${code(abbreviate(payloadText(input), MAX_CHARS.excerpt))}` : ".";
  return `${describeStep(loop)} ${what}${excerpt}`;
}

function rowBlocks(outline: TraceOutline, links: TraceLinks, room: number): Blocks {
  const { rows, offset, next_offset, totals } = outline;
  if (rows.length === 0) {
    return paragraph(`Nothing at offset ${offset}: the last step is at ${totals.steps}.`);
  }
  const isOverview = offset === 0;
  return [
    quotedLines(rows, {
      noun: isOverview ? "rows" : "steps",
      line: (row) => rowText(row),
      resume: (row) => links.page(row.offset),
      more: !isOverview && next_offset !== null && links.page(next_offset),
      maxChars: isOverview ? room : undefined,
    }),
    isOverview && next_offset !== null && legend(outline, links.page(next_offset)),
  ];
}

function legend({ rows, totals, wrappers_folded }: TraceOutline, unfolded: Continuation): Blocks {
  const sentences = [
    wrappers_folded && `Left out: ${countOf(wrappers_folded, "framework wrapper")}.`,
    rows.some(({ count }) => count > 1) && "×N sums N like steps and has the first one's id.",
    rows.some(({ hidden }) => hidden) && "(+…) sums the steps beneath that have no row.",
    `All ${countOf(totals.steps, "step")}, unfolded:`,
  ];
  return paragraphWithCall(sentences.filter(Boolean).join(" "), unfolded);
}

function slowestText({ path, step, own_ms }: SlowestPath): string {
  return `Slowest path: ${pathText(path)}. On it, ${describeStep(step)} has the most time of its own, ${formatDuration(own_ms)}.`;
}
