import {
  again,
  type Blocks,
  countOf,
  defineTool,
  type Failure,
  failed,
  formatDuration,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { limitArgument, toIsoRange } from "@faultline-mcp/core/internal";
import { errorLine, failedTraceClues } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { openRun, renderOrigin, sharedInput } from "../backend.ts";
import { RUN_TYPES } from "../client/query.ts";
import {
  advance,
  describeWindow,
  firstPosition,
  type LangSmithWindow,
  readRuns,
  runsCursor,
} from "../runs/read.ts";
import { type LangSmithRunRow, readRunRows } from "../runs/rows.ts";
import type { LangSmith } from "../service.ts";

export interface LangSmithRunList extends LangSmithWindow {
  /** How many are on this page. */
  count: number;
  filters: { run_type: string | null; is_root: boolean; error_only: boolean; hours_back: number };
  runs: LangSmithRunRow[];
  /** The cursors of this page and of the next. */
  cursor: string;
  next_cursor: string | null;
  runs_failure?: Failure;
  usage_failure?: Failure;
}

export const listLangSmithRuns = defineTool({
  name: "list_langsmith_runs",
  description:
    "LangSmith: list a project's runs, newest first, with errors, time, tokens and cost. Use it to find one.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    project_name: sharedInput.project_name,
    run_type: z.enum(RUN_TYPES).optional(),
    is_root: z.boolean().default(true).describe("False lists the steps inside traces."),
    error_only: z.boolean().default(false),
    hours_back: sharedInput.hours_back,
    limit: limitArgument({ byDefault: 100, max: 10_000 }),
    cursor: sharedInput.cursor,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithRunList> {
    const { run_type, is_root, error_only, hours_back, limit } = args;
    const environment = context.service.environment(args.environment);
    const from = firstPosition(context, args);
    const project = await environment.project(context, args.project_name);
    const query = {
      projectIds: [project.id],
      runType: run_type,
      isRoot: is_root,
      hasError: error_only || undefined,
    };
    const read = await readRuns(context, environment.api, query, { from, limit });
    const { rows, usageFailure } = await readRunRows(context, environment.api, project, read.runs);
    return {
      ...environment.origin(project),
      project: project.name,
      count: rows.length,
      filters: { run_type: run_type ?? null, is_root, error_only, hours_back },
      range: toIsoRange(from.range),
      runs: rows,
      cursor: runsCursor.encode(read.first),
      next_cursor: read.next ? runsCursor.encode(read.next) : null,
      runs_failure: read.failure,
      usage_failure: usageFailure,
    };
  },

  render: (list, { cursor }) => [
    renderOrigin(list),
    paragraph(headline(list, cursor !== undefined)),
    list.runs_failure && failed("the older runs", list.runs_failure),
    list.usage_failure && failed("tokens and cost", list.usage_failure),
    renderRuns(list),
  ],

  clues: ({ runs }) => failedTraceClues(runs, "langsmith"),
  found: ({ runs }) => runs,
});

function headline(list: LangSmithRunList, isContinued: boolean): string {
  const { run_type, is_root, error_only } = list.filters;
  const noun = [error_only && "failed", is_root ? "root" : "child", run_type, "run"]
    .filter(Boolean)
    .join(" ");
  const where = describeWindow(list);
  if (list.count > 0) {
    const isPage = isContinued || list.next_cursor !== null;
    return `${isPage ? `A page of ${noun}s` : countOf(list.count, noun)} ${where}.`;
  }
  const hint = is_root && (run_type || error_only) ? " is_root false looks inside the traces." : "";
  return `No ${isContinued ? "more " : ""}${noun}s ${where}.${hint}`;
}

function renderRuns(list: LangSmithRunList): Blocks {
  return table(list.runs, {
    noun: "runs",
    fenced: true,
    columns: {
      Id: ({ id }) => id,
      Name: ({ name }) => name,
      Type: ({ run_type }) => run_type,
      Status: ({ status }) => status,
      Started: ({ start_time }) => start_time?.replace(/\.\d+/, ""),
      Took: ({ latency_seconds: took }) => (took === null ? null : formatDuration(took * 1000)),
      Tokens: ({ total_tokens }) => total_tokens,
      USD: ({ total_cost: cost }) => cost && Number(cost.toPrecision(3)),
      Error: ({ error_message }) => error_message && errorLine(error_message),
    },
    whole: ({ id }) => openRun(list, id),
    resume: (_run, index) => again({ cursor: advance(list.cursor, index) }),
    more: list.next_cursor && again({ cursor: list.next_cursor }),
  });
}
