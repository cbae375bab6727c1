import { abbreviate, code, FaultlineError } from "@faultline-mcp/core";
import { formatBytes } from "@faultline-mcp/core/internal";
import type { Attachment } from "../client/wire.ts";

const ID_IN_LINK =
  /^https?:\/\/\S*?(?:\/(?:attachment(?:\/content|\/thumbnail)?|thumbnail)\/|[?&]attachmentId=)(\d+)/i;
const MAX_LISTED = 50;

export interface Choice {
  file: Attachment;
  /** Older attachments with the name that was asked for. */
  olderIds: string[];
}

/** The attachment that a name, an id or a link means. The link is never fetched. */
export function chooseAttachment(key: string, files: Attachment[], wanted?: string): Choice {
  if (files.length === 0) throw new FaultlineError("not_found", `${key} has no attachments.`);
  if (wanted === undefined && files.length > 1) {
    throw new FaultlineError("invalid_input", `Say which attachment. ${listOf(key, files)}`);
  }
  const [file, ...older] = (
    wanted === undefined ? files : matchingAttachments(wanted, files)
  ).toSorted(newestFirst);
  if (file) return { file, olderIds: older.map(({ id }) => id) };
  throw new FaultlineError(
    "not_found",
    `There is no attachment ${code(abbreviate(wanted ?? "", 200))}. ${listOf(key, files)}`,
  );
}

function matchingAttachments(wanted: string, files: Attachment[]): Attachment[] {
  const wantedId = ID_IN_LINK.exec(wanted)?.[1] ?? wanted;
  const readings = [
    files.filter(({ id }) => id === wantedId),
    files.filter(({ filename }) => filename === wanted),
    files.filter(({ filename }) => normalizeName(filename) === normalizeName(wanted)),
  ];
  return readings.find((found) => found.length > 0) ?? [];
}

/** macOS names a screenshot with a narrow space and decomposed accents, which nobody types. */
function normalizeName(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

function newestFirst(a: Attachment, b: Attachment): number {
  return Date.parse(b.created ?? "") - Date.parse(a.created ?? "") || Number(b.id) - Number(a.id);
}

function listOf(key: string, files: Attachment[]): string {
  const names = files
    .toSorted(newestFirst)
    .slice(0, MAX_LISTED)
    .map(({ filename, id, size }) => `${code(filename)} (id ${id}, ${formatBytes(size)})`);
  const rest = files.length - names.length;
  return `${key} has: ${names.join(", ")}${rest > 0 ? ` and ${rest} older ones` : ""}.`;
}
