import {
  type ArgumentsOf,
  attempt,
  type Blocks,
  code,
  defineTool,
  type Failure,
  FaultlineError,
  failed,
  formatDuration,
  formatTime,
  freeNameInput,
  type Mask,
  paragraph,
  type TimeRange,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import {
  answerIn,
  buildTree,
  findFailures,
  questionIn,
  type StepTotals,
  type TraceTurn,
} from "@faultline-mcp/traces";
import {
  type ConversationPage,
  type ConversationRead,
  conversationTool,
  ownTotals,
  renderTurn,
  sumTotals,
  totalsText,
  turnsInput,
  turnsText,
} from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { backend } from "../backend.ts";
import type { WholeTrace } from "../client/model.ts";
import { parseSession } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { FIELD_NAMES, toSteps } from "../traces/loader.ts";
import { requestedRange } from "../window.ts";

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

export interface LangfuseSessionTurns {
  sessionId: string;
  /** Earlier turns were not read. */
  from?: string;
  /** Over all counted turns, not only this page's. */
  totals: StepTotals;
  turns: LangfuseTurn[];
  content_failure?: Failure;
}

/** A turn has failed when it has an ERROR observation at any depth. */
export type LangfuseSession = LangfuseSessionTurns & ConversationPage;

const input = {
  sessionId: freeNameInput.min(1).describe("Id or link."),
  from: z.string().optional().describe("Only turns since: ISO time, or like 24h."),
  ...turnsInput,
};

export const getLangfuseSession = defineTool({
  name: "get_langfuse_session",
  description:
    "Langfuse: read a session as a conversation, one turn for each trace, with errors and cost. Use it to see what led to a bad answer.",
  input,

  ...conversationTool(backend, {
    read: readSession,
    describe: ({ sessionId, from, turn_count, failed_turns, totals, content_failure }) => ({
      headline: `Session ${code(sessionId)} has ${turnsText(turn_count, failed_turns, "had errors")}${since(from)}. In all: ${totalsText(totals)}.`,
      unread: content_failure && failed("what was said", content_failure),
      whereAllIs: "Its trace has all of it.",
    }),
    renderTurn: turnCard,
  }),
});

async function readSession(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<Langfuse>,
): Promise<ConversationRead<LangfuseTurn, LangfuseSessionTurns>> {
  const { api } = context.service;
  const sessionId = parseSession(args.sessionId);
  const window = args.from === undefined ? undefined : requestedRange(context, args);
  const from = window && formatTime(window.start);
  const ids = await traceIdsOf(sessionId, window, context);
  const latest = [...ids].slice(0, MOST_TURNS).reverse();
  const all = (await api.wholeTraces(context, latest)).map(toTurn);
  if (all.length === 0) {
    throw new FaultlineError(
      "not_found",
      `Langfuse (${api.host}) has no trace with the session ${code(sessionId)} in this project${since(from)}. ` +
        "get_trace_detail shows a trace's session.",
    );
  }
  return {
    all,
    hasOlder: ids.size > MOST_TURNS,
    hasFailed: ({ totals }) => totals.failed > 0,
    async readContent(page) {
      const pageIds = page.map(({ id }) => id);
      const content = await attempt(() => api.wholeTraces(context, pageIds, "all"));
      const turns = page.map((turn) => {
        const whole = content.ok && content.value.find(({ trace }) => trace.id === turn.id);
        return { ...turn, ...(whole && questionAndAnswer(whole, context.mask)) };
      });
      const totals = sumTotals(all.map((turn) => turn.totals));
      return {
        sessionId,
        from,
        totals,
        turns,
        content_failure: content.ok ? undefined : content.failure,
      };
    },
  };
}

/** Newest first, and more than `MOST_TURNS` if there are more. */
async function traceIdsOf(
  sessionId: string,
  window: TimeRange | undefined,
  context: ToolContext<Langfuse>,
): Promise<Set<string>> {
  const ids = new Set<string>();
  try {
    for await (const { traces } of context.service.api.traces(context, { sessionId, window })) {
      for (const { id } of traces) ids.add(id);
      if (ids.size > MOST_TURNS) break;
    }
    return ids;
  } catch (error) {
    if (!isErrorOfKind(error, "timeout")) throw error;
    const scope = window
      ? "a later time"
      : "a time such as 7d, since all history is searched without it";
    throw new FaultlineError(
      "timeout",
      `${error.message} To narrow the search, set \`from\` to ${scope}.`,
    );
  }
}

function since(from: string | undefined): string {
  return from ? ` since ${from}` : "";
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
    return backend.fieldCall({ traceId, observationId }, observationId ? path : own);
  };
  const openTrace = (): ToolCall => ({ tool: "get_trace_detail", arguments: { traceId } });
  const borrowed = [input_from && "input", output_from && "output"].filter(Boolean).join(" or ");
  return [
    renderTurn(turn, facts, { fields: FIELD_NAMES, step: openTrace, field }),
    borrowed && paragraph(`The trace has no ${borrowed} of its own, so a step's is shown.`),
  ];
}

function toTurn({ trace, observations }: WholeTrace, index: number): LangfuseTurn {
  const steps = toSteps(observations);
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
  const roots = observations.filter(({ isRoot }) => isRoot);
  const asked = [...roots, ...speakers].find(({ input }) => input !== undefined);
  const answered = [...speakers, ...roots].findLast(({ output }) => output !== undefined);
  return {
    input: questionIn(trace.input ?? asked?.input, { mask }),
    output: answerIn(trace.output ?? answered?.output, { mask }),
    input_from: trace.input === undefined ? asked?.id : undefined,
    output_from: trace.output === undefined ? answered?.id : undefined,
  };
}
