import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { Refusal } from "../routes.ts";
import { fieldsOf } from "./fields.ts";
import { type Row, type SearchField, searchFieldsOf } from "./jql-fields.ts";
import { type Clause, type Condition, jqlError, type Operand, type Query } from "./jql-syntax.ts";
import type { Ticket } from "./store.ts";
import { textMatcher } from "./text-search.ts";
import type { Site } from "./wire.ts";

interface Scope {
  site: Site;
  rows: Row[];
  fields: Map<string, SearchField>;
}

type Test = (row: Row) => boolean;

const MAX_SORT_FIELDS = 7;
const UNITS: Record<string, number> = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE };
const OPERATORS = {
  text: ["~", "!~"],
  date: ["=", "!=", "<", "<=", ">", ">="],
  user: ["=", "!=", "in", "not in"],
  value: ["=", "!=", "in", "not in"],
};

/** The tickets that match, in order. */
export function runJql(site: Site, { where, orderBy }: Query): Ticket[] {
  if (orderBy.length > MAX_SORT_FIELDS) throw jqlError("At most 7 fields can be sorted by.");
  const rows = [...site.data.tickets.values()]
    .reverse()
    .map((ticket) => ({ ticket, fields: fieldsOf(site, ticket) }));
  const scope = { site, rows, fields: searchFieldsOf(site) };
  const found = where ? rows.filter(compile(scope, where)) : rows;
  for (const { field, descending } of orderBy.toReversed()) {
    const { read } = fieldNamed(scope, field);
    const value = (row: Row): string => (read(row)[0] ?? "").replace(/\d+$/, (n) => n.padStart(9));
    found.sort((a, b) => (descending ? -1 : 1) * (+(value(a) > value(b)) - +(value(a) < value(b))));
  }
  return found.map(({ ticket }) => ticket);
}

function fieldNamed({ fields }: Scope, name: string): SearchField {
  const field = fields.get(name.toLowerCase());
  if (field) return field;
  throw new Refusal(
    400,
    `Field '${name}' does not exist or you do not have permission to view it.`,
  );
}

function compile(scope: Scope, condition: Condition): Test {
  if ("field" in condition) return compileClause(scope, condition);
  if ("not" in condition) {
    const test = compile(scope, condition.not);
    return (row) => !test(row);
  }
  const parts = "all" in condition ? condition.all : condition.any;
  const tests = parts.map((part) => compile(scope, part));
  return (row) => tests["all" in condition ? "every" : "some"]((test) => test(row));
}

function compileClause(scope: Scope, clause: Clause): Test {
  const { operator, operands } = clause;
  const field = fieldNamed(scope, clause.field);
  if (!operator.startsWith("is") && !OPERATORS[field.type].includes(operator)) {
    throw new Refusal(
      400,
      `The operator '${operator}' is not supported by the '${clause.field}' field.`,
    );
  }
  const tests = operands.map((operand) => matcher(scope, clause, operand));
  const isNegated = /!|not/.test(operator);
  return (row) => {
    const values = field.read(row);
    const matches = tests.some((test) => test(values));
    // As in Jira, a ticket without a value matches no negated clause.
    return isNegated ? values.length > 0 && !matches : matches;
  };
}

function matcher(scope: Scope, clause: Clause, operand: Operand): (values: string[]) => boolean {
  const field = fieldNamed(scope, clause.field);
  const isUnresolved = /^resolution unresolved$/i.test(`${clause.field} ${operand.text}`);
  if (operand.kind === "empty" || isUnresolved) return (values) => values.length === 0;
  const text = operand.kind === "function" ? evaluate(scope.site, operand.text) : operand.text;
  if (field.type === "text") return textMatcher(clause.field, text);
  if (field.type === "date") {
    const moment = parseDate(clause.field, text);
    const signs = ["<", "=", ">"];
    return (values) =>
      values.some((value) =>
        clause.operator.includes(signs[Math.sign(Date.parse(value) - moment) + 1] ?? ""),
      );
  }
  const isWanted = (value: string): boolean => value.toLowerCase() === text.toLowerCase();
  if (validValues(scope, field)?.some(isWanted) === false) {
    throw new Refusal(400, `The value '${text}' does not exist for the field '${clause.field}'.`);
  }
  return (values) => values.some(isWanted);
}

/** Cloud takes any text for a person, and silently matches nobody. */
function validValues({ site, rows }: Scope, field: SearchField): string[] | undefined {
  if (field.type === "user" && !site.isCloud) return site.data.users.flatMap(Object.values);
  return field.usual && [...field.usual, ...rows.flatMap(field.read)];
}

function evaluate({ data, isCloud }: Site, name: string): string {
  if (/^currentUser$/i.test(name)) return isCloud ? data.me.accountId : data.me.name;
  if (/^now$/i.test(name)) return "0m";
  if (/^startOfDay$/i.test(name)) return new Date().toISOString().slice(0, 10);
  throw new Refusal(400, `Unable to find JQL function '${name}()'.`);
}

/** The token's owner lives in UTC. */
function parseDate(field: string, text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  if (/^[+-]?(?:\d+[wdhm] ?)+$/.test(text)) {
    const period = [...text.matchAll(/(\d+)([wdhm])/g)].reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0),
      0,
    );
    return Date.now() + (text.startsWith("-") ? -period : period);
  }
  const [, day, time = "00:00"] = /^(\d{4}[-/]\d\d[-/]\d\d)(?: (\d\d:\d\d))?$/.exec(text) ?? [];
  const moment = Date.parse(`${day?.replaceAll("/", "-")}T${time}Z`);
  if (day && !Number.isNaN(moment)) return moment;
  throw new Refusal(
    400,
    `Date value '${text}' for field '${field}' is invalid. Valid formats include: 'yyyy/MM/dd HH:mm', 'yyyy-MM-dd HH:mm', 'yyyy/MM/dd', 'yyyy-MM-dd', or a period format e.g. '-5d', '4w 2d'.`,
  );
}
