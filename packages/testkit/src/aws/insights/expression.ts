import { DAY, HOUR, MINUTE, SECOND } from "@faultline-mcp/core/internal";
import { malformed, type Tokens } from "./tokens.ts";

export type Value = string | number | boolean | Date | undefined;
export type Row = Record<string, Value>;
export type Expression = (row: Row) => Value;

type Operator = (a: Value, b: Value) => Value;

/** As numbers where both are, and otherwise as text. */
export function compare(a: Value, b: Value): number {
  const difference = Number(a) - Number(b);
  if (!Number.isNaN(difference)) return difference;
  return Number(String(a) > String(b)) - Number(String(a) < String(b));
}

const ordering =
  (holds: (order: number) => boolean): Operator =>
  (a, b) =>
    a !== undefined && b !== undefined && holds(compare(a, b));

const COMPARISONS: Record<string, Operator> = {
  "=": ordering((order) => order === 0),
  "==": ordering((order) => order === 0),
  "!=": (a, b) => compare(a, b) !== 0,
  "<": ordering((order) => order < 0),
  "<=": ordering((order) => order <= 0),
  ">": ordering((order) => order > 0),
  ">=": ordering((order) => order >= 0),
};
const SUMS: Record<string, Operator> = {
  "+": (a, b) => Number(a) + Number(b),
  "-": (a, b) => Number(a) - Number(b),
};
const PRODUCTS: Record<string, Operator> = {
  "*": (a, b) => Number(a) * Number(b),
  "/": (a, b) => Number(a) / Number(b),
};

const FUNCTIONS: Record<string, (...values: Value[]) => Value> = {
  tomillis: (time) => Number(time),
  ispresent: (value) => value !== undefined,
  strcontains: (text, part) => Number(String(text).includes(String(part))),
  strlen: (text) => String(text).length,
  tolower: (text) => String(text).toLowerCase(),
  coalesce: (...values) => values.find((value) => value !== undefined),
  floor: (value) => Math.floor(Number(value)),
  substr: (text, start, length = Number.POSITIVE_INFINITY) =>
    String(text).slice(Number(start), Number(start) + Number(length)),
};

/** Each unit's length, and the count at which AWS silently caps it. */
const BIN_UNITS: Record<string, [ms: number, cap: number]> = {
  ms: [1, 1000],
  s: [SECOND, 60],
  m: [MINUTE, 60],
  h: [HOUR, 24],
  d: [DAY, Number.POSITIVE_INFINITY],
};

export function parseExpression(tokens: Tokens): Expression {
  const both = (): Expression => chain(tokens, { and: (a, b) => Boolean(a && b) }, parseCondition);
  return chain(tokens, { or: (a, b) => Boolean(a || b) }, both);
}

function chain(
  tokens: Tokens,
  operators: Record<string, Operator>,
  parsePart: (tokens: Tokens) => Expression,
): Expression {
  let chained = parsePart(tokens);
  for (;;) {
    const operator = operators[tokens.take(...Object.keys(operators)) ?? ""];
    if (!operator) return chained;
    const [left, right] = [chained, parsePart(tokens)];
    chained = (row) => operator(left(row), right(row));
  }
}

function parseCondition(tokens: Tokens): Expression {
  if (tokens.take("not")) {
    const inner = parseCondition(tokens);
    return (row) => !inner(row);
  }
  const sum = (): Expression => chain(tokens, SUMS, () => chain(tokens, PRODUCTS, parseOperand));
  const subject = chain(tokens, COMPARISONS, sum);
  const negated = Boolean(tokens.take("not"));
  if (negated) tokens.expect("like");
  else if (!tokens.take("like", "=~")) return subject;
  const matches = matcherOf(tokens.next());
  return (row) => {
    const value = subject(row);
    return (value !== undefined && matches(String(value))) !== negated;
  };
}

function matcherOf(token: string): (text: string) => boolean {
  const phrase = stringOf(token);
  if (phrase !== undefined) return (text) => text.includes(phrase);
  const [, ignoreCase, source] = /^\/(\(\?i\))?(.+)\/$/s.exec(token) ?? [];
  // AWS's engine, RE2, has no lookaround.
  if (source === undefined || /(?<!\\)\(\?<?[=!]/.test(source)) malformed(`bad pattern ${token}`);
  try {
    const regex = new RegExp(source, ignoreCase ? "i" : "");
    return (text) => regex.test(text);
  } catch {
    return malformed(`bad pattern ${token}`);
  }
}

function stringOf(token: string): string | undefined {
  return /^["']./s.test(token) ? token.slice(1, -1).replace(/\\(.)/g, "$1") : undefined;
}

function parseOperand(tokens: Tokens): Expression {
  if (tokens.take("(")) {
    const inner = parseExpression(tokens);
    tokens.expect(")");
    return inner;
  }
  const token = tokens.next();
  const literal = /^[\d.]+$/.test(token) ? Number(token) : stringOf(token);
  if (literal !== undefined) return () => literal;
  if (!/^(?:[@a-z_]|`.)/i.test(token)) malformed(`unexpected symbol found ${token}`);
  const field = token.replaceAll("`", "");
  if (!tokens.take("(")) return (row) => row[field];
  const call = token === "bin" ? binOf(tokens.next()) : parseCall(tokens, token);
  tokens.expect(")");
  return call;
}

function parseCall(tokens: Tokens, name: string): Expression {
  const apply = FUNCTIONS[name.toLowerCase()] ?? malformed(`unrecognized function ${name}`);
  const operands = tokens.list(() => parseExpression(tokens));
  return (row) => apply(...operands.map((operand) => operand(row)));
}

function binOf(period: string): Expression {
  const [, count, unit = ""] = /^(\d+)([a-z]+)$/.exec(period) ?? [];
  const [unitMs, cap] = BIN_UNITS[unit] ?? malformed(`bad period ${period}`);
  const ms = Math.min(Number(count), cap) * unitMs;
  return (row) => new Date(Math.floor(Number(row["@timestamp"]) / ms) * ms);
}
