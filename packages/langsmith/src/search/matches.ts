import type { MaskingCall } from "@faultline-mcp/core";
import { searchTrace, type TraceHit } from "@faultline-mcp/traces";
import { FIELD_NAMES, type Run, toStep } from "../client/run.ts";
import { timingFields } from "../runs/rows.ts";

/** One trace that holds the text, and the step where it most likely arose. */
export interface LangSmithMatch {
  /** The trace's root. Its name is null when the search did not read the root. */
  run_id: string;
  run_name: string | null;
  matched: true;
  step_id: string;
  step_name: string;
  /** A field path that starts at the step. */
  match_location: string;
  context_snippet: string;
  matching_steps: number;
  start_time: string | null;
  link: string;
}

/** A run without its content, which would keep every page in memory. */
type Seen = Pick<Run, "id" | "name" | "start">;

interface Found {
  step: Seen;
  hit: TraceHit;
  rank: number;
  count: number;
}

/** Above any depth: a step that failed with the text says more than one that mentions it. */
const ERROR_RANK = 1e6;

const TEXT_FIELDS = [...Object.values(FIELD_NAMES), "id", "name", "warning"];

/** Looks for one text in runs, each once, and keeps the best hit of each trace. */
export class Matches {
  readonly #text: string;
  readonly #holdsText = new Map<string, boolean>();
  readonly #roots = new Map<string, Seen>();
  readonly #byTrace = new Map<string, Found>();

  constructor(text: string) {
    this.#text = text;
  }

  /** Returns how many of the runs hold the text. */
  async examine(call: MaskingCall, runs: Run[]): Promise<number> {
    for (const run of runs) {
      if (this.#holdsText.has(run.id)) continue;
      const step = { id: run.id, name: run.name, start: run.start };
      if (run.id === run.traceId) this.#roots.set(run.id, step);
      const hit = await this.#hitIn(call, run);
      this.#holdsText.set(run.id, hit !== undefined);
      if (!hit) continue;
      const rank = run.ancestorIds.length + (hit.path === FIELD_NAMES.error ? ERROR_RANK : 0);
      const known = this.#byTrace.get(run.traceId);
      // Runs come newest first, so among equals the last one is where the text first stood.
      const best = known && known.rank > rank ? known : { step, hit, rank };
      this.#byTrace.set(run.traceId, { ...best, count: (known?.count ?? 0) + 1 });
    }
    return runs.filter(({ id }) => this.#holdsText.get(id)).length;
  }

  /** Newest first. */
  list(linkTo: (runId: string) => string): LangSmithMatch[] {
    return [...this.#byTrace]
      .map(([id, found]) => ({ id, found, first: this.#roots.get(id) ?? found.step }))
      .sort((a, b) => (b.first.start ?? 0) - (a.first.start ?? 0))
      .map(({ id, found: { step, hit, count }, first }) => ({
        run_id: id,
        run_name: this.#roots.get(id)?.name ?? null,
        matched: true,
        step_id: step.id,
        step_name: step.name,
        match_location: hit.path,
        context_snippet: hit.snippet,
        matching_steps: count,
        start_time: timingFields(first).start_time,
        link: linkTo(id),
      }));
  }

  async #hitIn(call: MaskingCall, run: Run): Promise<TraceHit | undefined> {
    const trace = { id: run.traceId, steps: [toStep(run)] };
    const { results } = await searchTrace(
      call,
      { trace, names: FIELD_NAMES, stepId: run.id },
      { query: this.#text, type: "keyword", maxResults: 20 },
    );
    const hits = results.filter(isContent);
    return hits.find(({ path }) => path === FIELD_NAMES.error) ?? hits[0];
  }
}

/** Every run has a `status` and a key `inputs`, so those say nothing about one. */
function isContent({ path, match_type }: TraceHit): boolean {
  return /[.[]/.test(path) || (match_type === "exact" && TEXT_FIELDS.includes(path));
}
