/** What is known about English log messages, whatever wrote them. */

const STATES = `ok okay error errors err warn warning fatal critical severe panic info debug trace notice alert timeout
  not no never cannot unable invalid valid illegal unknown unexpected bad good up down on off in out
  start starts stop stops begin end done complete finish open close read write sent send receive
  add remove create delete update insert select get put post patch head options found lost hit miss
  enable disable allow deny accept reject grant revoke connect disconnect login logout lock unlock
  acquire release commit rollback abort retry crash exit kill ready busy idle active inactive alive
  dead healthy unhealthy online offline available unavailable reachable unreachable full empty high
  low normal to from before after`;

const STATE_WORDS = new Set(STATES.split(/\s+/));

const ERROR_TYPE =
  /(?:Error|Exception|Fault|Failure|Warning|Timeout|Denied)$|^(?:E[A-Z]{3,}|SIG[A-Z]+|ERR_\w+)$/;
const TELLING_END = /^(?:[a-z]{3,}(?:ed|ing)|error)$/i;
const LAST_PART = /(?:[A-Z]?[a-z]{1,32}|[A-Z]{1,32})$/;

/** An outcome or an error's type: never a variable, however many other words share its place. */
export function namesOutcome(word: string): boolean {
  return ERROR_TYPE.test(word) || /fail|succe/i.test(word);
}

/** A plain word that usually tells two messages apart, such as `open` and `close`. */
export function isStateWord(word: string): boolean {
  return STATE_WORDS.has(word.toLowerCase());
}

/** Whether another word in this one's place would most likely make it another message. */
export function carriesMeaning(word: string): boolean {
  // The end of `payment_declined` or `PaymentDeclined` says as much as a word of its own.
  return namesOutcome(word) || isStateWord(word) || TELLING_END.test(lastPartOf(word));
}

const MESSAGE_LABEL =
  /^(?:msg|message|event|error|err|exception|reason|cause|status|state|level|severity|action|method|operation|result|outcome|code|success|ok|healthy|ready|failed|succeeded)$/i;

/** Whether a label's value says what happened, as in `reason=…` and `exitStatus: …`. */
export function labelsMessage(label: string): boolean {
  return MESSAGE_LABEL.test(lastPartOf(label)) && !/^[A-Z]\w*Error$/.test(label);
}

/** A dotted name or a relative path, which is seldom part of a sentence. */
export function isQualifiedName(word: string): boolean {
  return /\w[./]\.?\w{2}/.test(word);
}

function lastPartOf(word: string): string {
  return LAST_PART.exec(word.slice(-32))?.[0] ?? "";
}

/** Words that a name follows, as in `for user alice`. */
export const NAME_LABEL =
  /^(?:user|username|account|customer|tenant|host|hostname|table|relation|column|database|queue|topic|bucket|package|module|namespace)$/i;
