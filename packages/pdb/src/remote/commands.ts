// What a typed command means for a remote pdb. Those about breakpoints edit our own list, so that
// their numbers and paths are the ones that the tools show.
import { FaultlineError } from "@faultline-mcp/core";
import { parseBreakpoint, type SourceFiles, withBreakpoints } from "../breakpoints.ts";
import type { Breakpoint } from "../model.ts";
import { describeBreakpoint } from "../render/breakpoints.ts";

export type Command =
  | { kind: "resume" | "inspect"; text: string }
  | { kind: "quit" }
  | { kind: "breakpoints"; name: string; argument: string };

/** `c = 5` and `r.status` are Python, though an older pdb takes them for commands. */
const COMMAND = /^([a-zA-Z]+)(?:\s+(?!\s|(?:[-+*/%&|^]|\/\/|\*\*|<<|>>)?=)(.*))?$/;
const RESUMING = /^(?:c|cont|continue|n|next|s|step|r|return|unt|until)$/;
const QUITTING = /^(?:q|quit|exit|EOF)$/;
const RESTARTING = /^(?:run|restart)$/;
const ON_BREAKPOINTS = /^(?:b|break|tbreak|cl|clear|enable|disable|condition|ignore)$/;
const REFUSED = new Map([
  ["commands", "Give the breakpoint a log_message instead."],
  ["interact", "Statements can be sent as they are."],
  ["debug", "Set a breakpoint in the function instead."],
  ["alias", "Send the whole command instead."],
]);

export function parseCommand(text: string): Command {
  const [, name = "", argument = ""] = COMMAND.exec(text) ?? [];
  const advice = REFUSED.get(name);
  if (advice) throw invalid(`\`${name}\` is not available on a remote pdb. ${advice}`);
  if (RESTARTING.test(name)) throw invalid("Use restart_debug to connect again.");
  if (QUITTING.test(text) || /^(?:sys\.)?(?:exit|quit)\(.*\)$/.test(text)) return { kind: "quit" };
  if (ON_BREAKPOINTS.test(name)) return { kind: "breakpoints", name, argument };
  if (RESUMING.test(text) || /^unt(?:il)? +\d+$/.test(text)) return { kind: "resume", text };
  return { kind: "inspect", text: startsLikeControl(text) ? `!${text}` : text };
}

/** pdb goes by the first word alone, so `q == []` would quit and `n > 3` would step. */
function startsLikeControl(text: string): boolean {
  const word = /^\w*/.exec(text)?.[0] ?? "";
  const controls = [RESUMING, QUITTING, RESTARTING, ON_BREAKPOINTS];
  return REFUSED.has(word) || controls.some((names) => names.test(word));
}

/** The list as the command leaves it. */
export function editBreakpoints(
  list: readonly Breakpoint[],
  { name, argument }: { name: string; argument: string },
  files: SourceFiles,
): Breakpoint[] {
  if (/^(?:b|t?break)$/.test(name)) {
    if (!argument) return [...list];
    const added = parseBreakpoint(argument, files);
    return withBreakpoints(list, [{ ...added, temporary: name === "tbreak" || undefined }]);
  }
  if (name.startsWith("cl")) {
    const cleared = argument ? chosen(list, argument) : list;
    return list.filter((item) => !cleared.includes(item));
  }
  const takesValue = name === "condition" || name === "ignore";
  const [, first = "", value = ""] = /^(\S*)(?:\s+(\S.*)?)?$/.exec(argument) ?? [];
  const targets = chosen(list, takesValue ? first : argument);
  return list.map((item) => (targets.includes(item) ? changed(item, name, value) : item));
}

export function listBreakpoints(list: readonly Breakpoint[]): string {
  const lines = list.map((item) => `${item.id}  ${describeBreakpoint(item, undefined)}`);
  return lines.join("\n") || "No breakpoints.";
}

function changed(item: Breakpoint, name: string, value: string): Breakpoint {
  if (name === "condition") return { ...item, condition: value || undefined };
  if (name !== "ignore") return { ...item, disabled: name === "disable" || undefined };
  if (!/^\d*$/.test(value)) throw invalid("`ignore` takes a breakpoint's number and a count.");
  return { ...item, hit_count: item.hits + Number(value) + 1 };
}

function chosen(list: readonly Breakpoint[], argument: string): Breakpoint[] {
  const names = argument.includes(":") ? [argument] : argument.split(/\s+/);
  return names.flatMap((name) => {
    const found = list.filter(
      ({ id, file, line }) => `${id}` === name || `/${file}:${line}`.endsWith(`/${name}`),
    );
    if (found.length === 0) throw invalid(`There is no breakpoint \`${name}\`.`);
    return found;
  });
}

function invalid(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
