import { type AwsPlace, awsPlace, awsPlaceOf } from "../parse/arn.ts";
import { labelled, matchWhole, UUID } from "../parse/text.ts";
import type { Clue, ClueKindDefinition } from "./clue.ts";

/** One Lambda invocation. A bare request id in text names neither function nor region. */
export interface LambdaRequestClue extends AwsPlace {
  kind: "lambda_request";
  requestId: string;
  functionName?: string;
  logGroup?: string;
  /** When it ran, as ISO 8601, which narrows the search. */
  time?: string;
}

// A plain request_id or "Request ID" is some other service's, unless the label says whose it is.
const REQUEST_ID = labelled("(?:requestid|(?:aws|lambda|function)[ _]?request[ _]?id)", UUID);
/** How Lambda's Node and Python runtimes start a line: the time, a tab, the request id. */
const LAMBDA_LINE = new RegExp(String.raw`(\d{4}-\d\d-\d\dT[\d:.]{8,15}Z)\t(${UUID})\t`, "g");
/** As people write it: "lambda pay-worker request 3f2b…". */
const NAMED_REQUEST = labelled(
  String.raw`lambda (?:function )?(?!function )\x60?([\w-]{1,64})\x60?,? request(?: ?id)?`,
  UUID,
);
const ANY_UUID = new RegExp(String.raw`(?<![\w:/-])${UUID}(?![\w-])`, "gi");

/** A name with a hyphen is surely no word of the sentence, so those forms come first. */
const FUNCTION_NAMES = [
  /\b(?:lambda|function(?:[ _]?name)?)[\s:="'`]{1,6}(\w{1,64}[-_][\w-]{1,64})/i,
  /(?<![\w-])(\w{1,64}-[\w-]{1,64})["'`]? (?:lambda|function)\b/i,
  /\bfunction(?:[ _]?name)?["']?[:=][\s"'`]{0,6}(\w{1,64})/i,
  /\blambda function ["'`]?(\w{1,64})/i,
];

/** What stands beside an id in a short request for help, and is no function's name. */
const NOT_A_FUNCTION =
  /^(?:trace|run|langsmith|langfuse|id|see|check|open|debug|investigate|explain|why|about|fail(?:ed|s)|broke|crashed|please|again)$/i;

const LAMBDA_GROUP = "/aws/lambda/";

export const lambdaRequestKind: ClueKindDefinition<LambdaRequestClue> = {
  kind: "lambda_request",
  describe: ({ requestId }) => `Lambda request ${requestId}`,
  followedBy: () => "@faultline-mcp/aws-logs",
  isPerRequest: true,
  hasAwsPlace: true,
  inText: ({ prose }) => [
    ...[...prose.matchAll(NAMED_REQUEST)].map(([, name, id = ""]) => request(id, name)),
    ...[...prose.matchAll(LAMBDA_LINE)].map(([, time, id = ""]) => ({ ...request(id), time })),
    ...[...prose.matchAll(REQUEST_ID)].map(([, id = ""]) => request(id)),
  ],
  asWholeQuery(query) {
    const [bare] = matchWhole(query, `(?:lambda )?request(?: id)?:? (${UUID})`);
    if (bare) return request(bare);
    const [name = "", id] = matchWhole(
      query,
      String.raw`(?:lambda )?(?:function )?([\w-]+),? (?:request(?: id)?:? )?(${UUID})`,
    );
    if (id) return NOT_A_FUNCTION.test(name) ? undefined : request(id, name);
    const [idFirst, nameLast = ""] = matchWhole(query, String.raw`(${UUID}) (?:in |of )?([\w-]+)`);
    return idFirst && !NOT_A_FUNCTION.test(nameLast) ? request(idFirst, nameLast) : undefined;
  },
  impliedByQuery,
  refine: withFunction,
  belongsTo(clue, resource) {
    if (clue.account !== awsPlaceOf(resource).account) return false;
    if (resource.kind === "log_group" && resource.name === clue.logGroup) return true;
    return clue.functionName !== undefined && clue.functionName === functionNamedBy(resource);
  },
  owner(clue) {
    const name =
      clue.functionName ?? functionNamedBy({ kind: "log_group", name: clue.logGroup ?? "" });
    return name ? { kind: "lambda_function", name, ...awsPlace(clue) } : undefined;
  },
  whyIncomplete: ({ functionName, logGroup, requestId }) =>
    functionName || logGroup
      ? undefined
      : `Its function is not named. Investigate "lambda NAME request ${requestId}".`,
};

function request(requestId: string, functionName?: string): LambdaRequestClue {
  return { kind: "lambda_request", requestId, ...(functionName && { functionName }) };
}

/** Beside a function, the one UUID that nothing else explains is one of its requests. */
function impliedByQuery(text: string, found: readonly Clue[]): LambdaRequestClue[] {
  const explained = found.filter(({ kind }) => kind === "trace" || kind === "execution");
  const taken = JSON.stringify(explained);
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

/** A request takes the one function or log group that is named beside it, and its account. */
function withFunction(clue: LambdaRequestClue, siblings: readonly Clue[]): LambdaRequestClue {
  if (clue.logGroup) return clue;
  if (clue.functionName) {
    const named = siblings.find((other) => functionNamedBy(other) === clue.functionName);
    return named ? { ...clue, ...awsPlaceOf(named), ...awsPlace(clue) } : clue;
  }
  const functions = new Set(siblings.flatMap((other) => functionNamedBy(other) ?? []));
  const owner = siblings.find(functionNamedBy);
  if (owner) {
    return functions.size === 1
      ? { ...clue, functionName: functionNamedBy(owner), ...awsPlaceOf(owner) }
      : clue;
  }
  const [group, another] = siblings.filter((other) => other.kind === "log_group");
  return group && !another ? { ...clue, logGroup: group.name, ...awsPlaceOf(group) } : clue;
}

function functionNamedBy(clue: Clue): string | undefined {
  if (clue.kind === "lambda_function") return clue.name;
  const isOwnGroup = clue.kind === "log_group" && clue.name.startsWith(LAMBDA_GROUP);
  return isOwnGroup ? clue.name.slice(LAMBDA_GROUP.length) : undefined;
}
