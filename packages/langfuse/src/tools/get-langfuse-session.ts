import {
  attempt,
  type Blocks,
  type Call,
  code,
  defineTool,
  type Failure,
  FaultlineError,
  failed,
  formatDuration,
  type Mask,
  paragraph,
  partial,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  answerIn,
  buildTree,
  findFailures,
  questionIn,
  renderTurns,
  type StepTotals,
  type TraceTurn,
} from "@faultline-mcp/traces";
import {
  failedTraceClues,
  ownTotals,
  renderTurn,
  sumTotals,
  totalsText,
  turnsInput,
  turnsText,
} from "@faultline-mcp/traces/internal";
import { openTrace, readTraceField } from "../backend.ts";
import type { LangfuseApi } from "../client/api.ts";
import type { WholeTrace } from "../client/model.ts";
import { parseSession, referenceInput } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { FIELD_NAMES, toStep } from "../traces/steps.ts";

export interface LangfuseSession {
  sessionId: string;
  turn_count: number;
  /** The turns with an ERROR observation at any depth. */
  failed_turns: number[];
  /** Over all counted turns, not only this page's. */
  totals: StepTotals;
  /** The session has turns before these, which are not counted. */
  older_turns_unread: boolean;
  turns: LangfuseTurn[];
  next_offset: number | null;
  content_failure?: Failure;
}

export const getLangfuseSession = defineTool({
  name: "get_langfuse_session",
  description:
    "Langfuse: read a session as a conversation, one turn for each trace, with errors and cost. Use it to see what led to a bad answer.",
  effect: "read",
  input: { sessionId: referenceInput, ...turnsInput },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseSession> {
    const { api } = context.service;
    const sessionId = parseSession(args.sessionId);
    const { traces, hasOlder } = await readSession(context, api, sessionId);
    if (traces.length === 0) throw noSession(sessionId, api.host);

    const all = traces.map(toTurn);
    const end = args.offset + args.limit;
    const page = all.slice(args.offset, end);
    const ids = page.map(({ id }) => id);
    const content = await attempt(() => api.wholeTraces(context, ids, "all"));
    const said = new Map(
      (content.ok ? content.value : []).map((whole) => [
        whole.trace.id,
        questionAndAnswer(whole, context.mask),
      ]),
    );
    return {
      sessionId,
      turn_count: all.length,
      failed_turns: all.flatMap(({ turn, totals }) => (totals.failed > 0 ? turn : [])),
      totals: sumTotals(all.map(({ totals }) => totals)),
      older_turns_unread: hasOlder,
      turns: page.map((turn) => ({ ...turn, ...said.get(turn.id) })),
      next_offset: end < all.length ? end : null,
      content_failure: content.ok ? undefined : content.failure,
    };
  },

  render: (session, { offset }) => [
    paragraph(headline(session)),
    session.older_turns_unread && partial("Its older turns were not read, and are not counted."),
    session.turns.length === 0 && paragraph(`Nothing at offset ${offset}.`),
    session.content_failure && failed("what was said", session.content_failure),
    session.turns.some(({ input, output }) => input?.shortened || output?.shortened) &&
      paragraph("A turn shows what it added, and long text is shortened. Its trace has all of it."),
    renderTurns(session, turnCard),
  ],

  clues: ({ turns }) => failedTraceClues(turns, "langfuse"),
  found: ({ turns }) => turns,
});

function noSession(sessionId: string, host: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `Langfuse (${host}) has no trace with the session ${code(sessionId)} in this project. ` +
      "get_trace_detail shows a trace's session.",
  );
}

function headline({ sessionId, turn_count, failed_turns, totals }: LangfuseSession): string {
  const turns = turnsText(turn_count, failed_turns, "had errors");
  return `Session ${code(sessionId)} has ${turns}. In all: ${totalsText(totals)}.`;
}

function turnCard(turn: LangfuseTurn): Blocks {
  const { id: traceId, duration_ms, input_from, output_from } = turn;
  const facts = [
    turn.timestamp,
    duration_ms !== undefined && formatDuration(duration_ms),
    totalsText(turn.totals),
    `trace ${traceId}`,
  ];
  const field = (_id: string, path: string): ToolCall => {
    const [observationId, own] =
      path === FIELD_NAMES.input ? [input_from, "traceInput"] : [output_from, "traceOutput"];
    return readTraceField({ traceId, observationId }, observationId ? path : own);
  };
  const borrowed = [input_from && "input", output_from && "output"].filter(Boolean).join(" or ");
  return [
    renderTurn(turn, facts, { fields: FIELD_NAMES, step: openTrace, field }),
    borrowed && paragraph(`The trace has no ${borrowed} of its own, so a step's is shown.`),
  ];
}

/** `id` is its trace's. */
export interface LangfuseTurn extends TraceTurn {
  name?: string;
  timestamp: string;
  duration_ms?: number;
  totals: StepTotals;
  /** Set where the trace has no input or output, so that a step's is shown: that step's id. */
  input_from?: string;
  output_from?: string;
}

type Exchange = Pick<LangfuseTurn, "input" | "output" | "input_from" | "output_from">;

const MOST_TURNS = 500;

/** A session's latest traces without their content, the earliest first. */
async function readSession(
  call: Call,
  api: LangfuseApi,
  sessionId: string,
): Promise<{ traces: WholeTrace[]; hasOlder: boolean }> {
  const ids = new Set<string>();
  for await (const { traces } of api.traces(call, { sessionId })) {
    for (const { id } of traces) ids.add(id);
    if (ids.size > MOST_TURNS) break;
  }
  const latest = [...ids].slice(0, MOST_TURNS).reverse();
  return { traces: await api.wholeTraces(call, latest), hasOlder: ids.size > MOST_TURNS };
}

function toTurn({ trace, observations }: WholeTrace, index: number): LangfuseTurn {
  const steps = observations.map(toStep);
  const totals = sumTotals(steps.map(ownTotals));
  const [failure] = findFailures(buildTree({ steps }));
  const start = observations[0]?.start;
  const end = steps.reduce((latest, step) => Math.max(latest, step.end ?? 0), 0);
  return {
    turn: index + 1,
    id: trace.id,
    name: trace.name,
    timestamp: new Date(trace.timestamp).toISOString(),
    duration_ms: start === undefined || totals.running > 0 || end < start ? undefined : end - start,
    totals,
    error_message: failure && (failure.node.step.error ?? "(no message)"),
  };
}

/** Some SDKs leave the trace and its root empty. Its model calls then tell what was said. */
function questionAndAnswer({ trace, observations }: WholeTrace, mask: Mask): Exchange {
  const speakers = observations.filter(({ type }) => type === "GENERATION");
  const roots = observations.filter(({ parentId }) => !parentId);
  const asked = [...roots, ...speakers].find(({ input }) => input !== undefined);
  const answered = [...speakers, ...roots].findLast(({ output }) => output !== undefined);
  return {
    input: questionIn(trace.input ?? asked?.input, { mask }),
    output: answerIn(trace.output ?? answered?.output, { mask }),
    input_from: trace.input === undefined ? asked?.id : undefined,
    output_from: trace.output === undefined ? answered?.id : undefined,
  };
}
