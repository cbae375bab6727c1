// The one vocabulary of what secrets are called, for text and for data.
import { isRecord } from "../text/json.ts";

// Paging and idempotency tokens are ids that a reader needs, and the last few are a model's.
const NOT_A_SECRET_TOKEN =
  "(?:next|page|paging|pagination|continuation|client|request|forward|backward|sequence|idempotency|first|per|[be]os|pad)[_ -]?";

/** These name other things as often, so only a value that looks random is masked. */
const DOUBTFUL = "(?<![a-z])(?:pass|pw|auth|credentials?)|(?:access|session|license)[_-]?key";

const ENDINGS = [
  "pass(?:word|wd|phrase|code)s?|pwd",
  "(?:db|smtp|mail|redis|mysql|pg|admin|user|ftp)_?pass",
  "secret(?:[_ -]?access)?(?:[_ -]?(?:key(?:_base)?|string|binary))?",
  "(?:api|private|signing|encryption)[_ -]?keys?",
  "(?:account|sharedaccess|master|auth|subscription|app|functions)[_-]?key",
  `token(?<!${NOT_A_SECRET_TOKEN}token)`,
  "authorization|cookies?",
  DOUBTFUL,
].join("|");

/** The source of a pattern for how the names of secrets end. */
export const SECRET_NAME = String.raw`(?:${ENDINGS})(?:[_-]?(?:\d|confirm(?:ation)?|value|header|prod|old|new))?`;

/** Keys that say nothing but "here is the value": DynamoDB's types, and the second half of a pair. */
export const VALUE_KEY = "S|SS|N|B|L|M|val|(?:string|bytes|parameter|default|secret)?_?values?";

/** Keys that hold the first half of a pair, as in `{ name: "DB_PASSWORD", value: "…" }`. */
export const NAME_KEY = "(?:parameter|option|header)?_?(?:name|key)|field|header";

// A name may be the end of an expression, such as `row["password"]`.
const SECRET_FIELD = new RegExp(String.raw`(${SECRET_NAME})["'\])]{0,3}$`, "i");
const DOUBTFUL_NAME = new RegExp(`^(?:${DOUBTFUL})$`, "i");
const IS_VALUE_KEY = new RegExp(`^(?:${VALUE_KEY})$`, "i");
const IS_NAME_KEY = new RegExp(`^(?:${NAME_KEY})$`, "i");

/** The part of a field's name that makes it a secret's, if any does. */
export function secretNameIn(field: string): string | undefined {
  return SECRET_FIELD.exec(field.slice(-60))?.[1];
}

export function isDoubtful(name: string): boolean {
  return DOUBTFUL_NAME.test(name);
}

/** A member of a DynamoDB map, such as `{ S: "…" }`. */
function isAttribute(value: unknown): boolean {
  return isRecord(value) && ["S", "SS", "N", "B", "L", "M"].some((type) => type in value);
}

/** The name that a value goes by: its key, its pair's name, or that of what merely wraps it. */
export function nameOfField(parent: unknown, key: string, parentName: string): string {
  if (!isRecord(parent)) return parentName;
  if (!IS_VALUE_KEY.test(key)) {
    return isAttribute(parent[key]) && !secretNameIn(key) && secretNameIn(parentName)
      ? parentName
      : key;
  }
  const names = Object.entries(parent).flatMap(([other, name]) =>
    typeof name === "string" && IS_NAME_KEY.test(other) ? name : [],
  );
  return names.find(secretNameIn) ?? names[0] ?? (secretNameIn(parentName) ? parentName : key);
}
