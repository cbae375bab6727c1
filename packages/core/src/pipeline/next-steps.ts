import { type Clue, describeClue, packageFor } from "@faultline-mcp/clues";
import { type Arguments, formatCall, type ToolCall } from "../call/call.ts";
import type { ToolView } from "../server/tool-list.ts";
import type { Toolbox } from "../server/toolbox.ts";
import { abbreviate } from "../text/format.ts";
import { code } from "../text/markdown.ts";
import type { IncidentWindow } from "../tool/evidence.ts";
import type { Tool } from "../tool/tool.ts";
import type { Execution } from "./execute.ts";

const MAX_STEPS = 3;

/** The calls that follow a clue, among the tools that are on. `given` found the clue. */
export function callsFollowing(
  toolbox: Toolbox,
  clue: Clue,
  given: Arguments = {},
  found: IncidentWindow = {},
): ToolCall[] {
  const window = { ...found, ...windowIn(given) };
  return [...toolbox.tools.values()].flatMap(({ tool, instance }) => {
    const args = followWith(tool, clue, window);
    if (!args) return [];
    const carried = Object.entries(given).filter(
      ([name]) =>
        instance.server.carriedArguments?.includes(name) &&
        name in tool.input &&
        args[name] === undefined,
    );
    return [{ tool: tool.name, arguments: { ...args, ...Object.fromEntries(carried) } }];
  });
}

/** The caller's own times hold over any that a result suggests. */
function windowIn({ start_time: start, end_time: end }: Arguments): IncidentWindow {
  return { ...(typeof start === "string" && { start }), ...(typeof end === "string" && { end }) };
}

/** The arguments with which a tool follows a clue, if it does. */
export function followWith(
  tool: Tool,
  clue: Clue,
  window: IncidentWindow = {},
): Arguments | undefined {
  type Follow = (clue: Clue, window: IncidentWindow) => Arguments | undefined;
  // `follows` is keyed by kind, so the function found here takes this very clue.
  return (tool.follows?.[clue.kind] as Follow | undefined)?.(clue, window);
}

/** A clue without its stack trace, which the data already holds. */
export function withoutStackTrace(clue: Clue): Clue {
  return clue.kind === "error" ? { kind: "error", signature: clue.signature } : clue;
}

/** The closing lines of a text result, within `room` characters. */
export function nextSteps(
  toolbox: Toolbox,
  view: ToolView,
  execution: Execution,
  room: number,
): string {
  const { evidence, args } = execution;
  const clues = execution.clues.map(withoutStackTrace);
  const isNew = (call: ToolCall): boolean => !repeats(call, execution);
  const suggested = evidence.calls?.filter((call) => toolbox.tools.has(call.tool)) ?? [];
  const followed = clues.flatMap(
    (clue) => callsFollowing(toolbox, clue, args.given, evidence.window).find(isNew) ?? [],
  );
  const onSubject = (
    evidence.subject ? callsFollowing(toolbox, evidence.subject, args.given, evidence.window) : []
  ).filter(({ tool }) => tool !== execution.tool.name);
  const { server } = toolbox.find(execution.tool.name).instance;
  const elsewhere = (server.omitPackageHints ? [] : clues)
    .filter((clue) => callsFollowing(toolbox, clue).length === 0)
    .flatMap((clue) => packageHint(toolbox, clue) ?? []);
  const steps = new Set([
    ...[...suggested, ...followed, ...onSubject].map((call) => formatCall(view.route(call))),
    ...elsewhere,
  ]);

  let text = "Next:";
  let count = 0;
  for (const step of steps) {
    if (count === MAX_STEPS || text.length + step.length + 3 > room) continue;
    text += `\n- ${step}`;
    count += 1;
  }
  return count > 0 ? text : "";
}

function repeats(call: ToolCall, { tool, args }: Execution): boolean {
  const isUnchanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) === JSON.stringify(args.given[name]);
  return call.tool === tool.name && Object.entries(call.arguments).every(isUnchanged);
}

function packageHint(toolbox: Toolbox, clue: Clue): string | undefined {
  const name = packageFor(clue);
  const isHere = [...toolbox.tools.values()].some(({ instance }) =>
    name?.endsWith(`/${instance.server.name}`),
  );
  if (!name || isHere) return undefined;
  return `${name}, which is not on here, can look up ${code(abbreviate(describeClue(clue), 160))}`;
}
