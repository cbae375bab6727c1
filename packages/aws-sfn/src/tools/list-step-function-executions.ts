import type { Aws } from "@faultline-mcp/aws";
import {
  again,
  countOf,
  defineTool,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import type { ExecutionSummary } from "../client/listing.ts";
import { executionLink } from "../client/names.ts";
import { resolveMachine } from "../client/resolve.ts";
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

export interface ExecutionList extends ExecutionWindow {
  executions: (ExecutionSummary & { link: string })[];
  /** How many are on this page. */
  count: number;
}

export const listStepFunctionExecutions = defineTool({
  name: "list_step_function_executions",
  description:
    "Step Functions: list the executions of a state machine or Map Run, newest first. Use it to find one.",
  effect: "read",
  input: { ...windowInput, max_results: limitArgument({ byDefault: 100, max: 100_000 }) },

  async run(args, context: ToolContext<Aws>): Promise<ExecutionList> {
    const { connection, arn } = await resolveMachine(context, args, args.state_machine_arn);
    const { executions, window } = await listWindow(connection, arn, args);
    return {
      executions: executions.map((each) => ({
        ...each,
        link: executionLink(each, window.region),
      })),
      count: executions.length,
      ...window,
    };
  },

  render(list, args) {
    const noun = `${args.status_filter ?? ""} execution`.trim();
    const isPage = list.next_cursor !== undefined || args.cursor !== undefined;
    const some = isPage ? `A page of ${noun}s` : countOf(list.count, noun);
    const none = `No ${args.cursor ? "more " : ""}${noun}s`;
    return [
      paragraph(`${list.count === 0 ? none : some} ${describeWindow(list)}.`),
      renderLimits(list),
      table(list.executions, {
        noun: "executions",
        columns: {
          Status: ({ status }) => status,
          Started: ({ startDate }) => startDate,
          Took: formatRunTime,
          Ended: ({ startDate, stopDate }) => (startDate ? undefined : stopDate),
          Redrives: ({ redriveCount }) => redriveCount || undefined,
          ARN: ({ arn }) => arn,
        },
        resume: (execution) => resumeAt(execution, args),
        more: list.next_cursor && again({ cursor: list.next_cursor }),
      }),
    ];
  },

  clues: ({ executions }) => failureClues(executions),
  found: ({ executions }) => executions,
});
