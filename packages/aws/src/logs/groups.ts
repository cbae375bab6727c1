import {
  type AwsPlace,
  arnIn,
  awsPlace,
  type ClueOf,
  findClues,
  type LogView,
} from "@faultline-mcp/clues";
import {
  attempt,
  type Call,
  code,
  type Failure,
  FaultlineError,
  paginate,
} from "@faultline-mcp/core";
import { nearNames } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { LogsClient } from "./service.ts";

/** A log group as a caller named it. */
export interface LogGroupRef extends AwsPlace {
  name: string;
  /** Reaches a group in a linked account, which its name alone does not. */
  arn?: string;
  /** The range, stream and filter of the console link that named it. */
  view?: LogView;
}

const logGroup = z.looseObject({
  logGroupName: z.string(),
  arn: z.string().optional(),
  creationTime: z.number().optional(),
  retentionInDays: z.number().optional(),
  storedBytes: z.number().optional(),
  logGroupClass: z.string().optional(),
});

/** A log group under AWS's own field names. */
export type LogGroup = z.output<typeof logGroup>;

export interface LogGroupPage {
  groups: LogGroup[];
  /** The token that fetched this page. */
  token?: string;
  next?: string;
}

const groupsReply = z.object({ logGroups: z.array(logGroup), nextToken: z.string().optional() });

const GROUP_NAME = /^[\w./#-]{1,512}$/;
const MAX_GROUPS_COMPARED = 500;

/** Reads a name, an ARN or a console link. A Logs Insights link can name several groups. */
export function parseLogGroups(text: string): [LogGroupRef, ...LogGroupRef[]] {
  const given = text.trim();
  if (GROUP_NAME.test(given)) return [{ name: given }];
  const clues = findClues(given);
  const [first, ...rest] = clues.flatMap((clue): LogGroupRef[] =>
    clue.kind === "log_group" ? [toGroupRef(clue)] : [],
  );
  if (!first) {
    throw new FaultlineError(
      "invalid_input",
      `${code(given)} is not a log group's name, ARN or console link. ` +
        "A name has only letters, digits and _ - / . #, and no wildcards.",
    );
  }
  return [first, ...rest];
}

function toGroupRef(clue: ClueOf<"log_group">): LogGroupRef {
  const { name, arn, start, end, stream, filterPattern } = clue;
  return { name, arn, ...awsPlace(clue), view: { start, end, stream, filterPattern } };
}

/** A group of a named account goes by its ARN, unless it is the caller's own: emulators take only names. */
export async function preferName(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
): Promise<LogGroupRef> {
  const { name, account } = group;
  const arn = arnIn({ region: logs.target.region, account }, "logs", `log-group:${name}`);
  if (!arn) return group;
  const own = await attempt(() => listLogGroups(logs, call, name, 1));
  const isOwn = own.ok && own.value[0]?.arn?.replace(/:\*$/, "") === arn;
  return isOwn ? { name, view: group.view } : { ...group, arn };
}

/** How results name a group: by its ARN only when it may be in another account. */
export function logGroupLabel({ name, arn }: LogGroupRef): string {
  return arn ?? name;
}

export function groupInput({ name, arn }: LogGroupRef): object {
  return arn ? { logGroupIdentifier: arn } : { logGroupName: name };
}

/** Pages of groups, in ASCII order of their names. */
export function logGroupPages(
  logs: LogsClient,
  call: Call,
  prefix?: string,
  firstToken?: string,
): AsyncGenerator<LogGroupPage, void> {
  const fetchPage = async (token: string | undefined): Promise<LogGroupPage> => {
    const input = { logGroupNamePrefix: prefix || undefined, nextToken: token };
    const reply = await logs.send(call, "DescribeLogGroups", input, groupsReply);
    return { groups: reply.logGroups, token, next: reply.nextToken };
  };
  return paginate(logs.source, fetchPage, firstToken);
}

/** The first `limit` groups whose names start with a prefix. */
export async function listLogGroups(
  logs: LogsClient,
  call: Call,
  prefix: string,
  limit: number,
): Promise<LogGroup[]> {
  const groups: LogGroup[] = [];
  for await (const page of logGroupPages(logs, call, prefix)) {
    groups.push(...page.groups);
    if (groups.length >= limit) break;
  }
  return groups.slice(0, limit);
}

/** A group's class, size and retention. Undefined if there is no such group. */
export async function findLogGroup(
  logs: LogsClient,
  call: Call,
  { name, arn }: LogGroupRef,
): Promise<LogGroup | undefined> {
  const linked = arn && { includeLinkedAccounts: true, accountIdentifiers: [arn.split(":")[4]] };
  // A name sorts before every longer name that starts with it.
  const input = { logGroupNamePrefix: name, limit: 1, ...linked };
  const { logGroups } = await logs.send(call, "DescribeLogGroups", input, groupsReply);
  return logGroups.find(({ logGroupName }) => logGroupName === name);
}

/** Whether a plain read failed because of the group's class, which leaves Logs Insights. */
export function isInfrequentAccessRefusal({ kind, message }: Failure): boolean {
  return kind === "invalid_input" && /InvalidOperationException|Standard log class/i.test(message);
}

/** The groups that a mistyped name may have meant. None if they cannot be listed. */
async function nearLogGroups(logs: LogsClient, call: Call, name: string): Promise<string[]> {
  const folder = name.slice(0, name.lastIndexOf("/") + 1);
  for (const prefix of new Set([folder, ""])) {
    const listed = await attempt(() => listLogGroups(logs, call, prefix, MAX_GROUPS_COMPARED));
    if (!listed.ok) break;
    // Every name in a folder shares the folder, which would make them all look near.
    const rests = listed.value.map((group) => group.logGroupName.slice(prefix.length));
    const near = nearNames(name.slice(prefix.length), rests);
    if (near.length > 0) return near.map((rest) => prefix + rest);
  }
  return [];
}

/** What to say about a name or prefix that matches no group. */
export async function adviceOnName(logs: LogsClient, call: Call, name: string): Promise<string> {
  const near = await nearLogGroups(logs, call, name);
  return near.length > 0
    ? `Did you mean ${near.join(" or ")}?`
    : "Check the name, region and profile.";
}

/** Says that a group does not exist, and what may have been meant. */
export async function missingGroupMessage(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
): Promise<string> {
  // Near names come from the caller's own account, which an ARN need not be in.
  const advice = group.arn
    ? "Check the name, and that the credentials are for that account or are linked to it."
    : await adviceOnName(logs, call, group.name);
  return `${logs.source} has no log group ${code(logGroupLabel(group))}. ${advice}`;
}
