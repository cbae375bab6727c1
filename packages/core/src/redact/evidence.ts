// What follows a secret's name is often no secret, but the very thing that explains a failure.
import { MASK_MARKER } from "./marker.ts";
import { isDoubtful, secretNameIn } from "./names.ts";

/** A value that stands where a secret would. */
export interface Candidate {
  /** The end of its name, such as `PASSWORD` of `DB_PASSWORD`. */
  name: string;
  value: string;
  /**
   * How it is tied to the name: `quoted` has plain bounds, `assigned` is `a=b`, `loose` is `a: b`
   * or `a = b`, and `hinted` is anything weaker, such as "the password is b".
   */
  tie: "quoted" | "assigned" | "loose" | "hinted";
  /** The text before the name and after the value, on their line. */
  before?: string;
  after?: string;
}

/** Nothing longer is taken for evidence, which also bounds how often any text is read. */
export const LONGEST_EVIDENCE = 512;

const NO_VALUE =
  /^(?:none|null|nil|undefined|true|false|[*•]+|x{3,}|\.{3}|…|\?|%[sv]|%\(\w+\)s|\{\w*\}|\$\{.*|\$\(.*\)|\{\{.*|<.*>|arn:.*|!(?:Ref|Sub|GetAtt|ImportValue)|\[?(?:redacted|filtered|hidden|object Object)\]?)$/i;
/** In capitals only: a password may start with a dollar sign too. */
const UNEXPANDED_VARIABLE = /^(?:\$[A-Z_][A-Z\d_]*|%[A-Z_]+%)$/;

/** Words for what is wrong with a value, or for its type. */
const STATE = wordsOf(`
  absent added bad blank changed denied disabled empty enabled error exception expired failed failure
  forbidden incorrect invalid malformed mismatch missing no not ok optional present provided refused
  rejected removed required reset revoked rotated set signature timeout unauthorized unavailable unchanged
  undefined unknown unset updated valid wrong yes any bool boolean bytes int number object str
  string secretstr text varchar await new lambda bearer basic`);

/** Words that hold a sentence together. A passphrase seldom has one. */
const GRAMMAR = wordsOf(`
  are at be been can cannot can't could did do does doesn't don't enter for found from has
  have if in is isn't it least may must needs of on or please requires see short should this to too was
  weak were when will with your de der die doit debe deve el es est ist la le muss nicht pas`);

const CODE_OBJECT =
  /^(?:self|this|cls|os|process|env|settings|conf|config|cfg|args|opts|options|params|props|req|request|ctx|var|local|secrets|data|user)\./i;
const ABOUT_A_SECRET =
  /\b(?:fetch|get|load|read|find|retriev|access|resolv|specified|missing|no such|unknown)\w{0,3} (?:the )?$/i;
const A_FAILURE = /\b(?:fail(?:ed|ure)|error|cannot|could not|couldn't|unable)\b[\w ]{0,30}$/i;
const WAY_TO_SIGN_IN =
  /^(?:oauth|oidc|saml|kerberos|krb|ntlm|sigv|x509|aws[_-]?(?:iam|sigv)|auth0|cognito_user_pools)[v_.-]?[\d.]{0,3}$/i;
const PLACE_IN_NAME =
  /\/|(?:^|[-_.])(?:v\d+|db|api|app|tls|prod|production|staging|dev|creds|credentials)(?:$|[-_.])/;

/** These say that there is no secret, which is often the very bug. */
export function isPlaceholder(value: string): boolean {
  return (
    NO_VALUE.test(value) ||
    UNEXPANDED_VARIABLE.test(value) ||
    value.replace(MASK_MARKER, "").trim() === ""
  );
}

export function isSecret(candidate: Candidate): boolean {
  const { name, value, tie } = candidate;
  if (value.length > LONGEST_EVIDENCE) return true;
  if (isPlaceholder(value) || isState(value) || isProse(value) || isPath(candidate)) return false;
  if (isTooShort(candidate) || namesASecret(candidate) || isAboutTheStep(candidate)) return false;
  if (tie !== "quoted" && (isCode(candidate) || startsASentence(candidate))) return false;
  return tie === "hinted" || isDoubtful(name) ? looksMadeUp(value) : true;
}

/** Letters mixed with digits, or run-together words, as no word of a sentence or a list is. */
function looksMadeUp(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || secretNameIn(value)) return false;
  if (/^[a-z\d]+(?:[-_./:][a-z\d]+)+$/i.test(value) && isMadeOfWords(value)) return false;
  return /[a-z]/i.test(value) && /\d|^(?:[A-Z][a-z]+){3}/.test(value);
}

function isTooShort({ name, value, tie }: Candidate): boolean {
  // A short token is a model's or a parser's, not a credential.
  if (/token$/i.test(name)) {
    return /\s/.test(value) || value.length < (/\d[a-z]/i.test(value) ? 8 : 12);
  }
  if (/^cookie/i.test(name)) return !value.includes("=") && !looksMadeUp(value);
  return tie !== "quoted" && /^(?:\d{1,3}|\W{1,3})$/.test(value);
}

/** `required`, `TOKEN_EXPIRED` or `ExpiredSignature401`, but not `Wrong2024` or `NewYorkCity`. */
function isState(given: string): boolean {
  const value = given.replace(/\)?[.!:]$/, "");
  if (STATE.has(value.toLowerCase())) return true;
  if (/^too[_-]?(?:short|long|small|big|weak|common)$/i.test(value)) return true;
  if (!/^[a-z_.-]+(?:[45]\d\d)?$/i.test(value) || !isMadeOfWords(value)) return false;
  return partsOf(value).some(
    (part) => (part.length > 5 || /^(?:error|not)$/i.test(part)) && STATE.has(part.toLowerCase()),
  );
}

function isProse(text: string): boolean {
  const words = text
    .trim()
    .toLowerCase()
    .split(/[.,:;!]?\s+|[.!]$/);
  const plain = words.filter((word) => /^[\p{L}'’-]+$/u.test(word));
  if (plain.length < 2 || plain.length < words.length / 2) return false;
  return plain.some((word) => GRAMMAR.has(word) || STATE.has(word)) || /^\p{Lu}.*\.$/u.test(text);
}

/** `password: authentication failed`, and a chain of errors such as `read token: open: …`. */
function startsASentence({ value, tie, after = "" }: Candidate): boolean {
  if (tie === "assigned" || !/^\p{L}[\p{Ll}'’]*:?$/u.test(value)) return false;
  // In `password: sunshine and then…`, the sentence goes on from the value.
  if (/^ (?:and|for|on|to|in|with|from)\b/.test(after)) return GRAMMAR.has(value.toLowerCase());
  return value.endsWith(":") || (after.startsWith(" ") && isProse(value + after));
}

/** A key in Base64 may start with a slash too, but is not made of words. */
function isPath({ name, value }: Candidate): boolean {
  if (!/^(?:~|\.{1,2}|[a-z][a-z\d]*:\/|[A-Z]:)?[/\\][^+=@]*$/.test(value)) return false;
  if (/^pwd$/i.test(name) && /^\/(?:$|[a-z]+\/)/.test(value)) return true;
  return isMadeOfWords(value) && /^\/[a-z]*$|.[/\\]/.test(value);
}

/** `secret: payments-db-v2 not found` gives the name of a secret, and not its value. */
function namesASecret({ name, value, before = "", after = "" }: Candidate): boolean {
  if (!/^secret$/i.test(name) || /[\w-]$/.test(before)) return false;
  if (!/^[\w./-]+$/.test(value) || !isMadeOfWords(value.replace(/-\w{6}$/, ""))) return false;
  if (ABOUT_A_SECRET.test(before) || PLACE_IN_NAME.test(value)) return true;
  return /[-_]/.test(value) && isProse(after.replace(/^["'`]/, ""));
}

/** The name is that of a step, and the value says how it is done, for whom, or how it went. */
function isAboutTheStep({ name, value, tie, before = "" }: Candidate): boolean {
  if (/^auth/i.test(name) && WAY_TO_SIGN_IN.test(value)) return true;
  if (tie === "quoted" || tie === "assigned") return false;
  if (name === "PASS") return /^test/i.test(value) && !/\w$/.test(before);
  if (/\b(?:reset|forgot|change|recover)\w{0,4} $/i.test(before)) {
    return /^[\w.+-]+@[a-z\d-]+(?:\.[a-z]{2,})+$/.test(value);
  }
  const isErrorName = /^(?:E[A-Z]{2,15}|(?:[A-Z][a-z]+){2,6}):?$/.test(value);
  return isErrorName && ABOUT_A_SECRET.test(before) && A_FAILURE.test(before);
}

/** A call, a lookup, or a variable that holds the secret. */
function isCode({ name, value, tie, after = "" }: Candidate): boolean {
  const [, reference, opening] =
    /^[$@&*]?([a-z_][\w.]*?)(?:!?$|([([])(?:$|[)\]"']|[a-z_]\w*(?:[.,([]|[)\]]?$)))/i.exec(value) ??
    [];
  if (!reference || !isMadeOfWords(reference)) return false;
  if (opening || CODE_OBJECT.test(reference)) return true;
  const last = partsOf(reference).at(-1) ?? "";
  const isNamedSo = /^(?:key|hash)$/i.test(last) || secretNameIn(last) !== undefined;
  if (/\.|^[A-Z\d]+_[A-Z\d_]+$/.test(reference)) return isNamedSo || /\.[a-z]+_/i.test(reference);
  // An environment's values are never code, and people do choose `my_secret` as a password.
  if (name === name.toUpperCase() || /^(?:[A-Z]|my|super|top)/.test(reference)) return false;
  const isArgument = /^[,)]/.test(after);
  if (last === reference) return isNamedSo && (isArgument || reference === name.toLowerCase());
  return isNamedSo || (tie === "loose" && isArgument && /^[a-z]+(?:_[a-z]+)+$/.test(reference));
}

/** Whether a name splits into words and small numbers. Random text splits into crumbs. */
function isMadeOfWords(text: string): boolean {
  const parts = partsOf(text);
  const crumbs = parts.filter((part) => part.length < 3 || !/[aeiouy]/i.test(part));
  const breaks = text.split(/[^a-z\d]+/i).length;
  return crumbs.length <= breaks + (breaks > 1 ? 1 : 0) && parts.every(({ length }) => length < 20);
}

function partsOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

function wordsOf(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}
