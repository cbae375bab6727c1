import type { Mask } from "@faultline-mcp/core";
import {
  answerIn,
  buildTree,
  payloadText,
  questionIn,
  type Step,
  type StepNode,
  type StepPayload,
  type TraceScope,
} from "@faultline-mcp/traces";
import { messageCount, subtreeOf, sumTotals } from "@faultline-mcp/traces/internal";
import type { Run } from "../client/run.ts";
import type { LangSmithOrigin, LoadedRun } from "../service.ts";
import { type LangSmithTiming, type LangSmithUsage, timingFields, usageFigures } from "./rows.ts";

export interface ResolvedRun extends LoadedRun {
  origin: LangSmithOrigin;
  scope: TraceScope;
  linkTo(runId: string): string;
}

interface RunFacts extends LangSmithTiming, LangSmithUsage {
  id: string;
  name: string;
  status: Run["status"];
  run_type: string;
  error: boolean;
  error_message?: string;
}

export interface LangSmithRunSummary extends RunFacts {
  link: string;
  /** The distinct names of the tool steps at any depth. */
  tools_called: string[];
  message_count: number;
  user_query: string | null;
  response_preview: string | null;
  child_count: number;
}

/** A run with every field that LangSmith gave. */
export interface LangSmithFullRun extends RunFacts {
  [field: string]: unknown;
  inputs: unknown;
  outputs: unknown;
  /** Of the run that was asked for. Its children's are opened by id. */
  children?: LangSmithFullRun[];
  child_count: number;
}

const STATUSES = { ok: "success", error: "error", running: "pending" } as const;

export function describeRun(
  { trace, step, linkTo }: ResolvedRun,
  { full, childIds, mask }: { full: boolean; childIds: string[]; mask: Mask },
): { summary: LangSmithRunSummary; run?: LangSmithFullRun } {
  const tree = buildTree(trace);
  const { roots, byId } = tree;
  const node = byId.get(step.id);
  if (!node) throw new Error(`Step ${step.id} is not in its own trace`);
  const beneath = subtreeOf(node, tree).slice(1);
  const tools = beneath.flatMap((each) => (each.step.kind === "tool" ? each.step.name : []));
  const link = linkTo(step.id);
  const counted = withOrphans(node, roots);
  const summary = {
    ...runFacts(counted),
    link,
    tools_called: [...new Set(tools)],
    ...conversationPreview(step, mask),
    child_count: node.children.length,
  };
  if (!full) return { summary };
  const children = childIds.flatMap((id) => byId.get(id) ?? []).map(fullRun);
  return { summary, run: { ...fullRun(counted), link, children } };
}

/** Lets field paths reach times, tokens and links, which would be noise in a search or a diff. */
export function withRunFacts({ scope, linkTo }: ResolvedRun): TraceScope {
  const { roots, nodes } = buildTree(scope.trace);
  const steps = nodes.map((node) => ({
    ...node.step,
    details: {
      ...node.step.details,
      ...runFacts(withOrphans(node, roots)),
      link: linkTo(node.step.id),
    },
  }));
  return { ...scope, trace: { ...scope.trace, steps } };
}

/** A root's totals also count the steps whose parent never reached LangSmith. */
function withOrphans(node: StepNode, roots: StepNode[]): StepNode {
  if (node.step.parentId) return node;
  return { ...node, totals: sumTotals(roots.map(({ totals }) => totals)) };
}

function runFacts({ step, totals }: StepNode): RunFacts {
  return {
    id: step.id,
    name: step.name,
    status: STATUSES[step.status],
    run_type: step.kind,
    ...timingFields(step),
    ...usageFigures({
      inputTokens: totals.input_tokens,
      outputTokens: totals.output_tokens,
      totalTokens: totals.total_tokens,
      costUsd: totals.cost_usd ?? undefined,
    }),
    error: step.status === "error",
    error_message: step.error,
  };
}

function fullRun(node: StepNode): LangSmithFullRun {
  const { input = null, output = null, details } = node.step;
  const content = { inputs: input, outputs: output };
  return { ...runFacts(node), ...content, ...details, child_count: node.children.length };
}

function conversationPreview(
  { input, output }: Step,
  mask: Mask,
): Pick<LangSmithRunSummary, "message_count" | "user_query" | "response_preview"> {
  return {
    message_count: Math.max(messageCount(input), messageCount(output)),
    user_query: messageText(questionIn(input, { mask })),
    response_preview: messageText(answerIn(output, { mask })),
  };
}

/** A plain message without its speaker. */
function messageText(payload: StepPayload | undefined): string | null {
  if (!payload) return null;
  const text = payload.messages?.at(-1)?.content.find((part) => typeof part === "string");
  return text ?? payloadText(payload);
}
