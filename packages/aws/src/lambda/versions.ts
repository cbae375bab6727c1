import type { Call } from "@faultline-mcp/core";
import * as z from "zod";
import { type LambdaClient, listLambdaItems } from "./service.ts";

const version = z.looseObject({
  FunctionArn: z.string(),
  Version: z.string(),
  LastModified: z.string().transform(Date.parse).pipe(z.number()),
  Description: z.string().optional(),
  Role: z.string().optional(),
});

const alias = z.object({
  Name: z.string(),
  FunctionVersion: z.string(),
  /** The share of the traffic, from 0 to 1, that goes to another version. */
  RoutingConfig: z
    .object({ AdditionalVersionWeights: z.record(z.string(), z.number()).optional() })
    .optional(),
});

/** A whole configuration, with environment values in clear text: never put it in a result. */
export type LambdaVersion = z.output<typeof version>;
export type LambdaAlias = z.output<typeof alias>;

/** Oldest first, and `$LATEST` last. `name` is a function's name or ARN, without a qualifier. */
export async function listVersions(
  lambda: LambdaClient,
  call: Call,
  name: string,
): Promise<LambdaVersion[]> {
  const versions = await listLambdaItems(
    lambda,
    call,
    "ListVersionsByFunction",
    { FunctionName: name },
    version,
  );
  const order = ({ Version }: LambdaVersion): number => Number(Version) || Number.MAX_SAFE_INTEGER;
  return versions.sort((a, b) => order(a) - order(b));
}

export function readLatestVersion(
  lambda: LambdaClient,
  call: Call,
  name: string,
): Promise<LambdaVersion> {
  return lambda.send(call, "GetFunctionConfiguration", { FunctionName: name }, version);
}

export function listAliases(
  lambda: LambdaClient,
  call: Call,
  name: string,
): Promise<LambdaAlias[]> {
  return listLambdaItems(lambda, call, "ListAliases", { FunctionName: name }, alias);
}
