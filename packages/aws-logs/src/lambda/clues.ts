import { type Clue, findClues, foundIn, shortenError, uniqueClues } from "@faultline-mcp/clues";
import { placeOfGroup } from "../event.ts";
import type { LambdaInvocationResult } from "./result.ts";

/** What a long log points to is most likely near its end. */
const LINES_SEARCHED = 500;

/** The exception first, then what the lines point to, then the rest of the group. */
export function cluesInInvocation(result: LambdaInvocationResult): Clue[] {
  const { invocation, lines } = result;
  const group = placeOfGroup(result.log_group, result);
  if (!invocation) return [];
  const { error: signature, stack_trace: stackTrace, exception_event: exception } = invocation;
  const own: Clue[] =
    exception && signature ? [shortenError({ kind: "error", signature, stackTrace })] : [];
  const mentioned = lines
    .slice(-LINES_SEARCHED)
    .reverse()
    .flatMap(({ message }) => findClues(message).map((clue) => foundIn(group, clue)))
    .filter((clue) => {
      if (clue.kind === "lambda_request") return clue.requestId !== invocation.request_id;
      return clue.kind !== "lambda_function" || clue.name !== invocation.function_name;
    });
  return uniqueClues([...own, ...mentioned, { kind: "log_group", ...group }]);
}
