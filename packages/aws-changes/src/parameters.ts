// What may be shown of a request. Anything can hold a secret, so text is shown only by allow-list.
import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** Free-form values: not even a number in them is shown. */
const PRIVATE =
  /environment|variables|parameters|overrides|^value$|secret(?:String|Binary)|password|userData|^input$/i;
const NOISE =
  /^(?:tags|dryRun|publish|overwrite|containerDefinitions|maxResults|enableECSManagedTags)$/i;
const PLAIN_TEXT =
  /^(?:runtime|handler|role|roleArn|layers|architectures|image(?:Uri|Tag)|s3Key|functionVersion|taskDefinition|policy(?:Name|Arn)|versionId|(?:dB)?instance(?:Type|Class)|engineVersion|billingMode|cidrIp|ipProtocol|subnet(?:s|Ids)|securityGroup(?:s|Ids)|healthCheck(?:Path|Port)|targetGroupArn|scheduleExpression|state|stageName|VisibilityTimeout|MessageRetentionPeriod|DelaySeconds|RedrivePolicy)$/i;

const oneOrMany = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.union([z.array(item), item.transform((one) => [one])]);
const names = oneOrMany(z.string()).optional();
const policy = z.object({
  Statement: oneOrMany(
    z.object({
      Effect: z.string(),
      Action: names,
      NotAction: names,
      Resource: names,
      NotResource: names,
      Condition: z.unknown().optional(),
    }),
  ),
});

/** One line for each setting that a request sent. CloudTrail does not have the value before. */
export function describeParameters(request: Record<string, unknown>): string[] {
  const isAlias = "functionVersion" in request && typeof request.name === "string";
  const lines = Object.entries(request).flatMap(([name, value]) => describe([name], value));
  return [...new Set(lines)].map((line) => (isAlias ? `alias ${request.name}: ${line}` : line));
}

function describe(path: string[], value: unknown): string[] {
  const name = path.at(-1) ?? "";
  const setting = path.join(".");
  if (value === null || NOISE.test(name)) return [];
  if (PRIVATE.test(name)) return [`${setting} set (masked)`];
  if (name === "definition") return ["definition replaced"];
  if (/^policy(?:Document)?$/i.test(name)) return describePolicy(value);
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, field]) => describe([...path, key], field));
  }
  if (Array.isArray(value) && value.some(isRecord)) {
    return value.flatMap((item) => describe(path, item));
  }
  const isPlain = typeof value === "number" || typeof value === "boolean" || PLAIN_TEXT.test(name);
  return isPlain ? [`${setting} = ${String(value) || "none"}`] : [];
}

function describePolicy(document: unknown): string[] {
  const statements = policy.safeParse(parseJson(String(document))).data?.Statement;
  if (!statements) return ["policy replaced"];
  const list = (some?: string[], allBut?: string[]): string =>
    some?.join(", ") ?? (allBut ? `all but ${allBut.join(", ")}` : "this resource");
  return statements.map(
    ({ Effect, Action, NotAction, Resource, NotResource, Condition }) =>
      `policy now: ${Effect} ${list(Action, NotAction)} on ${list(Resource, NotResource)}` +
      (Condition ? ", with a condition" : ""),
  );
}
