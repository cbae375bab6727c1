// Which Lambda functions an API calls. These are today's integrations, deployed or not.
import { type AwsPlace, awsPlace } from "@faultline-mcp/clues";
import { type Call, paginate } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import * as z from "zod";
import type { AwsClient } from "../client.ts";
import { type HttpOperation, PAGE_SIZE, type RestOperation } from "./services.ts";

export interface ApiStage {
  id: string;
  /** Without it, all of the API's stages. */
  stage?: string;
}

export interface IntegratedFunction extends AwsPlace {
  name: string;
}

interface Page<Item> {
  items: Item[];
  next?: string;
}

interface Stage {
  name: string;
  variables: Record<string, string>;
}

/** Up to the alias or version. The ARN may stand alone, or within API Gateway's own URI. */
const FUNCTION_ARN = /arn:[\w-]+:lambda:([\w-]+):(\d{12}):function:([^:/]+)/;
const STAGE_VARIABLE = /\$\{stageVariables\.(\w+)\}/g;

const text = z.string().optional();
const variables = z.record(z.string(), z.string()).default({});
const method = z.object({ methodIntegration: z.object({ uri: text }).optional() });

const restUris = z
  .object({
    items: z.array(z.object({ resourceMethods: z.record(z.string(), method).default({}) })),
    position: text,
  })
  .transform(({ items, position }) => ({
    items: items
      .flatMap(({ resourceMethods }) => Object.values(resourceMethods))
      .flatMap(({ methodIntegration }) => methodIntegration?.uri ?? []),
    next: position,
  }));

const restStages = z
  .object({ item: z.array(z.object({ stageName: z.string(), variables })).default([]) })
  .transform(({ item }) =>
    item.map(({ stageName, variables }) => ({ name: stageName, variables })),
  );

const httpUris = z
  .object({ Items: z.array(z.object({ IntegrationUri: text })), NextToken: text })
  .transform(({ Items, NextToken }) => ({
    items: Items.flatMap(({ IntegrationUri }) => IntegrationUri ?? []),
    next: NextToken,
  }));

const httpStages = z
  .object({
    Items: z.array(z.object({ StageName: z.string(), StageVariables: variables })),
    NextToken: text,
  })
  .transform(({ Items, NextToken }) => ({
    items: Items.map((each) => ({ name: each.StageName, variables: each.StageVariables })),
    next: NextToken,
  }));

export async function functionsOfRestApi(
  client: AwsClient<RestOperation>,
  call: Call,
  { id: restApiId, stage }: ApiStage,
): Promise<IntegratedFunction[]> {
  const input = { restApiId, embed: ["methods"], limit: PAGE_SIZE };
  const uris = await readAll(client.source, (position) =>
    client.send(call, "GetResources", { ...input, position }, restUris),
  );
  return functionsIn(uris, stage, () => client.send(call, "GetStages", { restApiId }, restStages));
}

export async function functionsOfHttpApi(
  client: AwsClient<HttpOperation>,
  call: Call,
  { id: ApiId, stage }: ApiStage,
): Promise<IntegratedFunction[]> {
  const list = <Item>(operation: HttpOperation, page: z.ZodType<Page<Item>>): Promise<Item[]> =>
    readAll(client.source, (NextToken) =>
      client.send(call, operation, { ApiId, MaxResults: String(PAGE_SIZE), NextToken }, page),
    );
  const uris = await list("GetIntegrations", httpUris);
  return functionsIn(uris, stage, () => list("GetStages", httpStages));
}

async function readAll<Item>(
  source: string,
  read: (token: string | undefined) => Promise<Page<Item>>,
): Promise<Item[]> {
  const all: Item[] = [];
  for await (const { items } of paginate(source, read)) all.push(...items);
  return all;
}

/** Stages are read only if a variable stands for a function's name. One for its alias does not matter. */
async function functionsIn(
  uris: readonly string[],
  stage: string | undefined,
  readStages: () => Promise<Stage[]>,
): Promise<IntegratedFunction[]> {
  const open = uris.filter(
    (uri) => uri.includes(":lambda:") && uri.includes("${") && functionIn(uri).length === 0,
  );
  const stages = open.length > 0 ? await readStages() : [];
  const filled = stages
    .filter(({ name }) => name === (stage ?? name))
    .flatMap(({ variables }) =>
      open.map((uri) => uri.replace(STAGE_VARIABLE, (whole, name) => variables[name] ?? whole)),
    );
  return uniqBy([...uris, ...filled].flatMap(functionIn), (each) => JSON.stringify(each));
}

function functionIn(uri: string): IntegratedFunction[] {
  const [, region, account, name = ""] = FUNCTION_ARN.exec(uri) ?? [];
  return /^[\w-]+$/.test(name) ? [{ name, ...awsPlace({ region, account }) }] : [];
}
