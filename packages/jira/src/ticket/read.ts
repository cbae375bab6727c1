import { attempt, type Call } from "@faultline-mcp/core";
import { inOrder, type JiraComment, toComment } from "../activity/entries.ts";
import { readComments } from "../activity/read.ts";
import type { JiraApi } from "../client/api.ts";
import { at, type Issue, textAt } from "../client/wire.ts";
import type { Jira } from "../service.ts";
import { customFieldsOf, fieldsOf, toRelated } from "./fields.ts";
import type { JiraEpicChildren, JiraNewestComments, JiraTicket } from "./model.ts";

const NEWEST_COMMENTS = 5;
const MAX_CHILDREN = 50;

/** Two round trips at most: the ticket beside its comments, then an epic's children. */
export async function readTicket(call: Call, jira: Jira, key: string): Promise<JiraTicket> {
  const reading = readIssue(call, jira.api, key);
  const [issue, comments, children] = await Promise.all([
    reading,
    newestComments(call, jira.api, key),
    reading.then((found) => epicChildren(call, jira.api, found)),
  ]);
  const moved_from = issue.key === key ? undefined : key;
  return { ...fieldsOf(issue), url: jira.linkTo(issue.key), moved_from, ...children, ...comments };
}

/** Without the comments inside it, which are capped and may lack the newest. */
export async function readIssue(call: Call, api: JiraApi, key: string): Promise<Issue> {
  const fields = ["*all", "-comment", "-worklog"];
  const issue = await api.issue(call, key, { fields, expand: ["names", "schema"] });
  if (issue.names || customFieldsOf(issue).length === 0) return issue;
  const names = await attempt(() => api.fieldNames(call));
  return names.ok ? { ...issue, names: names.value } : issue;
}

async function newestComments(call: Call, api: JiraApi, key: string): Promise<JiraNewestComments> {
  const read = await attempt(() => commentsWithNewest(call, api, key));
  if (!read.ok) return { comments: [], comments_total: null, comments_failure: read.failure };
  const { comments, total } = read.value;
  return { comments: inOrder(comments, "newest").slice(0, NEWEST_COMMENTS), comments_total: total };
}

/** One page, unless Jira gave no total or ignored the order that was asked for. */
async function commentsWithNewest(
  call: Call,
  api: JiraApi,
  key: string,
): Promise<{ comments: JiraComment[]; total: number }> {
  const span = { startAt: 0, maxResults: NEWEST_COMMENTS };
  const { items, total } = await api.comments(call, key, { ...span, orderBy: "-created" });
  const isOldestFirst =
    Date.parse(items[0]?.created ?? "") < Date.parse(items.at(-1)?.created ?? "");
  if (total !== undefined && !isOldestFirst) return { comments: items.map(toComment), total };
  const comments = await readComments(call, api, key);
  return { comments, total: comments.length };
}

async function epicChildren(call: Call, api: JiraApi, issue: Issue): Promise<JiraEpicChildren> {
  if (!isEpic(issue)) return { epic_children: [] };
  const isCloud = (await api.deployment(call)) !== "data-center";
  const jql = `${isCloud ? "parent" : '"Epic Link"'} = ${JSON.stringify(issue.key)}`;
  const [page, estimate] = await Promise.all([
    attempt(() =>
      api.search(call, { jql, fields: ["summary", "status"], maxResults: MAX_CHILDREN }),
    ),
    attempt(() => api.approximateCount(call, jql)),
  ]);
  if (!page.ok) return { epic_children: [], epic_children_failure: page.failure };
  const { issues, next, total } = page.value;
  // An estimate can lag behind what the search has just shown.
  const counted = (estimate.ok && estimate.value) || 0;
  const estimated = counted > issues.length ? counted : null;
  return {
    epic_children: issues.flatMap(toRelated),
    epic_children_jql: jql,
    more_epic_children: next ? { total: total ?? estimated, is_estimate: isCloud } : undefined,
  };
}

function isEpic({ fields: { issuetype } }: Issue): boolean {
  const isNamedSo = textAt(issuetype, "name")?.toLowerCase() === "epic";
  return isNamedSo || Number(at(issuetype, "hierarchyLevel")) >= 1;
}
