import { type Clue, uniqueClues, withClueKinds } from "@faultline-mcp/clues";
import type { Call } from "../call/call.ts";
import { type CallOptions, withDeadline } from "../call/deadline.ts";
import type { Outcome } from "../call-log/call-log.ts";
import { FaultlineError, toFailure } from "../errors.ts";
import { finishMasks } from "../redact/marker.ts";
import type { Toolbox, ToolEntry } from "../server/toolbox.ts";
import type { Evidence } from "../tool/evidence.ts";
import { type ValidArguments, validateArguments } from "../tool/input.ts";
import { evidenceOf, type Tool } from "../tool/tool.ts";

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
  evidence: Evidence;
  /** The first of its mentions and leads. */
  clues: Clue[];
  /** How many distinct values are masked in the data. */
  masked: number;
  /** The data to make a shorter result from, since its masks can still be counted. */
  countable: object;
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
      const kinds = toolbox.instances.flatMap(({ server }) => server.clueKinds ?? []);
      const inLink = (url: URL): Clue[] => toolbox.instances.flatMap((one) => one.cluesInLink(url));
      const run = async (): Promise<Answer> =>
        answer(await runEntry(toolbox, toolbox.find(name), input, options, log));
      return await withClueKinds(kinds, run, inLink);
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
  if (!instance.server.local) refuseCredentials(toolbox, tool, args);
  const raw = await withDeadline(
    {
      timeoutMs,
      signal,
      onProgress: onProgress && ((message) => onProgress(toolbox.redactor().text(message))),
    },
    async (call) =>
      tool.run(args.parsed, {
        ...call,
        log: log ?? call.log,
        ...toolbox.masksFor(instance.server),
        service: await instance.service(),
      }),
  );
  // Asked for anew, since the call may have come upon more credentials.
  const countable = toolbox.masksFor(instance.server).mask(raw);
  const { data } = finishMasks(countable);
  const masked = data === countable ? 0 : finishMasks(shownIn(tool, countable)).masked;
  const evidence = evidenceOf(tool, data, args.parsed);
  return { tool, args, data, evidence, clues: cluesIn(evidence), masked, countable };
}

function cluesIn({ findings = [], mentions = [] }: Evidence): Clue[] {
  const leads = findings.flatMap(({ leads = [] }) => leads.map(({ clue }) => clue));
  return uniqueClues([...mentions, ...leads]).slice(0, MAX_CLUES);
}

/** An argument ends up in a request, and so in another service's logs and history. */
function refuseCredentials(toolbox: Toolbox, tool: Tool, { given }: ValidArguments): void {
  const sent = Object.keys(given).filter((name) => !tool.pasted?.includes(name));
  // All at once first, since each question has the vendors' files read again.
  if (!toolbox.carriesCredential(sent.map((name) => given[name]))) return;
  const name = sent.find((each) => toolbox.carriesCredential(given[each]));
  throw new FaultlineError(
    "invalid_input",
    `${tool.name}: ${name} holds a credential of this server, so nothing was sent. ` +
      "Leave it out, or search for the text around it.",
  );
}

/** A new error without the old one's cause and stack, either of which may hold a secret. */
export function redactedError(toolbox: Toolbox, error: unknown): FaultlineError {
  const { kind, message } = toFailure(error);
  return new FaultlineError(kind, toolbox.redactor().text(message));
}

/** A tool's data with what core adds to it. The library returns this, and JSON output shows it. */
export type ToolResult<Data> = Data & { clues: Clue[]; masked_values?: number };

export function resultOf({ tool, data, clues, masked }: Execution): ToolResult<object> {
  return { ...shownIn(tool, data), clues, ...(masked > 0 && { masked_values: masked }) };
}

function shownIn({ omitFromResult = [] }: Tool, data: object): object {
  return Object.fromEntries(Object.entries(data).filter(([key]) => !omitFromResult.includes(key)));
}
