import type { Aws } from "@faultline-mcp/aws";
import {
  again,
  type Blocks,
  bullets,
  type Continuation,
  cards,
  code,
  countOf,
  defineTool,
  failed,
  formatNumber,
  paragraph,
  partial,
  quote,
  section,
  type ToolContext,
} from "@faultline-mcp/core";
import { limitArgument, toError } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import * as z from "zod";
import type { ExecutionSummary } from "../client/listing.ts";
import { EXECUTION_DATA } from "../client/record.ts";
import { resolveMachine } from "../client/resolve.ts";
import { definitionText, quoteDefinition } from "../definition/describe.ts";
import {
  describeWindow,
  type ExecutionWindow,
  failureClues,
  formatRunTime,
  listWindow,
  renderLimits,
  resumeAt,
  windowInput,
} from "../execution-window.ts";
import { examineAll, type MatchingExecution, type UnreadExecution } from "../search/examine.ts";
import { Filters, type Patterns, type StateMatch } from "../search/filters.ts";

const UNREAD_CHARS = 2500;

export const searchStepFunctionExecutions = defineTool({
  name: "search_step_function_executions",
  description:
    "Step Functions: find the executions that handled an id or reached a state. state_name and the patterns are case-insensitive regexes; all must match.",
  effect: "read",
  input: {
    ...windowInput,
    state_name: z.string().optional(),
    input_pattern: z.string().optional(),
    output_pattern: z.string().optional(),
    max_results: limitArgument({ byDefault: 50, max: 10_000 }).describe("How many to examine."),
    include_definition: z.boolean().default(false),
  },

  async run(args, context: ToolContext<Aws>): Promise<ExecutionSearch> {
    const { state_name, input_pattern, output_pattern, status_filter, hours_back } = args;
    const filters = new Filters(args);
    const { connection, arn } = await resolveMachine(context, args, args.state_machine_arn);
    const { executions, window } = await listWindow(connection, arn, args);
    const search = { connection, filters, includeDefinition: args.include_definition };
    const { matches, unread } = await examineAll(search, executions);
    const examined = executions.length - unread.length;
    const failure = unread[0]?.failure;
    if (examined === 0 && failure) throw toError(failure);
    return {
      executions: matches,
      count: matches.length,
      examined,
      unread,
      filters: { state_name, input_pattern, output_pattern, status_filter, hours_back },
      ...window,
    };
  },

  render: (search, args) => renderSearch(search, args, (execution) => resumeAt(execution, args)),

  clues: ({ executions }) => failureClues(executions),
  found: ({ executions }) => executions,
});

export interface ExecutionSearch extends ExecutionWindow {
  executions: MatchingExecution[];
  /** How many of those examined match. */
  count: number;
  examined: number;
  unread: UnreadExecution[];
  filters: Patterns & { status_filter?: string; hours_back: number };
}

type Resume = (execution: ExecutionSummary) => Continuation;

/** `patterns` are the caller's own, since those in the data may be masked. */
function renderSearch(search: ExecutionSearch, patterns: Patterns, resume: Resume): Blocks {
  const { count, examined, unread, executions, next_cursor } = search;
  const filters = new Filters(patterns);
  const noun = `${search.filters.status_filter ?? ""} execution`.trim();
  const found = `${formatNumber(count)} matched among ${countOf(examined, noun)} examined,`;
  const rest = next_cursor ? " Older ones have not been examined." : "";
  return [
    paragraph(`${examined > 0 ? found : `No ${noun}s`} ${describeWindow(search)}.${rest}`),
    unread.length > 0 &&
      partial(`${formatNumber(unread.length)} more could not be read, and may match.`),
    renderLimits(search),
    cards(executions, {
      noun: "executions",
      card: (execution) => renderMatch(execution, filters),
      resume: (execution) => resume(execution),
      whole: ({ arn }) => detailsCall({ execution_arn: arn }),
      more: next_cursor && again({ cursor: next_cursor }),
    }),
    section("Could not be read", [
      bullets(unread, {
        noun: "unread executions",
        line: ({ arn, failure }) => `${arn} (${failure.kind})`,
        maxChars: UNREAD_CHARS,
        resume: (execution) => resume(execution),
      }),
      unread[0] && failed(code(unread[0].name), unread[0].failure),
    ]),
    renderDefinitions(executions),
  ];
}

function detailsCall(args: Continuation["arguments"]): Continuation {
  return { tool: "get_step_function_execution_details", arguments: args };
}

function renderMatch(execution: MatchingExecution, filters: Filters): Blocks {
  const { arn, status, error, startDate, history_failure, definition_failure } = execution;
  const took = formatRunTime(execution);
  const facts = [
    error ? `${status} with ${code(error)}` : status,
    startDate && `started ${startDate}`,
    took && `took ${took}`,
  ];
  return [
    paragraph(`${code(arn)}: ${facts.filter(Boolean).join(", ")}.`),
    execution.matches.map((match) => [
      paragraph(describeMatch(match)),
      quote(filters.excerpt(match)),
    ]),
    history_failure && failed("all of its history", history_failure),
    execution.data_failure && failed(EXECUTION_DATA, execution.data_failure),
    definition_failure && failed("its definition", definition_failure),
  ];
}

function describeMatch({ field, path, event_id, visits }: StateMatch): string {
  const what = field === "state" ? "Entered" : `In the ${field} of`;
  const others = visits > 1 ? `, and ${countOf(visits - 1, "more visit")}` : "";
  return `${what} ${code(path)} (event_id ${event_id})${others}.`;
}

/** Each definition once, however many executions ran it. */
function renderDefinitions(executions: readonly MatchingExecution[]): Blocks {
  const described = executions.flatMap(({ arn, name, stateMachineDefinition: machine }) =>
    machine ? { arn, name, machine } : [],
  );
  const distinct = uniqBy(described, ({ machine }) => definitionText(machine));
  return distinct.map(({ arn, name, machine }) => {
    const title = arn.includes(":express:")
      ? "Today's definition"
      : `Definition that ${code(name)} ran`;
    const whole = detailsCall({ execution_arn: arn, field: "definition" });
    return section(title, quoteDefinition(machine, whole));
  });
}
