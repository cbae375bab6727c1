// Calls that went wrong while the run went on, and how later tries fared.

import { groupBy } from "@faultline-mcp/core/internal";
import { fingerprint } from "../payload/tool.ts";
import { pathTo, type StepNode } from "../tree/build.ts";
import { errorHeadline, type StepFailure, startsAfter } from "../tree/failures.ts";
import { declaredTools, schemaBreach } from "./declared-tools.ts";
import { readsAsError } from "./result-error.ts";
import type { LaterTry, Sighting } from "./sign.ts";
import type { ToolUse, Transcript } from "./transcript.ts";

type Fault = Pick<Sighting, "sign" | "evidence" | "detail">;

/** One try at something, which a later one of the same name may make good. */
interface Try {
  node: StepNode;
  name: string;
  tool?: string;
  given: unknown;
  succeeded: boolean;
  fault?: Fault;
}

export function errorSigns(
  { steps, uses }: Transcript,
  failures: readonly StepFailure[],
): Sighting[] {
  const fatal = new Set(
    failures.flatMap(({ outcome, node }) => (outcome === "reached_root" ? pathTo(node) : [])),
  );
  const toolSteps = new Set(uses.flatMap(({ hasStep, node }) => (hasStep ? node : [])));
  // An error that came up through a tool is told once, as that tool's.
  const swallowed = new Set(
    failures.flatMap((failure) =>
      failure.outcome === "reached_root" || passedThrough(failure, toolSteps) ? [] : failure.node,
    ),
  );
  const ofTools = uses.map((use): Try => {
    const { node, name, hasStep, result } = use;
    const fault = faultOf(use);
    const succeeded = !fault && (hasStep ? node.step.status === "ok" : result !== undefined);
    const shown = hasStep && fatal.has(node) ? undefined : fault;
    return { node, name, tool: name, given: use.arguments, succeeded, fault: shown };
  });
  const failedNames = new Set([...swallowed].map(({ step }) => step.name));
  const ofSteps = steps
    .filter((node) => failedNames.has(node.step.name) && !toolSteps.has(node))
    .map((node): Try => {
      const { name, kind, input, status, error } = node.step;
      const fault = swallowed.has(node) ? thrown(error) : undefined;
      // A model that is asked again gets a longer prompt, and a graph's node another state.
      const given = kind === "retriever" ? input : undefined;
      return { node, name, given, succeeded: status === "ok", fault };
    });
  return [ofTools, ofSteps].flatMap((tries) =>
    groupBy(tries, ({ name }) => name).flatMap(withLaterTries),
  );
}

function passedThrough({ node, top }: StepFailure, steps: Set<StepNode>): boolean {
  for (let at: StepNode | undefined = node; at && at !== top.parent; at = at.parent) {
    if (steps.has(at) && at.step.status === "error") return true;
  }
  return false;
}

function thrown(error: string | undefined): Fault {
  const headline = errorHeadline(error);
  // A first line such as `{` says nothing without the rest.
  const evidence = /[[{:]$/.test(headline) ? error : headline;
  return { sign: "swallowed_error", evidence: evidence || "(no error text)" };
}

const UNKNOWN_TOOL =
  /\b(?:unknown|no such|unavailable|not a valid) (?:tool|function)\b|\b(?:tool|function) \S{1,100} (?:is |was )?(?:not found|not available|does not exist)/i;
const INVALID_ARGUMENTS =
  /\b(?:match|fail|violat)\w{0,4} (?:\w{1,20} ){0,2}schema|\bvalidation errors? for\b|\binvalid (?:tool )?(?:arguments|input for tool)\b/i;

function faultOf(use: ToolUse): Fault | undefined {
  const { node, hasStep, result, askedBy } = use;
  if (hasStep && node.step.status === "error") {
    const fault = thrown(node.step.error);
    const isRefused = INVALID_ARGUMENTS.test(String(fault.evidence));
    return isRefused ? { ...fault, sign: "invalid_arguments" } : fault;
  }
  const failed = result && (result.isError || readsAsError(result.value));
  // A framework may mend a call, so one that worked is not held against the schema.
  if (!failed && (hasStep || (result && !mayBeRefusal(result.value)))) return undefined;
  if (hasStep) return { sign: "tool_error", evidence: result?.value };

  if (typeof use.arguments === "string" && /^\s*\{/.test(use.arguments)) {
    return { sign: "broken_arguments", evidence: use.arguments };
  }
  const evidence = result?.value ?? use.arguments;
  const said = typeof result?.value === "string" ? result.value : "";
  const tools = askedBy ? declaredTools(askedBy) : new Map<string, unknown>();
  const isUnknown = tools.size > 0 ? !tools.has(use.name) : UNKNOWN_TOOL.test(said);
  if (isUnknown) return { sign: "unknown_tool", evidence };
  const detail = schemaBreach(use.arguments, tools.get(use.name));
  if (detail || INVALID_ARGUMENTS.test(said))
    return { sign: "invalid_arguments", evidence, detail };
  return failed ? { sign: "tool_error", evidence } : undefined;
}

const LONGEST_REFUSAL = 300;

/** A framework that turns a call down says so briefly, or says nothing, and need not say "error". */
function mayBeRefusal(reply: unknown): boolean {
  if (typeof reply !== "string" || reply.length > LONGEST_REFUSAL) return false;
  const wordings = [UNKNOWN_TOOL, INVALID_ARGUMENTS, /\b(?:required|missing|must be)\b/i];
  return reply.trim() === "" || wordings.some((wording) => wording.test(reply));
}

/** For the tries of one name, in order. It goes backwards, to know what came later. */
function withLaterTries(tries: readonly Try[]): Sighting[] {
  if (!tries.some(({ fault }) => fault)) return [];
  const sightings: Sighting[] = [];
  const lastSuccessWith = new Map<string, Try>();
  let lastSuccess: Try | undefined;
  let lastFailure: Try | undefined;
  for (const current of tries.toReversed()) {
    const { node, tool, fault, succeeded } = current;
    const print = fingerprint(current.given);
    // Calls side by side are not tries at the same thing.
    const follows = (other: Try | undefined): boolean =>
      other !== undefined && other.node !== node && startsAfter(other.node, node);
    if (fault) {
      const needsOtherArguments = fault.sign.endsWith("_arguments");
      let laterTry: LaterTry = follows(lastFailure) ? "failed" : "none";
      if (follows(lastSuccess))
        laterTry = needsOtherArguments ? "succeeded" : "succeeded_with_other_arguments";
      if (follows(lastSuccessWith.get(print))) laterTry = "succeeded";
      sightings.push({ ...fault, node, tool, laterTry });
    }
    if (succeeded) {
      lastSuccess ??= current;
      if (!lastSuccessWith.has(print)) lastSuccessWith.set(print, current);
    } else if (fault || node.step.status === "error") lastFailure ??= current;
  }
  return sightings.reverse();
}
