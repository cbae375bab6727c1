// Core masks the `value` beside a `name` that looks like a secret's. This gives values such names.
import type { ServerHost } from "@faultline-mcp/core";
import type { Variable } from "./model.ts";

/** A shorter value, such as `postgres`, would be masked in every path and message that has it. */
const SHORTEST_CREDENTIAL = 16;

const LAST_NAME = /\b(\w+)["']?[\])]?\s*$/;

/** `password` for `user.password`, `row["password"]` and `os.getenv("password")`. */
export function lastNameIn(expression: string): string {
  return LAST_NAME.exec(expression.slice(-200))?.[1] ?? expression;
}

/** An item of a mapping has its key's repr as its `key`, and a text key itself as its `name`. */
export type ExaminedItem = Variable & { key?: string };

export function namedByKey(item: Variable): ExaminedItem {
  const name = /^\[?b?(["'])(.*)\1\]?$/s.exec(item.name)?.[2];
  return name === undefined ? item : { ...item, name, key: item.name };
}

/** The program inherits our environment, and can print a credential from it under any name. */
export function maskInheritedCredentials(host: ServerHost): void {
  const redactor = host.toolbox.redactor();
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (value.length < SHORTEST_CREDENTIAL) continue;
    if (redactor.data({ name, value }).value !== redactor.text(value)) host.addSecret(value);
  }
}
