import type { FaultRow } from "./table.ts";

export interface Outcome {
  text: string;
  isError: boolean;
}

/** The words by which a result admits that a part failed or may be missing. */
const LABEL =
  /\*\*(?:Partial result|Could not read)|^#+ Not checked|: (?:failed|unavailable) \(|they may have expired/;
const LEAKED_VALUE = /\b(?:undefined|NaN|Infinity|Invalid Date|1970-01-01)|\[object Object\]/;
/** "No match" is left out: it is true of steps that came without content. */
const NOTHING = /^(?:#+ )?\**(?:No(?! match)|None|Nothing|0)\b|\$0(?:\.0+)?(?![.\d])/gm;

/** Compares two results, apart from the link to the service's page and the count of masks. */
export function matchesBaseline(text: string, baseline: string): boolean {
  const bare = (result: string): string =>
    result
      .replace(/^(?:- Link: |Masked \d+ secret).*$/gm, "")
      .replace(/\s+/g, " ")
      .trim();
  return bare(text) === bare(baseline);
}

function hasMore(pattern: RegExp, text: string, baseline: string): boolean {
  return (text.match(pattern)?.length ?? 0) > (baseline.match(pattern)?.length ?? 0);
}

function isLabelled({ text, isError }: Outcome, baseline: string): boolean {
  return isError || text.split("\n").some((line) => LABEL.test(line) && !baseline.includes(line));
}

/** What no result may do, whatever went wrong. `baseline` is the result when nothing does. */
export function flawsIn(outcome: Outcome, baseline: string, secrets: string[]): string[] {
  const { text } = outcome;
  return [
    /\(internal\)|bug in Faultline/.test(text) && "is an internal error",
    /\(invalid input\)/.test(text) && "blames the caller",
    LEAKED_VALUE.test(text) && `shows ${LEAKED_VALUE.exec(text)}`,
    secrets.some((secret) => text.includes(secret)) && "shows a secret",
    !isLabelled(outcome, baseline) &&
      hasMore(NOTHING, text, baseline) &&
      "passes a failure off as nothing",
  ].filter((flaw) => flaw !== false);
}

/** A fault must give the right kind of error, a result labelled as partial, or the baseline. */
export function handlingErrors(
  outcome: Outcome,
  baseline: string,
  { kinds, says }: Pick<FaultRow, "kinds" | "says">,
): string[] {
  const { text, isError } = outcome;
  if (matchesBaseline(text, baseline)) return [];
  if (kinds.length === 0) return ["differs from the baseline result"];
  if (!isLabelled(outcome, baseline)) return ["differs from the baseline result, and has no label"];
  const isRightKind = kinds.some((kind) => text.startsWith(`Error (${kind.replace("_", " ")})`));
  if (isError && !isRightKind) return ["is the wrong kind of error"];
  return says && !says.test(text) ? [`does not say ${says}`] : [];
}

/** The lines that a fault changed, for a failing test's message. */
export function changedLines(text: string, baseline: string): string {
  const missingFrom = (other: string, lines: string): string =>
    lines
      .split("\n")
      .filter((line) => !other.includes(line))
      .join(" ")
      .slice(0, 400);
  const added = missingFrom(baseline, text);
  return added ? `+ ${added}` : `- ${missingFrom(text, baseline)}`;
}
