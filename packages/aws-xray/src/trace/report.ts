// What a trace says: as text, and as evidence.

import { describeTarget } from "@faultline-mcp/aws/internal";
import { awsPlace } from "@faultline-mcp/clues";
import {
  abbreviate,
  again,
  type Blocks,
  bullets,
  code,
  countOf,
  type Evidence,
  type Finding,
  fields,
  formatDuration,
  type Lead,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { SECOND, toSummaryLine } from "@faultline-mcp/core/internal";
import type { LeadingFailure } from "@faultline-mcp/traces";
import {
  describeStep,
  describeTrace,
  evidenceInTrace,
  pathText,
  rowText,
} from "@faultline-mcp/traces/internal";
import type { XrayTraceOutline } from "./read.ts";
import { NO_EXCEPTION } from "./segments.ts";

const MAX_CHARS = { error: 800, rows: 1200, excerpt: 120, name: 60 };

export function renderTrace(trace: XrayTraceOutline): Blocks {
  const { failure, incomplete, other_failures, more_failures } = trace;
  const slowest = slowestText(trace);
  return [
    failure ? failureBlocks(failure, trace) : slowest && paragraph(`**Slowest:** ${slowest}`),
    paragraph(`${describeTrace(trace)} Read in ${describeTarget(trace)}.`),
    incomplete && partial(incomplete),
    section(failure ? "Other errors" : "Errors that were retried", [
      bullets(other_failures, {
        noun: "errors",
        line: (other) =>
          `${describeStep(other)}${other.count > 1 ? ` ×${other.count}` : ""}: ` +
          code(abbreviate(other.headline, MAX_CHARS.excerpt)),
      }),
      more_failures > 0 && paragraph(`And ${countOf(more_failures, "more error")}.`),
    ]),
    section("Segments", rowBlocks(trace)),
  ];
}

function failureBlocks(failure: LeadingFailure, trace: XrayTraceOutline): Blocks {
  const { id, error, path, surfaced_as, outcome, inferred } = failure;
  const segment = describeStep(failure) + inOwner(failure.name, trace);
  const finding =
    outcome !== "reached_root"
      ? `**A segment failed:** ${segment}. The trace does not show that the request failed with it.`
      : inferred
        ? `**Probably failed at** ${segment}. Only timing ties it to the failure above it.`
        : `**Failed at** ${segment}.`;
  return [
    paragraph(finding),
    quote(error, { maxChars: MAX_CHARS.error, whole: again({ segment_id: id }) }),
    fields({
      Path: path.names.length > 1 ? pathText(path) : undefined,
      "Surfaced as": surfaced_as && code(abbreviate(surfaced_as, MAX_CHARS.excerpt)),
    }),
  ];
}

function slowestText(trace: XrayTraceOutline): string | undefined {
  if (!trace.slowest) return undefined;
  const { step, own_ms } = trace.slowest;
  return `${describeStep(step)}${inOwner(step.name, trace)}, with ${formatDuration(own_ms)} of its own.`;
}

function inOwner(name: string, { owner }: XrayTraceOutline): string {
  return owner && owner.name !== name ? ` in ${code(abbreviate(owner.name, MAX_CHARS.name))}` : "";
}

function rowBlocks({ rows, offset, next_offset }: XrayTraceOutline): Blocks {
  if (rows.length === 0) return paragraph(`Nothing at offset ${offset}.`);
  const isOverview = offset === 0;
  const isFolded = isOverview && next_offset !== null;
  return [
    quotedLines(rows, {
      noun: "segments",
      line: (row) => rowText(row),
      resume: (row) => again({ offset: row.offset }),
      more: !isOverview && next_offset !== null && again({ offset: next_offset }),
      maxChars: isOverview ? MAX_CHARS.rows : undefined,
    }),
    paragraph(
      `Pass the id after ${code("#")} as segment_id to read a segment whole.` +
        (isFolded ? " ×N sums like segments; offset 1 lists them all." : ""),
    ),
  ];
}

/** One trace cannot say whether its time is usual. Its service's graph can. */
function toGraph(trace: XrayTraceOutline): Lead[] {
  const { root, failure, duration_ms = 0 } = trace;
  if (!root || failure || duration_ms < SECOND) return [];
  const clue = { kind: "xray_service", name: root.name, symptom: "latency" } as const;
  return [{ clue: { ...clue, ...awsPlace(trace) }, why: "where the slow request began" }];
}

export function evidenceInXrayTrace(trace: XrayTraceOutline): Evidence {
  const { findings = [], gaps } = evidenceInTrace(trace);
  const toOwner = trace.owner?.leads ?? [];
  const slowest = slowestText(trace);
  const withOwner = (finding: Finding): Finding => {
    if (finding.role !== "failure") {
      const summary = slowest ? `${finding.summary} Slowest: ${slowest}` : finding.summary;
      const leads = [...(finding.leads ?? []), ...toGraph(trace)];
      return { ...finding, summary: toSummaryLine(summary), ...(leads.length > 0 && { leads }) };
    }
    // Our own words for a bare flag are no error to search for.
    const leads = trace.failure?.error.endsWith(NO_EXCEPTION) ? [] : (finding.leads ?? []);
    return { ...finding, leads: [...toOwner, ...leads] };
  };
  return { findings: findings.map(withOwner), gaps, mentions: toOwner.map(({ clue }) => clue) };
}
