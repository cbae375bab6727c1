import {
  type Aws,
  type AwsTarget,
  cloudWatchLogs,
  type LogGroup,
  type LogsClient,
  logGroupPages,
  targetInput,
} from "@faultline-mcp/aws";
import { adviceOnName, describeTarget } from "@faultline-mcp/aws/internal";
import {
  type ArgumentsOf,
  again,
  attempt,
  type Call,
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
  type CursorPosition,
  cursorArgument,
  defineCursor,
  formatBytes,
  limitArgument,
  toError,
} from "@faultline-mcp/core/internal";
import * as z from "zod";

export interface LogGroupList extends AwsTarget {
  log_groups: LogGroup[];
  /** Why the listing stopped early. */
  partial?: Failure;
  /** What to try when a prefix matches nothing. */
  advice?: string;
  next_cursor?: string;
}

const input = {
  log_group_name_prefix: z.string().optional().describe("Such as /aws/lambda/."),
  name_contains: z.string().optional().describe("Anywhere in the name, in any case."),
  limit: limitArgument({ byDefault: 100, max: 10_000 }),
  cursor: cursorArgument,
  ...targetInput,
};

type Arguments = ArgumentsOf<typeof input>;

export const describeLogGroups = defineTool({
  name: "describe_log_groups",
  description:
    "CloudWatch Logs: list log groups with size and retention. Use it to find a group's name.",
  effect: "read",
  input,

  async run(args, context: ToolContext<Aws>): Promise<LogGroupList> {
    const logs = await context.service.client(cloudWatchLogs, args);
    // Only the reply shows the account.
    const list = { ...(await listGroups(logs, context, args)), ...logs.target };
    const prefix = args.log_group_name_prefix;
    const isNone = list.log_groups.length === 0 && !list.partial && !args.cursor;
    if (!isNone || !prefix || args.name_contains) return list;
    return { ...list, advice: await adviceOnName(logs, context, prefix) };
  },

  render: (list, args) => [
    paragraph(summary(list, args)),
    list.partial && partial(`The listing stopped early. ${list.partial.message}`),
    table(list.log_groups, {
      noun: "log groups",
      columns: {
        Name: (group) => group.logGroupName,
        Stored: ({ storedBytes }) => (storedBytes === undefined ? "" : formatBytes(storedBytes)),
        Retention: ({ retentionInDays: days }) => (days ? countOf(days, "day") : "for ever"),
        Class: ({ logGroupClass }) => (logGroupClass === "STANDARD" ? "" : logGroupClass),
      },
      resume: (group) =>
        again({ cursor: groupCursor.encode({ ...startOf(args), name: group.logGroupName }) }),
      more: list.next_cursor && again({ cursor: list.next_cursor }),
    }),
  ],
  found: ({ log_groups }) => log_groups,
});

/** The first name to show, and the token of a page that is not past it. */
const groupCursor = defineCursor({ name: z.string(), token: z.string().optional() });

function startOf({ cursor }: Arguments): CursorPosition<typeof groupCursor> {
  return cursor ? groupCursor.decode(cursor) : { name: "" };
}

async function listGroups(logs: LogsClient, call: Call, args: Arguments): Promise<LogGroupList> {
  const start = startOf(args);
  const part = args.name_contains?.toLowerCase() ?? "";
  const isWanted = ({ logGroupName: name }: LogGroup): boolean =>
    name >= start.name && name.toLowerCase().includes(part);
  const list: LogGroupList = { ...logs.target, log_groups: [], next_cursor: undefined };
  const outcome = await attempt(async () => {
    for await (const page of logGroupPages(logs, call, args.log_group_name_prefix, start.token)) {
      list.log_groups.push(...page.groups.filter(isWanted));
      const [firstLeft] = list.log_groups.splice(args.limit);
      if (firstLeft) {
        list.next_cursor = groupCursor.encode({ name: firstLeft.logGroupName, token: page.token });
        return;
      }
      list.next_cursor = page.next && groupCursor.encode({ name: start.name, token: page.next });
    }
  });
  if (outcome.ok) return list;
  if (!list.next_cursor) throw toError(outcome.failure);
  return { ...list, partial: outcome.failure };
}

function summary(list: LogGroupList, args: Arguments): string {
  const { length } = list.log_groups;
  const total = length === 0 ? "No log groups" : countOf(length, "log group");
  const words = [
    list.next_cursor || args.cursor ? "Log groups" : total,
    args.log_group_name_prefix && `starting with ${code(args.log_group_name_prefix)}`,
    args.name_contains && `containing ${code(args.name_contains)}`,
    `(${describeTarget(list)}).`,
    list.advice,
  ];
  return words.filter(Boolean).join(" ");
}
