import {
  again,
  type Blocks,
  cards,
  code,
  defineTool,
  fields,
  paragraph,
  quote,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  type OpenedStep,
  openStep,
  outlineClues,
  outlineTrace,
  renderOutline,
  renderStep,
  type TraceLinks,
  type TraceOutline,
  type TraceTimings,
} from "@faultline-mcp/traces";
import {
  evidenceInTrace,
  mayBeTraceId,
  summariseMedia,
  timingsOf,
} from "@faultline-mcp/traces/internal";
import * as z from "zod";
import {
  openRun,
  readRunField,
  referenceTo,
  renderOrigin,
  resolveRun,
  sharedInput,
  traceClue,
} from "../backend.ts";
import { FIELD_NAMES } from "../client/run.ts";
import { describeRun, type LangSmithFullRun, type LangSmithRunSummary } from "../runs/summary.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

/** A root run comes with its trace's outline, and any other run as one opened step. */
export type LangSmithRunDetails = LangSmithOrigin & {
  reference_id: string;
  hint: string;
  project: string;
  summary: LangSmithRunSummary;
  run?: LangSmithFullRun;
  /** Never in a result. */
  timings?: TraceTimings;
} & (TraceOutline | OpenedStep);

const HINT = "search_run_content and get_run_field take the reference_id.";
const NO_CHILDREN = { children: [], next_offset: null };

export const getLangSmithRunDetails = defineTool({
  name: "get_langsmith_run_details",
  description:
    "LangSmith: outline a run's whole trace, failing step first, with time, tokens, cost and loops. A step's id opens that step. Use it to see why a run failed or was slow.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    run_id: z.string().min(1).describe("Id or link."),
    include_children: z.boolean().default(true),
    full_content: z.boolean().default(false).describe("Its own and its children's content."),
    project_name: z.string().optional().describe("Where to look first."),
    offset: sharedInput.offset,
  },
  follows: {
    trace: ({ id, vendor }) =>
      vendor !== "langfuse" && mayBeTraceId(id) ? { run_id: id } : undefined,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithRunDetails> {
    const { environment, include_children, full_content: full, offset } = args;
    const options = { environment, project: args.project_name, recheck: offset === 0 };
    const resolved = await resolveRun(context, args.run_id, options);
    const { origin, trace, step } = resolved;
    const isOutline = step.id === trace.id && include_children && !full;
    const view = isOutline
      ? outlineTrace(trace, { offset, mask: context.mask })
      : {
          ...openStep(trace, step.id, { offset, mask: context.mask }),
          ...(!include_children && NO_CHILDREN),
        };
    const childIds = "step" in view ? view.children.map(({ id }) => id) : [];
    return {
      ...origin,
      reference_id: referenceTo(origin, step.id),
      hint: HINT,
      project: resolved.project.name,
      ...describeRun(resolved, { full, childIds, mask: context.mask }),
      ...view,
      timings: timingsOf(trace, view),
    };
  },

  render(details) {
    const links = linksOf(details);
    return [
      renderOrigin(details),
      "step" in details ? renderStep(details, links) : renderOutline(details, links),
      section("The children's content", renderChildren(details)),
      fields({ Project: code(details.project), Link: details.summary.link }),
      paragraph(`reference_id for search_run_content and get_run_field: ${details.reference_id}`),
    ];
  },

  omitFromResult: ["timings"],
  evidence: (details) => ({
    ...evidenceInTrace(details),
    mentions: [
      ...outlineClues(details),
      ...(details.summary.id === details.trace_id ? [] : [traceClue(details.trace_id)]),
    ],
  }),
});

function linksOf(details: LangSmithRunDetails): TraceLinks {
  return {
    fields: FIELD_NAMES,
    step: (id) => openRun(details, id, id === details.trace_id ? { full_content: true } : {}),
    page: (offset) => again({ offset }),
    field: (id, path) => readRunField(details, id, path),
  };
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
