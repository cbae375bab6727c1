import { unescape as unescapeQuery } from "node:querystring";
import {
  type ArgumentsOf,
  type Blocks,
  code,
  defineTool,
  type Failure,
  FaultlineError,
  failed,
  formatDuration,
  formatNumber,
  freeNameInput,
  type MaskingCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { answerIn, questionIn, type TraceTurn } from "@faultline-mcp/traces";
import {
  type ConversationPage,
  type ConversationRead,
  conversationTool,
  renderTurn,
  traceLinks,
  turnsInput,
  turnsText,
} from "@faultline-mcp/traces/internal";
import { backend, referenceTo, sharedInput } from "../backend.ts";
import type { LangSmithApi } from "../client/api.ts";
import type { Project } from "../client/projects.ts";
import { inThread } from "../client/query.ts";
import type { Run } from "../client/run.ts";
import { lastHours, readRuns } from "../runs/read.ts";
import { type LangSmithRunRow, readRunRows } from "../runs/rows.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithTurn extends LangSmithRunRow, TraceTurn {}

export interface LangSmithThreadTurns extends LangSmithOrigin {
  project: string;
  thread_id: string;
  turns: LangSmithTurn[];
  usage_failure?: Failure;
}

export type LangSmithThread = LangSmithThreadTurns & ConversationPage;

const MOST_TURNS = 2000;

const input = {
  environment: sharedInput.environment,
  thread_id: freeNameInput
    .min(1)
    .describe("The runs' thread_id, session_id or conversation_id, or the thread's link."),
  project_name: sharedInput.project_name,
  ...turnsInput,
};

export const getLangSmithThread = defineTool({
  name: "get_langsmith_thread",
  description:
    "LangSmith: read a thread as a conversation, one turn for each trace. Use it to see what led to a bad answer.",
  input,

  ...conversationTool(backend, {
    read: readThread,
    describe: (thread) => ({
      headline: `Thread ${code(thread.thread_id)} in project ${code(thread.project)} has ${turnsText(thread.turn_count, thread.failed_turns)}.`,
      unread: thread.usage_failure && failed("tokens and cost", thread.usage_failure),
      whereAllIs: `get_run_field reads its inputs or outputs whole, with the reference_id ${referenceTo(thread, "RUN")}.`,
    }),
    renderTurn: turnCard,
  }),
});

async function readThread(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<LangSmith>,
): Promise<ConversationRead<Run, LangSmithThreadTurns>> {
  const environment = context.service.environment(args.environment);
  const { api } = environment;
  const { threadId, projectId = args.project_name } = parseThread(args.thread_id);
  const project = await environment.project(context, projectId);
  const from = { range: lastHours(context, Number.POSITIVE_INFINITY), skip: 0 };
  const query = { projectIds: [project.id], isRoot: true, filter: inThread(threadId) };
  const { runs, next } = await readRuns(context, api, query, { from, limit: MOST_TURNS });
  if (runs.length === 0) throw noThread(threadId, project.name);
  return {
    all: runs.toReversed(),
    hasOlder: next !== undefined,
    hasFailed: ({ status }) => status === "error",
    readContent: async (roots) => ({
      ...environment.origin(project),
      project: project.name,
      thread_id: threadId,
      ...(await readTurns(context, api, { project, roots, offset: args.offset })),
    }),
  };
}

/** Reads the content of some root runs, which follow `offset` earlier turns. */
async function readTurns(
  call: MaskingCall,
  api: LangSmithApi,
  { project, roots, offset }: { project: Project; roots: Run[]; offset: number },
): Promise<Pick<LangSmithThreadTurns, "turns" | "usage_failure">> {
  if (roots.length === 0) return { turns: [] };
  const query = { projectIds: [project.id], ids: roots.map(({ id }) => id), content: true };
  const [{ rows, usageFailure }, content] = await Promise.all([
    readRunRows(call, api, project, roots),
    api.runs.all(call, query),
  ]);
  const turns = rows.map((row, index) => {
    const run = content.find(({ id }) => id === row.id);
    if (!run)
      throw new FaultlineError("upstream", `LangSmith listed run ${row.id}, then lacked it.`);
    const said = { input: questionIn(run.inputs, call), output: answerIn(run.outputs, call) };
    return { turn: offset + index + 1, ...row, ...said };
  });
  return { turns, usage_failure: usageFailure };
}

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

function turnCard(turn: LangSmithTurn, origin: LangSmithOrigin): Blocks {
  const { id, status, latency_seconds, total_tokens } = turn;
  const facts = [
    status !== "success" && (status === "error" ? "failed" : "unfinished"),
    turn.start_time,
    latency_seconds !== null && formatDuration(latency_seconds * 1000),
    total_tokens && `${formatNumber(total_tokens)} tokens`,
    `run ${id}`,
  ];
  return renderTurn(turn, facts, traceLinks(backend, origin, id));
}
