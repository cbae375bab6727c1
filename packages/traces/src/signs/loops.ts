// Calls that a run made again and again, with the same input or with the same question reworded.

import { formatNumber } from "@faultline-mcp/core";
import { type Group, groupBy } from "@faultline-mcp/core/internal";
import { leavesOf } from "../payload/json.ts";
import { fingerprint, readToolResult, toolArguments } from "../payload/tool.ts";
import type { StepNode, TraceTree } from "../tree/build.ts";
import { startsAfter } from "../tree/failures.ts";
import type { Sighting } from "./sign.ts";
import type { ToolUse, Transcript } from "./transcript.ts";

const CALL_KINDS = new Set(["tool", "retriever", "llm"]);
const FEWEST_REPEATS = 3;

export interface Loop {
  calls: Group<StepNode>;
  failed: number;
  sameOutput: boolean;
}

/** Calls repeated with the same input, one after another, under whatever parents. Longest first. */
export function findLoops({ nodes }: TraceTree): Loop[] {
  const calls = nodes.filter(({ step }) => CALL_KINDS.has(step.kind) && (step.input ?? "") !== "");
  return groupBy(calls, ({ step }) => `${step.kind} ${step.name}`)
    .filter(isRepeated)
    .flatMap((named) => groupBy(named, ({ step }) => fingerprint(toolArguments(step.input))))
    .map(inSequence)
    .filter(isRepeated)
    .sort((a, b) => b.length - a.length)
    .map(toLoop);
}

function isRepeated(calls: readonly unknown[]): boolean {
  return calls.length >= FEWEST_REPEATS;
}

/** Calls made side by side are a batch, and one inside another is the same call traced twice. */
function inSequence([first, ...others]: Group<StepNode>): Group<StepNode> {
  const sequence: Group<StepNode> = [first];
  for (const call of others) {
    if (startsAfter(call, sequence.at(-1) ?? first)) sequence.push(call);
  }
  return sequence;
}

function toLoop(calls: Group<StepNode>): Loop {
  const outputs = new Set(calls.map(({ step }) => fingerprint(readToolResult(step.output)?.value)));
  return {
    calls,
    failed: calls.filter(({ step }) => step.status === "error").length,
    sameOutput: outputs.size === 1 && (calls[0].step.output ?? null) !== null,
  };
}

/** A call whose answer changes is polling, and one made once for each of a user's questions is no loop. */
export function loopSigns(loops: readonly Loop[], { uses }: Transcript): Sighting[] {
  const turnOf = new Map(
    uses.flatMap((use) => (use.hasStep ? [[use.node, use.turn] as const] : [])),
  );
  return loops
    .filter(
      ({ calls, sameOutput }) =>
        sameOutput &&
        calls[0].parent?.step.kind !== "tool" &&
        groupBy(calls, (call) => turnOf.get(call)).some(isRepeated),
    )
    .map(({ calls: [node], calls }) => ({
      sign: "loop",
      node,
      evidence: toolArguments(node.step.input),
      detail: `ran ${formatNumber(calls.length)} times with the same input and output`,
    }));
}

/** A longer text is content, such as a note or a file, and not a question. */
const LONGEST_QUERY = 300;
/** Each query is compared with this many before it. */
const LOOK_BACK = 8;

interface Query {
  use: ToolUse;
  text: string;
  words: Set<string>;
  /** The arguments that are not prose, and the numbers in those that are. */
  subject: string;
  answer?: string;
}

/** Within one turn, a tool was asked about one subject in other words, each time after its last answer. */
export function rewordedLoops({ uses }: Transcript): Sighting[] {
  const queries = uses.flatMap((use) => toQuery(use) ?? []);
  return groupBy(queries, ({ use, subject }) => `${use.turn} ${use.name} ${subject}`).flatMap(
    (group): Sighting[] => {
      const rounds = groupBy(group, ({ use }) => use.askedBy ?? use).map(([first]) => first);
      const distinct = groupBy(rounds, ({ text }) => text).map(([first]) => first);
      const repeats = distinct.filter((query, index) =>
        distinct
          .slice(Math.max(index - LOOK_BACK, 0), index)
          .some((earlier) => rewords(query, earlier)),
      );
      if (repeats.length + 1 < FEWEST_REPEATS) return [];
      const [{ use }] = group;
      const evidence = distinct.slice(0, LOOK_BACK).map(({ text }) => text);
      const detail = `${formatNumber(group.length)} calls`;
      return [{ sign: "reworded_loop", node: use.node, tool: use.name, evidence, detail }];
    },
  );
}

function toQuery(use: ToolUse): Query | undefined {
  const leaves = leavesOf(use.arguments);
  const isProse = ({ text }: { text: string }): boolean => /\p{L} \p{L}/u.test(text);
  const text = leaves
    .filter(isProse)
    .map((leaf) => leaf.text)
    .join(" ");
  // A tool that answers nothing takes notes, and is not being asked.
  if (!text || text.length > LONGEST_QUERY || use.result?.value === "") return undefined;
  const numbers = new Set(text.match(/\d+/g)?.sort());
  return {
    use,
    text,
    words: new Set(text.toLowerCase().match(/[\p{L}\d]{3,}/gu)),
    subject: fingerprint([leaves.filter((leaf) => !isProse(leaf)), [...numbers]]),
    answer: use.result && fingerprint(use.result.value),
  };
}

/** Most words are the same, or some are and the answer is. */
function rewords(query: Query, earlier: Query): boolean {
  if (!startsAfter(query.use.node, earlier.use.node)) return false;
  const shared = [...query.words].filter((word) => earlier.words.has(word)).length;
  const isSameAnswer = query.answer !== undefined && query.answer === earlier.answer;
  return isSameAnswer
    ? shared > 0
    : shared / (query.words.size + earlier.words.size - shared) > 0.6;
}
