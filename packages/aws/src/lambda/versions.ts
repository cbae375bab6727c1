import { type Call, paginate } from "@faultline-mcp/core";
import * as z from "zod";
import type { LambdaClient } from "./service.ts";

const PAGE_SIZE = 50;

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

const next = z.string().nullish();
const versionsPage = z
  .object({ Versions: z.array(version), NextMarker: next })
  .transform((page) => ({ items: page.Versions, next: page.NextMarker }));
const aliasesPage = z
  .object({ Aliases: z.array(alias), NextMarker: next })
  .transform((page) => ({ items: page.Aliases, next: page.NextMarker }));

/** Oldest first, and `$LATEST` last. `name` is a function's name or ARN, without a qualifier. */
export async function listVersions(
  lambda: LambdaClient,
  call: Call,
  name: string,
): Promise<LambdaVersion[]> {
  const versions = await listAll(lambda, call, "ListVersionsByFunction", name, versionsPage);
  const order = ({ Version }: LambdaVersion): number => Number(Version) || Number.MAX_SAFE_INTEGER;
  return versions.sort((a, b) => order(a) - order(b));
}

export function listAliases(
  lambda: LambdaClient,
  call: Call,
  name: string,
): Promise<LambdaAlias[]> {
  return listAll(lambda, call, "ListAliases", name, aliasesPage);
}

async function listAll<Item>(
  lambda: LambdaClient,
  call: Call,
  operation: "ListAliases" | "ListVersionsByFunction",
  FunctionName: string,
  schema: z.ZodType<{ items: Item[]; next?: string | null }>,
): Promise<Item[]> {
  const pages = paginate(lambda.source, (Marker) =>
    lambda.send(call, operation, { FunctionName, MaxItems: PAGE_SIZE, Marker }, schema),
  );
  const items: Item[] = [];
  for await (const page of pages) items.push(...page.items);
  return items;
}
