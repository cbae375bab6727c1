import { SafeRegex } from "@faultline-mcp/core/internal";
import { formatVisitPath } from "../details/timeline.ts";
import type { Visit } from "../history/visit.ts";

export interface Patterns {
  state_name?: string;
  input_pattern?: string;
  output_pattern?: string;
}

/** The first visit in which a pattern was found. */
export interface StateMatch {
  field: "state" | "input" | "output";
  path: string;
  event_id: number;
  /** How many visits it was found in. */
  visits: number;
  /** The whole input or output. */
  value?: string;
}

const CONTEXT = 60;
const LONGEST_MATCH_SHOWN = 200;

/** A search's patterns. All must be found, the last two within the states that the first names. */
export class Filters {
  readonly #regexes: Partial<Record<StateMatch["field"], SafeRegex>>;

  constructor(patterns: Patterns) {
    const compile = (argument: keyof Patterns): SafeRegex | undefined => {
      const pattern = patterns[argument];
      return pattern === undefined ? undefined : new SafeRegex(pattern, argument);
    };
    this.#regexes = {
      state: compile("state_name"),
      input: compile("input_pattern"),
      output: compile("output_pattern"),
    };
  }

  get readsData(): boolean {
    return Boolean(this.#regexes.input ?? this.#regexes.output);
  }

  get isEmpty(): boolean {
    return !this.readsData && !this.#regexes.state;
  }

  /** Undefined when some pattern is not found. */
  match(visits: readonly Visit[]): StateMatch[] | undefined {
    const named = this.#keep("state", visits);
    const given = (["input", "output"] as const).filter((field) => this.#regexes[field]);
    const matches: StateMatch[] = [];
    for (const field of this.readsData || this.isEmpty ? given : (["state"] as const)) {
      const found = field === "state" ? named : this.#keep(field, named);
      const [first] = found;
      if (!first) return undefined;
      const value = field === "state" ? undefined : first[field];
      const place = { path: formatVisitPath(first), event_id: first.enteredId };
      matches.push({ field, ...place, visits: found.length, value });
    }
    return matches;
  }

  /** The text around a match. It is sought again, since masking a secret moves or hides it. */
  excerpt({ field, value }: StateMatch): string | undefined {
    const [found] = value === undefined ? [] : (this.#regexes[field]?.search([value]) ?? []);
    if (!found || value === undefined) return undefined;
    const start = Math.max(0, found.start - CONTEXT);
    const end = Math.min(found.end, found.start + LONGEST_MATCH_SHOWN) + CONTEXT;
    const text = value.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
    return `${start > 0 ? "…" : ""}${text}${end < value.length ? "…" : ""}`;
  }

  #keep(field: StateMatch["field"], visits: readonly Visit[]): readonly Visit[] {
    const regex = this.#regexes[field];
    if (!regex) return visits;
    const key = field === "state" ? "name" : field;
    const recorded = visits.filter((visit) => visit[key] !== undefined);
    const matches = regex.search(recorded.map((visit) => visit[key] ?? ""));
    return matches.flatMap(({ item }) => recorded[item] ?? []);
  }
}
