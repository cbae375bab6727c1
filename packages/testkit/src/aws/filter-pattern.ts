import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import { AwsRefusal } from "./json-protocol.ts";

type Test<Subject> = (subject: Subject) => boolean;
type Lookup = (selector: string) => unknown[];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const TERM = new RegExp(String.raw`\s*([?-]?)(${QUOTED}|%[^%]+%|[\w.]+)(?=\s|$)`, "gy");
const CONDITION_TOKEN = new RegExp(
  String.raw`\s*(${QUOTED}|%[^%]+%|&&|\|\||[<>!]=|[()<>=]|[^\s()<>=!&|"]+)`,
  "gy",
);

/** CloudWatch's filter patterns: terms, `%regex%`, `{ JSON }` and `[space, delimited]`. */
export function compileFilterPattern(pattern = ""): Test<string> {
  const text = pattern.trim();
  if (text.startsWith("{") && text.endsWith("}")) return jsonPattern(text.slice(1, -1));
  if (text.startsWith("[") && text.endsWith("]")) return delimitedPattern(text.slice(1, -1));
  return termsPattern(text);
}

function invalid(): never {
  throw new AwsRefusal("InvalidParameterException", "Invalid filter pattern");
}

function scan(text: string, token: RegExp): RegExpExecArray[] {
  const matches = [...text.matchAll(token)];
  return matches.map(([whole]) => whole).join("") === text.trimEnd() ? matches : invalid();
}

function unquote(term: string): string {
  return term.startsWith('"') ? term.slice(1, -1).replace(/\\(.)/g, "$1") : term;
}

function regexOf(term: string): RegExp | undefined {
  if (!term.startsWith("%")) return undefined;
  // CloudWatch's expressions have no groups.
  return /[()]/.test(term) ? invalid() : new RegExp(term.slice(1, -1));
}

function termsPattern(text: string): Test<string> {
  const terms = scan(text, TERM).map(([, sign, term = ""]) => {
    const [regex, phrase] = [regexOf(term), unquote(term)];
    return { sign, isIn: (message: string) => regex?.test(message) ?? message.includes(phrase) };
  });
  // Optional terms count only when there are no others.
  const required = terms.filter(({ sign }) => sign !== "?");
  if (required.length === 0 && terms.length > 0)
    return (message) => terms.some(({ isIn }) => isIn(message));
  return (message) => required.every(({ sign, isIn }) => isIn(message) === (sign !== "-"));
}

function jsonPattern(text: string): Test<string> {
  const holds = parseCondition(text, /^\$[.[]/);
  return (message) => {
    const json = parseJson(message);
    return isRecord(json) && holds((selector) => select(json, selector));
  };
}

function select(json: unknown, selector: string): unknown[] {
  let values = [json];
  for (const key of selector.slice(1).match(/[^.[\]']+/g) ?? []) {
    values = values.flatMap((value) =>
      Object.entries(typeof value === "object" && value ? value : {})
        .filter(([name]) => key === "*" || name === key)
        .map(([, child]) => child),
    );
  }
  return values;
}

function delimitedPattern(text: string): Test<string> {
  const columns = text.split(",").map((column) => column.trim());
  const tests = columns.map((column) =>
    /^[\w.]*$/.test(column) ? undefined : parseCondition(column, /^\w+$/),
  );
  const gap = columns.indexOf("...");
  return (message) => {
    const words = (message.match(/"[^"]*"|\[[^\]]*\]|\S+/g) ?? []).map((word) =>
      word.replace(/^["[]|["\]]$/g, ""),
    );
    if (words.length < columns.length - Number(gap >= 0)) return false;
    const wordAt = (index: number): unknown =>
      words.at(gap >= 0 && index > gap ? index - columns.length : index);
    return tests.every((holds, index) => holds?.(() => [wordAt(index)]) ?? true);
  };
}

function parseCondition(text: string, selectorShape: RegExp): Test<Lookup> {
  const tokens = scan(text, CONDITION_TOKEN).map(([, token = ""]) => token);
  const next = (): string => tokens.shift() ?? invalid();
  const take = (token: string): boolean => tokens[0] === token && Boolean(next());
  const joined = (operator: "&&" | "||", parsePart: () => Test<Lookup>): Test<Lookup> => {
    const parts = [parsePart()];
    while (take(operator)) parts.push(parsePart());
    return (lookup) => parts[operator === "&&" ? "every" : "some"]((holds) => holds(lookup));
  };
  const either = (): Test<Lookup> => joined("||", () => joined("&&", single));
  const single = (): Test<Lookup> => {
    if (take("(")) {
      const inner = either();
      return take(")") ? inner : invalid();
    }
    const selector = next();
    if (!selectorShape.test(selector)) invalid();
    const holds = comparison(next(), next());
    return (lookup) => holds(lookup(selector));
  };
  const condition = either();
  return tokens.length === 0 ? condition : invalid();
}

const ORDERINGS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function comparison(operator: string, operand: string): Test<unknown[]> {
  if (operator === "NOT" && operand === "EXISTS") return (values) => values.length === 0;
  if (operator === "IS") return (values) => values.includes(parseJson(operand.toLowerCase()));
  const ordering = ORDERINGS[operator];
  if (ordering) return (values) => values.some((value) => ordering(Number(value), Number(operand)));
  if (operator !== "=" && operator !== "!=") invalid();
  const wildcard = unquote(operand)
    .replace(/[^\w\s*]/g, "\\$&")
    .replaceAll("*", ".*");
  const regex = regexOf(operand) ?? new RegExp(`^${wildcard}$`, "s");
  return (values) => values.some((value) => regex.test(String(value)) === (operator === "="));
}
