// Paging and idempotency tokens are ids that a reader needs.
const NOT_A_SECRET_TOKEN =
  "(?:next|page|paging|pagination|continuation|client|request|forward|backward|sequence|idempotency)[_-]?";

/** The source of a pattern for how the names of secrets end. */
export const SECRET_NAME = [
  "pass(?:word|wd|phrase)|pwd",
  "(?:db|smtp|mail|redis|mysql|pg)_?pass",
  "secret(?:[_-]?access)?(?:[_-]?(?:key(?:_base)?|string))?",
  "(?:api|private|signing|encryption|account|sharedaccess)[_-]?key",
  `(?<!${NOT_A_SECRET_TOKEN})token`,
].join("|");

const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|^authorization|^(?:set-)?cookie)$`, "i");

/** These say that there is no secret, which is often the very bug. */
const NO_VALUE =
  /^(?:none|null|nil|undefined|true|false|b?''|\*+|x{3,}|\.{3}|…|%s|%\(\w+\)s|\{\w*\}|\$\{.*|\$\(.*\)|\{\{.*|<.*>|arn:.*|\[(?:redacted|filtered|masked:[a-z-]+|object Object)\])$/i;
/** In capitals only: a password may start with a dollar sign too. */
const UNEXPANDED_VARIABLE = /^\$[A-Z_][A-Z\d_]*$/;

export function isPlaceholder(value: string): boolean {
  return NO_VALUE.test(value) || UNEXPANDED_VARIABLE.test(value);
}

/** Whether a field or variable with this name and value holds a secret. */
export function isSecretValue(name: string, value: string): boolean {
  if (!SECRET_FIELD.test(name) || isPlaceholder(value)) return false;
  // A shell's PWD is its folder.
  if (/pwd$/i.test(name) && value.startsWith("/")) return false;
  // A mask inside a longer value leaves the rest of it to hide.
  if (/^(?:\w+ )?\[masked:[a-z-]+\]$/.test(value)) return false;
  if (/^authorization$/i.test(name) && isPlaceholder(value.replace(/^\w+ /, ""))) return false;
  // A short token is a model's or a parser's, not a credential.
  return /token$/i.test(name) ? value.length >= 12 && !/\s/.test(value) : value.trim() !== "";
}
