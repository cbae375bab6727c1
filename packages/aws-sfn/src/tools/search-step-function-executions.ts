import type { Aws } from "@faultline-mcp/aws";
import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { resolveMachine } from "../api/resolve.ts";
import { failureClues, listWindow, resumeAt, windowInput } from "../listing/window.ts";
import { examineAll } from "../search/examine.ts";
import { Filters } from "../search/filters.ts";
import { type ExecutionSearch, renderSearch } from "../search/render.ts";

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
    max_results: z.int().min(1).max(10_000).default(50).describe("How many to examine."),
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
