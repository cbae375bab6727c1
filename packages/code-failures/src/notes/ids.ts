import { posix } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { nearNames } from "@faultline-mcp/core/internal";

const LONGEST_NAME_BYTES = 240;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const MOST_SUGGESTIONS = 5;

export function bugId(library: string, shortName: string): string {
  const name = `${fileName("library", library.toLowerCase())}-${fileName("shortName", shortName.replace(/\.md$/i, ""))}`;
  return `bugs/${withinLimit("library and shortName", name)}.md`;
}

/** A reference may be filed in a subfolder: `guides/retries`. */
export function referenceId(filename: string): string {
  if (/^(?:[\\/~]|[a-z]:[\\/])/i.test(filename)) throw leavesRoot("filename", filename);
  const names = segmentsOf("filename", filename.replace(/\.md$/i, "")).filter(
    (name) => name !== ".",
  );
  const path = names.map((name) => withinLimit("filename", fileName("filename", name))).join("/");
  return `${path || fileName("filename", filename)}.md`;
}

/** Makes one name that every system accepts: `@aws-sdk/client-s3` becomes `aws-sdk-client-s3`. */
function fileName(argument: string, text: string): string {
  const words =
    segmentsOf(argument, text)
      .join("-")
      .normalize("NFC")
      .match(/[\p{L}\p{M}\p{N}_.+#-]+/gu) ?? [];
  const name = words.join("-").replace(/^[.-]+/, "");
  if (!/[\p{L}\p{N}]/u.test(name)) {
    throw new FaultlineError(
      "invalid_input",
      `${argument} needs a letter or a digit, since it names the file.`,
    );
  }
  return WINDOWS_DEVICE.test(name) ? `_${name}` : name;
}

function segmentsOf(argument: string, text: string): string[] {
  const segments = text.split(/[\\/]+/);
  if (segments.includes("..")) throw leavesRoot(argument, text);
  return segments;
}

function withinLimit(argument: string, name: string): string {
  if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return name;
  throw new FaultlineError(
    "invalid_input",
    `The file name from ${argument} is over ${LONGEST_NAME_BYTES} bytes. Shorten it.`,
  );
}

export function leavesRoot(argument: string, text: string): FaultlineError {
  return new FaultlineError(
    "invalid_input",
    `${argument} must stay inside the knowledge base, and ${JSON.stringify(text)} does not.`,
  );
}

/** Compares file names alone, since a shared folder would make every id look near. */
export function nearIds(wanted: string, ids: readonly string[]): string[] {
  const nameOf = (id: string): string => posix.basename(id).replace(/\.(?:mdx?|markdown)$/i, "");
  const names = nearNames(nameOf(wanted), new Set(ids.map(nameOf)), MOST_SUGGESTIONS);
  return names
    .flatMap((name) => ids.filter((id) => nameOf(id) === name))
    .slice(0, MOST_SUGGESTIONS);
}
