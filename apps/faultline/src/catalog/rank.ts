import { findClues } from "@faultline-mcp/clues";
import type { Tool } from "@faultline-mcp/core";
import { followWith, type Toolbox, type ToolEntry } from "@faultline-mcp/core/internal";
import type MiniSearch from "minisearch";
import { Terms } from "./terms.ts";
import { ASKED_FOR } from "./vocabulary.ts";

/** What follows is a pasted log or trace, and no longer says which tool is wanted. */
const LONGEST_QUERY = 2000;
/** Nearly every tool takes a time range, so this says nothing about which one is wanted. */
const TIME_RANGE = /\b(?:last|past) (?:\w{1,9} ?)?(?:min|minute|h|hour|day|week)s?\b/gi;
const FIELD_WEIGHTS = { name: 1.5, description: 1, askedFor: 1.2, arguments: 0.4 };
const NAMED_SERVER_WEIGHT = 2;
/** A service's name picks the server, and so says little about which of its tools. */
const SERVICE_TERM_WEIGHT = 0.4;
/** A tool that follows a clue in the request gains this share of the best score. */
const CLUE_SHARE = 0.4;
/** Below this share of the best score, a tool only has a stray word in common with the request. */
const WEAKEST_SHARE = 0.2;

interface Index {
  terms: Terms;
  search: MiniSearch;
}

const indexes = new WeakMap<Toolbox, Promise<Index>>();

/** The tools that fit a request, on or off, the best first. */
export async function rankTools(toolbox: Toolbox, request: string): Promise<ToolEntry[]> {
  const entries = toolbox.known.filter(
    ({ tool, instance }) => !instance.server.gateway?.tools.includes(tool),
  );
  const index = indexes.get(toolbox) ?? buildIndex(entries);
  indexes.set(toolbox, index);
  const { terms, search } = await index;

  const query = request.slice(0, LONGEST_QUERY).replace(TIME_RANGE, " ");
  const hits = search.search(query, {
    tokenize: (text) => [...new Set(terms.of(text))],
    // A slip of one letter in a long word.
    fuzzy: (term) => (/^\w{7,}$/.test(term) ? 1 : false),
    boost: FIELD_WEIGHTS,
    boostTerm: (term) => (terms.namesService(term) ? SERVICE_TERM_WEIGHT : 1),
  });
  // MiniSearch multiplies by the number of terms that match, which favours long descriptions.
  const scores = new Map(hits.map(({ id, score, queryTerms }) => [id, score / queryTerms.length]));
  const best = Math.max(1, ...scores.values());
  const named = terms.serversNamedIn(query);
  const clues = findClues(query);
  const words = query.toLowerCase().split(/\W+/);

  const scoreOf = ({ tool, instance }: ToolEntry): number => {
    const follows = !tool.findsChanges && clues.some((clue) => followWith(tool, clue));
    const score = (scores.get(tool.name) ?? 0) + (follows ? best * CLUE_SHARE : 0);
    // The umbrella's own tools work across all services.
    const isNamed = instance.server.builtIn
      ? named.length > 0
      : named.includes(instance.server.name);
    return isNamed ? score * NAMED_SERVER_WEIGHT : score;
  };
  const scored = entries.map((entry) => ({ entry, score: scoreOf(entry) }));
  const floor = Math.max(...scored.map(({ score }) => score)) * WEAKEST_SHARE;
  const fitting = scored.filter(({ score }) => score > floor).sort((a, b) => b.score - a.score);
  // A name without an underscore is also an ordinary word.
  const byName = entries.filter(({ tool }) => tool.name.includes("_") && words.includes(tool.name));
  return [...new Set([...byName, ...fitting.map(({ entry }) => entry)])];
}

async function buildIndex(entries: readonly ToolEntry[]): Promise<Index> {
  const [{ default: MiniSearch }, { stemmer }] = await Promise.all([
    import("minisearch"),
    import("stemmer"),
  ]);
  const terms = new Terms(stemmer);
  const search = new MiniSearch({
    idField: "name",
    fields: Object.keys(FIELD_WEIGHTS),
    tokenize: (text) => terms.of(text),
  });
  search.addAll(entries.map(({ tool }) => documentOf(tool)));
  return { terms, search };
}

function documentOf({
  name,
  description,
  input,
}: Tool): Record<keyof typeof FIELD_WEIGHTS, string> {
  const askedFor = ASKED_FOR[name] ?? "";
  return { name, description, askedFor, arguments: Object.keys(input).join(" ") };
}
