import type { ToolCall } from "../call/call.ts";
import type { CallOptions } from "../call/deadline.ts";
import { describeKind, type Failure } from "../errors.ts";
import { flatten } from "../output/blocks.ts";
import { Continuations, cutMiddle, shrinkToFit } from "../output/budget.ts";
import { fitJson } from "../output/fit-json.ts";
import { fitText } from "../output/fit-text.ts";
import { finishMasks } from "../redact/marker.ts";
import { EVERY_TOOL, type ToolView } from "../server/tool-list.ts";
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

interface RespondOptions extends CallOptions {
  view?: ToolView;
}

/** The whole pipeline. It throws only when the caller has cancelled. */
export async function respond(
  toolbox: Toolbox,
  name: string,
  input: unknown,
  { view = EVERY_TOOL, ...options }: RespondOptions = {},
): Promise<Reply> {
  try {
    const call = toolbox.unwrap(name, input);
    return await executeThen(toolbox, call.tool, call.arguments, options, (execution) => {
      const { tool, data } = execution;
      const images = tool.images?.(data) ?? [];
      return { ...present(toolbox, view, execution), images, isError: false, data };
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    return {
      text: presentFailure(toolbox, view, redactedError(toolbox, error)),
      images: [],
      isError: true,
    };
  }
}

type Presented = Required<Pick<Reply, "text" | "masked">>;

/** Whether a result needs a note on unlisted tools is known only once it has been cut. */
function present(toolbox: Toolbox, view: ToolView, execution: Execution): Presented {
  const plain = presentWith("", toolbox, view, execution);
  const note = view.noteOn(plain.text);
  return note ? presentWith(note, toolbox, view, execution) : plain;
}

function presentWith(
  note: string,
  toolbox: Toolbox,
  view: ToolView,
  execution: Execution,
): Presented {
  const { tool, countable, clues } = execution;
  const { output, maxOutputChars } = toolbox.settings;
  const isCapped = output !== "json" && maxOutputChars <= DEFAULT_OUTPUT_CHARS;
  const budget = Math.min(maxOutputChars, (isCapped && tool.maxTextChars) || Infinity);
  // Results echo their arguments, and a caller may have put a configured secret in one.
  const redactor = toolbox.redactor({ ownText: true });
  const args = redactor.data(execution.args);
  const data = tool.routeCalls?.(countable, (call) => view.route(call)) ?? countable;
  const blocks = flatten(tool.render(data, args.parsed));
  const reach = (call: ToolCall): ToolCall | undefined =>
    toolbox.tools.has(call.tool) ? view.route(call) : undefined;
  const calls = new Continuations({ tool: tool.name, arguments: args.given }, reach, budget);
  if (output === "json") {
    const result = {
      ...resultOf({ ...execution, data, clues: clues.map(withoutStackTrace) }),
      ...(note && { unlisted_tools: note }),
    };
    const { data: text, masked } = finishMasks(fitJson(result, blocks, budget, calls));
    if (masked === execution.masked) return { text, masked };
    const recounted = { ...JSON.parse(text), masked_values: masked || undefined };
    return { text: JSON.stringify(recounted), masked };
  }
  const evidence = { ...execution.evidence, calls: redactor.data(execution.evidence.calls) };
  const steps = nextSteps(
    toolbox,
    view,
    { ...execution, args, evidence },
    Math.min(budget / 4, budget - KEPT_FOR_RESULT),
  );
  // No more can be shown than the data has, so this leaves room for the true count.
  const room = budget - footerOf(execution.masked, note, steps).length;
  const { data: text, masked } = finishMasks(fitText(blocks, room, calls));
  return { text: text + footerOf(masked, note, steps), masked };
}

function footerOf(masked: number, ...rest: string[]): string {
  return [masked > 0 ? `Masked ${countOf(masked, "secret value")}.` : "", ...rest]
    .map((part) => part && `\n\n${part}`)
    .join("");
}

function presentFailure(toolbox: Toolbox, view: ToolView, failure: Failure): string {
  const { output, maxOutputChars } = toolbox.settings;
  const { kind } = failure;
  const note = view.noteOn(failure.message);
  const message = failure.message + (note && `\n${note}`);
  return shrinkToFit(maxOutputChars, (room) => {
    const shown = message.length <= room ? message : cutMiddle(message, room).text;
    return output === "json"
      ? JSON.stringify({ error: { kind, message: shown } })
      : `Error (${describeKind(kind)}): ${shown}`;
  });
}
