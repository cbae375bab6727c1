// Output that stopped early or is empty, and runs that were stopped.

import { isRecord } from "@faultline-mcp/core/internal";
import type { ChatMessage } from "../payload/conversation.ts";
import { decodePayload, leavesOf } from "../payload/json.ts";
import { readToolResult } from "../payload/tool.ts";
import type { StepNode } from "../tree/build.ts";
import { errorHeadline, type StepFailure } from "../tree/failures.ts";
import type { Sighting } from "./sign.ts";
import { isAssistant, type ModelCall, messagesIn, type Transcript } from "./transcript.ts";

const REASON_KEY = /(?:^|\.)(?:(?:finish|stop|done)_?reasons?|reason)$/i;
const TOKEN_LIMIT = /^(?:length|max_(?:output_)?tokens|model_context_window_exceeded)$/i;
const FILTER =
  /^(?:content[_-]filter(?:ed)?|safety|refusal|recitation|blocklist|prohibited_content|guardrail_intervened)$/i;

export function stoppedOutputs({ models }: Transcript): Sighting[] {
  return models.flatMap(({ node, reply }): Sighting[] => {
    const { output, details } = node.step;
    const reason = leavesOf([decodePayload(output), details.metadata]).find(
      ({ key, text }) =>
        REASON_KEY.test(key) &&
        (TOKEN_LIMIT.test(text) || FILTER.test(text)) &&
        // Only OpenAI's `incomplete_details` has a bare `reason`. Elsewhere it is a tool's argument.
        (key !== "reason" || isIncomplete(output)),
    );
    if (!reason) return [];
    const sign = TOKEN_LIMIT.test(reason.text) ? "cut_off" : "content_filter";
    const said = textOf(reply.at(-1));
    return [{ sign, node, evidence: `${reason.key}: ${reason.text}${said && `, after: ${said}`}` }];
  });
}

function isIncomplete(output: unknown): boolean {
  const reply = readToolResult(output)?.value;
  return isRecord(reply) && isRecord(reply.incomplete_details);
}

export function emptyRetrievals({ steps }: Transcript): Sighting[] {
  return steps.flatMap((node): Sighting[] => {
    const { kind, status, input, output } = node.step;
    if (kind !== "retriever" || status !== "ok") return [];
    const found = readToolResult(output)?.value;
    const lists = (isRecord(found) ? Object.values(found) : [found]).filter(Array.isArray);
    const isEmpty = lists.length > 0 && lists.every((list) => list.flat().length === 0);
    return isEmpty ? [{ sign: "empty_retrieval", node, evidence: input ?? found }] : [];
  });
}

const STEP_LIMIT =
  /\b(?:recursion|iteration|step|turn|call)s? limits? (?:of \d{1,9} )?(?:was )?(?:reached|exceeded)|\b(?:reached|exceeded|hit|stopped due to) (?:the |its )?(?:max(?:imum)?[ _](?:number of )?(?:iterations|steps|turns)|(?:recursion|iteration|step|turn) limit)|\bmax(?:imum)?[ _]?(?:iterations|steps|turns) ?(?:\(\d{1,9}\) )?(?:reached|exceeded)|\bneed more steps to process/i;
/** A longer answer that has such words is about limits, and is not a framework's notice. */
const LONGEST_NOTICE = 160;

export function stepLimitErrors(failures: readonly StepFailure[]): Sighting[] {
  return failures.flatMap(({ node }): Sighting[] => {
    const evidence = errorHeadline(node.step.error);
    return STEP_LIMIT.test(evidence) ? [{ sign: "step_limit", node, evidence }] : [];
  });
}

/** How a run ended whose root finished without an error or a pause. */
export function badEnding(root: StepNode, { models, uses }: Transcript): Sighting[] {
  const last = models.at(-1);
  if (!last && uses.length === 0) return [];
  const answer = finalAnswer(root, last);
  if (answer && answer.length <= LONGEST_NOTICE && STEP_LIMIT.test(answer)) {
    return [{ sign: "step_limit", node: root, evidence: answer }];
  }
  if (answer === "") {
    const node = last?.reply.every(isBlank) ? last.node : root;
    return [{ sign: "empty_answer", node, evidence: "" }];
  }
  // A tool that never has a step may be run by the caller, or be a form for the answer.
  const ran = new Set(uses.flatMap(({ hasStep, name }) => (hasStep ? name : [])));
  const left = uses.find(
    (use) =>
      use.askedBy === last &&
      !use.hasStep &&
      !use.result &&
      ran.has(use.name) &&
      isRecord(use.arguments),
  );
  if (!left) return [];
  const detail = "probably, since the run ended before this call was made";
  return [
    { sign: "step_limit", node: left.node, tool: left.name, evidence: left.arguments, detail },
  ];
}

/** Nothing when the run's result is not an answer in words. */
function finalAnswer({ step }: StepNode, last: ModelCall | undefined): string | undefined {
  const result = readToolResult(step.output)?.value;
  const text = isRecord(result) ? (result.output ?? result.answer) : result;
  if (typeof text === "string") return text.trim();
  const message = result === undefined ? last?.reply.at(-1) : messagesIn(step.output).at(-1);
  if (!message || !isAssistant(message)) return undefined;
  return isBlank(message) ? "" : textOf(message) || undefined;
}

function isBlank({ content, tool_calls }: ChatMessage): boolean {
  return (
    tool_calls.length === 0 && content.every((part) => typeof part === "string" && !part.trim())
  );
}

function textOf(message: ChatMessage | undefined): string {
  return (message?.content ?? [])
    .filter((part) => typeof part === "string")
    .join(" ")
    .trim();
}
