import { MINUTE } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** What really happened. Each pattern allows any wording that a person would accept. */
export interface Truth {
  /** A right cause matches all of these. Null in a healthy account. */
  cause: RegExp[] | null;
  /** True, but only a step on the way to the cause. */
  symptom?: RegExp;
  onset?: number;
  /** The change that brought it about, if one did. */
  change?: RegExp;
  /** Errors and resources that have no part in it. */
  decoys: string[];
}

export interface Grade {
  /** `none` includes a cause that only restates the symptom. */
  verdict: "right" | "wrong fact" | "wrong guess" | "none";
  /** The cause as it was stated. */
  stated: string;
  /** Undefined where the truth has no such thing. */
  hasOnset?: boolean;
  hasImpact?: boolean;
  hasChange?: boolean;
}

const Report = z.object({
  cause: z
    .object({ certainty: z.string(), summary: z.string(), error: z.string().nullish() })
    .nullable(),
  onset: z.unknown().optional(),
  impact: z.unknown().optional(),
  changes: z.unknown().optional(),
});

/** A reader must not have to look further than this for the cause. */
const OPENING_CHARACTERS = 1200;
const ONSET_TOLERANCE_MS = 10 * MINUTE;

/** Judges an investigation by its JSON and its text. */
export function gradeReport(json: string, text: string, truth: Truth): Grade {
  const { cause, onset, impact, changes } = Report.parse(JSON.parse(json));
  const stated = cause ? `${cause.summary} ${cause.error ?? ""}`.trim() : "";
  const wrong = cause?.certainty === "fact" ? "wrong fact" : "wrong guess";
  if (truth.cause === null) return { verdict: cause ? wrong : "right", stated };

  const isIn = (words: string): boolean => truth.cause?.every((part) => part.test(words)) ?? false;
  const blamesDecoy = truth.decoys.some((decoy) => stated.includes(decoy));
  const isTrue = !blamesDecoy && (isIn(stated) || truth.symptom?.test(stated));
  const isRight = isTrue && isIn(stated) && isIn(text.slice(0, OPENING_CHARACTERS));
  const [time = ""] = /\d{4}-\d\d-\d\dT[\d:.]+Z/.exec(JSON.stringify(onset ?? null)) ?? [];
  const hasBegun = truth.onset !== undefined;
  return {
    verdict: isRight ? "right" : !cause || isTrue ? "none" : wrong,
    stated,
    hasOnset: hasBegun
      ? Math.abs(Date.parse(time) - Number(truth.onset)) <= ONSET_TOLERANCE_MS
      : undefined,
    hasImpact: hasBegun ? /\d/.test(JSON.stringify(impact ?? null)) : undefined,
    hasChange: truth.change?.test(JSON.stringify([stated, changes])),
  };
}
