import type { Section } from "./sections.ts";

const OBSOLETE =
  "(?:obsolete|deprecated|super[sc]eded|outdated|out of date|retired|withdrawn|replaced by)";
const OBSOLETE_STATUS = new RegExp(String.raw`^\W{0,5}${OBSOLETE}\b`, "i");
/** PHP starts some errors with `Deprecated:`, so in a title that word needs brackets. */
const OBSOLETE_TITLE = new RegExp(`[[(](${OBSOLETE})[\\])]|^(obsolete|superseded):`, "i");
/** `> **Obsolete:** see…`, `Status: superseded` or `This note is outdated`, once its marks are gone. */
const OBSOLETE_BANNER = new RegExp(
  String.raw`^(?:status:? |this (?:note|page|fix|document) (?:is|was|has been) (?:now )?)(${OBSOLETE}\b.*)|^(${OBSOLETE}(?:[.:!]|$| by | since | [-–—] ).*)`,
  "i",
);
const BANNER_LINES = 10;

/** The words that mark a note as no longer true, if any do. */
export function obsoleteMark(
  property: (key: string) => string | undefined,
  title: string,
  tags: readonly string[],
  sections: readonly Section[],
): string | undefined {
  const successor = property("supersededby") ?? property("replacedby");
  if (successor && !isNo(successor)) return `superseded by ${successor}`;
  const status = property("status");
  if (status && OBSOLETE_STATUS.test(status)) return status;
  for (const key of ["obsolete", "deprecated", "superseded"]) {
    const value = property(key);
    if (value && !isNo(value)) return /^(?:true|yes)$/i.test(value) ? key : `${key}: ${value}`;
  }
  // A `deprecated` tag is more often about an API.
  const tag = tags.find((name) => name === "obsolete" || name === "superseded");
  return tag ?? OBSOLETE_TITLE.exec(title)?.slice(1).find(Boolean) ?? obsoleteBanner(sections);
}

function isNo(value: string): boolean {
  return /^(?:false|no|none|null|n\/a|~|-|0)$/i.test(value);
}

/** Only the top of a note and a Status section count, since a symptom may quote a deprecation. */
function obsoleteBanner(sections: readonly Section[]): string | undefined {
  const lines = sections.flatMap(({ heading, text }, index) => {
    if (/^status$/i.test(heading)) return `Status: ${text.split("\n", 1)[0]}`;
    if (heading !== "" || index > 1) return [];
    const top = text.replace(/^#+ status\n+/im, "Status: ").split(/^(?:#|```)/m, 1)[0] ?? "";
    return top.split("\n", BANNER_LINES).filter((line) => !line.startsWith("Deprecated: "));
  });
  return lines
    .map((line) => line.replace(/^[^\p{L}]+|[*\]]/gu, "").trim())
    .flatMap((line) => OBSOLETE_BANNER.exec(line)?.slice(1) ?? [])
    .find(Boolean);
}
