import type { CallOptions } from "../call/deadline.ts";
import { describeKind, type Failure } from "../errors.ts";
import { flatten } from "../output/blocks.ts";
import { Continuations, cutMiddle, shrinkToFit } from "../output/budget.ts";
import { fitJson } from "../output/fit-json.ts";
import { fitText } from "../output/fit-text.ts";
import { finishMasks } from "../redact/marker.ts";
import type { Toolbox } from "../server/toolbox.ts";
import { DEFAULT_OUTPUT_CHARS } from "../settings/common.ts";
import { countOf } from "../text/format.ts";
import type { ToolImage } from "../tool/tool.ts";
import { type Execution, executeThen, redactedError, resultOf } from "./execute.ts";
import { nextSteps, withoutStackTrace } from "./next-steps.ts";

/** In a small budget, next steps would crowd out the one item and its continuation. */
const KEPT_FOR_RESULT = 1000;

/** What a client or a shell gets back. */
export interface Reply {
  text: string;
  images: ToolImage[];
  isError: boolean;
  /** What the text was made from, masked and uncut. */
  data?: object;
  /** How many distinct values are masked in the text. */
  masked?: number;
}

/** The whole pipeline. It throws only when the caller has cancelled. */
export async function respond(
  toolbox: Toolbox,
  name: string,
  input: unknown,
  options: CallOptions = {},
): Promise<Reply> {
  try {
    return await executeThen(toolbox, name, input, options, (execution) => {
      const { tool, data } = execution;
      const images = tool.images?.(data) ?? [];
      return { ...present(toolbox, execution), images, isError: false, data };
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    return {
      text: presentFailure(toolbox, redactedError(toolbox, error)),
      images: [],
      isError: true,
    };
  }
}

function present(toolbox: Toolbox, execution: Execution): { text: string; masked: number } {
  const { tool, countable: data, clues } = execution;
  const { output, maxOutputChars } = toolbox.settings;
  const isCapped = output !== "json" && maxOutputChars <= DEFAULT_OUTPUT_CHARS;
  const budget = Math.min(maxOutputChars, (isCapped && tool.maxTextChars) || Infinity);
  // Results echo their arguments, and a caller may have put a configured secret in one.
  const redactor = toolbox.redactor({ ownText: true });
  const args = redactor.data(execution.args);
  const blocks = flatten(tool.render(data, args.parsed));
  const current = { tool: tool.name, arguments: args.given };
  const calls = new Continuations(current, (name) => toolbox.tools.has(name), budget);
  if (output === "json") {
    const result = resultOf({ ...execution, data, clues: clues.map(withoutStackTrace) });
    const { data: text, masked } = finishMasks(fitJson(result, blocks, budget, calls));
    if (masked === execution.masked) return { text, masked };
    const recounted = { ...JSON.parse(text), masked_values: masked || undefined };
    return { text: JSON.stringify(recounted), masked };
  }
  const evidence = { ...execution.evidence, calls: redactor.data(execution.evidence.calls) };
  const steps = nextSteps(
    toolbox,
    { ...execution, args, evidence },
    Math.min(budget / 4, budget - KEPT_FOR_RESULT),
  );
  // No more can be shown than the data has, so this leaves room for the true count.
  const room = budget - footerOf(execution.masked, steps).length;
  const { data: text, masked } = finishMasks(fitText(blocks, room, calls));
  return { text: text + footerOf(masked, steps), masked };
}

function footerOf(masked: number, steps: string): string {
  return [masked > 0 ? `Masked ${countOf(masked, "secret value")}.` : "", steps]
    .map((part) => part && `\n\n${part}`)
    .join("");
}

function presentFailure(toolbox: Toolbox, { kind, message }: Failure): string {
  const { output, maxOutputChars } = toolbox.settings;
  return shrinkToFit(maxOutputChars, (room) => {
    const shown = message.length <= room ? message : cutMiddle(message, room).text;
    return output === "json"
      ? JSON.stringify({ error: { kind, message: shown } })
      : `Error (${describeKind(kind)}): ${shown}`;
  });
}
