import { abbreviate, type Call, code, FaultlineError } from "@faultline-mcp/core";
import type { JiraApi } from "../client/api.ts";
import type { User } from "../client/wire.ts";
import { quoted } from "./jql.ts";

const ACCOUNT_ID = /^(?:[\da-f]{24}|\w+:[\da-f-]{36})$/;
const MAX_CANDIDATES = 10;
const NEAR_PREFIX_LENGTH = 3;

/** Jira matches a name that it does not know with nothing, silently, so people are looked up. */
export async function assigneeFilter(call: Call, api: JiraApi, given: string): Promise<string> {
  const name = given.trim();
  if (/^(?:me|currentUser\(\))$/i.test(name)) return "assignee = currentUser()";
  if (/^unassigned$/i.test(name)) return "assignee IS EMPTY";
  const id = ACCOUNT_ID.test(name) ? name : idOf(await findPerson(call, api, name));
  return `assignee = ${quoted(id)}`;
}

async function findPerson(call: Call, api: JiraApi, name: string): Promise<User> {
  const found = await api.users(call, name);
  const named = (...values: (string | null | undefined)[]): boolean =>
    values.some((value) => value?.toLowerCase() === name.toLowerCase());
  const [person, ...others] =
    [
      found.filter((user) => named(user.name, user.emailAddress)),
      found.filter((user) => named(user.displayName)),
      found,
    ].find((users) => users.length > 0) ?? [];
  if (person && others.length === 0) return person;
  const shown = code(abbreviate(name, 100));
  if (person) {
    throw new FaultlineError(
      "invalid_input",
      `assignee ${shown} fits several people: ${listOf([person, ...others])}. Give one's id or e-mail address.`,
    );
  }
  const near = await api.users(call, [...name].slice(0, NEAR_PREFIX_LENGTH).join(""));
  throw new FaultlineError(
    "invalid_input",
    `assignee ${shown} is nobody that this account can see in Jira. ` +
      (near.length > 0
        ? `Similar: ${listOf(near)}.`
        : "Give a name, an e-mail address, me or unassigned."),
  );
}

function idOf({ accountId, name }: User): string {
  return accountId ?? name ?? "";
}

function listOf(users: User[]): string {
  const listed = users.slice(0, MAX_CANDIDATES).map((user) => {
    const details = [user.emailAddress, `id ${idOf(user)}`, user.active === false && "inactive"];
    return code(`${user.displayName ?? "Unnamed"} (${details.filter(Boolean).join(", ")})`);
  });
  return listed.join(", ") + (users.length > MAX_CANDIDATES ? " and more" : "");
}
