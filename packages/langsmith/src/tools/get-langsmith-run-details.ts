import {
  type ArgumentsOf,
  again,
  type Blocks,
  cards,
  code,
  defineTool,
  fields,
  freeNameInput,
  paragraph,
  quote,
  referenceInput,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { openStep, outlineTrace, type Trace } from "@faultline-mcp/traces";
import {
  mayBeTraceId,
  outlineTool,
  summariseMedia,
  type TraceView,
} from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { backend, openRun, resolveRun, runAddress, sharedInput } from "../backend.ts";
import { describeRun, type LangSmithFullRun, type LangSmithRunSummary } from "../runs/summary.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

/** A root run comes with its trace's outline, and any other run as one opened step. */
export type LangSmithRunDetails = LangSmithOrigin & {
  reference_id: string;
  hint: string;
  project: string;
  summary: LangSmithRunSummary;
  run?: LangSmithFullRun;
} & TraceView;

const HINT = "search_run_content and get_run_field take the reference_id.";
const FAILURES_FETCHED = 3;
const NO_CHILDREN = { children: [], next_offset: null };

const input = {
  environment: sharedInput.environment,
  run_id: referenceInput.min(1).describe("Id or link."),
  include_children: z.boolean().default(true),
  full_content: z.boolean().default(false).describe("Its own and its children's content."),
  project_name: freeNameInput.optional().describe("Where to look first."),
  offset: sharedInput.offset,
};

export const getLangSmithRunDetails = defineTool({
  name: "get_langsmith_run_details",
  description:
    "LangSmith: outline a run's whole trace, failing step first, with time, tokens, cost and loops. A step's id opens that step. Use it to see why a run failed or was slow.",
  input,
  follows: {
    trace: ({ id, vendor }) =>
      vendor !== "langfuse" && mayBeTraceId(id) ? { run_id: id } : undefined,
  },

  ...outlineTool(backend, {
    read: readDetails,
    // The root's id alone would give the outline again.
    links: (run) => ({
      step: (id) => openRun(run, id, id === run.trace_id ? { full_content: true } : {}),
    }),
    renderOwnFields: (details) => [
      section("The children's content", renderChildren(details)),
      fields({ Project: code(details.project), Link: details.summary.link }),
      paragraph(`reference_id for search_run_content and get_run_field: ${details.reference_id}`),
    ],
  }),
});

async function readDetails(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<LangSmith>,
): Promise<{ trace: Trace; details: LangSmithRunDetails }> {
  const { environment, include_children, full_content: full, offset } = args;
  const showsOutline = (trace: Trace, id: string): boolean =>
    id === trace.id && include_children && !full;
  const resolved = await resolveRun(context, args.run_id, {
    environment,
    project: args.project_name,
    recheck: offset === 0,
    needs(trace, id) {
      if (showsOutline(trace, id)) return neededForOutline(trace);
      const children = include_children
        ? trace.steps.filter(({ parentId }) => parentId === id)
        : [];
      const covers = [id, ...children.slice(offset).map((child) => child.id)];
      return { fetch: full ? covers : [id], covers };
    },
  });
  const { origin, trace, step } = resolved;
  const { mask } = context;
  const view = showsOutline(trace, step.id)
    ? outlineTrace(trace, { offset, mask })
    : { ...openStep(trace, step.id, { offset, mask }), ...(!include_children && NO_CHILDREN) };
  const childIds = "step" in view ? view.children.map(({ id }) => id) : [];
  const details = {
    ...runAddress(origin, step.id),
    hint: HINT,
    project: resolved.project.name,
    ...describeRun(resolved, { full, childIds, mask }),
    ...view,
  };
  return { trace, details };
}

/** The root, and the first failures that arose in a step itself. */
function neededForOutline({ id, steps }: Trace): { fetch: string[]; covers: string[] } {
  const failed = steps.filter(({ status }) => status === "error");
  const parents = new Set(failed.map(({ parentId }) => parentId));
  const origins = failed.filter((step) => !parents.has(step.id)).slice(0, FAILURES_FETCHED);
  return { fetch: [id, ...origins.map((step) => step.id)], covers: steps.map((step) => step.id) };
}

function renderChildren(details: LangSmithRunDetails): Blocks {
  return cards(details.run?.children ?? [], {
    noun: "children",
    card: ({ id, name, inputs, outputs, error_message }) => [
      paragraph(`${code(name)} ${id}:`),
      quote(JSON.stringify({ inputs, outputs, error_message }, withoutMedia), {
        language: "json",
        whole: openRun(details, id),
      }),
    ],
    whole: ({ id }) => openRun(details, id),
    resume: (_child, index) => again({ offset: details.offset + index }),
  });
}

function withoutMedia(_key: string, value: unknown): unknown {
  return typeof value === "string" ? summariseMedia(value) : value;
}
