import { type Clue, uniqueClues } from "@faultline-mcp/clues";
import type { Outcome } from "../call-log/write/call-log.ts";
import { FaultlineError, toFailure } from "../errors/error.ts";
import type { Toolbox, ToolEntry } from "../server/toolbox.ts";
import type { Call } from "../tool/call.ts";
import type { Tool } from "../tool/tool.ts";
import { type ValidArguments, validateArguments } from "../tool/validate.ts";
import { type CallOptions, withDeadline } from "./deadline.ts";

const MAX_CLUES = 10;

interface ExecuteOptions extends CallOptions {
  /** A shorter deadline than --timeout, for a call that is part of another. */
  timeoutMs?: number;
}

/** A finished call, redacted and not yet rendered. */
export interface Execution {
  tool: Tool;
  args: ValidArguments;
  data: object;
  clues: Clue[];
  masked: number;
}

/**
 * The first half of the pipeline: validate, deadline, run, redact. It throws a redacted
 * FaultlineError, or the reason of the caller's signal.
 */
export function execute(
  toolbox: Toolbox,
  name: string,
  input: unknown,
  options: CallOptions = {},
): Promise<Execution> {
  return executeThen(toolbox, name, input, options, (execution) => execution);
}

/** Executes, and makes the caller's answer. The call log has both steps as one call. */
export async function executeThen<Answer extends Outcome>(
  toolbox: Toolbox,
  name: string,
  input: unknown,
  options: CallOptions,
  answer: (execution: Execution) => Answer,
): Promise<Answer> {
  const work = async (log?: Call["log"]): Promise<Answer> => {
    try {
      return answer(await runEntry(toolbox, toolbox.find(name), input, options, log));
    } catch (error) {
      options.signal?.throwIfAborted();
      throw redactedError(toolbox, error);
    }
  };
  const callLog = toolbox.callLog();
  if (!callLog) return work();
  return callLog.record(
    { name, entry: toolbox.tools.get(name), input, signal: options.signal },
    work,
  );
}

async function runEntry(
  toolbox: Toolbox,
  { tool, instance }: ToolEntry,
  input: unknown,
  { signal, onProgress, timeoutMs = toolbox.settings.timeout * 1000 }: ExecuteOptions,
  log: Call["log"] | undefined,
): Promise<Execution> {
  const args = validateArguments(tool, input);
  const raw = await withDeadline(
    {
      timeoutMs,
      signal,
      onProgress: onProgress && ((message) => onProgress(toolbox.redactor().text(message))),
    },
    async (call) =>
      tool.run(args.parsed, { ...call, log: log ?? call.log, service: await instance.service() }),
  );
  const redactor = toolbox.redactor(instance.server);
  const data = redactor.data(raw);
  const clues = uniqueClues(tool.clues?.(data, args.parsed) ?? []).slice(0, MAX_CLUES);
  return { tool, args, data, clues, masked: redactor.masked + (tool.alreadyMasked?.(data) ?? 0) };
}

/** A new error without the old one's cause and stack, either of which may hold a secret. */
export function redactedError(toolbox: Toolbox, error: unknown): FaultlineError {
  const { kind, message } = toFailure(error);
  return new FaultlineError(kind, toolbox.redactor().text(message));
}

/** A tool's data with what core adds to it. The library returns this, and JSON output shows it. */
export type ToolResult<Data> = Data & { clues: Clue[]; masked_values?: number };

export function resultOf({ data, clues, masked }: Execution): ToolResult<object> {
  const shown = Object.entries(data).filter(([key]) => key !== "evidence_only");
  return { ...Object.fromEntries(shown), clues, ...(masked > 0 && { masked_values: masked }) };
}
