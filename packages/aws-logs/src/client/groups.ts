import {
  type Aws,
  type AwsTarget,
  cloudWatchLogs,
  type LogGroupRef,
  type LogsClient,
  listLogGroups,
  parseLogGroups,
} from "@faultline-mcp/aws";
import { adviceOnName, logGroupLabel, preferName } from "@faultline-mcp/aws/internal";
import { code, FaultlineError, type ToolContext } from "@faultline-mcp/core";

export interface GroupChoice extends Partial<AwsTarget> {
  log_group_names?: string[];
  log_group_name_prefix?: string;
}

/** As many as one Logs Insights query takes. */
const MAX_GROUPS = 50;

const MAX_GROUPS_NAMED = 10;

export function nameGroups(groups: readonly string[]): string {
  const unnamed = groups.length - MAX_GROUPS_NAMED;
  return groups.slice(0, MAX_GROUPS_NAMED).join(", ") + (unnamed > 0 ? ` and ${unnamed} more` : "");
}

/** The groups that a call names, each once, and the client for their account and region. */
export async function chooseGroups(
  { log_group_names: names = [], log_group_name_prefix: prefix, ...target }: GroupChoice,
  context: ToolContext<Aws>,
): Promise<{ logs: LogsClient; groups: LogGroupRef[] }> {
  if (names.length === 0 && prefix === undefined) {
    throw new FaultlineError(
      "invalid_input",
      "Give log_group_names or log_group_name_prefix. describe_log_groups lists the groups.",
    );
  }
  const named = names.flatMap(parseLogGroups);
  // A prefix, like a bare name, means the account of the credentials.
  const places = prefix ? [...named, {}] : named;
  const logs = await context.service.clientFor(cloudWatchLogs, context, target, places);
  const listed = prefix ? await listLogGroups(logs, context, prefix, MAX_GROUPS + 1) : [];
  if (prefix && listed.length === 0) {
    const advice = await adviceOnName(logs, context, prefix);
    throw new FaultlineError(
      "not_found",
      `${logs.source} has no log group that starts with ${code(prefix)}. ${advice}`,
    );
  }
  if (named.length + listed.length > MAX_GROUPS) {
    throw new FaultlineError(
      "invalid_input",
      `That is more than ${MAX_GROUPS} log groups in ${logs.source}. Name fewer, or give a longer prefix.`,
    );
  }
  const groups: LogGroupRef[] = [
    ...(await Promise.all(named.map((group) => preferName(logs, context, group)))),
    ...listed.map(({ logGroupName }) => ({ name: logGroupName })),
  ];
  return {
    logs,
    groups: [...new Map(groups.map((group) => [logGroupLabel(group), group])).values()],
  };
}
