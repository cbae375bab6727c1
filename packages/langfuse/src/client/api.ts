import { attempt, type Call, FaultlineError, formatTime, paginate } from "@faultline-mcp/core";
import { DAY, hasStatus, Once } from "@faultline-mcp/core/internal";
import * as z from "zod";
import {
  allPages,
  Connection,
  MAX_NUMBERED_PAGE as limit,
  numberedPage,
  unlessMissing,
} from "./connection.ts";
import { LegacyAdapter } from "./legacy.ts";
import {
  type Adapter,
  allObservations,
  type Content,
  type Generation,
  type Observation,
  type ObservationPage,
  type ObservationQuery,
  type Project,
  type Score,
  type TracePage,
  type TraceQuery,
  type WholeTrace,
} from "./model.ts";
import { V2Adapter } from "./v2.ts";
import { inBatches, text } from "./wire.ts";

const PROBED_SPAN_MS = 7 * DAY;
const CLOUD_HOST = /(?:^|\.)cloud\.langfuse\.com$/;

const rowsReply = z.object({ data: z.array(z.record(z.string(), z.unknown())) });
const project = z.object({ id: z.string(), name: z.string() });
const projectsReply = z.object({ data: z.tuple([project], project) });

/** One project, with the same answers from both generations of the API. */
export class LangfuseApi {
  readonly host: string;
  /** For the routes that both generations share. */
  readonly connection: Connection;
  readonly #adapters: Record<Generation, Adapter>;
  readonly #probed = new Once((call) => this.#probe(call));
  readonly #project = new Once(async (call) => {
    const { data } = await this.connection.get(call, "/projects", {}, projectsReply);
    return data[0];
  });
  #settled: Generation | undefined;
  readonly #isForced: boolean;

  constructor(baseUrl: string, credential: string, generation: Generation | "auto") {
    this.connection = new Connection(baseUrl, credential);
    this.host = this.connection.host;
    this.#adapters = {
      v2: new V2Adapter(this.connection),
      legacy: new LegacyAdapter(this.connection),
    };
    this.#settled = generation === "auto" ? undefined : generation;
    this.#isForced = generation !== "auto";
  }

  async generation(call: Call): Promise<Generation> {
    return this.#settled ?? this.#probed.get(call);
  }

  /** The project that the keys belong to. */
  project(call: Call): Promise<Project> {
    return this.#project.get(call);
  }

  /** Null where it cannot be read, since a report is still useful without the project's id. */
  async projectId(call: Call): Promise<string | null> {
    const project = await attempt(() => this.project(call));
    return project.ok ? project.value.id : null;
  }

  linkTo({ id }: Project, traceId: string, observationId?: string): string {
    const step = observationId ? `?observation=${encodeURIComponent(observationId)}` : "";
    return `${this.connection.uiUrl}/project/${id}/traces/${encodeURIComponent(traceId)}${step}`;
  }

  /** The rows as they are sent: numbers may be strings or null. */
  async metrics(call: Call, request: object): Promise<Record<string, unknown>[]> {
    const generation = await this.generation(call);
    const query = { query: JSON.stringify(request) };
    const read = async (from: Generation): Promise<Record<string, unknown>[]> => {
      const route = from === "v2" ? "/v2/metrics" : "/metrics";
      return (await this.connection.get(call, route, { query }, rowsReply)).data;
    };
    try {
      return await read(generation);
    } catch (error) {
      if (generation === "legacy" || this.#isForced || !hasStatus(error, 404)) throw error;
      // A v4 server that was just put back in its legacy write mode still passes the probe.
      const rows = await read("legacy");
      this.#settled = "legacy";
      return rows;
    }
  }

  /** Newest first. */
  async *observations(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void> {
    yield* (await this.#adapter(call)).observations(call, query);
  }

  /** With all its content and its trace's context. */
  async observation(call: Call, id: string, traceId?: string): Promise<Observation> {
    const query = { id, traceId, content: "all", traceContext: true } as const;
    const [found] = await allObservations(this.observations(call, query));
    if (!found) throw this.#notFound(`observation ${id}`);
    return found;
  }

  /** The traces that began in the window, newest first. */
  async *traces(call: Call, query: TraceQuery): AsyncGenerator<TracePage, void> {
    yield* (await this.#adapter(call)).traces(call, query);
  }

  /** With all its content. */
  async trace(call: Call, id: string): Promise<WholeTrace> {
    const found = await (await this.#adapter(call)).trace(call, id);
    if (!found) throw this.#notFound(`trace ${id}`);
    return found;
  }

  /** Many traces in few requests, in the order of `ids`. Those that do not exist are left out. */
  async wholeTraces(call: Call, ids: string[], content: Content = "none"): Promise<WholeTrace[]> {
    const adapter = await this.#adapter(call);
    const traces = await inBatches(ids, (batch) => adapter.wholeTraces(call, batch, content));
    const byId = new Map(traces.map((whole) => [whole.trace.id, whole]));
    return ids.flatMap((id) => byId.get(id) ?? []);
  }

  /** Of the trace and of its observations, by name. */
  async scores(call: Call, traceId: string): Promise<Score[]> {
    const isLegacy = (await this.generation(call)) === "legacy";
    const current = readScores(this.connection, call, traceId);
    const scores =
      (await (isLegacy ? unlessMissing(current) : current)) ??
      (await readLegacyScores(this.connection, call, traceId));
    return scores.sort((a, b) => (`${a.name} ${a.id}` < `${b.name} ${b.id}` ? -1 : 1));
  }

  async #adapter(call: Call): Promise<Adapter> {
    return this.#adapters[await this.generation(call)];
  }

  /** Tries a v2 route. The version does not tell, since v4 can run in v3's mode. */
  async #probe(call: Call): Promise<Generation> {
    const recent = { limit: 1, fromStartTime: formatTime(call.startedAt - PROBED_SPAN_MS) };
    const query = { ...recent, fields: "core" };
    const v2 = await unlessMissing(
      this.connection.get(call, "/v2/observations", { query }, rowsReply),
    );
    if (v2 && (v2.data.length > 0 || CLOUD_HOST.test(this.host))) return "v2";
    const legacy = this.connection.get(call, "/observations", { query: recent }, rowsReply);
    // In its legacy write mode, v4 answers v2 with no rows. Old routes that are on have all the data.
    if (v2) return (await unlessMissing(legacy)) ? "legacy" : "v2";
    // The answer is cached, so confirm it: a proxy's brief 404 must not make the server legacy.
    await legacy;
    return "legacy";
  }

  #notFound(what: string): FaultlineError {
    return new FaultlineError(
      "not_found",
      `Langfuse (${this.host}) has no ${what} in this project. Check the id, and that the keys ` +
        "are its project's. New data can take some minutes to appear, and old data expires.",
    );
  }
}

const score: z.ZodType<Score> = z
  .object({
    id: z.string(),
    name: z.string(),
    dataType: z.string(),
    value: z.union([z.number(), z.string(), z.boolean()]).nullish(),
    stringValue: text,
    source: text,
    comment: text,
    observationId: text,
    subject: z.object({ kind: z.string(), id: text }).nullish(),
  })
  .transform(({ value = null, stringValue, subject, observationId, ...rest }) => ({
    ...rest,
    // The legacy route has a number for every type, and a category's name beside it.
    value: rest.dataType === "BOOLEAN" ? Boolean(value) : (stringValue ?? value),
    observationId: subject?.kind === "observation" ? subject.id : observationId,
  }));

const scoreList = z.object({ data: z.array(score), meta: z.object({ cursor: text }).nullish() });

async function readScores(connection: Connection, call: Call, traceId: string): Promise<Score[]> {
  const pages = paginate("Langfuse", async (cursor) => {
    const query = { traceId, fields: "details,subject", limit, cursor };
    const { data, meta } = await connection.get(call, "/v3/scores", { query }, scoreList);
    return { data, next: meta?.cursor };
  });
  const scores: Score[] = [];
  for await (const { data } of pages) scores.push(...data);
  return scores;
}

async function readLegacyScores(
  connection: Connection,
  call: Call,
  traceId: string,
): Promise<Score[]> {
  const list = numberedPage(score);
  return allPages((page) =>
    connection.get(call, "/v2/scores", { query: { traceId, limit, page } }, list),
  );
}
