import { attempt, type Call, FaultlineError, type HttpClient } from "@faultline-mcp/core";
import { isErrorOfKind, ReplyTooLarge } from "@faultline-mcp/core/internal";
import type { Trace, Usage } from "@faultline-mcp/traces";
import { chunk } from "es-toolkit";
import { baseUrlOf, type Connection, httpClientFor } from "./connection.ts";
import { DEFAULT_PROJECT, type Project, Projects } from "./projects.ts";
import { type Content, inTraces } from "./query.ts";
import { type RunReference, uiUrlOf } from "./references.ts";
import { type Run, toStep } from "./run.ts";
import { Runs } from "./runs.ts";
import { MAX_TRACES, traceAggregatesV2, traceRunsV2 } from "./v2.ts";

const MOST_PROJECTS_SEARCHED = 1000;
const PROJECTS_PER_QUERY = 100;
const MOST_RUNS_SUMMED = 10_000;

interface TraceRuns {
  runs: Run[];
  incomplete?: string;
  /** The runs have placeholders for their inputs and outputs. */
  lacksPayloads?: boolean;
}

/** One workspace, with the same answers from both generations of the API. */
export class LangSmithApi {
  readonly host: string;
  readonly projects: Projects;
  readonly runs: Runs;
  readonly #http: HttpClient;
  readonly #uiUrl: string;

  constructor(connection: Connection) {
    const base = baseUrlOf(connection.endpoint);
    this.host = base.host;
    this.#uiUrl = uiUrlOf(base);
    this.#http = httpClientFor(connection);
    this.projects = new Projects(this.#http, this.host);
    this.runs = new Runs(this.#http, this.host);
  }

  linkTo(project: Project, runId: string): string {
    return `${this.#uiUrl}/o/${project.tenant_id ?? "-"}/projects/p/${project.id}/r/${runId}`;
  }

  /** Looks in the link's project or the likely one (a name or an id), and then in all. */
  async findRun(call: Call, { runId, projectId }: RunReference, likely?: string): Promise<Run> {
    const lookIn = async (projects: Project[]): Promise<Run | undefined> => {
      const query = { projectIds: projects.map(({ id }) => id), ids: [runId] };
      return (await this.runs.all(call, query)).find(({ id }) => id === runId);
    };
    const named = projectId ?? likely;
    // A workspace need not have the fallback project, so its others are listed meanwhile.
    const isUnsure = named === DEFAULT_PROJECT && !this.projects.isKnown(named);
    const [first, few] = await Promise.all([
      named ? attempt(() => this.projects.findIfAny(call, named)) : undefined,
      isUnsure ? attempt(() => this.projects.firstPage(call)) : undefined,
    ]);
    const nearby = first?.ok && first.value && (await lookIn([first.value]));
    if (nearby) return nearby;

    const { projects, hasMore } =
      few?.ok && !few.value.hasMore
        ? few.value
        : await this.projects.list(call, { limit: MOST_PROJECTS_SEARCHED });
    for (const batch of chunk(projects, PROJECTS_PER_QUERY)) {
      const run = await lookIn(batch);
      if (run) return run;
    }
    const where = hasMore ? `the first ${projects.length}` : `any of the ${projects.length}`;
    throw new FaultlineError(
      "not_found",
      `LangSmith (${this.host}) has no run ${runId} in ${where} projects of this workspace. ` +
        "Check the workspace and the region, or pass the run's link. A run that just ended " +
        "may take a minute to arrive, and old traces expire.",
    );
  }

  /**
   * The whole trace of a run that a query returned. Its first step is its earliest.
   * Where its payloads are too large to read at once, `unread` lists its steps.
   */
  async traceOf(
    call: Call,
    run: Pick<Run, "traceId" | "projectId">,
  ): Promise<{ trace: Trace; unread: string[] }> {
    const isV2 = this.runs.generation === "v2";
    const { runs, incomplete, lacksPayloads } = isV2
      ? await this.#atOnce(call, run)
      : await this.#inPages(call, run);
    const own = this.runs.generation === "v1" ? ownUsage(runs) : undefined;
    const steps = runs
      .toSorted(
        (a, b) =>
          (a.start ?? 0) - (b.start ?? 0) || Number(a.order > b.order) - Number(a.order < b.order),
      )
      .map((each) => toStep(each, own?.get(each.id) ?? each.reportedUsage));
    const unread = lacksPayloads ? steps.map(({ id }) => id) : [];
    return { trace: { id: run.traceId, steps, incomplete }, unread };
  }

  /** By run id, each run's usage with its descendants'. A run that is absent has none known. */
  async usageTotals(call: Call, project: Project, runs: Run[]): Promise<Map<string, Usage>> {
    if (this.runs.generation === "v1")
      return new Map(runs.map((run) => [run.id, run.reportedUsage]));
    const traceIds = [...new Set(runs.map(({ traceId }) => traceId))];
    const batches = chunk(traceIds, MAX_TRACES).map(async (batch) => [
      ...((await this.#summedUsage(call, project, batch)) ??
        (await traceAggregatesV2(this.#http, call, project.id, batch))),
    ]);
    return new Map((await Promise.all(batches)).flat());
  }

  /** Nothing where the traces are too large to sum, or the server cannot select them. */
  async #summedUsage(
    call: Call,
    project: Project,
    traceIds: string[],
  ): Promise<Map<string, Usage> | undefined> {
    const filter = inTraces(traceIds);
    const runs: Run[] = [];
    try {
      for await (const page of this.runs.pages(call, { projectIds: [project.id], filter })) {
        if (runs.push(...page.runs) > MOST_RUNS_SUMMED) return undefined;
      }
    } catch (error) {
      if (!isErrorOfKind(error, "invalid_input")) throw error;
    }
    return runs.length > 0 ? totalUsage(runs) : undefined;
  }

  async #atOnce(call: Call, run: Pick<Run, "traceId" | "projectId">): Promise<TraceRuns> {
    try {
      return { runs: await traceRunsV2(this.#http, call, run) };
    } catch (error) {
      if (!isErrorOfKind(error, "upstream")) throw error;
      // The reply may be over the size limit, which pages may not be.
      return this.#inPages(call, run);
    }
  }

  async #inPages(
    call: Call,
    { traceId, projectId }: Pick<Run, "traceId" | "projectId">,
    content: Content = true,
  ): Promise<TraceRuns> {
    const query = { projectIds: [projectId], traceId, content, pageSize: 100 };
    const runs: Run[] = [];
    try {
      for await (const page of this.runs.pages(call, query)) {
        runs.push(...page.runs);
        if (page.next) call.progress(`Read ${runs.length} steps`);
      }
      return { runs };
    } catch (error) {
      if (error instanceof ReplyTooLarge && content === true) {
        const outline = await this.#inPages(call, { traceId, projectId }, "metadata");
        return { ...outline, runs: outline.runs.map(withPlaceholders), lacksPayloads: true };
      }
      if (runs.length === 0 || !(error instanceof FaultlineError)) throw error;
      return {
        runs,
        incomplete: `Only the latest ${runs.length} steps were read. ${error.message}`,
      };
    }
  }
}

/** Each is different, so that unread steps pass neither for empty nor for repeats. */
function withPlaceholders(run: Run): Run {
  const placeholder = `[not read: ${run.id}]`;
  return { ...run, inputs: placeholder, outputs: placeholder };
}

const MEASURES = ["inputTokens", "outputTokens", "totalTokens", "costUsd"] as const;

/** 0.3 - 0.1 - 0.2 is not quite 0, which would make a parent look priced. */
const PRECISION = 1e10;

function combine(a: Usage, b: Usage, sign: 1 | -1): Usage {
  const amounts = MEASURES.map((measure) => {
    const sum = Math.round(((a[measure] ?? 0) + sign * (b[measure] ?? 0)) * PRECISION) / PRECISION;
    return [measure, sum > 0 ? sum : undefined];
  });
  return Object.fromEntries(amounts);
}

/** Each run's own usage, from v1's figures, where a parent's includes its children's. */
function ownUsage(runs: Run[]): Map<string, Usage> {
  const own = new Map(runs.map(({ id, reportedUsage }) => [id, reportedUsage]));
  for (const { ancestorIds, parentId: named = "", reportedUsage } of runs) {
    // Where the parent never arrived, the nearest run above it still includes this one.
    const parentId = ancestorIds.findLast((id) => own.has(id)) ?? named;
    const parent = own.get(parentId);
    if (parent) own.set(parentId, combine(parent, reportedUsage, -1));
  }
  return own;
}

/** Each run's usage with its descendants', from v2's figures for whole traces. */
function totalUsage(runs: Run[]): Map<string, Usage> {
  const totals = new Map<string, Usage>();
  for (const { id, ancestorIds, reportedUsage } of runs) {
    for (const each of [...ancestorIds, id]) {
      totals.set(each, combine(totals.get(each) ?? {}, reportedUsage, 1));
    }
  }
  return totals;
}
