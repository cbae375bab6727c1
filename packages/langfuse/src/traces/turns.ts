import type { Call, Mask } from "@faultline-mcp/core";
import {
  answerIn,
  buildTree,
  findFailures,
  questionIn,
  type StepTotals,
  type TraceTurn,
} from "@faultline-mcp/traces";
import { sumTotals, totalsOf } from "@faultline-mcp/traces/internal";
import type { LangfuseApi, WholeTrace } from "../api/index.ts";
import { toStep } from "./steps.ts";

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
export async function readSession(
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

export function toTurn({ trace, observations }: WholeTrace, index: number): LangfuseTurn {
  const steps = observations.map(toStep);
  const totals = sumTotals(steps.map(totalsOf));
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
export function exchangeOf({ trace, observations }: WholeTrace, mask: Mask): Exchange {
  const speakers = observations.filter(({ type }) => type === "GENERATION");
  const roots = observations.filter(({ parentId }) => !parentId);
  const asked = [...roots, ...speakers].find(({ input }) => input !== undefined);
  const answered = [...speakers, ...roots].findLast(({ output }) => output !== undefined);
  return {
    input: questionIn(trace.input ?? asked?.input, mask),
    output: answerIn(trace.output ?? answered?.output, mask),
    input_from: trace.input === undefined ? asked?.id : undefined,
    output_from: trace.output === undefined ? answered?.id : undefined,
  };
}
