import { type Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import {
  type ArgumentsOf,
  attempt,
  code,
  countOf,
  defineTool,
  type Failure,
  paragraph,
  partial,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import {
  continueByOffset,
  limitArgument,
  offsetArgument,
  toError,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import { connectTo } from "../client/connection.ts";
import { machinePages, type StateMachineSummary } from "../client/machines.ts";

export interface StateMachineList extends AwsTarget {
  state_machines: StateMachineSummary[];
  /** How many are on this page. */
  count: number;
  /** Why the listing stopped early. */
  partial?: Failure;
  next_offset?: number;
}

const input = {
  name_contains: z.string().optional(),
  max_results: limitArgument({ byDefault: 100, max: 100_000 }),
  offset: offsetArgument(100_000),
  ...targetInput,
};

export const listStateMachines = defineTool({
  name: "list_state_machines",
  description: "Step Functions: list state machines. Use it to find one's name.",
  effect: "read",
  input,

  async run(args, context: ToolContext<Aws>): Promise<StateMachineList> {
    const connection = await connectTo(context, args);
    const part = args.name_contains?.toLowerCase() ?? "";
    const end = args.offset + args.max_results;
    const found: StateMachineSummary[] = [];
    const outcome = await attempt(async () => {
      for await (const { machines } of machinePages(connection)) {
        found.push(...machines.filter(({ name }) => name.toLowerCase().includes(part)));
        if (found.length > end) return;
      }
    });
    const page = found.slice(args.offset, end);
    const failure = outcome.ok ? undefined : outcome.failure;
    if (failure && page.length === 0) throw toError(failure);
    return {
      state_machines: page,
      count: page.length,
      ...connection.sfn.target,
      partial: failure,
      next_offset: failure || found.length > end ? args.offset + page.length : undefined,
    };
  },

  render: (list, args) => [
    paragraph(summary(list, args)),
    list.partial && partial(`The listing stopped early. ${list.partial.message}`),
    table(list.state_machines, {
      noun: "state machines",
      columns: {
        ARN: ({ arn }) => arn,
        Type: ({ type }) => type,
        Created: ({ creationDate }) => creationDate?.slice(0, 10),
      },
      ...continueByOffset(args.offset, list.next_offset),
    }),
  ],
  found: ({ state_machines }) => state_machines,
});

function summary(list: StateMachineList, args: ArgumentsOf<typeof input>): string {
  const isWhole = list.next_offset === undefined && args.offset === 0;
  const some = isWhole ? countOf(list.count, "state machine") : "State machines";
  const words = [
    list.count === 0 ? "No state machines" : some,
    args.name_contains && `containing ${code(args.name_contains)}`,
    args.offset > 0 && `after the first ${args.offset}`,
    `(${describeTarget(list)}).`,
  ];
  return words.filter(Boolean).join(" ");
}
