import { unescape as unescapeQuery } from "node:querystring";
import {
  type Blocks,
  code,
  defineTool,
  type Failure,
  FaultlineError,
  failed,
  formatDuration,
  formatNumber,
  type MaskingCall,
  paragraph,
  partial,
  type ToolContext,
} from "@faultline-mcp/core";
import { answerIn, questionIn, renderTurns, type TraceTurn } from "@faultline-mcp/traces";
import {
  failedTraceClues,
  renderTurn,
  turnsInput,
  turnsText,
} from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { openRun, readRunField, referenceTo, renderOrigin, sharedInput } from "../backend.ts";
import type { LangSmithApi } from "../client/api.ts";
import type { Project } from "../client/projects.ts";
import { inThread } from "../client/query.ts";
import { FIELD_NAMES, type Run } from "../client/run.ts";
import { lastHours, readRuns } from "../runs/read.ts";
import { type LangSmithRunRow, readRunRows } from "../runs/rows.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithThread extends LangSmithOrigin {
  project: string;
  thread_id: string;
  turn_count: number;
  failed_turns: number[];
  /** The thread has turns before these, which are not counted. */
  older_turns_unread: boolean;
  turns: LangSmithTurn[];
  next_offset: number | null;
  usage_failure?: Failure;
}

const MOST_TURNS = 2000;

export const getLangSmithThread = defineTool({
  name: "get_langsmith_thread",
  description:
    "LangSmith: read a thread as a conversation, one turn for each trace. Use it to see what led to a bad answer.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    thread_id: z
      .string()
      .trim()
      .min(1)
      .describe("The runs' thread_id, session_id or conversation_id, or the thread's link."),
    project_name: sharedInput.project_name,
    ...turnsInput,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithThread> {
    const environment = context.service.environment(args.environment);
    const { api } = environment;
    const { threadId, projectId = args.project_name } = parseThread(args.thread_id);
    const project = await environment.project(context, projectId);
    const from = { range: lastHours(context, Number.POSITIVE_INFINITY), skip: 0 };
    const query = { projectIds: [project.id], isRoot: true, filter: inThread(threadId) };
    const all = await readRuns(context, api, query, { from, limit: MOST_TURNS });
    if (all.runs.length === 0) throw noThread(threadId, project.name);

    const roots = all.runs.toReversed();
    const end = args.offset + args.limit;
    const { turns, usageFailure } = await readTurns(context, api, {
      project,
      roots: roots.slice(args.offset, end),
      offset: args.offset,
    });
    return {
      ...environment.origin(project),
      project: project.name,
      thread_id: threadId,
      turn_count: roots.length,
      failed_turns: roots.flatMap(({ status }, index) => (status === "error" ? index + 1 : [])),
      older_turns_unread: all.next !== undefined,
      turns,
      next_offset: end < roots.length ? end : null,
      usage_failure: usageFailure,
    };
  },

  render: (thread, { offset }) => [
    renderOrigin(thread),
    paragraph(headline(thread)),
    thread.older_turns_unread && partial("Its older turns were not read, and are not counted."),
    thread.turns.length === 0 && paragraph(`Nothing at offset ${offset}.`),
    thread.usage_failure && failed("tokens and cost", thread.usage_failure),
    thread.turns.some(({ input, output }) => input?.shortened || output?.shortened) &&
      paragraph(
        "A turn shows what it added, and long text is shortened. get_run_field reads its inputs " +
          `or outputs whole, with the reference_id ${referenceTo(thread, "RUN")}.`,
      ),
    renderTurns(thread, (turn) => turnCard(turn, thread)),
  ],

  clues: ({ turns }) => failedTraceClues(turns, "langsmith"),
  found: ({ turns }) => turns,
});

function parseThread(given: string): { threadId: string; projectId?: string } {
  const [, projectId, inLink] = /^https?:.*\/projects\/p\/([^/]+)\/t\/([^/?#]+)/.exec(given) ?? [];
  return inLink ? { threadId: unescapeQuery(inLink), projectId } : { threadId: given };
}

function noThread(threadId: string, project: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `No root run of the last 400 days in project ${code(project)} has ${code(threadId)} as its ` +
      "thread_id, session_id or conversation_id. Check project_name, or read a run's metadata with get_run_field.",
  );
}

function headline({ thread_id, project, turn_count, failed_turns }: LangSmithThread): string {
  return `Thread ${code(thread_id)} in project ${code(project)} has ${turnsText(turn_count, failed_turns)}.`;
}

function turnCard(turn: LangSmithTurn, origin: LangSmithOrigin): Blocks {
  const { id, status, latency_seconds, total_tokens } = turn;
  const facts = [
    status !== "success" && (status === "error" ? "failed" : "unfinished"),
    turn.start_time,
    latency_seconds !== null && formatDuration(latency_seconds * 1000),
    total_tokens && `${formatNumber(total_tokens)} tokens`,
    `run ${id}`,
  ];
  return renderTurn(turn, facts, {
    fields: FIELD_NAMES,
    step: (runId) => openRun(origin, runId),
    field: (runId, path) => readRunField(origin, runId, path),
  });
}

export interface LangSmithTurn extends LangSmithRunRow, TraceTurn {}

/** Reads the content of some root runs, which follow `offset` earlier turns. */
async function readTurns(
  call: MaskingCall,
  api: LangSmithApi,
  { project, roots, offset }: { project: Project; roots: Run[]; offset: number },
): Promise<{ turns: LangSmithTurn[]; usageFailure?: Failure }> {
  if (roots.length === 0) return { turns: [] };
  const [{ rows, usageFailure }, content] = await Promise.all([
    readRunRows(call, api, project, roots),
    readContent(call, api, project, roots),
  ]);
  const turns = rows.map((row, index) => {
    const run = content.get(row.id);
    if (!run)
      throw new FaultlineError("upstream", `LangSmith listed run ${row.id}, then lacked it.`);
    const said = {
      input: questionIn(run.inputs, call),
      output: answerIn(run.outputs, call),
    };
    return { turn: offset + index + 1, ...row, ...said };
  });
  return { turns, usageFailure };
}

async function readContent(
  call: MaskingCall,
  api: LangSmithApi,
  project: Project,
  roots: Run[],
): Promise<Map<string, Run>> {
  const query = { projectIds: [project.id], ids: roots.map(({ id }) => id), content: true };
  const content = new Map<string, Run>();
  for await (const { runs } of api.runs.pages(call, query)) {
    for (const run of runs) content.set(run.id, run);
  }
  return content;
}
