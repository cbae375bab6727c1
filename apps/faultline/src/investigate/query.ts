import { type Clue, describeClue, findClues, uniqueClues } from "@faultline-mcp/clues";
import type { Lead } from "@faultline-mcp/core";
import { abbreviate } from "@faultline-mcp/core";
import { focus } from "./leads.ts";
import type { Investigation } from "./report.ts";

/** What the user gave, as leads to start from. */
export interface Query {
  text: string;
  kind: Investigation["query_kind"];
  leads: Lead[];
  /** The errors that it quotes. */
  errors: string[];
  /** How many of its clues are beyond the limits. */
  leftOut: number;
}

const MAX_IDS = 30;
const MAX_ERRORS = 3;

const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const ANY_UUID = new RegExp(String.raw`(?<![\w:/-])${UUID}(?![\w-])`, "gi");

/** Forms too loose to look for within a text, but plain when they are all of it. */
const WHOLE_FORMS: [RegExp, (first: string, second: string) => Clue][] = [
  [/^([a-z][a-z0-9_]+-[1-9]\d*)$/i, (key) => ({ kind: "ticket", key: key.toUpperCase() })],
  [whole(`(?:trace )?(${UUID}|[0-9a-f]{32})`), (id) => ({ kind: "trace", id })],
  [whole(`(?:langsmith (?:run |trace )?|run )(${UUID})`), (id) => trace(id, "langsmith")],
  [whole(String.raw`langfuse trace (\S+)`), (id) => trace(id, "langfuse")],
  [whole(`(?:lambda )?request(?: id)?:? (${UUID})`), (id) => request(id)],
  [
    whole(String.raw`(?:lambda )?(?:function )?([\w-]+),? (?:request(?: id)?:? )?(${UUID})`),
    (name, id) => request(id, name),
  ],
  [whole(String.raw`(${UUID}) (?:in |of )?([\w-]+)`), request],
  [
    whole(String.raw`(?:lambda function|lambda) ([\w-]+)`),
    (name) => ({ kind: "lambda_function", name }),
  ],
  [
    whole(String.raw`ecs service ([\w-]+)(?: (?:in|on) (?:cluster )?([\w-]+))?`),
    (service, cluster) => ({ kind: "ecs_service", service, ...(cluster && { cluster }) }),
  ],
  [whole(String.raw`log group (\S+)`), (name) => ({ kind: "log_group", name })],
];

/** A name with a hyphen is surely no word of the sentence, so those forms come first. */
const FUNCTION_NAMES = [
  /\b(?:lambda|function(?:[ _]?name)?)[\s:="'`]{1,6}(\w{1,64}[-_][\w-]{1,64})/i,
  /(?<![\w-])(\w{1,64}-[\w-]{1,64})["'`]? (?:lambda|function)\b/i,
  /\bfunction(?:[ _]?name)?["']?[:=][\s"'`]{0,6}(\w{1,64})/i,
  /\blambda function ["'`]?(\w{1,64})/i,
];

function whole(pattern: string): RegExp {
  return new RegExp(`^${pattern.replaceAll(" ", String.raw`\s+`)}$`, "i");
}

function trace(id: string, vendor: "langsmith" | "langfuse"): Clue {
  return { kind: "trace", id, vendor };
}

function request(requestId: string, functionName?: string): Clue {
  return { kind: "lambda_request", requestId, ...(functionName && { functionName }) };
}

export function readQuery(given: string): Query {
  const text = given.trim();
  const all = cluesIn(text);
  const clues = [
    ...all.filter(({ kind }) => kind !== "error").slice(0, MAX_IDS),
    ...all.filter(({ kind }) => kind === "error").slice(0, MAX_ERRORS),
  ];
  const errors = clues.flatMap((clue) => (clue.kind === "error" ? clue.signature : []));
  const leads = focus(
    clues.map((clue) => ({
      clue,
      why: "given in the query",
      guess: text.includes("\n") ? doubtInPaste(clue, clues) : undefined,
    })),
  );
  const words: Lead = {
    clue: { kind: "error", signature: abbreviate(text, 300) },
    why: "the query",
  };
  return {
    text: abbreviate(text, 300),
    kind: leads[0]?.clue.kind ?? "text",
    leads: leads.length > 0 ? leads : [words],
    errors,
    leftOut: all.length - clues.length,
  };
}

/** Pasted lines may be about several things, and only some about the failure. */
function doubtInPaste({ kind }: Clue, all: Clue[]): string | undefined {
  const alike = all.filter((other) => other.kind === kind).length;
  if (kind === "ticket" && alike < all.length) return "the pasted text only mentions it";
  const isLogged = kind === "trace" || kind === "lambda_request";
  return isLogged && alike > 1 ? "one of several in the pasted text" : undefined;
}

function cluesIn(text: string): Clue[] {
  const found = findClues(text);
  const form = found.length === 0 ? wholeForm(text) : undefined;
  return form ? [form] : uniqueClues([...requestInWords(text, found), ...found]);
}

function wholeForm(text: string): Clue | undefined {
  for (const [form, toClue] of WHOLE_FORMS) {
    const [, first, second = ""] = form.exec(text) ?? [];
    if (first) return toClue(first, second);
  }
  return undefined;
}

/** Beside a function, the one UUID that nothing else explains is one of its requests. */
function requestInWords(text: string, found: Clue[]): Clue[] {
  const explained = found.filter(({ kind }) => kind === "trace" || kind === "execution");
  const taken = explained.map(describeClue).join();
  const [id, ...others] = new Set(text.match(ANY_UUID)?.filter((id) => !taken.includes(id)));
  const isLabelled = /request[ _-]?id/i.test(text) || !text.includes("\n");
  if (!id || others.length > 0 || !isLabelled) return [];
  if (found.some(({ kind }) => kind === "lambda_function" || kind === "log_group")) {
    return [request(id)];
  }
  if (found.some((clue) => clue.kind === "lambda_request" && clue.functionName)) return [];
  const name = FUNCTION_NAMES.map((form) => form.exec(text)?.[1]).find(Boolean);
  return name && name !== id ? [request(id, name)] : [];
}
