// The words of a question or an alert that may be names or ids. Only a server can say if they are.

import { LINK } from "../parse/links.ts";
import { withoutMarkup } from "../parse/markup.ts";
import { wordsSetOffIn } from "../parse/reference.ts";
import { labelled } from "../parse/text.ts";
import type { IdClue } from "./id.ts";
import type { NameClue } from "./name.ts";

const MOST_NAMES = 12;
const MOST_PAIRS = 5;
const MOST_IDS = 2;
const LONGEST_TEXT = 8000;
const LONGEST_TITLE = 255;

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const COMPLAINTS = wordSet(
  `5xx alarm alarming alarms alert alerts backing backlog broke broken crash crashed crashes crashing
  dead down erroring error errors fail failed failing fails failure failures fire fired firing hanging
  happened happening healthy incident incidents issue issues lagging latency ok okay outage paged
  piling problem problems slow slower slowly slowness status stuck throttled throttles throttling
  timeout timeouts timing trouble unhealthy wrong`,
);

const THINGS = wordSet("ecs function job lambda machine queue service sqs state");

/** What people write around a name. */
const FILLERS = wordSet(
  `a about account afternoon again ago all am an and any anything are at aws be been began
  being but by can check could currently customers day days debug did do does doing evening everything
  filling find for from get gets getting going got had has have help high hour hours how i
  in investigate is it its just keep keeps last log logs look looks lot lots many me
  min mins minutes morning my night no not now of on or our out past please pm prod production
  requests return returning returns right s see seeing seems show since site so some something
  started still stopped suddenly system t tell that the there things this to today too up us
  users very was we were what whats when where which why with work working yesterday`,
);

/** A tag or label of Datadog, Grafana or Prometheus that names what an alert is about. */
const TAG =
  /(?<![\w-])(?:aws_|dimension_|ecs_)?(alarm|function|queue|state_?machine|target_?group|load_?balancer|table|db_?instance|log_?group|api|service|resource|app|job|alert)_?(?:name|identifier)?["'\x60*]{0,3}[ \t]?[:=][ \t]?["'\x60]?([\w/][\w./#-]{1,254})/gi;
/** These often name a team's product or a rule, rather than a resource. */
const VAGUE_TAG = /^(?:service|resource|app|job|alert)$/i;
const QUOTED = /["“]([^"“”\n]{2,255})["”]|(?<!\w)'([^'\n]{2,255})'(?!\w)/g;
/** What a pager or a chat puts before a title, such as `[FIRING:1]`, `#4312:` or `Triggered:`. */
const BEFORE_TITLE =
  /^(?:[^\w[/]{1,8}|\[[^\]\n]{0,40}\]|(?<=:)[a-z_]{1,30}:|(?<=#)\d{1,9}\b|(?:pagerduty|opsgenie|cloudwatch|incident|triggered|acknowledged|resolved|firing|alarm|alert|critical|warning|sev ?\d|p\d)(?![\w-])){1,16}/i;
const WORD = /[\w/][\w./#-]{0,254}/g;
const NAME_SHAPE = /[a-z\d][-_/][a-z]|^\/\w|[a-z][A-Z]|[a-z][-_]\d/;

const TICKET_KEY = /^[A-Z][A-Z\d_]{1,9}-\d{1,7}$/;
const REGION = /^[a-z]{2}(?:-[a-z]{3,9}){1,2}-\d$/;

const ID_LABEL = `(?:x-)?(?:amzn?-)?(?:request|correlation|transaction|apigw|req)[ _-]?id|apigw-requestid`;
const LABELLED_ID = labelled(`(?:${ID_LABEL})`, String.raw`(?=[\w=-]{0,127}[\d=])\w[\w=-]{5,127}`);
const ID_SHAPE = /^(?=.{0,199}\d)(?=.{0,192}[0-9a-f]{8})(?!\d{1,13}$)[\w-]{8,200}$/i;
/** Such as a ULID, or the id in Stripe's `req_…`: one long run in which letters and digits alternate. */
const RANDOM_TOKEN = /^(?:[a-z]{2,8}_)?(?=(?:[a-z]{0,40}\d{1,40}[a-z]){3})[a-z\d]{14,40}$/i;

/** The likeliest first: tags, what is quoted, words shaped like names, the line, then plain words. */
export function namesInQuery(query: string): NameClue[] {
  const text = proseOf(query);
  const tags = [...text.matchAll(TAG)]
    .toSorted(([, a = ""], [, b = ""]) => Number(VAGUE_TAG.test(a)) - Number(VAGUE_TAG.test(b)))
    .map(([, , value = ""]) => value.replace(/\.$/, ""))
    .filter(isTelling);
  const [line = "", ...more] = text.split("\n");
  const title = line.replace(BEFORE_TITLE, "").trim();
  const words = wordsIn(title.replace(/(?<![\w-])[\w-]{1,40}[:=]\S{1,255}/g, " "));
  const quoted = [...line.matchAll(QUOTED)].flatMap(([, ...inner]) => inner.filter(Boolean));
  const shaped = words.filter(
    (word) => NAME_SHAPE.test(word) && !isOnlyId(word) && !REGION.test(word),
  );
  const plain = words.filter(
    (word) => !NAME_SHAPE.test(word) && !TICKET_KEY.test(word) && isTelling(word),
  );
  // "The PDF builder" says more than either of its words.
  const pairs = words
    .map((word, at) => [word, words[at + 1] ?? ""])
    .filter((pair) => pair.every((word) => plain.includes(word)))
    .slice(0, MOST_PAIRS)
    .map((pair) => pair.join("-"));
  const isTitle = title.length <= LONGEST_TITLE && words.length > 1 && !title.endsWith("?");
  const names = [
    ...tags,
    ...wordsSetOffIn(query.slice(0, LONGEST_TEXT)),
    ...quoted,
    ...shaped,
    // A server may know a name with spaces that lies somewhere in the line.
    ...(words.length > 1 ? [line] : []),
    ...(isTitle ? [title] : []),
    // Beside a name or an id, or in a pasted text, a plain word would match by chance.
    ...(tags.length + shaped.length + more.length + idsInQuery(query).length === 0
      ? [plain.join("-"), ...pairs, ...plain]
      : []),
  ];
  return [...new Set(names)]
    .filter((name) => name.length > 1 && name.length <= LONGEST_TITLE)
    .slice(0, MOST_NAMES)
    .map((name) => ({ kind: "name", name }));
}

/** The ids of one request: those that a header or label names, then words with an id's shape. */
export function idsInQuery(query: string): IdClue[] {
  const text = proseOf(query);
  const named = [...text.matchAll(LABELLED_ID)].map(([, id = ""]) => id);
  const shaped = text.includes("\n")
    ? []
    : wordsIn(text).filter((word) => ID_SHAPE.test(word) || RANDOM_TOKEN.test(word));
  return [...new Set([...named, ...shaped])].slice(0, MOST_IDS).map((id) => ({ kind: "id", id }));
}

/** Whether it says that something is wrong, or asks what is, and names nothing. */
export function isOnlyComplaint(query: string): boolean {
  if (query.length > LONGEST_TITLE || /[^\p{ASCII}’]/u.test(query)) return false;
  const words = wordsIn(query.toLowerCase());
  if (words.some((word) => THINGS.has(word))) return false;
  const isAsking = words.some((word) => COMPLAINTS.has(word)) || /\bgoing on\b/i.test(query);
  return isAsking && words.length > 1 && !words.some((word) => isTelling(word) || word.length > 12);
}

/** The CDK ends its names with a hash, as in `shop-ErrorsAlarmB837BA66`, so those may be either. */
function isOnlyId(word: string): boolean {
  return ID_SHAPE.test(word) && !/[g-z][a-z]{3}|[a-z]{3}[g-z]/.test(word);
}

function proseOf(query: string): string {
  return withoutMarkup(query.slice(0, LONGEST_TEXT)).replace(LINK, " ").trim();
}

function wordsIn(text: string): string[] {
  return (text.replace(/\w{1,8}n['’]t\b/g, " ").match(WORD) ?? []).map((word) =>
    word.replace(/\.{1,3}$/, ""),
  );
}

function isTelling(word: string): boolean {
  const lower = word.toLowerCase();
  const isFigure = /^\d[\d.]{0,5}[a-z]{0,2}$/.test(lower);
  return !isFigure && ![COMPLAINTS, THINGS, FILLERS].some((words) => words.has(lower));
}
