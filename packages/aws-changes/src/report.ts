// The result of `what_changed`: its data, its text and its evidence.
import type { AwsTarget } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import {
  again,
  type Blocks,
  type ChangeFinding,
  code,
  countOf,
  type Evidence,
  failed,
  fields,
  formatDuration,
  type IsoRange,
  paragraph,
  partial,
  quotedLines,
} from "@faultline-mcp/core";
import { continueByOffset, formatRange, gapFrom, keyLines } from "@faultline-mcp/core/internal";
import type { ChangeEntry } from "./entries.ts";
import type { Unread } from "./gather.ts";

export interface ChangeReport extends AwsTarget {
  /** Missing when the whole account was asked about. */
  resource?: string;
  /** False when no source shows that the resource exists. */
  is_known: boolean;
  roles: string[];
  aliases: string[];
  range: IsoRange;
  /** What `before_ms` counts back from. */
  time: string;
  total: number;
  /** Newest first. */
  changes: ChangeEntry[];
  next_offset: number | null;
  left_out: { routine: number; refused: number };
  /** Managed policies that were edited, which the roles may or may not have. */
  edited_policies: string[];
  /** Set when CloudTrail had more writes than were read: it is complete after this time. */
  complete_from?: string;
  not_compared: number;
  /** The range reaches into the last minutes, which CloudTrail may not have yet. */
  is_recent: boolean;
  /** The range reaches back beyond CloudTrail's 90 days. */
  is_expired: boolean;
  unread: Unread[];
}

const MOST_NAMES = 5;
const MOST_LINES = 8;
const MOST_FINDINGS = 5;
const RECENT = "CloudTrail runs about 5 minutes behind, so its last minutes may be missing.";
const EXPIRED = "CloudTrail and ECS keep 90 days, so earlier changes are missing.";

export function renderReport(
  report: ChangeReport,
  args: { offset: number; limit: number },
): Blocks {
  const { range, changes, left_out: leftOut } = report;
  const pinned = { start_time: range.start, end_time: range.end, time: report.time };
  const notListed = [
    leftOut.routine > 0 &&
      `${countOf(leftOut.routine, "routine write")}, such as tags or log streams`,
    leftOut.refused > 0 && countOf(leftOut.refused, "request that failed", "requests that failed"),
    report.not_compared > 0 &&
      `the differences of ${countOf(report.not_compared, "more resource")} (pass one as resource)`,
  ];
  return [
    paragraph(headline(report)),
    report.unread.map(({ source, failure }) => failed(source, failure)),
    limitsOf(report).map(partial),
    quotedLines(changes, {
      noun: "changes",
      line: (entry, index) =>
        describeEntry(entry, args.limit === 1 ? undefined : args.offset + index),
      whole: (_entry, index) => again({ ...pinned, offset: args.offset + index, limit: 1 }),
      ...continueByOffset(args.offset, report.next_offset, pinned),
    }),
    fields({
      "Aliases now": some(report.aliases.map(code)),
      "Roles included": some(report.roles.map(code)),
      "Managed policies edited, which its roles may have": some(report.edited_policies.map(code)),
      "Not listed": notListed.filter(Boolean).join("; "),
    }),
    report.is_recent && paragraph(RECENT),
  ];
}

function headline(report: ChangeReport): string {
  const { resource, total, range, time } = report;
  const isWhole = report.unread.length + limitsOf(report).length === 0;
  const count = total > 0 ? countOf(total, "change") : "No change";
  const subject = `${resource ? `to ${code(resource)} ` : ""}${isWhole ? "" : "in what was read "}`;
  const found = `**${count}** ${subject}from ${formatRange(range)} (${describeTarget(report)}).`;
  if (total > 0) return `${found} Newest first, each timed against ${time}.`;
  return report.is_known
    ? found
    : `${found} Nothing that was read shows that it exists, so check its name, service and region.`;
}

function limitsOf({ complete_from: from, resource, is_expired }: ChangeReport): string[] {
  const before = resource
    ? "Before that, only events listed under the resource's name were looked for."
    : "Earlier ones were not read.";
  const cut = `CloudTrail's writes were all read back to ${from}. ${before} Raise max_events, or pass that time as end_time.`;
  return [from ? cut : [], is_expired ? EXPIRED : []].flat();
}

function some(names: string[], most = MOST_NAMES): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

function describeWhat({ actions, resources }: ChangeEntry, most?: number): string {
  return `${some(actions, most)} on ${some(resources, most)}`;
}

/** With its `offset` in a list, a long entry is shortened. Without, it is whole. */
function describeEntry(entry: ChangeEntry, offset: number | undefined): string {
  const { time, before_ms: before, who, commit, outcome, difference } = entry;
  const most = offset === undefined ? Number.POSITIVE_INFINITY : undefined;
  const lines = difference.slice(0, most ?? MOST_LINES);
  const hidden = difference.length - lines.length;
  const distance = `${formatDuration(Math.abs(before))} ${before < 0 ? "after" : "before"}`;
  return [
    `${time} (${distance}): ${describeWhat(entry, most)}`,
    who && `by ${who}`,
    outcome && `outcome: ${outcome}`,
    commit && `commit ${commit}`,
    ...lines,
    hidden > 0 && `and ${hidden} more, with offset ${offset} and limit 1`,
  ]
    .filter(Boolean)
    .join("\n  ");
}

/** A change elsewhere in the account is no cause, so only a resource's changes are findings. */
export function evidenceInReport(report: ChangeReport): Evidence {
  const nearest = report.changes.toSorted(
    (a, b) =>
      Number(a.before_ms < 0) - Number(b.before_ms < 0) ||
      Math.abs(a.before_ms) - Math.abs(b.before_ms),
  );
  return {
    findings: report.resource ? nearest.slice(0, MOST_FINDINGS).map(toFinding) : [],
    gaps: [
      ...report.unread.flatMap(({ source, failure }) => gapFrom(source, failure)),
      ...limitsOf(report),
    ],
    window: { start: report.range.start },
  };
}

function toFinding(entry: ChangeEntry): ChangeFinding {
  const { time, who, commit, outcome } = entry;
  const what = describeWhat(entry);
  const difference = keyLines([
    ...entry.difference.slice(0, MOST_LINES),
    commit && `commit ${commit}`,
    outcome && `outcome: ${outcome}`,
  ]);
  return {
    role: "change",
    summary: `${code(what)}${who ? ` by ${code(who)}` : ""}.`,
    time,
    lines: difference,
    change: { what, who, when: time, difference },
  };
}
