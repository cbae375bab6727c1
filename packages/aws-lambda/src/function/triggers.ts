import { code, type TimeRange } from "@faultline-mcp/core";
import { qualifiedName, type Trigger } from "../client/lambda.ts";
import type { Problem } from "../problem.ts";

const OFF = ["Disabled", "Disabling", "Deleting"];

export function isOff({ state }: Trigger): boolean {
  return OFF.includes(state);
}

/** Those that were off by the end of the range, and whose source no other trigger reads. */
export function triggersOff(triggers: readonly Trigger[], range: TimeRange): Trigger[] {
  const read = new Set(triggers.filter((each) => !isOff(each)).map(({ source }) => source));
  return triggers.filter(
    ({ source, changed_at = "" }) => !read.has(source) && !(Date.parse(changed_at) > range.end),
  );
}

export function triggerOff(trigger: Trigger): Problem {
  const { state, changed_at: time, state_reason: reason } = trigger;
  const changed = time ? `, last changed at ${time}` : "";
  const summary = `${describe(trigger)} is off (${state}${reason ? `, ${code(reason)}` : ""})${changed}.`;
  return { kind: "trigger_off", summary, time };
}

/** Lambda also reports the function's own errors here, which say nothing about the trigger. */
export function failingTriggers(triggers: readonly Trigger[]): Problem[] {
  return triggers.flatMap((trigger) => {
    const { problem } = trigger;
    if (!problem || isOff(trigger) || /function call failed/i.test(problem)) return [];
    return { kind: "trigger_failing", summary: `${describe(trigger)} reports ${code(problem)}.` };
  });
}

function describe({ source, function_arn }: Trigger): string {
  return `The trigger of ${code(qualifiedName(function_arn))} from ${code(shortArn(source))}`;
}

/** `sqs:orders`, since the result names the region and the account once. */
export function shortArn(arn: string): string {
  const [, , service, , , ...resource] = arn.split(":");
  return service ? `${service}:${resource.join(":")}` : arn;
}

export function describeBatching(trigger: Trigger): string {
  const { state, batch_size, max_concurrency, is_filtered, on_failure, problem } = trigger;
  return [
    state,
    batch_size !== undefined && `batches of ${batch_size}`,
    max_concurrency !== undefined && `at most ${max_concurrency} at once`,
    is_filtered && "filtered",
    on_failure && `failures go to ${code(shortArn(on_failure))}`,
    problem && code(problem),
  ]
    .filter(Boolean)
    .join(", ");
}
