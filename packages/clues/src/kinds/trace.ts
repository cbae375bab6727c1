import { labelled, matchWhole, percentDecode, UUID } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** An LLM trace. A link names its vendor; a bare `trace_id=…` does not. */
export interface TraceClue {
  kind: "trace";
  id: string;
  vendor?: "langsmith" | "langfuse";
}

const TRACE_ID = labelled("(?:(langsmith|langfuse)[ _.-]?)?trace[ _-]?id", `${UUID}|[0-9a-f]{32}`);
const LANGSMITH_RUN_ID = labelled("langsmith[ _.-]?run[ _-]?id", UUID);
/** The trace id that OpenTelemetry logs when there is no trace. */
const NO_TRACE = /^[0-]+$/;

// Both products can be self-hosted under any host and path prefix, so the route identifies them.
const LANGSMITH_PROJECT = new RegExp(`/projects/p/${UUID}(?:/r/(${UUID}))?`, "i");
const LANGFUSE_PAGE = /\/project\/[\w-]+\/(traces|observations)(?:\/([^/]+))?\/?$/;
const LANGFUSE_SHORT_LINK = /^\/trace\/([^/]+)\/?$/;

export const traceKind: ClueKindDefinition<TraceClue> = {
  kind: "trace",
  describe: ({ id }) => `trace ${id}`,
  followedBy: ({ vendor }) => vendor && `@faultline-mcp/${vendor}`,
  isPerRequest: true,
  inLink(url) {
    const run = langsmithRun(url);
    if (run) return [trace(run, "langsmith")];
    const id = langfuseTrace(url);
    return id ? [trace(id, "langfuse")] : [];
  },
  inText: ({ prose }) => [
    ...[...prose.matchAll(TRACE_ID)].flatMap(([, label, id = ""]) =>
      NO_TRACE.test(id) ? [] : trace(id, label?.toLowerCase()),
    ),
    ...[...prose.matchAll(LANGSMITH_RUN_ID)].map(([, id = ""]) => trace(id, "langsmith")),
  ],
  asWholeQuery(query) {
    const [bare] = matchWhole(query, `(?:trace )?(${UUID}|[0-9a-f]{32})`);
    if (bare) return trace(bare);
    const [run] = matchWhole(query, `(?:langsmith (?:run |trace )?|run )(${UUID})`);
    if (run) return trace(run, "langsmith");
    const [id] = matchWhole(query, String.raw`langfuse trace (\S+)`);
    return id ? trace(id, "langfuse") : undefined;
  },
};

function trace(id: string, vendor?: string): TraceClue {
  return {
    kind: "trace",
    id,
    ...((vendor === "langsmith" || vendor === "langfuse") && { vendor }),
  };
}

function langsmithRun({ pathname, searchParams }: URL): string | null | undefined {
  const project = LANGSMITH_PROJECT.exec(pathname);
  if (!project) return undefined;
  const trace = searchParams.get("trace_id") || searchParams.get("peeked_trace");
  return trace || project[1] || searchParams.get("peek");
}

function langfuseTrace({ hostname, pathname, searchParams }: URL): string | null | undefined {
  const [, page, id] = LANGFUSE_PAGE.exec(pathname) ?? [];
  if (page === "traces") return id ? percentDecode(id) : searchParams.get("peek");
  if (page === "observations") return searchParams.get("traceId");
  // Jaeger and others have this route too.
  const short = hostname.includes("langfuse") ? LANGFUSE_SHORT_LINK.exec(pathname)?.[1] : undefined;
  return short && percentDecode(short);
}
