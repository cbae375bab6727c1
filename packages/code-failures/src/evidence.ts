import { abbreviate, code, type Evidence, type Finding } from "@faultline-mcp/core";
import { keyLines } from "@faultline-mcp/core/internal";
import { describeSkipped, ticketsIn } from "./results.ts";
import { type Hit, isWeak, type NoteSearch } from "./searching.ts";

const TITLE_CHARS = 120;

type Bug = Hit & { symptom?: string; rootCause?: string; fix?: string };

export function evidenceInPastBugs({ results, skipped_files }: NoteSearch<Bug>): Evidence {
  return {
    findings: results.filter((hit) => !isWeak(hit)).map(pastFix),
    gaps: skipped_files > 0 ? [`In the knowledge base, ${describeSkipped(skipped_files)}`] : [],
  };
}

function pastFix({ id, title, confidence, symptom, rootCause, fix }: Bug): Finding {
  return {
    role: "precedent",
    kind: "past_fix",
    summary: `${code(abbreviate(title, TITLE_CHARS))} (note ${code(id)})`,
    guess: `matched by similar text, with ${confidence} confidence`,
    lines: keyLines([rootCause && `Root cause: ${rootCause}`, fix && `Fix: ${fix}`]),
    leads: ticketsIn([title, symptom, rootCause, fix]).map((clue) => ({
      clue,
      why: "named in the note",
    })),
  };
}
