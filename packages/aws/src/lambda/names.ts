import { type AwsPlace, awsPlace, findClues, parseArn } from "@faultline-mcp/clues";
import { code, FaultlineError } from "@faultline-mcp/core";
import type { LogEvent } from "../logs/events.ts";

/** A function as a caller named it. */
export interface FunctionRef extends AwsPlace {
  name: string;
  /** An alias or a version. */
  qualifier?: string;
}

const FUNCTION = /^(?:(?:(\d{12}):)?function:)?([\w-]{1,64})(?::([\w$.-]{1,128}))?$/;
const QUALIFIER_IN_LINK = /\/functions\/[^/]+\/(?:aliases|versions)\/([\w$-]+)/;
const DEFAULT_GROUP = /(?:^|:log-group:)\/aws\/lambda\/([\w-]+)$/;
/** The name is there only in a group that the function was told to use. */
const STREAM = /^\d{4}\/\d\d\/\d\d\/([\w-]*)\[([^\]]+)\]/;

/** Reads a name, a whole or partial ARN, or a console link, each with an alias or version or none. */
export function parseFunction(text: string): FunctionRef {
  const given = text.trim();
  const found = URL.canParse(given) && given.startsWith("http") ? inLink(given) : inName(given);
  if (found) return found;
  throw new FaultlineError(
    "invalid_input",
    `${code(given)} is not a Lambda function's name, ARN or console link. ` +
      "A log group goes in log_group_name.",
  );
}

function inName(text: string): FunctionRef | undefined {
  const arn = parseArn(text);
  if (arn && !(arn.service === "lambda" && arn.resource.startsWith("function:"))) return undefined;
  const [, account = arn?.account, name, qualifier] = FUNCTION.exec(arn?.resource ?? text) ?? [];
  if (!name) return undefined;
  return { name, qualifier, ...awsPlace({ account, region: arn?.region }) };
}

function inLink(link: string): FunctionRef | undefined {
  const clue = findClues(link).find((each) => each.kind === "lambda_function");
  const qualifier = QUALIFIER_IN_LINK.exec(link)?.[1];
  return clue && { name: clue.name, qualifier, ...awsPlace(clue) };
}

export function defaultGroupOf(functionName: string): string {
  return `/aws/lambda/${functionName}`;
}

/** The function and version that write a stream, as far as the names tell. */
export function writerOf({ group, stream }: Pick<LogEvent, "group" | "stream">): {
  functionName?: string;
  version?: string;
} {
  const [, name, version] = STREAM.exec(stream) ?? [];
  return { functionName: name || DEFAULT_GROUP.exec(group)?.[1], version };
}
