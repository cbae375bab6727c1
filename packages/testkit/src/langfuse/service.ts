import { Refusal, type Routes, route } from "../routes.ts";
import { type StandIn, type StandInReply, type StandInRequest, startStandIn } from "../stand-in.ts";
import { catalogRoutes } from "./catalog.ts";
import { legacyObservationRoutes } from "./legacy-observations.ts";
import { legacyTraceRoutes } from "./legacy-traces.ts";
import { legacyMetricsRoutes, metricsV2Routes } from "./metrics.ts";
import { observationsV2Routes } from "./observations-v2.ts";
import { legacyScoreRoutes, scoresV3Routes } from "./scores.ts";
import { LangfuseData } from "./store.ts";

export interface LangfuseStandInOptions {
  /** `v4` is the default write mode, `events_only`. The other two v4 modes serve legacy routes. */
  version: "v3" | "v4" | "v4-dual" | "v4-legacy";
  data?: LangfuseData;
  /** What v3 answers on the v2 routes: 404, or 501 as older releases do. */
  v2Status?: 404 | 501;
  /** False refuses every v2 grouping by trace, user or session, as the docs say Cloud does. */
  highCardinality?: boolean;
  /** Metrics requests allowed. Each later one gets a 429 that says to wait six hours. */
  metricsQuota?: number;
  /** False leaves out `/v3/scores`, as releases before about 3.180 do. */
  scoresV3?: boolean;
  /** Starts each v2 list of observations with an empty page and a cursor, as an adaptive scan may. */
  emptyPages?: boolean;
  /** Rejects a legacy list of traces that has no `fromTimestamp`. */
  requireDateRange?: boolean;
}

export interface LangfuseStandIn extends StandIn {
  store: LangfuseData;
  env: { LANGFUSE_BASE_URL: string; LANGFUSE_PUBLIC_KEY: string; LANGFUSE_SECRET_KEY: string };
}

const PUBLIC_KEY = "pk-lf-stand-in";
const SECRET_KEY = "sk-lf-stand-in-secret";
const HEALTH_PATH = "/api/public/health";
const DEPRECATION = { message: "This endpoint is deprecated and will be removed." };
const OUT_OF_QUOTA = {
  status: 429,
  headers: { "retry-after": "21600" },
  body: "429 - rate limit exceeded",
};
const ERROR_NAMES: Record<number, string> = {
  400: "InvalidRequestError",
  401: "UnauthorizedError",
  404: "LangfuseNotFoundError",
  501: "NotImplementedError",
};

/** Langfuse's read API over one data set. It filters, aggregates, pages and refuses. */
export async function startLangfuseStandIn(
  options: LangfuseStandInOptions,
): Promise<LangfuseStandIn> {
  const { data: store = new LangfuseData() } = options;
  const routes = routesOf(store, options);
  let metricsLeft = options.metricsQuota ?? Infinity;
  const standIn = await startStandIn((request) => {
    try {
      const answer = route(routes, request);
      if (request.url.pathname !== HEALTH_PATH) authorize(request);
      if (request.url.pathname.endsWith("/metrics") && metricsLeft-- <= 0) return OUT_OF_QUOTA;
      return { json: answer() };
    } catch (error) {
      if (error instanceof Refusal) return refused(error);
      throw error;
    }
  });
  const env = {
    LANGFUSE_BASE_URL: standIn.url,
    LANGFUSE_PUBLIC_KEY: PUBLIC_KEY,
    LANGFUSE_SECRET_KEY: SECRET_KEY,
  };
  return Object.assign(standIn, { store, env });
}

function routesOf(data: LangfuseData, options: LangfuseStandInOptions): Routes {
  const {
    version,
    v2Status = 404,
    highCardinality = true,
    scoresV3 = true,
    requireDateRange = false,
  } = options;
  const legacy = {
    ...legacyTraceRoutes(data, requireDateRange),
    ...legacyObservationRoutes(data),
    ...legacyMetricsRoutes(data),
    ...legacyScoreRoutes(data),
  };
  const metrics = metricsV2Routes(data, highCardinality);
  const v2 = { ...observationsV2Routes(data, options.emptyPages ?? false), ...metrics };
  const byVersion = {
    v3: { ...legacy, ...switchedOff(v2, v2Status) },
    v4: { ...switchedOff(legacy, 404), ...v2 },
    "v4-dual": { ...deprecated(legacy), ...v2 },
    // Nothing is written to the table behind v2.
    "v4-legacy": {
      ...deprecated(legacy),
      ...observationsV2Routes(new LangfuseData(), false),
      ...switchedOff(metrics, 404),
    },
  };
  return {
    ...byVersion[version],
    ...catalogRoutes(data),
    ...(scoresV3 && scoresV3Routes(data)),
    [`GET ${HEALTH_PATH}`]: () => ({
      status: "OK",
      version: version === "v3" ? "3.225.4" : "4.16.0",
    }),
  };
}

function switchedOff(routes: Routes, status: number): Routes {
  const refuse = (): never => {
    throw new Refusal(status, "This endpoint is not available on this deployment.");
  };
  return Object.fromEntries(Object.keys(routes).map((pattern) => [pattern, refuse]));
}

function deprecated(routes: Routes): Routes {
  return Object.fromEntries(
    Object.entries(routes).map(([pattern, handle]) => [
      pattern,
      (request, id) => Object.assign({ _deprecation: DEPRECATION }, handle(request, id)),
    ]),
  );
}

function authorize({ headers: { authorization } }: StandInRequest): void {
  if (!authorization) throw new Refusal(401, "No authorization header");
  if (authorization !== `Basic ${btoa(`${PUBLIC_KEY}:${SECRET_KEY}`)}`) {
    throw new Refusal(401, "Invalid credentials. Confirm that you've configured the correct host.");
  }
}

function refused({ status, message, issues }: Refusal): StandInReply {
  return { status, json: { message, error: issues.length > 0 ? issues : ERROR_NAMES[status] } };
}
