import {
  type Attempt,
  abbreviate,
  attempt,
  type Call,
  code,
  type Failure,
  FaultlineError,
} from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import type { JiraApi } from "../client/api.ts";
import { cursorAfter, entryName, entryText, inOrder, type JiraActivityEntry } from "./entries.ts";
import { readChanges, readComments } from "./read.ts";
import { byline } from "./render.ts";

export interface JiraActivity {
  key: string;
  /** Null for a kind that was not asked for, or could not be read. */
  comments_total: number | null;
  changes_total: number | null;
  entries: JiraActivityEntry[];
  next_cursor: string | null;
  comments_failure?: Failure;
  changes_failure?: Failure;
}

/** One comment or change, read by itself. */
export interface JiraActivityText {
  key: string;
  entry: string;
  byline: string;
  text: string;
}

interface View {
  only?: "comments" | "changes";
  order: "oldest" | "newest";
  limit: number;
  cursor?: string;
}

type Part = Attempt<JiraActivityEntry[]> | undefined;

export async function readActivity(
  call: Call,
  api: JiraApi,
  key: string,
  { only, order, limit, cursor }: View,
): Promise<JiraActivity> {
  const [comments, changes] = await Promise.all([
    only === "changes" ? undefined : attempt(() => readComments(call, api, key)),
    only === "comments" ? undefined : attempt(() => readChanges(call, api, key)),
  ]);
  const failure = failureOf(comments) ?? failureOf(changes);
  if (failure && !comments?.ok && !changes?.ok) {
    throw toError(failure);
  }
  const all = [comments, changes].flatMap((part: Part) => (part?.ok ? part.value : []));
  const rest = inOrder(all, order, cursor);
  const entries = rest.slice(0, limit);
  return {
    key,
    comments_total: comments?.ok ? comments.value.length : null,
    changes_total: changes?.ok ? changes.value.length : null,
    entries,
    next_cursor: (rest.length > limit && cursorAfter(entries.at(-1))) || null,
    comments_failure: failureOfOnePart(comments),
    changes_failure: failureOfOnePart(changes),
  };
}

/** A bare number is a comment's, as in a link to one. */
export async function readEntry(
  call: Call,
  api: JiraApi,
  key: string,
  given: string,
): Promise<JiraActivityText> {
  const name = /^\d+$/.test(given) ? `comment-${given}` : given;
  const read = name.startsWith("change-") ? readChanges : readComments;
  const found = (await read(call, api, key)).find((entry) => entryName(entry) === name);
  if (found) return { key, entry: name, byline: byline(found), text: entryText(found) };
  throw new FaultlineError(
    "not_found",
    `${key} has no entry ${code(abbreviate(given, 100))} that this account can see. ` +
      "An entry is named like comment-123 or change-456. Leave it out to list them.",
  );
}

function failureOf(part: Part): Failure | undefined {
  return part?.ok === false ? part.failure : undefined;
}

/** The other part was read, so a 404 does not mean that the ticket is missing. */
function failureOfOnePart(part: Part): Failure | undefined {
  const failure = failureOf(part);
  if (failure?.kind !== "not_found") return failure;
  return { ...failure, message: "Jira answered 404 for them, although the ticket exists." };
}
