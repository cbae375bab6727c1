// What people call the parts of a bug note, and which part each heading means.

export const SECTION_TITLES = {
  symptom: "Symptom",
  rootCause: "Root Cause",
  fix: "Fix",
  prevention: "Prevention",
  discovered: "Discovered",
} as const;

export type SectionName = keyof typeof SECTION_TITLES;

export const SECTION_NAMES: readonly SectionName[] = [
  "symptom",
  "rootCause",
  "fix",
  "prevention",
  "discovered",
];

/** For a Fix: the `template`'s own word, a `synonym` (Solution), or a `loose` one (Workaround). */
export const WORDINGS = ["template", "synonym", "loose"] as const;

export interface Meaning {
  name: SectionName;
  wording: (typeof WORDINGS)[number];
  /** The heading without its number and emphasis, up to any colon or dash. */
  label: string;
  /** What follows the label, as in `Fix: raise the timeout`. */
  lead: string;
  /** True of `FIX:` and `2. Solution`, and not of `Fix for the pool leak`. */
  isBare: boolean;
}

/** A heading need only start with one of these. */
const TEMPLATE_WORDS: Record<SectionName, RegExp> = {
  symptom: /^symptoms?\b/,
  rootCause: /^root[\s_-]*causes?\b/,
  fix: /^fix(?:es)?\b/,
  prevention: /^prevention\b/,
  discovered: /^discovered\b/,
};

/** These must be the whole label, so that `Error handling` is no symptom. Plurals count too. */
const OTHER_WORDS: Record<"synonym" | "loose", Partial<Record<SectionName, string>>> = {
  synonym: {
    symptom:
      "problem, issue, error, exception, bug, failure, symptom, what happened, what we saw, what broke, actual behaviour, actual behavior, observed behaviour, observed behavior, actual result",
    rootCause:
      "cause, root cause, rca, diagnosis, why it happened, why it happens, why this happened, why this happens, why did it happen, why it broke, why it failed, what caused it, five whys, whys",
    fix: "fix, solution, resolution, remedy, remediation, how to fix, how to fix it, how we fixed it, how i fixed it, how it was fixed, how it was resolved, what fixed it, what worked",
    prevention:
      "prevention, preventive measure, preventative measure, preventive action, preventing recurrence, how to prevent, how to prevent it, how to avoid, how to avoid it",
  },
  loose: {
    symptom:
      "summary, description, overview, incident, impact, tl;dr, tldr, stack trace, traceback",
    rootCause:
      "why, reason, analysis, explanation, contributing factor, trigger, finding, what went wrong",
    fix: "workaround, work-around, mitigation, recovery, corrective action, action taken, answer",
    prevention:
      "action item, follow-up, follow up, follow-up action, lessons learned, lessons learnt",
  },
};

/** `1.`, `2.3`, `IV.`, `b)`, `Step 2:`, an emoji and its `:code:`. */
const NUMBERING =
  /^(?::\w{1,30}:)?[^\p{L}]*(?:(?:[ivx]{1,5}|[a-h])[.)]\s+|(?:step|part) \d[^\p{L}]*)?/iu;
const LABEL_END = /:(?=[\s*_]|$)|\s[-–—]\s/;
const QUALIFIERS =
  /^(?:the )?(?:(?:immediate|permanent|final|actual|real|likely|probable|possible|underlying|main|primary|quick|temporary|applied|observed|executive|(?:short|long)[ -]term) )?/;
const SUFFIXES = / (?:statement|description|summary|details|analysis|messages?|steps|applied)$/;
const SECOND_TOPIC = /\s?(?:[(&/,]|\band\b)/;

const MEANINGS = new Map(
  (["synonym", "loose"] as const).flatMap((wording) =>
    SECTION_NAMES.flatMap((name) =>
      (OTHER_WORDS[wording][name]?.split(", ") ?? []).map(
        (word) => [word, { name, wording }] as const,
      ),
    ),
  ),
);

export function meaningOf(heading: string): Meaning | undefined {
  const { label, lead } = splitHeading(heading);
  const words = label.toLowerCase();
  const name = SECTION_NAMES.find((candidate) => TEMPLATE_WORDS[candidate].test(words));
  if (name) {
    const isWholeLabel = !/[\p{L}\d]/u.test(words.replace(TEMPLATE_WORDS[name], ""));
    const parts = isWholeLabel ? { label, lead } : { label: heading, lead: "" };
    return { name, wording: "template", ...parts, isBare: isWholeLabel && lead === "" };
  }
  // Of `Resolution and recovery` or `Cause (confirmed)`, the first words decide.
  const topic = (words.split(SECOND_TOPIC, 1)[0] ?? "").match(/[\p{L};-]+/gu)?.join(" ") ?? "";
  const known = [topic, topic.replace(QUALIFIERS, "").replace(SUFFIXES, "")]
    .map(
      (text) =>
        MEANINGS.get(text) ??
        MEANINGS.get(text.replace(/e?s$/, "")) ??
        MEANINGS.get(text.replace(/s$/, "")),
    )
    .find(Boolean);
  return known && { ...known, label, lead, isBare: lead === "" };
}

/** `2. **Fix:** retry` has the label `Fix` and the lead `retry`. */
export function splitHeading(heading: string): { label: string; lead: string } {
  const text = heading.replace(NUMBERING, "");
  const end = LABEL_END.exec(text);
  const label = text.slice(0, end?.index).replace(/\*|__/g, "").replace(/\s/g, " ").trim();
  const rest = end ? text.slice(end.index + end[0].length) : "";
  return { label, lead: rest.replace(/^[*_]{1,2}(?=\s|$)/, "").trim() };
}
