import { type Clue, describeClue, findCluesInQuery, kindOf } from "@faultline-mcp/clues";
import { abbreviate, type Call, countOf, type Lead } from "@faultline-mcp/core";
import { partition } from "es-toolkit";
import { isOnlyOffered, isSearch, refineLeads } from "./leads.ts";
import type { Investigation, Unchecked } from "./report.ts";
import type { Sources } from "./sources.ts";

/** What the user gave, as leads to start from. */
export interface Query {
  text: string;
  kind: Investigation["query_kind"];
  leads: Lead[];
  /** The errors that it quotes. */
  errors: string[];
  /** The parts of it that gave no lead, each with the reason. */
  unchecked: Unchecked[];
}

const MAX_IDS = 30;
const MAX_ERRORS = 3;
const MAX_CANDIDATES = 5;
const WHY = "given in the query";

export async function readQuery(whole: string, sources: Sources, call: Call): Promise<Query> {
  const text = abbreviate(whole, 300);
  const [bare, all] = partition(findCluesInQuery(whole), (clue) => kindOf(clue).use === "look_up");
  const [searches, ids] = partition(all, isSearch);
  const clues = [...ids.slice(0, MAX_IDS), ...searches.slice(0, MAX_ERRORS)];
  const isPaste = whole.includes("\n");
  // A word with the shape of an id is a name too. The narrower reading comes first.
  const matched = await lookUp(bare[0], sources, call);
  const leads = refineLeads([
    ...clues.map((clue) => ({
      clue,
      why: WHY,
      guess: isPaste ? doubtInPaste(clue, clues) : undefined,
    })),
    ...matched.leads,
  ]);
  const words: Lead = { clue: { kind: "error", signature: text }, why: "the query" };
  return {
    text,
    kind: leads[0]?.clue.kind ?? "text",
    leads: leads.length > 0 ? leads : [words],
    errors: clues.flatMap((clue) => (clue.kind === "error" ? clue.signature : [])),
    unchecked: [...matched.unchecked, ...overLimit(all.length - clues.length)],
  };
}

/** Asks the servers what a bare name or id is. Several matches are listed, and none is picked. */
async function lookUp(
  clue: Clue | undefined,
  sources: Sources,
  call: Call,
): Promise<Pick<Query, "leads" | "unchecked">> {
  if (clue?.kind !== "name" && clue?.kind !== "id") return { leads: [], unchecked: [] };
  const { matches, failures } = await sources.lookUp(clue, call);
  const what = abbreviate(describeClue(clue), 200);
  const failed = failures.map((reason): Unchecked => ({ what, kind: "failed", reason }));
  const itself = sources.following(clue).length > 0 ? [{ clue, why: WHY }] : [];
  if (matches.length <= 1) return { leads: [...matches, ...itself], unchecked: failed };
  const candidates = matches.slice(0, MAX_CANDIDATES).map(
    (match): Unchecked => ({
      what: abbreviate(describeClue(match.clue), 200),
      kind: "limit",
      reason: `It is one of ${matches.length} things that the query may mean, so none was picked.`,
      call: sources.following(match.clue)[0]?.call,
    }),
  );
  return { leads: itself, unchecked: [...candidates, ...failed] };
}

/** Pasted lines may be about several things, and only some about the failure. */
function doubtInPaste(clue: Clue, all: Clue[]): string | undefined {
  const alike = all.filter(({ kind }) => kind === clue.kind).length;
  if (isOnlyOffered(clue) && alike < all.length) return "the pasted text only mentions it";
  return kindOf(clue).isPerRequest && alike > 1 ? "one of several in the pasted text" : undefined;
}

function overLimit(leftOut: number): Unchecked[] {
  const what = `${countOf(leftOut, "more clue")} in the query`;
  const reason = "It holds more than one investigation takes. Give the part that matters.";
  return leftOut > 0 ? [{ what, kind: "limit", reason }] : [];
}
